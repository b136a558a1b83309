"""The code that goes into a prompt, at several sizes."""

import textwrap
from collections.abc import Collection, Iterable, Sequence
from enum import IntEnum
from pathlib import PurePosixPath

from burnish._core.diffs import text_diff
from burnish._core.findings import Finding
from burnish._core.snapshot import Snapshot
from burnish._core.text import split_lines
from burnish._syntax.outline import excerpt, outline
from burnish._syntax.source import JavaFile, parse
from burnish._syntax.tokens import token_texts, tokens_of

_LINES_AROUND = 8
_LONGEST_MEMBER = 60
_DIFF_CONTEXT = 2
_MOST_DIFF_LINES = 80
_LONGEST_LINE = 400


class Size(IntEnum):
    """How much of a file is shown."""

    # Its members on the lines in question, or if those are long, a few lines around.
    PIECES = 0
    # Those members, with the signatures of the others that they name.
    NAMED = 1
    # Those members, with the signatures of all others.
    SIGNATURES = 2
    WHOLE = 3


def shown(text: str, lines: Collection[int], size: Size) -> str:
    file = parse(text)
    if size == Size.WHOLE:
        return text
    if size == Size.PIECES or not file.has_paired_braces:
        return _pieces(file, lines)
    return excerpt(file, lines, words_on(file, lines) if size == Size.NAMED else None)


def words_on(file: JavaFile, lines: Collection[int]) -> set[str]:
    """In the members on these lines."""
    return {word for member in file.members_on(lines) for word in token_texts(member.text)}


def _pieces(file: JavaFile, lines: Collection[int]) -> str:
    chosen: set[int] = set()
    for line in lines:
        member = file.member_at(line)
        is_usable = member and member.kind != "type" and file.has_paired_braces
        if member and is_usable and len(member.lines) <= _LONGEST_MEMBER:
            chosen.update(member.lines)
        else:
            chosen.update(range(line - _LINES_AROUND, line + _LINES_AROUND + 1))
    # Half a comment would read as code.
    for token in tokens_of(file.text):
        lines_of_token = range(token.line, token.line + token.text.count("\n") + 1)
        if token.kind == "comment" and not chosen.issuperset(lines_of_token):
            chosen.difference_update(set(lines_of_token) - set(lines))
    parts: list[str] = []
    for number, text in enumerate(split_lines(file.text), 1):
        if number in chosen:
            gap = "// ...\n" if parts and number - 1 not in chosen else ""
            parts.append(gap + text.rstrip()[:_LONGEST_LINE] + "\n")
    return textwrap.dedent("".join(parts))


def failing_tests(snapshot: Snapshot, failures: Sequence[Finding], size: Size) -> list[str]:
    """Each failing test, with the fields and helpers that it names, and the class's set-up."""
    lines: dict[str, set[int]] = {}
    for failure in failures:
        lines.setdefault(failure.path, set()).add(failure.span.line)
    texts = []
    for path, own in lines.items():
        file = parse(snapshot.source(path).text)
        if size > Size.PIECES:
            own |= {
                m.end_line
                for m in file.members
                if any(a.startswith("Before") for a in m.annotations)
            }
            named = words_on(file, own)
            own |= {m.end_line for m in file.members if m.name in named and m.kind != "type"}
        texts.append(_pieces(file, own))
    return texts


def signatures(
    snapshot: Snapshot, words: Collection[str], near: str, skipped: Collection[str]
) -> list[str]:
    """Outlines of the project's types that `words` name. Of namesakes, that nearest to `near`."""
    paths: dict[str, list[str]] = {}
    for path in snapshot.files:
        name = path.rpartition("/")[2].removesuffix(".java")
        if name in words and path.endswith(".java"):
            paths.setdefault(name, []).append(path)
    nearest = (max(each, key=lambda path: _closeness(path, near)) for each in paths.values())
    ranked = sorted(nearest, key=lambda path: (-_closeness(path, near), path))
    return [outline(parse(snapshot.source(path).text)) for path in ranked if path not in skipped]


def _closeness(path: str, other: str) -> int:
    return len(set(PurePosixPath(path).parts) & set(PurePosixPath(other).parts))


def diff_between(old: Snapshot, new: Snapshot, paths: Iterable[str]) -> str:
    """Of these Java files alone: others may hold secrets, and the user did not ask to send them."""
    diffs = (
        text_diff(path, old.source(path).text, new.source(path).text, _DIFF_CONTEXT)
        for path in paths
        if path.endswith(".java") and path in old.files and path in new.files
        if old.files[path] != new.files[path]
    )
    lines = [line[:_LONGEST_LINE] for line in "".join(diffs).split("\n")]
    return "\n".join(lines[:_MOST_DIFF_LINES] + ["..."] * (len(lines) > _MOST_DIFF_LINES)).strip()
