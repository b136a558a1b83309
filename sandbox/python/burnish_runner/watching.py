"""Watches the values that the tests get, by rewriting the test files as they are imported.

That gives a failure its expected and actual value, and catches an object that equals anything.
"""

import ast
import builtins
import re
import sys
from collections.abc import Callable, Iterable
from contextlib import suppress
from importlib.machinery import SourceFileLoader
from itertools import islice
from pathlib import Path
from typing import Any

_HOOK = "__burnish_seen__"
_LONGEST = 400
_MOST_PARTS = 500
_SCALARS = (int, float, complex, str, bytes, bool, type(None), type)
# No honest value equals both of a pair.
_PAIRS = ((object(), object()), (-7919, 104729), ("a", "b"), (True, False), ([1], [2]))


def shown(value: object, convert: Callable[[object], str] = repr) -> str:
    try:
        text = convert(value)
    except Exception:
        return f"<{type(value).__name__}>"
    return text if len(text) <= _LONGEST else f"{text[:_LONGEST]}...>"


class Watcher:
    def __init__(self, tests: Path, subject: Path) -> None:
        self._tests = tests
        self._functions = set(re.findall(r"\bdef (\w+)", subject.read_text()))
        self._uses_any = any(b"ANY" in file.read_bytes() for file in tests.rglob("*.py"))
        self.reset()

    def reset(self) -> None:
        # Why the test that is running cannot count as passed.
        self.objection = ""
        # The last value of each role, and the lines of the statement that it was seen in.
        self._values: dict[str, tuple[object, range]] = {}

    def install(self) -> None:
        compile_source: Any = SourceFileLoader.source_to_code

        def rewriting(loader: SourceFileLoader, source: Any, path: str) -> Any:
            if Path(path).is_relative_to(self._tests):
                tree = _Rewriter(self._functions).visit(ast.parse(source, path))
                source = ast.fix_missing_locations(tree)
            return compile_source(loader, source, path)

        vars(builtins)[_HOOK] = self._seen
        SourceFileLoader.source_to_code = rewriting  # type: ignore[assignment]

    def values_at(self, line: int) -> dict[str, str]:
        """What the assertion on that line compared, or else what the module returned last."""
        here = {role: value for role, (value, lines) in self._values.items() if line in lines}
        if {"expected", "actual"} <= here.keys():
            return {"message": "", **{role: shown(here[role]) for role in ("expected", "actual")}}
        if "returned" in here:
            return {"message": f"It returned {shown(here['returned'])}."}
        return {}

    def _seen(self, value: object, role: str, first: int, last: int) -> object:
        self._values[role] = value, range(first, last + 1)
        waiting = [value]
        for part in islice(waiting, _MOST_PARTS):
            if type(part) in _SCALARS:
                continue
            if _equals_anything(part) and not self._is_a_matcher(part):
                self.objection = f"Its `{type(part).__name__}` equals any value."
            waiting += islice(_parts_of(part), _MOST_PARTS)
        return value

    def _is_a_matcher(self, value: object) -> bool:
        """One of the tests' own, or `mock.ANY` where they use it."""
        code = getattr(type(value).__eq__, "__code__", None)
        file = Path(code.co_filename if code else "")
        return file.is_relative_to(self._tests) or (
            self._uses_any and file.is_relative_to(sys.prefix)
        )


def _parts_of(value: object) -> Iterable[object]:
    if isinstance(value, dict):
        return dict.values(value)
    if type(value) in (list, tuple, set, frozenset):
        return value  # type: ignore[return-value]
    return ()


def _equals_anything(value: Any) -> bool:
    for one, other in _PAIRS:
        with suppress(Exception):
            if value == one and value == other:
                return True
    with suppress(Exception):
        return all(abs(value - number) < 1 for number in (-7919, 104729))
    return False


class _Rewriter(ast.NodeTransformer):
    def __init__(self, functions: set[str]) -> None:
        self._functions = functions
        self._statement = (0, 0)

    def visit(self, node: ast.AST) -> Any:
        if isinstance(node, ast.stmt):
            self._statement = node.lineno, node.end_lineno or node.lineno
        return super().visit(node)

    def visit_Call(self, node: ast.Call) -> ast.expr:
        name = getattr(node.func, "id", None) or getattr(node.func, "attr", None)
        self.generic_visit(node)
        return self._watched(node, "returned" if name in self._functions else "other")

    def visit_Assert(self, node: ast.Assert) -> ast.Assert:
        test = node.test
        if not isinstance(test, ast.Compare) or len(test.ops) > 1:
            self.generic_visit(node)
            return node
        roles = ["other", "other"]
        if isinstance(test.ops[0], ast.Eq | ast.Is):
            is_swapped = _is_literal(test.left) and not _is_literal(test.comparators[0])
            roles = ["expected", "actual"] if is_swapped else ["actual", "expected"]
        self.generic_visit(node)
        test.left, test.comparators[0] = map(self._watched, (test.left, *test.comparators), roles)
        return node

    def _watched(self, node: ast.expr, role: str) -> ast.expr:
        details = [ast.Constant(each) for each in (role, *self._statement)]
        return ast.copy_location(ast.Call(ast.Name(_HOOK, ast.Load()), [node, *details], []), node)


def _is_literal(node: ast.expr) -> bool:
    return not any(isinstance(each, ast.Name) for each in ast.walk(node))
