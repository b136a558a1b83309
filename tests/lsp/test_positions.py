"""Positions and edits, against a client that is written in its own code units."""

import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lsprotocol import types

from burnish._core.text import SourceText
from burnish._lsp.edits import text_edits
from burnish._lsp.positions import Positions

CODECS = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2), "utf-32": ("utf-32-le", 4)}
# Each of the last four ends a line for str.splitlines, and for no editor.
LETTERS = ["a", " ", "\t", "é", "€", "😀", "\f", "\v", "\u2028", "\x85"]

seeded = settings(derandomize=True, max_examples=150, deadline=None, database=None)
encodings = pytest.mark.parametrize("encoding", CODECS)
line_ends = st.sampled_from(["\n", "\r\n", "\r"])
pieces = st.lists(st.sampled_from([*LETTERS, "\n", "\n", "\r\n", "\r "]), max_size=20)
lines = st.lists(st.text(st.sampled_from(LETTERS), max_size=2), min_size=1, max_size=6)


def end_of(head, encoding):
    """Where a client says that its cursor is, with `head` before it."""
    codec, size = CODECS[encoding]
    before = re.split(r"\r\n|\r|\n", head)
    return types.Position(len(before) - 1, len(before[-1].encode(codec)) // size)


def change(start, end, text):
    return types.TextDocumentContentChangePartial(types.Range(start, end), text)


@encodings
@seeded
@given(pieces, pieces, pieces, pieces)
def test_an_edit_lands_where_the_client_made_it(encoding, head, old, new, tail):
    head, old, new, tail = map("".join, (head, old, new, tail))
    edit = change(end_of(head, encoding), end_of(head + old, encoding), new)
    assert Positions(encoding).apply(head + old + tail, edit) == head + new + tail


@encodings
@seeded
@given(pieces, pieces, pieces)
def test_a_span_covers_the_same_text_in_the_client(encoding, head, inside, tail):
    head, inside, tail = map("".join, (head, inside, tail))
    source = SourceText(head + inside + tail)
    found = Positions(encoding).range_of(source, source.span(len(head), len(head + inside)))
    assert found == types.Range(end_of(head, encoding), end_of(head + inside, encoding))


@encodings
@seeded
@given(lines, lines, line_ends, line_ends)
def test_edits_give_the_new_text_with_the_buffers_line_ends(encoding, old, new, ours, theirs):
    positions = Positions(encoding)
    text = ours.join(["class A {", *old])
    edits = text_edits(positions, SourceText(text), theirs.join(["class A {", *new]))
    assert all(edit.range.start.line > 0 for edit in edits), "An unchanged line was rewritten."
    for edit in reversed(edits):
        text = positions.apply(text, change(edit.range.start, edit.range.end, edit.new_text))
    assert text == ours.join(["class A {", *new])


@pytest.mark.parametrize(
    ("line", "column", "expected"),
    [(0, 99, "ab!\r\ncd"), (1, 99, "ab\r\ncd!"), (7, 0, "ab\r\ncd!")],
)
def test_a_position_past_an_end_is_that_end(line, column, expected):
    place = types.Position(line, column)
    assert Positions().apply("ab\r\ncd", change(place, place, "!")) == expected


def test_a_byte_order_mark_in_the_buffer_survives_an_edit():
    buffer = SourceText("\ufeffclass A {}\n")
    [edit] = text_edits(Positions(), buffer, "class B {}\n")
    assert edit.new_text == "\ufeffclass B {}\n"
