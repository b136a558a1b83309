"""The mutants that mutmut's operators make of a module's functions.

mutmut's own walk leaves out decorated functions, and reads its settings from a project.
"""

import random
from collections.abc import Iterator

import libcst
from mutmut.mutation.mutators import mutation_operators

from burnish_runner.protocol import Message


def answer(text: str, most: int, seed: int) -> Iterator[Message]:
    """Of more than `most`, a seeded sample."""
    module = libcst.parse_module(text)
    changes = [
        (node, replacement)
        for node in _mutable(module, in_function=False)
        for kind, _, operator in mutation_operators
        if isinstance(node, kind)
        for replacement in operator(node)
    ]
    chosen = random.Random(seed).sample(range(len(changes)), min(most, len(changes)))
    for index in sorted(chosen):
        yield {"text": module.deep_replace(*changes[index]).code}


def _mutable(node: libcst.CSTNode, in_function: bool) -> Iterator[libcst.CSTNode]:
    """No test should pin an annotation, a docstring or the wording of an error."""
    is_docstring = isinstance(node, libcst.Expr) and isinstance(node.value, libcst.BaseString)
    if is_docstring or isinstance(node, libcst.Annotation | libcst.Decorator | libcst.Raise):
        return
    if in_function:
        yield node
    for child in node.children:
        yield from _mutable(child, in_function or isinstance(node, libcst.FunctionDef))
