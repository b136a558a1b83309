"""Expected values are taken out of a test, and compared with those derived again."""

import pytest

from burnish._actions.generate.java.expectations import blanked, same_value
from burnish._actions.generate.mining import answers_in
from burnish._syntax.stubs import stub_at


def blank(body):
    return blanked(f"@Test void givesSeven() {{\n{body}\n}}", {"Calc", "add"}, 3)


@pytest.mark.parametrize(
    ("body", "code", "expected"),
    [
        ('assertEquals(7, c.add(3, 4), "is 7"); // 7', "ask(3, c.add(3, 4));", "7"),
        ('assertEquals("is 7", 7, c.add(3, 4));', "ask(3, c.add(3, 4));", "7"),
        ('assertEquals("7", c.add(3, 4), "is 7");', "ask(3, c.add(3, 4));", '"7"'),
        ("Assertions.assertEquals(c.add(3, 4), 7);", "ask(3, c.add(3, 4));", "7"),
        ("assertTrue(c.add(3, /* 7 */4) == 7);", "ask(3, c.add(3, 4));", "7"),
        ('assertTrue(c.add(3, 4).equals("7"));', "ask(3, c.add(3, 4));", '"7"'),
        ("assertFalse(c.add(3, 4));", "ask(3, c.add(3, 4));", "false"),
        ("assertThrows(Bad.class, () -> c.add(3, 4));", "ask(3, c.add(3, 4));", "throws Bad"),
        (
            "int sum = c.add(3, 4);\nint expected = 7;\nassertEquals(sum, expected);",
            "int sum = c.add(3, 4);\nask(3, sum);",
            "7",
        ),
        (
            "var in = List.of(7);\nassertEquals(in, c.add(in));",
            "var in = List.of(7);\nask(3, c.add(in));",
            "[7]",
        ),
    ],
)
def test_the_input_stays_and_the_answer_goes(body, code, expected):
    found = blank(body)

    assert found.code == code
    assert same_value(found.expected[3], expected)


def test_a_value_that_is_built_in_steps_goes_whole():
    found = blank("var m = new HashMap<>();\nm.put(1, 7);\nassertEquals(m, c.add(3, 4));")

    assert found.code == "ask(3, c.add(3, 4));"
    assert same_value(found.expected[3], "Map.of(1, 7)")


@pytest.mark.parametrize(
    "body",
    [
        "c.add(1, 2);",
        "assertEquals(c.add(1, 2), c.add(2, 1));",
        "for (int i : all) { assertEquals(7, c.add(i, 2)); }",
        "assertEquals(7, c.add(3, 4)); assertNotEquals(8, c.add(3, 4));",
    ],
)
def test_a_test_that_cannot_be_blanked_whole_is_not_shown(body):
    assert blank(body) is None


@pytest.mark.parametrize(
    ("expected", "answer", "same"),
    [
        ("Arrays.asList(1, -2)", "[1, -2]", True),
        ("new long[] {1L, 2L}", "List.of(1, 2)", True),
        ("Collections.emptyList()", "[]", True),
        ("0.30000001", "0.3", True),
        ('"two words"', "two words", True),
        ("true", "True", True),
        ("List.of(1, -2)", "[1, 2]", False),
        ("List.of(1, 2)", "[2, 1]", False),
        ("100000000001L", "100000000002", False),
        ('"a"', '"A"', False),
        ('""', "null", False),
        ("List.of()", "null", False),
        ("throws IllegalStateException", "throws IllegalArgumentException", False),
    ],
)
def test_values_are_compared_whatever_their_spelling(expected, answer, same):
    assert same_value(expected, answer) is same


def test_answers_are_read_from_prose_and_the_last_counts():
    reply = 'Let me see.\n1. It adds.\n\n```\n1: 7\n- **2**: `"a: b"`\nask(3) = -1;\n```'

    assert answers_in(reply) == {1: "7", 2: '"a: b"', 3: "-1"}


@pytest.mark.parametrize(
    ("method", "is_stub"),
    [
        ("/** Adds. */ int f() { throw new UnsupportedOperationException(); }", True),
        ('/** Adds. */ int f() { throw new IllegalStateException("Not implemented"); }', True),
        ("/** Adds. */ int f() { /* TODO */ return 0; }", True),
        ("/** Adds. */ void f() { /* TODO */ }", True),
        ("/** Adds. */ int f() { }", True),
        ("int f() { throw new UnsupportedOperationException(); }", False),
        ("/** {@inheritDoc} */ int f() { throw new UnsupportedOperationException(); }", False),
        ('/** Adds. */ int f() { throw new UnsupportedOperationException("read-only"); }', False),
        ("/** Adds. */ int f() { return 0; }", False),
        ("/** Adds. */ void f() { }", False),
        ("/** Adds. */ int f() { /* TODO faster */ return a + b; }", False),
        ("/** Adds. */ abstract int f();", False),
    ],
)
def test_a_stub_is_documented_and_unwritten(method, is_stub):
    assert bool(stub_at(f"class A {{\n{method}\n}}", 2)) is is_stub
