"""Splits a pytest file into tests that can each stand, or fall, alone, and joins them again."""

import ast
import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace

from burnish._syntax.python.imports import is_standard, with_imports
from burnish._syntax.python.source import (
    Definition,
    Function,
    Import,
    bound_names,
    imported_modules,
    parse,
    text_of,
    undefined_names,
    used_names,
)


@dataclass(frozen=True)
class PythonCase:
    """A test function, or a class of tests that share their `self`."""

    name: str
    text: str
    # The imports, fixtures, helpers and constants that it uses, in their order.
    support: tuple[str, ...] = ()

    def renamed(self, name: str) -> "PythonCase":
        heading = rf"\b(def|class)\s+{re.escape(self.name)}\b"
        return replace(self, name=name, text=re.sub(heading, rf"\1 {name}", self.text, count=1))


def is_test(statement: ast.stmt) -> bool:
    if isinstance(statement, ast.ClassDef):
        is_collected = statement.name.startswith("Test") or bool(statement.bases)
        return is_collected and any(map(is_test, statement.body))
    return isinstance(statement, Function) and statement.name.startswith("test")


def names_of_tests(body: Sequence[ast.stmt]) -> Iterator[str]:
    """Those that pytest is certain to collect, as in `TestCart::test_total`."""
    for each in filter(is_test, body):
        if isinstance(each, Function):
            if not any("fixture" in ast.unparse(node) for node in each.decorator_list):
                yield each.name
        elif isinstance(each, ast.ClassDef) and each.name.startswith("Test"):
            yield from (f"{each.name}::{name}" for name in names_of_tests(each.body))


def split_tests(text: str, module: str, names: Collection[str]) -> list[PythonCase]:
    """`names` are what `module` defines. Copies of those, and imports of them, are left behind."""
    tree = parse(text)
    shared = [
        each
        for each in tree.body
        if not is_test(each)
        if _is_known(each, module) or not isinstance(each, Import)
        if isinstance(each, Import) or bound_names(each).isdisjoint(names)
    ]
    return [
        PythonCase(
            test.name,
            _as_function(text_of(text, test)) if is_lifted else text_of(text, test),
            tuple(text_of(text, each) for each in _needed(test, shared)),
        )
        for statement in filter(is_test, tree.body)
        for test, is_lifted in _tests_in(statement)
    ]


def joined(cases: Sequence[PythonCase], module: str, names: Collection[str]) -> str:
    """A file of these tests, with the imports that they lack."""
    support = dict.fromkeys(piece for case in cases for piece in case.support)
    imports = [piece for piece in support if piece.startswith(("import ", "from "))]
    rest = [*(piece for piece in support if piece not in imports), *(case.text for case in cases)]
    missing = {name.id for name in undefined_names(parse("\n".join([*imports, *rest])))}
    if own := sorted(missing.intersection(names)):
        imports.append(f"from {module} import {', '.join(own)}")
    for whole in ("pytest", module):
        if whole.partition(".")[0] in missing.difference(names):
            imports.insert(0, f"import {whole}")
    return with_imports("\n\n\n".join(filter(None, ["\n".join(imports), *rest])) + "\n")


def _is_known(statement: ast.stmt, module: str) -> bool:
    """Models import from modules that they make up, and names that they make up from ours."""
    return all(
        name == "pytest"
        or (is_standard(name) and name != "__future__")
        or (name == module and isinstance(statement, ast.Import))
        for name, _ in imported_modules(statement)
    )


def _tests_in(statement: ast.stmt) -> list[tuple[Definition, bool]]:
    """A class that only groups its tests comes apart."""
    assert isinstance(statement, Definition)
    is_used = any(isinstance(node, ast.Name) and node.id == "self" for node in ast.walk(statement))
    if isinstance(statement, Function) or is_used:
        return [(statement, False)]
    return [(each, True) for each in statement.body if isinstance(each, Function) and is_test(each)]


def _as_function(method: str) -> str:
    return re.sub(r"\(\s*self\b,?\s*", "(", method, count=1)


def _needed(test: ast.stmt, shared: Sequence[ast.stmt]) -> list[ast.stmt]:
    used = used_names(test)
    while (
        more := {n for each in shared if bound_names(each) & used for n in used_names(each)} - used
    ):
        used |= more
    return [each for each in shared if bound_names(each) & used]
