"""How the lines of one version of a file relate to those of another."""

from collections.abc import Iterable
from functools import lru_cache

from burnish._core.diffs import Hunk, line_hunks
from burnish._core.text import Span
from burnish._syntax.source import parse


@lru_cache(maxsize=32)
def changes(old: str, new: str) -> tuple[Hunk, ...]:
    """In order. Line ends do not count."""
    return tuple(line_hunks(old, new))


def carry(span: Span, edits: tuple[Hunk, ...]) -> Span | None:
    """Where `span` is after the edits, unless they touch it."""
    shift = 0
    for edit in edits:
        if edit.old.start >= span.end_line:
            break
        if edit.old.stop >= span.line:
            return None
        shift = edit.new.stop - edit.old.stop
    if not shift:
        return span
    return span.model_copy(update={"line": span.line + shift, "end_line": span.end_line + shift})


def touched_lines(edits: tuple[Hunk, ...]) -> set[int]:
    """Of the new version, from 1. A deletion touches the line after it."""
    return {line + 1 for edit in edits for line in edit.new or [edit.new.start]}


def whole_methods(text: str, lines: Iterable[int]) -> set[int]:
    """These lines, and all of each method that one of them is in."""
    given = set(lines)
    methods = [method for method in parse(text).methods if not given.isdisjoint(method.lines)]
    return given.union(*(method.lines for method in methods))
