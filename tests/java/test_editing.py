"""Reading a file's members, and adding to it in its own layout."""

import pytest

from burnish._syntax.editing import add_imports, add_members
from burnish._syntax.outline import excerpt, outline
from burnish._syntax.source import Import, parse

BOX = """\
package shop;

import java.util.List;
import org.example.Tool;

/** A \N{PACKAGE}. */
public class Box {
\tprivate int size;

\t/** Grows it. */
\t@Deprecated
\tpublic void grow(int[] by, String... why) {
\t\tsize += by[0];
\t}

\tprivate void shrink() {
\t\tsize--;
\t}

\tenum Lid { OPEN, SHUT }
}
"""


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_members_have_their_places_whatever_the_line_ends(newline):
    file = parse(BOX.replace("\n", newline))
    grow = file.member("Box.grow(int[],String...)")
    assert (grow.lines, grow.annotations, grow.javadoc) == (
        range(10, 15),
        ("Deprecated",),
        "/** Grows it. */",
    )
    assert file.binary_name(file.member_at(20)) == "shop.Box$Lid"


def test_an_error_in_one_body_does_not_swallow_the_next_member():
    broken = "A(B b) {\n  super(b)\n  this.c = b.c;\n}\n"
    file = parse(f"class A {{\n{broken}@Override\nint d() {{\n  return 1;\n}}\n}}")
    assert file.has_errors
    assert [(m.name, m.lines) for m in file.methods] == [("A", range(2, 6)), ("d", range(6, 10))]


def test_an_excerpt_keeps_the_strings_of_what_it_shortens():
    code = 'class A {\n  String indent = "  ";\n  @Link("http://a") void b() {}\n}'
    assert excerpt(parse(code), []) == code.replace("{}", "{ /* ... */ }")


def test_an_outline_has_no_bodies_and_nothing_private():
    assert outline(parse(BOX)).split("\n")[1:4] == [
        "public class Box {",
        "  @Deprecated public void grow(int[] by, String... why);",
        "  enum Lid {",
    ]


def test_an_excerpt_has_one_member_as_it_is_written():
    shown = excerpt(parse(BOX), [17])
    assert "\tprivate void shrink() {\n\t\tsize--;\n\t}" in shown
    assert "String... why) { /* ... */ }" in shown


@pytest.mark.parametrize(
    ("entry", "neighbours"),
    [
        (Import("java.util.Map"), "List;\nimport java.util.Map;\nimport org"),
        (Import("java.io.File"), "shop;\n\nimport java.io.File;\nimport java.util"),
        (Import("org.example.Tool.use", True), "shop;\n\nimport static org.example.Tool.use;\n\n"),
    ],
)
def test_an_import_goes_beside_its_kin(entry, neighbours):
    assert neighbours in add_imports(BOX, [entry])


def test_an_import_that_is_not_needed_is_not_added():
    names = ["java.util.List", "java.lang.String", "shop.Cart"]
    assert add_imports(BOX, map(Import, names)) == BOX


def test_members_take_the_files_indentation():
    text = add_members(BOX, ["int size() {\n    return size;\n}", "private int depth;"])
    assert "\tprivate int size;\n\tprivate int depth;\n" in text
    assert text.endswith("\n\n\tint size() {\n\t\treturn size;\n\t}\n}\n")
