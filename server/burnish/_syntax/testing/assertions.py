"""Rewrites a framework's plain assertions in the assertion library that the project uses."""

import re
from dataclasses import replace

from burnish._syntax.source import parse, parts_of, walk
from burnish._syntax.testing.cases import TestCase
from burnish._syntax.testing.imports import imported_name, needed_imports
from burnish._syntax.testing.style import ASSERT_THAT, Assertions, TestStyle

# By the assertion's name and its number of arguments. `{0}` is the expected value, `{1}` the
# actual one. Those with a message are left as they are.
_FLUENT = {
    ("assertTrue", 1): "assertThat({0}).isTrue()",
    ("assertFalse", 1): "assertThat({0}).isFalse()",
    ("assertNull", 1): "assertThat({0}).isNull()",
    ("assertNotNull", 1): "assertThat({0}).isNotNull()",
    ("assertEquals", 2): "assertThat({1}).isEqualTo({0})",
    ("assertArrayEquals", 2): "assertThat({1}).isEqualTo({0})",
    ("assertNotEquals", 2): "assertThat({1}).isNotEqualTo({0})",
}
_FORMS: dict[Assertions, dict[tuple[str, int], str]] = {
    "assertj": {
        **_FLUENT,
        ("assertSame", 2): "assertThat({1}).isSameAs({0})",
        ("assertThrows", 2): "assertThatThrownBy({1}).isInstanceOf({0})",
    },
    "truth": {**_FLUENT, ("assertSame", 2): "assertThat({1}).isSameInstanceAs({0})"},
    "hamcrest": {
        ("assertTrue", 1): "assertThat({0}, is(true))",
        ("assertFalse", 1): "assertThat({0}, is(false))",
        ("assertEquals", 2): "assertThat({1}, is({0}))",
    },
}
_MORE_IMPORTS = {
    "assertj": ["static org.assertj.core.api.Assertions.assertThatThrownBy"],
    "hamcrest": ["static org.hamcrest.CoreMatchers.is"],
}


def in_library(case: TestCase, style: TestStyle) -> TestCase:
    """For a test that is already in the project's framework."""
    if style.assertions not in _FORMS:
        return case
    wanted = f"static {ASSERT_THAT[style.assertions]}.assertThat"
    if any(imported_name(each) == "assertThat" and each != wanted for each in case.imports):
        return case
    changed = case.rewritten(lambda text: _converted(text, style))
    imports = [*case.imports, wanted, *_MORE_IMPORTS.get(style.assertions, ())]
    return replace(changed, imports=needed_imports(imports, changed.whole_text))


def _converted(text: str, style: TestStyle) -> str:
    file = parse(text)
    for statement in reversed(list(walk(file.root, "expression_statement"))):
        call = parts_of(statement)[0]
        values = [file.text_of(node) for node in parts_of(call.child_by_field_name("arguments"))]
        form = _FORMS[style.assertions].get((file.field_of(call, "name"), len(values)))
        is_plain = re.fullmatch(r"(Assert(ions)?)?", file.field_of(call, "object"))
        # An assertion inside this one has been rewritten already, which moved its end.
        if form and is_plain and not any(";" in value and "{" in value for value in values):
            if style.framework == "testng" and "Thrown" not in form:
                values.reverse()
            text = text[: call.start_byte] + form.format(*values) + text[call.end_byte :]
    return text
