"""The tests that an edit added to a test class: taking some out again, or moving them all."""

import re
from collections.abc import Collection

from burnish._core.text import SourceText
from burnish._syntax.testing.cases import needed_pieces, split_tests
from burnish._syntax.testing.imports import needed_imports, read_imports, remove_import
from burnish._syntax.testing.members import Piece, main_class
from burnish._syntax.testing.splice import add_tests
from burnish._syntax.testing.style import infer_style
from burnish._syntax.testing.words import essence, words


def remove_tests(text: str, class_name: str, names: Collection[str], original: str = "") -> str:
    """Also removes what only those tests needed, unless the `original` class had it."""
    host = main_class(text, class_name)
    if host is None:
        return text
    old = main_class(original, class_name) or Piece("type", (class_name,), "")
    had = {essence(member.text) for member in old.members}
    leaving = [member for member in host.members if member.is_test and member.name in names]
    staying = [member for member in host.members if member not in leaving]
    added = [each for each in staying if not each.holds_tests and essence(each.text) not in had]
    new_tests = [each for each in staying if each.holds_tests and essence(each.text) not in had]
    needed = needed_pieces(new_tests, added)
    leaving += [piece for piece in added if piece not in needed]
    for piece in sorted(leaving, key=lambda piece: -piece.start):
        text = _without(text, piece)
    if not any(piece.kind == "field" and piece.annotations for piece in needed):
        for annotation in host.annotations:
            if annotation not in old.annotations and ("Mockito" in annotation[1] or not new_tests):
                text = re.sub(rf"{re.escape(annotation[1])}\s*", "", text, count=1)
    code = text[host.start :]
    for import_name in read_imports(text):
        unused = not needed_imports([import_name], code) or not new_tests
        if unused and import_name not in read_imports(original):
            text = remove_import(text, import_name)
    return text


def merge_added_tests(class_name: str, before: str, after: str, current: str) -> str | None:
    """`current` with the tests that `after` adds to `before`, which is empty for a new file.

    Two edits that each add tests meet at the end of the class, where a merge by lines conflicts.
    `None` if `after` did more than add tests, or if one of their names has been taken since.
    """
    known = {case.name for case in split_tests(before)}
    added = [case for case in split_tests(after) if case.name not in known]
    names = [case.name for case in added]
    rest = remove_tests(after, class_name, names, before)
    if (
        not added
        or (before and essence(rest) != essence(before))
        or not main_class(current, class_name)
        or words(current) & {f"{name}(" for name in names}
    ):
        return None
    source = SourceText(current)
    style = infer_style([source], source, framework="jupiter", classpath=(), release=8)
    return add_tests(current, class_name, added, style).text


def _without(text: str, piece: Piece) -> str:
    """A member takes the white space before it along, or if it is the first, that after it."""
    head, tail = text[: piece.start].rstrip(), text[piece.end :]
    if head.endswith("{") and not tail.lstrip().startswith("}"):
        return text[: piece.start] + re.sub(r"\A\s*[\r\n]", "", tail)
    return head + tail
