"""Adding the imports from the standard library that code lacks."""

import ast
import importlib
import sys

from burnish._core.text import split_lines
from burnish._syntax.python.source import lines_of, parsed, statements_of, undefined_names

# Where a name is in several, the earlier wins: `Counter` is in `typing` too.
_USUAL = (
    *("collections", "typing", "math", "itertools", "functools", "dataclasses", "enum", "heapq"),
    *("bisect", "fractions", "decimal", "abc", "copy", "pathlib"),
)


def is_standard(module: str) -> bool:
    return module.partition(".")[0] in sys.stdlib_module_names


def with_imports(text: str) -> str:
    tree = parsed(text)
    names = [name.id for name in undefined_names(tree)] if tree else []
    added = [f"{line}\n" for name in sorted(names) if tree and (line := _import_of(name, tree))]
    if not tree or not added:
        return text
    first = next(s for s in statements_of(tree) if getattr(s, "module", "") != "__future__")
    lines, at = split_lines(text), lines_of(first).start - 1
    return "".join([*lines[:at], *added, *lines[at:]])


def _import_of(name: str, tree: ast.Module) -> str | None:
    """A name in lower case that is neither called nor a module is likelier a slip of the pen."""
    nodes = list(ast.walk(tree))
    owners = {getattr(node.value, "id", "") for node in nodes if isinstance(node, ast.Attribute)}
    if name in owners and is_standard(name):
        return f"import {name}"
    called = [node.func for node in nodes if isinstance(node, ast.Call)]
    called += [each for node in nodes for each in getattr(node, "decorator_list", ())]
    if name[0].isupper() or any(getattr(each, "id", "") == name for each in called):
        for module in map(importlib.import_module, _USUAL):
            if name in getattr(module, "__all__", vars(module)):
                return f"from {module.__name__} import {name}"
    return None
