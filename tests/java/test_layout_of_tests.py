"""The expected layouts are what google-java-format 1.28 and Spring Java Format 0.0.47 write."""

import pytest

from burnish._core.text import SourceText
from burnish._syntax.testing.assertions import in_library
from burnish._syntax.testing.cases import make_test
from burnish._syntax.testing.layout import laid_out, too_long
from burnish._syntax.testing.style import TestStyle, infer_style
from burnish._syntax.testing.words import indented

GOOGLE = TestStyle(indent="  ", formatter="google")
SPRING = TestStyle(indent="\t", width=120, formatter="spring")
NAME = '"George Franklin of Madison"'
FIND = f"redirectAttributes.findByLastNameStartingWith({NAME}, Integer.MAX_VALUE)"


def written(style, *body):
    text = laid_out(make_test("t", body, [], style, throws=False).text, style)
    return indented(text, style.indent).split("\n")[2:-1]


@pytest.mark.parametrize(
    ("style", "statement", "lines"),
    [
        (
            GOOGLE,
            f"String result = {FIND};",
            [
                "    String result =",
                "        redirectAttributes.findByLastNameStartingWith(",
                f"            {NAME}, Integer.MAX_VALUE);",
            ],
        ),
        (
            GOOGLE,
            f"when({FIND}).thenReturn(1);",
            [
                "    when(redirectAttributes.findByLastNameStartingWith(",
                f"            {NAME}, Integer.MAX_VALUE))",
                "        .thenReturn(1);",
            ],
        ),
        (
            GOOGLE,
            f"assertThrows(IllegalArgumentException.class, () -> owners.find({NAME}, 1, 2));",
            [
                "    assertThrows(",
                f"        IllegalArgumentException.class, () -> owners.find({NAME}, 1, 2));",
            ],
        ),
        (GOOGLE, "assertThat(a)\n\t\t.isTrue();", ["    assertThat(a).isTrue();"]),
        (GOOGLE, "f(new int[]{1});", ["    f(new int[] {1});"]),
        (
            SPRING,
            f"when({FIND}).thenReturn(owner.next());",
            [f"\t\twhen({FIND})", "\t\t\t.thenReturn(owner.next());"],
        ),
        (
            SPRING,
            f"verify(reader).of(1, {FIND});",
            ["\t\tverify(reader).of(1,", f"\t\t\t\t{FIND});"],
        ),
        (
            SPRING,
            f"String result = controller.process({FIND});",
            ["\t\tString result = controller", f"\t\t\t.process({FIND});"],
        ),
    ],
)
def test_a_statement_is_broken_as_the_formatter_would(style, statement, lines):
    assert written(style, *statement.split("\n")) == lines


def test_spring_puts_catch_on_its_own_line_and_would_reflow_a_long_comment():
    body = ["// " + "word " * 20, "try { // why", "\tf();", "} catch (E e) {", "\tg();", "}"]
    assert [line.strip() for line in written(SPRING, *body)] == [
        *("try { // why", "f();", "}", "catch (E e) {", "g();", "}")
    ]


def test_without_a_formatter_the_authors_breaks_stay_and_no_line_is_too_long():
    assert len(written(TestStyle(), "assertThat(a)", "\t\t.isTrue();")) == 2
    unbreakable = f'void t() {{\n    f("{"x" * 120}");\n}}'
    assert too_long(laid_out(unbreakable, TestStyle()), TestStyle()) is None
    assert too_long(laid_out(unbreakable, GOOGLE), GOOGLE).startswith('f("xxx')


@pytest.mark.parametrize(
    ("build_file", "formatter", "width"),
    [
        ("<artifactId>spotless-maven-plugin</artifactId><googleJavaFormat/>", "google", 100),
        ("id 'io.spring.javaformat'", "spring", 120),
        ("<artifactId>maven-checkstyle-plugin</artifactId>", "other", 100),
        ("<project/>", None, 100),
    ],
)
def test_the_formatter_is_read_from_the_build_file(build_file, formatter, width):
    subject = SourceText("class A {\n\tint a;\n}\n")
    style = infer_style(
        [], subject, framework="jupiter", classpath=(), release=17, build_files=build_file
    )
    assert (style.formatter, style.width) == (formatter, width)


@pytest.mark.parametrize(
    ("framework", "library", "expected", "imported"),
    [
        ("junit4", "truth", "assertThat(f()).isEqualTo(1);", "com.google.common.truth.Truth"),
        ("jupiter", "assertj", "assertThat(f()).isEqualTo(1);", "org.assertj.core.api.Assertions"),
        ("testng", "assertj", "assertThat(1).isEqualTo(f());", "org.assertj.core.api.Assertions"),
        ("junit4", "hamcrest", "assertThat(f(), is(1));", "org.hamcrest.MatcherAssert"),
    ],
)
def test_plain_assertions_move_to_the_projects_library(framework, library, expected, imported):
    style = TestStyle(framework=framework, assertions=library)
    body = ["assertEquals(1, f());", 'assertTrue(g(), "why");']
    imports = ["static a.Assert.assertEquals", "static a.Assert.assertTrue"]

    case = in_library(make_test("t", body, imports, style, throws=False), style)

    assert [line.strip() for line in case.text.split("\n")[2:4]] == [expected, body[1]]
    assert f"static {imported}.assertThat" in case.imports
    assert imports[0] not in case.imports
    assert imports[1] in case.imports


@pytest.mark.parametrize("framework", ["jupiter", "testng"])
def test_an_expected_exception_moves_to_assertj(framework):
    style = TestStyle(framework=framework, assertions="assertj")
    case = make_test("t", ["assertThrows(E.class, () -> f());"], [], style, throws=False)

    assert "assertThatThrownBy(() -> f()).isInstanceOf(E.class);" in in_library(case, style).text
