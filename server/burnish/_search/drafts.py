"""Writes the tests that the search drafts, with the assertions of the project's framework."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from burnish._core.values import Value
from burnish._search.imports import Imports
from burnish._search.results import FoundTest
from burnish._syntax.testing.style import ASSERT_CLASS, Framework

_BOXES = ("Integer", "Long", "Short", "Byte", "Character", "Double", "Float")
_WORDS = {"null": "assertNull", "true": "assertTrue", "false": "assertFalse"}


class Check(Value):
    """An assertion on the expression `actual`, or a plain statement."""

    kind: Literal["STATEMENT", "RETURNS", "THROWS", "EQUAL", "SAME", "NOT_NULL", "TYPE"]
    actual: str
    expected: str = ""
    # The simple name of the static type of `actual`.
    declared: str = ""
    delta: str | None = None
    # That of the exception.
    message: str | None = None


class Draft(Value):
    name: str
    setup: tuple[str, ...]
    checks: tuple[Check, ...]
    throws: bool
    kills: tuple[str, ...] = ()
    hangs: tuple[str, ...] = ()


@dataclass(frozen=True)
class Writer:
    package: str
    framework: Framework
    # JUnit has it from 4.13 on.
    has_assert_throws: bool

    def write(self, draft: Draft) -> FoundTest:
        setup = [f"{statement};" for statement in draft.setup]
        checks = [line for check in draft.checks for line in self._lines(check)]
        gap = [""] if setup else []
        imports = Imports(self.package)
        body = tuple(imports.shorten(line) for line in (*setup, *gap, *checks))
        return FoundTest(
            name=draft.name,
            body=body,
            imports=tuple(sorted(imports.needed)),
            throws=draft.throws,
            kills=draft.kills,
            hangs=draft.hangs,
        )

    def _lines(self, check: Check) -> Iterator[str]:
        match check.kind:
            case "STATEMENT":
                yield f"{check.actual};"
            case "RETURNS":
                yield self._assert("assertDoesNotThrow", f"() -> {check.actual}")
            case "THROWS":
                yield from self._throws(check)
            case "SAME":
                yield self._compare("assertSame", check.expected, check.actual)
            case "NOT_NULL":
                yield self._assert("assertNotNull", check.actual)
            case "TYPE":
                yield self._assert("assertTrue", f"{check.actual} instanceof {check.expected}")
            case "EQUAL":
                yield self._equal(check)

    def _equal(self, check: Check) -> str:
        expected, actual = check.expected, check.actual
        if expected == "null" or check.declared in ("boolean", "Boolean"):
            return self._assert(_WORDS[expected], actual)
        if check.delta:
            return self._compare("assertEquals", expected, actual, check.delta)
        if check.declared.endswith("[]") and self.framework != "testng":
            exact = ["0"] if check.declared in ("double[]", "float[]") else []
            return self._compare("assertArrayEquals", expected, actual, *exact)
        if check.declared in ("double", "float"):
            return self._compare("assertEquals", expected, actual, "0")
        if check.declared in _BOXES and self.framework != "jupiter":
            # A primitive beside a box fits two overloads.
            expected = f"{check.declared}.valueOf({expected})"
        return self._compare("assertEquals", expected, actual)

    def _throws(self, check: Check) -> Iterator[str]:
        if not self.has_assert_throws:
            yield from self._catches(check)
        elif check.message is None:
            yield self._assert("assertThrows", f"{check.expected}.class", f"() -> {check.actual}")
        else:
            name = "expectThrows" if self.framework == "testng" else "assertThrows"
            call = self._assert(name, f"{check.expected}.class", f"() -> {check.actual}")
            yield f"{check.expected} thrown = {call}"
            yield self._compare("assertEquals", check.message, "thrown.getMessage()")

    def _catches(self, check: Check) -> Iterator[str]:
        yield "try {"
        yield f"\t{check.actual};"
        yield "\t" + self._assert("fail", '"Expected an exception"')
        yield f"}} catch ({check.expected} thrown) {{"
        if check.message is None:
            yield "\t// Expected."
        else:
            yield "\t" + self._compare("assertEquals", check.message, "thrown.getMessage()")
        yield "}"

    def _compare(self, name: str, expected: str, actual: str, *more: str) -> str:
        pair = (actual, expected) if self.framework == "testng" else (expected, actual)
        return self._assert(name, *pair, *more)

    def _assert(self, name: str, *arguments: str) -> str:
        return f"«static {ASSERT_CLASS[self.framework]}.{name}»({', '.join(arguments)});"
