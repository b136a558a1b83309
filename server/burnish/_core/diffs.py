"""Differences between two texts: for people, for `git apply`, and as line numbers."""

from collections.abc import Hashable, Iterable, Sequence
from difflib import SequenceMatcher, unified_diff
from typing import NamedTuple

from burnish._core.encodings import Encodings, readable
from burnish._core.proposals import Edit
from burnish._core.snapshot import Snapshot
from burnish._core.text import SourceText, split_lines

# Past this many items on a side, difflib skips very common ones, or it would take minutes.
_EXACT_UP_TO = 2000


class Hunk(NamedTuple):
    """Indexes, from 0, of the items that went and of those that came."""

    old: range
    new: range


def hunks(old: Sequence[Hashable], new: Sequence[Hashable]) -> list[Hunk]:
    shorter = min(len(old), len(new))
    head = next((i for i in range(shorter) if old[i] != new[i]), shorter)
    tail = next((i for i in range(shorter - head) if old[-1 - i] != new[-1 - i]), shorter - head)
    old, new = old[head : len(old) - tail], new[head : len(new) - tail]
    matcher = SequenceMatcher(None, old, new, autojunk=len(new) > _EXACT_UP_TO)
    return [
        Hunk(range(head + a, head + b), range(head + c, head + d))
        for tag, a, b, c, d in matcher.get_opcodes()
        if tag != "equal"
    ]


def line_hunks(old: str, new: str) -> list[Hunk]:
    """A different line end alone is no change."""
    return hunks(*([line.rstrip("\r\n") for line in split_lines(text)] for text in (old, new)))


def text_in(snapshot: Snapshot, path: str) -> str:
    """A file that does not exist is compared as an empty one."""
    return snapshot.source(path).text if path in snapshot.files else ""


def changed_lines(old: str, new: str) -> set[int]:
    """The lines of `new`, from 1, that were added or changed."""
    return {index + 1 for hunk in line_hunks(old, new) for index in hunk.new}


def moved_line(changes: Sequence[Hunk], line: int) -> range:
    """Where a line, from 1, went: to one line if it was kept, else to all that replaced it."""
    shift = 0
    for hunk in changes:
        if line - 1 in hunk.old:
            return range(hunk.new.start + 1, hunk.new.stop + 1)
        if hunk.old.stop <= line - 1:
            shift = hunk.new.stop - hunk.old.stop
    return range(line + shift, line + shift + 1)


def diff_of(edits: Iterable[Edit], encodings: Encodings) -> str:
    """A unified diff, for reading."""
    return readable("".join(_diff(edit, edit.path, encodings.of(edit.path)) for edit in edits))


def patch_of(edits: Iterable[Edit]) -> bytes:
    """A unified diff of the files' own bytes, for `git apply` or `patch`."""
    # In Latin-1, each byte is one character.
    diffs = (_diff(edit, edit.path.encode().decode("latin-1"), "latin-1") for edit in edits)
    return "".join(diffs).encode("latin-1")


def _diff(edit: Edit, name: str, encoding: str) -> str:
    old, new = (SourceText.decode(data or b"", encoding).text for data in (edit.before, edit.after))
    return text_diff(name, None if edit.before is None else old, new)


def text_diff(path: str, old: str | None, new: str, context: int = 3) -> str:
    """A unified diff of one file. `old` is `None` for a new file."""
    # Without the tab, `patch` ends a file's name at its first space.
    name = f"{path}\t" if " " in path else path
    source = "/dev/null" if old is None else f"a/{name}"
    lines = unified_diff(_patch_lines(old or ""), _patch_lines(new), source, f"b/{name}", n=context)
    return "".join(
        line if line.endswith("\n") else f"{line}\n\\ No newline at end of file\n" for line in lines
    )


def _patch_lines(text: str) -> list[str]:
    """Lines as patch tools count them: only a line feed ends one."""
    *lines, last = text.split("\n")
    return [f"{line}\n" for line in lines] + ([last] if last else [])
