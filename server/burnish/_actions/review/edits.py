"""Splits the change of a file into edits that are as small as a statement, or a single value."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from itertools import accumulate, pairwise, product

from burnish._core.diffs import Hunk, line_hunks
from burnish._core.text import LINE_END, SourceText, split_lines
from burnish._syntax.changes import change_between
from burnish._syntax.tokens import Token

_BRACKETS = {"(": 1, "{": 1, ")": -1, "}": -1}
_ENDS_A_STATEMENT = (";", "{", "}", ",")
_OPERATORS = {"<", "<=", ">", ">=", "==", "!=", "+", "-", "*", "/", "%", "&&", "||"}
# The share of their tokens that two statements have in common, if one became the other.
_ALIKE = 0.5
# Beyond this many pairs of statements, a block counts as written anew.
_MOST_PAIRS = 400


@dataclass(frozen=True, eq=False)
class TextEdit:
    """What stands at `new` in a file stood at `old`. Both are offsets."""

    path: str
    old: range
    new: range
    old_text: str
    # In the new text: its first line, or the one after a deletion.
    line: int
    # Of Java.
    went: Sequence[Token] = ()
    came: Sequence[Token] = ()

    @property
    def opened(self) -> int:
        """How many more brackets it leaves open than the old text did."""
        return _depth(self.came) - _depth(self.went)


def undone(text: str, edits: Sequence[TextEdit]) -> str:
    for edit in sorted(edits, key=lambda edit: (edit.new.start, edit.old.start), reverse=True):
        text = text[: edit.new.start] + edit.old_text + text[edit.new.stop :]
    return text


def resource_edits(path: str, old: str, new: str) -> Iterator[TextEdit]:
    old_at, new_at = ([0, *accumulate(map(len, split_lines(text)))] for text in (old, new))
    for hunk in line_hunks(old, new):
        pairs = [hunk] if len(hunk.old) != len(hunk.new) else _one_by_one(hunk)
        for went, came in pairs:
            was = range(old_at[went.start], old_at[went.stop])
            now = range(new_at[came.start], new_at[came.stop])
            yield TextEdit(path, was, now, old[was.start : was.stop], came.start + 1)


def java_edits(path: str, old: str, new: str) -> Iterator[TextEdit]:
    """Comments and layout make no edit, and a file that comes or goes makes one."""
    change = change_between(old, new)
    before, after = _Code(old, change.old_rows), _Code(new, change.new_rows)
    for hunk in change.row_hunks:
        for lines in _aligned(before, after, hunk) if old and new else [hunk]:
            went, came = before.tokens_on(lines.old), after.tokens_on(lines.new)
            if values := _replaced_values(went, came):
                for one, other in values:
                    was, now = range(one.start, one.end), range(other.start, other.end)
                    yield TextEdit(path, was, now, old[one.start : one.end], other.line)
            elif before.texts_on(lines.old) != after.texts_on(lines.new):
                was, now = before.offsets_of(lines.old), after.offsets_of(lines.new)
                line = after.number_of(lines.new.start)
                yield TextEdit(path, was, now, old[was.start : was.stop], line, went, came)


class _Code:
    """The lines of a file that have code. Ranges are of these."""

    def __init__(self, text: str, rows: list[list[Token]]) -> None:
        self._text = text
        self._rows = rows

    def tokens_on(self, lines: range) -> list[Token]:
        return [token for index in lines for token in self._rows[index]]

    def texts_on(self, lines: range) -> list[str]:
        return [token.text for token in self.tokens_on(lines)]

    def number_of(self, index: int) -> int:
        if index < len(self._rows):
            return self._rows[index][0].line
        return SourceText(self._text).line_count

    def offsets_of(self, lines: range) -> range:
        """With the comments above them, and those at their ends."""
        return range(self._end_before(lines.start), self._end_before(lines.stop))

    def statements(self, lines: range) -> list[range]:
        cuts, depth = [lines.start], 0
        for index in lines:
            depth += _depth(self._rows[index])
            is_whole = depth == 0 and self._rows[index][-1].text in _ENDS_A_STATEMENT
            if is_whole or index == lines[-1]:
                cuts.append(index + 1)
        return [range(start, stop) for start, stop in pairwise(cuts)]

    def _end_before(self, index: int) -> int:
        if not index:
            return 0
        end = self._rows[index - 1][-1].end
        line_end = LINE_END.search(self._text, end)
        stop = line_end.start() if line_end else len(self._text)
        rest = self._text[end:stop].strip()
        return stop if not rest or rest.startswith("//") else end


def _aligned(before: _Code, after: _Code, hunk: Hunk) -> list[Hunk]:
    if len(hunk.old) == len(hunk.new):
        pairs = _one_by_one(hunk)
        if all(_likeness(before, after, pair) >= _ALIKE for pair in pairs):
            return pairs
    went, came = before.statements(hunk.old), after.statements(hunk.new)
    if not (went and came):
        return [*(Hunk(one, hunk.new) for one in went), *(Hunk(hunk.old, one) for one in came)]
    if not 1 < len(went) * len(came) <= _MOST_PAIRS:
        return [hunk]
    pairs = [Hunk(*pair) for pair in product(went, came)]
    best = max(pairs, key=lambda pair: _likeness(before, after, pair))
    if _likeness(before, after, best) < _ALIKE:
        return [hunk]
    above = Hunk(range(hunk.old.start, best.old.start), range(hunk.new.start, best.new.start))
    below = Hunk(range(best.old.stop, hunk.old.stop), range(best.new.stop, hunk.new.stop))
    return [part for each in (above, best, below) for part in _aligned(before, after, each)]


def _one_by_one(hunk: Hunk) -> list[Hunk]:
    pairs = zip(hunk.old, hunk.new, strict=True)
    return [Hunk(range(old, old + 1), range(new, new + 1)) for old, new in pairs]


def _likeness(before: _Code, after: _Code, pair: Hunk) -> float:
    return SequenceMatcher(None, before.texts_on(pair.old), after.texts_on(pair.new)).ratio()


def _replaced_values(went: list[Token], came: list[Token]) -> list[tuple[Token, Token]]:
    """Nothing, unless only literals and operators differ."""
    if len(went) != len(came):
        return []
    pairs = [(one, other) for one, other in zip(went, came, strict=True) if one.text != other.text]
    is_value = [token.is_literal or token.text in _OPERATORS for pair in pairs for token in pair]
    return pairs if all(is_value) else []


def _depth(tokens: Sequence[Token]) -> int:
    return sum(_BRACKETS.get(token.text, 0) for token in tokens)
