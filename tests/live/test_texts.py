"""Unsaved text over saved files, and findings that follow their lines."""

import pytest

from burnish._core.snapshot import Snapshot
from burnish._core.text import Span
from burnish._service.live.lines import carry, changes, touched_lines
from burnish._service.live.texts import Buffer, Texts


def texts_of(data):
    texts = Texts(wants=lambda path: not path.startswith("target/"))
    texts.set_saved(Snapshot({}).with_files({"A.java": data, "B.java": b"class B {}"}))
    return texts


@pytest.mark.parametrize(
    ("on_disk", "in_editor"),
    [
        (b"class A {\r\n}\r\n", "class A {\n}\n"),
        (b"\xef\xbb\xbfclass A {}", "class A {}"),
        (b"\xef\xbb\xbfclass A {}", "\ufeffclass A {}"),
        (b"class A {}", "class A {}\n"),
        (b"// caf\xe9", "// café"),
        (b"// caf\xe9", "// caf\ufffd"),
        (b"// \xe9\xa0 caf\xc3\xa9", "// \ufffd café"),
        ("class A {}".encode("utf-16"), "class A {}"),
    ],
)
def test_opening_a_file_is_no_edit(on_disk, in_editor):
    texts = texts_of(on_disk)
    texts.edit("A.java", Buffer(in_editor, 1))
    assert texts.live is texts.saved


def test_an_edit_keeps_the_encoding_and_saving_it_keeps_the_snapshot():
    texts = texts_of(b"// caf\xe9")
    texts.edit("A.java", Buffer("// cafés", 2))
    typed = texts.live
    assert typed.files["A.java"].data == b"// caf\xe9s"
    assert texts.saved.files["A.java"].data == b"// caf\xe9"
    texts.set_saved(texts.saved.with_files({"A.java": b"// caf\xe9s"}))
    assert texts.saved is texts.live is typed


@pytest.mark.parametrize(
    ("on_disk", "in_editor", "live"),
    [
        (b"// Ren\xe9 \xc3\xa9\nint a;", "// Ren\ufffd é\nint b;", b"// Ren\xe9 \xc3\xa9\nint b;"),
        (b"int a; // Ren\xe9", "int b; // Ren\ufffd", b"int b; // Ren\xe9"),
        (b"// \xe9 \xc3\xa9\nint a;", "// é Ã©\nint b;", b"// \xe9 \xc3\xa9\nint b;"),
        (b"\xef\xbb\xbfint a;", "int b;", b"\xef\xbb\xbfint b;"),
        ("int a;".encode("utf-16"), "int b;", "int b;".encode("utf-16")),
    ],
)
def test_typing_keeps_the_bytes_that_the_editor_does_not_show(on_disk, in_editor, live):
    texts = texts_of(on_disk)
    texts.edit("A.java", Buffer(in_editor, 2))
    assert texts.live.files["A.java"].data == live


def test_a_deleted_file_lives_on_only_if_it_has_unsaved_text():
    texts = texts_of(b"class A {}")
    texts.edit("A.java", Buffer("class A {}", 1))
    texts.edit("B.java", Buffer("class B { int unsaved; }", 2))
    texts.edit("target/C.java", Buffer("class C {}", 1))
    texts.set_saved(texts.saved.with_files({"A.java": None, "B.java": None}))
    assert set(texts.live.files) == {"B.java"}


@pytest.mark.parametrize(
    ("new", "line", "touched"),
    [
        ("a\nnew\nb\nc\n", 3, {2}),
        ("a\nb\nnew\nc\n", 2, {3}),
        ("b\nc\n", 1, {1}),
        ("a\nB\nc\n", None, {2}),
        ("a\nc\n", None, {2}),
        ("a\r\nb\r\nc", 2, set()),
    ],
)
def test_a_span_follows_its_line_until_that_is_edited(new, line, touched):
    edits = changes("a\nb\nc\n", new)
    carried = carry(Span(line=2, column=1, end_line=2, end_column=2), edits)
    assert (carried and carried.line, touched_lines(edits)) == (line, touched)
