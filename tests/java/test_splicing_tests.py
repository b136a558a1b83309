from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from burnish._core.text import SourceText
from burnish._syntax.testing.additions import merge_added_tests, remove_tests
from burnish._syntax.testing.cases import make_test, split_tests
from burnish._syntax.testing.frameworks import conform
from burnish._syntax.testing.splice import add_tests, new_test_class
from burnish._syntax.testing.style import TestStyle, infer_style

HOST = """\
package shop;

import static org.junit.jupiter.api.Assertions.assertTrue;

import java.awt.List;
import org.junit.jupiter.api.Test;

class CartTest {

    private final Cart cart = new Cart("é");

    @Test
    void startsEmpty() {
        assertTrue(cart.isEmpty()); // new
    }

    private Item item() {
        return new Item(new List());
    }
}
"""
REPLY = """\
import java.util.List;
import org.junit.jupiter.api.*;
import static org.junit.jupiter.api.Assertions.*;

public class Whatever {
  private static final int PRICE = 5;
  private Cart cart;

  @BeforeEach
  void setUp() {
    this.cart = new Cart("x");
  }

  // The same name as the project's.
  @Test
  void startsEmpty() {
    assertEquals(List.of(), cart.items(), "item()");
  }

  @Nested
  class Adding {
    @Test
    void addsOne() {
      cart.add(item());
      assertFalse(cart.isEmpty());
    }
  }

  private Item item() {
    return new Item(PRICE);
  }

  private void unused() {}
}
"""
STYLE = TestStyle()
DEFINED = frozenset({"Cart", "Item"})


def cases(reply=REPLY, style=STYLE):
    return [conform(case, style, DEFINED) for case in split_tests(reply, DEFINED)]


def style_of(*texts, subject="class A {}", **build):
    build = {"framework": "jupiter", "classpath": (), "release": 17, **build}
    return infer_style([SourceText(text) for text in texts], SourceText(subject), **build)


def test_clashes_are_resolved_and_the_fixture_moves_into_each_test():
    spliced = add_tests(HOST, "CartTest", cases(), STYLE)

    assert (
        spliced.text
        == """\
package shop;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.awt.List;
import org.junit.jupiter.api.Test;

class CartTest {

    private final Cart cart = new Cart("é");

    private static final int PRICE = 5;

    @Test
    void startsEmpty() {
        assertTrue(cart.isEmpty()); // new
    }

    // The same name as the project's.
    @Test
    void startsEmpty2() {
        Cart cart = new Cart("x");
        assertEquals(java.util.List.of(), cart.items(), "item()");
    }

    @Test
    void addsOne() {
        Cart cart = new Cart("x");
        cart.add(item2());
        assertFalse(cart.isEmpty());
    }

    private Item item2() {
        return new Item(PRICE);
    }

    private Item item() {
        return new Item(new List());
    }
}
"""
    )
    assert [test.name for test in spliced.tests] == ["startsEmpty2", "addsOne"]
    assert spliced.tests[0].lines == {3, *range(21, 27)}


def test_a_new_class_follows_the_project_in_header_layout_and_line_ends():
    sample = (
        "/* Licensed to all. */\r\n\r\npackage a;\r\n\r\nimport org.junit.Test;\r\n\r\n"
        "import static com.google.common.truth.Truth.assertThat;\r\n\r\n"
        "public class BTest {\r\n\r\n\t@Test\r\n\tpublic void testB() {\r\n"
        "\t\tassertThat(1).isEqualTo(1);\r\n\t}\r\n\r\n}\r\n"
    )
    style = style_of(sample, classpath=["/m2/mockito-core-5.1.jar"])
    case = make_test("adds", ["if (a) {", "\tf();", "}"], ["static b.C.f"], style, throws=True)

    text = add_tests(new_test_class("a", "ATest", style), "ATest", [case], style).text

    assert (style.framework, style.assertions, style.mockito) == ("junit4", "truth", True)
    assert text == (
        "/* Licensed to all. */\r\n\r\npackage a;\r\n\r\nimport org.junit.Test;\r\n\r\n"
        "import static b.C.f;\r\n\r\npublic class ATest {\r\n\r\n\t@Test\r\n"
        "\tpublic void testAdds() throws Exception {\r\n\t\tif (a) {\r\n\t\t\tf();\r\n\t\t}\r\n"
        "\t}\r\n\r\n}\r\n"
    )


def test_with_no_tests_the_layout_is_that_of_the_class_and_its_own_comment_is_no_header():
    style = style_of(subject="// Adds things.\npackage a;\nclass A {\n  int a;\n}\n")
    assert (style.indent, style.header, style.blank_after_opening) == ("  ", "", False)


def test_a_new_class_keeps_the_set_up_once():
    text = add_tests(new_test_class("", "CartTest", STYLE), "CartTest", cases(), STYLE).text
    assert text.count("@BeforeEach") == text.count("private Cart cart;") == 1
    assert "unused" not in text
    assert "*" not in text


@settings(derandomize=True, max_examples=40, deadline=None)
@given(
    st.sampled_from(["\n", "\r\n"]),
    st.sampled_from(["    ", "  ", "\t"]),
    st.sets(st.sampled_from([0, 1])),
)
def test_taking_tests_out_gives_what_adding_the_rest_would(newline, indent, kept):
    host = HOST.replace("    ", indent).replace("\n", newline)
    style = style_of(host)
    both = add_tests(host, "CartTest", cases(), style)
    gone = [test.name for index, test in enumerate(both.tests) if index not in kept]

    expected = add_tests(host, "CartTest", [cases()[index] for index in sorted(kept)], style)
    assert remove_tests(both.text, "CartTest", gone, host) == expected.text


@pytest.mark.parametrize("before", [HOST, ""])
def test_two_additions_to_one_class_merge(before):
    start = before or new_test_class("shop", "CartTest", STYLE)
    one, two = (add_tests(start, "CartTest", [case], STYLE).text for case in cases())

    merged = merge_added_tests("CartTest", before, two, one)

    assert [case.name for case in split_tests(merged)][-2:] == [
        "startsEmpty2" if before else "startsEmpty",
        "addsOne",
    ]
    assert merge_added_tests("CartTest", before, two, merged) is None


def test_an_edit_that_also_changes_an_old_test_is_not_merged():
    after = add_tests(HOST, "CartTest", cases(), STYLE).text.replace(
        "assertTrue(c", "assertTrue(!c"
    )
    assert merge_added_tests("CartTest", HOST, after, HOST) is None


@pytest.mark.parametrize(
    ("reply", "names"),
    [
        (REPLY[: REPLY.index("cart.add")], ["startsEmpty"]),
        (REPLY.replace('"item()");', '"item()")'), ["startsEmpty", "addsOne"]),
        ("@Test\nvoid bare() {\n  assertTrue(true);\n}", ["bare"]),
        ("I cannot do that.", []),
    ],
)
def test_whole_tests_are_taken_from_a_damaged_reply(reply, names):
    assert [case.name for case in split_tests(reply)] == names


def test_a_copy_of_the_class_under_test_is_left_behind_and_a_fake_is_kept():
    (case,) = cases(
        "class Cart {}\nclass Fake {}\nclass T {\n @Test void a() { new Cart(new Fake()); }\n}"
    )
    assert [piece.text for piece in case.support] == ["static class Fake {}"]


def test_a_text_block_keeps_its_value():
    (case,) = cases('@Test\nvoid a() {\n  f("""\n    {\n      "a": 1\n    }""");\n}')
    text = add_tests(HOST, "CartTest", [case], replace(STYLE, indent="\t")).text
    assert '\t\tf("""\n\t\t\t\t{\n\t\t\t\t  "a": 1\n\t\t\t\t}""");' in text


JUNIT_4 = """\
import org.junit.*;
import static org.junit.Assert.*;
public class T {
    @Before public void open() {}

    @Test(expected = IllegalStateException.class)
    public void fails() {
        assertEquals("why", 1, f(2, 3));
        assertEquals(1.0, g(), 0.1);
        Assert.assertTrue(why, h());
        boom();
    }
}
"""


def test_junit_4_becomes_5():
    (case,) = cases(JUNIT_4)

    assert case.support[0].text == "@BeforeEach void open() {}"
    assert case.text == (
        '@Test\nvoid fails() {\n    assertEquals(1, f(2, 3), "why");\n'
        "    assertEquals(1.0, g(), 0.1);\n    Assertions.assertTrue(h(), why);\n"
        "    assertThrows(IllegalStateException.class, () -> boom());\n}"
    )
    assert all("org.junit.jupiter.api" in each for each in case.imports)
    assert len(case.imports) == 5


@pytest.mark.parametrize(
    ("framework", "assertion", "owner"),
    [
        ("junit4", 'assertEquals("why", 1, f());', "org.junit.Assert"),
        ("testng", 'assertEquals(f(), 1, "why");', "org.testng.Assert"),
    ],
)
def test_junit_5_becomes_the_projects_framework(framework, assertion, owner):
    reply = (
        "import org.junit.jupiter.api.Test;\nclass T {\n"
        '    @Test\n    @DisplayName("A")\n    void a() {\n'
        '        assertEquals(1, f(), "why");\n    }\n}'
    )
    (case,) = cases(reply, TestStyle(framework=framework, public=True))

    assert case.text == f"@Test\npublic void a() {{\n    {assertion}\n}}"
    assert f"static {owner}.assertEquals" in case.imports
    assert not any("jupiter" in each for each in case.imports)
