"""Taking a model's change of the code, and none of its changes of layout."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate

from burnish._core.diffs import Hunk, line_hunks
from burnish._core.text import LINE_END, SourceText, split_lines, with_line_ends
from burnish._syntax.changes import change_between
from burnish._syntax.layout import in_units, indent_unit, indentation
from burnish._syntax.tokens import Token, comments_of, token_texts, tokens_of

_NESTING = {"{": 1, "}": -1}


def minimal(old: str, new: str) -> str:
    """The code of `new`, with the white space, line ends and comments of `old` around what stays.

    If the code is the same throughout, `new` is taken only if it adds a comment.
    """
    if not old.strip():
        return new.strip() + "\n"
    new = with_line_ends(new, SourceText(old).newline)
    if token_texts(old) == token_texts(new):
        return _by_lines(old, new) if len(_remarks(new)) > len(_remarks(old)) else old
    woven = _Weaver(old, new).text()
    return woven if token_texts(woven) == token_texts(new) else _by_lines(old, new)


def _remarks(text: str) -> str:
    """What its comments say, whatever their markers and layout."""
    return re.sub(r"[\s*/]", "", "".join(comments_of(text)))


def _by_lines(old: str, new: str) -> str:
    lines, theirs = split_lines(old), split_lines(new.rstrip() + old[len(old.rstrip()) :])
    for hunk in reversed(line_hunks(old, "".join(theirs))):
        lines[hunk.old.start : hunk.old.stop] = theirs[hunk.new.start : hunk.new.stop]
    text = "".join(lines)
    return text if token_texts(text) == token_texts(new) else new


@dataclass(frozen=True)
class _Gap:
    """The white space and comments between two tokens."""

    # The rest of the earlier token's line, and everything from that line's end.
    head: str
    tail: str

    @classmethod
    def of(cls, text: str) -> "_Gap":
        comments = (
            [range(token.start, token.end) for token in tokens_of(text)] if "/" in text else []
        )
        ends = (end.start() for end in LINE_END.finditer(text))
        at = next((end for end in ends if not any(end in each for each in comments)), len(text))
        return cls(text[:at], text[at:])

    def __str__(self) -> str:
        return self.head + self.tail

    @property
    def indent(self) -> str:
        return indentation(LINE_END.split(self.tail)[-1])

    def repeats(self, other: "_Gap") -> bool:
        """Whether it has the comments that stand on lines of their own in `other`."""
        return bool(_remarks(other.tail)) and _remarks(other.tail) in _remarks(self.tail)


class _Side:
    def __init__(self, text: str, tokens: list[Token]) -> None:
        self.text, self.tokens = text, tokens
        self.depths = [0, *accumulate(_NESTING.get(token.text, 0) for token in tokens)]

    def gap(self, index: int) -> _Gap:
        """Before a token, or after the last."""
        start = self.tokens[index - 1].end if index else 0
        end = self.tokens[index].start if index < len(self.tokens) else None
        return _Gap.of(self.text[start:end])

    def token(self, index: int) -> str:
        found = self.tokens[index : index + 1]
        return self.text[found[0].start : found[0].end] if found else ""

    def gaps_around(self, tokens: range) -> list[_Gap]:
        """Before each of the tokens, and after the last."""
        return [self.gap(index) for index in range(tokens.start, tokens.stop + 1)]

    def one_line_blocks(self) -> Iterator[range]:
        """The tokens between each pair of braces that share a line."""
        opened: list[int] = []
        for index, token in enumerate(self.tokens):
            if token.text == "{":
                opened.append(index)
            elif token.text == "}" and opened:
                start = opened.pop()
                if self.tokens[start].line == token.line:
                    yield range(start + 1, index)


class _Weaver:
    """Writes the new tokens, with the old gap between them wherever there is one."""

    def __init__(self, old: str, new: str) -> None:
        change = change_between(old, new)
        self.old, self.new = _Side(old, change.old_tokens), _Side(new, change.new_tokens)
        self.hunks = _joined(_unfolding(change.hunks, self.old, self.new))
        self.unit = indent_unit(old)
        self.their_unit = indent_unit(new, self.unit)
        # For each indentation that the model has used so far, the file's own.
        self.indents = {"": ""}
        self.parts: list[str] = []

    def text(self) -> str:
        old_at, new_at = 0, 0
        is_gap_written = False
        # One past the last token, so that the gap at the end of the file is written too.
        end = Hunk(*(range(len(side.tokens) + 1, 0) for side in (self.old, self.new)))
        for hunk in (*self.hunks, end):
            while old_at < hunk.old.start:
                if not is_gap_written:
                    self._write_before_kept(self.old.gap(old_at), old_at, new_at)
                self.parts.append(self.old.token(old_at))
                old_at, new_at, is_gap_written = old_at + 1, new_at + 1, False
            if hunk is not end:
                last = self._write_new(hunk) if hunk.new else self._gap_left_by(hunk)
                old_at, new_at, is_gap_written = hunk.old.stop, hunk.new.stop, True
                self._write_before_kept(last, old_at, new_at)
        return "".join(self.parts)

    def _write_new(self, hunk: Hunk) -> _Gap:
        """Returns the gap that is to follow."""
        first, last = self.old.gap(hunk.old.start), self.old.gap(hunk.old.stop)
        opening, closing = self.new.gap(hunk.new.start), self.new.gap(hunk.new.stop)
        if not hunk.old:
            first, last = self._shared(first, opening, closing, hunk.new.start == 0)
        is_on_own_line = first.tail and opening.tail and hunk.old
        if self._gives_way(first, opening, hunk.old.start):
            first = self._indented(opening)
        elif is_on_own_line and self._is_as_deep(hunk.old.start, hunk.new.start):
            self.indents[opening.indent] = first.indent
        elif is_on_own_line:
            first = self._moved(first, opening)
        self.parts += [str(first), self.new.token(hunk.new.start)]
        for index in hunk.new[1:]:
            self.parts += [str(self._indented(self.new.gap(index))), self.new.token(index)]
        is_last = hunk.old.stop == len(self.old.tokens)
        if self._gives_way(last, closing, hunk.old.stop) and not is_last:
            return self._indented(closing)
        return last

    def _gives_way(self, gap: _Gap, theirs: _Gap, old_at: int) -> bool:
        """A line break comes or goes with new code, but statements keep lines of their own."""
        if bool(gap.tail) == bool(theirs.tail) or _remarks(str(gap)):
            return False
        before, after = self.old.token(old_at - 1), self.old.token(old_at)
        return bool(theirs.tail) or not (before in ("{", ";") or after == "}")

    def _shared(self, gap: _Gap, opening: _Gap, closing: _Gap, is_first: bool) -> tuple[_Gap, _Gap]:
        """Where tokens are inserted, one old gap has to serve before them and after them."""
        if is_first and _remarks(str(opening)):
            return gap, closing
        if is_first:
            return opening, _Gap.of(closing.tail + str(gap))
        if not opening.tail:
            return opening, gap if gap.tail or _remarks(gap.head) else closing
        if not closing.tail:
            return self._moved(gap, opening), closing
        if gap.tail and opening.indent == closing.indent:
            self.indents.setdefault(opening.indent, gap.indent)
        above = _Gap(gap.head if gap.tail else gap.head.rstrip(), self._indented(opening).tail)
        # The model has put the comments that were here above its code, or around it.
        if _remarks(opening.tail) and _Gap("", opening.tail + closing.tail).repeats(gap):
            return above, self._indented(closing)
        if gap.tail and not _remarks(gap.tail):
            return above, self._moved(closing, closing, gap.indent)
        return above, _Gap(closing.head, gap.tail)

    def _gap_left_by(self, hunk: Hunk) -> _Gap:
        """Deleted code takes along the comments above it, unless the model kept them."""
        first, last = self.old.gap(hunk.old.start), self.old.gap(hunk.old.stop)
        theirs = self.new.gap(hunk.new.start)
        if hunk.old.start == 0:
            return _Gap.of(str(first) + str(last).lstrip())
        if not last.tail and first.tail:
            return first
        if not last.tail:
            return last if _remarks(str(last)) else theirs
        if not first.tail:
            return last
        is_at_end = self.old.token(hunk.old.stop) in ("}", "")
        is_at_start = self.old.token(hunk.old.start - 1) == "{"
        above, below = (gap.tail[: len(gap.tail) - len(gap.tail.lstrip())] for gap in (first, last))
        if theirs.repeats(first):
            return _Gap(first.head, first.tail.rstrip() + last.tail)
        if not is_at_end and (is_at_start or above.count("\n") > below.count("\n")):
            return _Gap(first.head, above.rstrip(" \t") + last.tail.lstrip("\r\n"))
        return _Gap(first.head, last.tail)

    def _write_before_kept(self, gap: _Gap, old_at: int, new_at: int) -> None:
        """A line that stays is indented anew only if a block was put around it, or taken away."""
        theirs = self.new.gap(new_at)
        is_unmoved = gap.tail and gap.indent == self.old.gap(old_at).indent
        if is_unmoved and not self._is_as_deep(old_at, new_at):
            levels = self.new.depths[new_at] - self.old.depths[old_at]
            indent = (gap.indent + self.unit * levels).removesuffix(self.unit * -levels)
            gap = self._moved(gap, theirs, indent)
        if gap.tail and theirs.tail:
            self.indents[theirs.indent] = gap.indent
        self.parts.append(str(gap))

    def _is_as_deep(self, old_at: int, new_at: int) -> bool:
        """Where braces do not pair up, depths say nothing."""
        is_broken = self.old.depths[-1] or self.new.depths[-1]
        return bool(is_broken) or self.old.depths[old_at] == self.new.depths[new_at]

    def _indented(self, theirs: _Gap) -> _Gap:
        return self._moved(theirs, theirs)

    def _moved(self, gap: _Gap, theirs: _Gap, indent: str | None = None) -> _Gap:
        """`gap` at `indent`, by default the one that stands for the model's in `theirs`."""
        if indent is None:
            known = max((each for each in self.indents if theirs.indent.startswith(each)), key=len)
            further = in_units(theirs.indent.removeprefix(known), self.their_unit, self.unit)
            indent = self.indents[known] + further
        pattern = rf"(?<=[\r\n]){re.escape(gap.indent)}(?![ \t]*[\r\n])"
        return _Gap(gap.head, re.sub(pattern, indent, gap.tail))


def _unfolding(hunks: list[Hunk], old: _Side, new: _Side) -> list[Hunk]:
    """A one-line block whose change breaks the line counts as new, or it would open only half."""
    breaking = [hunk.old for hunk in hunks if any(gap.tail for gap in new.gaps_around(hunk.new))]
    unfolded = {
        index
        for block in old.one_line_blocks()
        if any(span.start <= block.stop and span.stop >= block.start for span in breaking)
        and not any(_remarks(gap.head) for gap in old.gaps_around(block))
        for index in block
    }
    if not unfolded:
        return hunks
    went, came = {i for h in hunks for i in h.old}, {i for h in hunks for i in h.new}
    kept = zip(
        (index for index in range(len(old.tokens)) if index not in went),
        (index for index in range(len(new.tokens)) if index not in came),
        strict=True,
    )
    more = [Hunk(range(a, a + 1), range(b, b + 1)) for a, b in kept if a in unfolded]
    return sorted([*hunks, *more], key=lambda hunk: (hunk.old.start, hunk.new.start))


def _joined(hunks: list[Hunk]) -> list[Hunk]:
    """No two of the result touch, so each has a gap to itself on either side."""
    joined: list[Hunk] = []
    for hunk in hunks:
        if joined and joined[-1].old.stop == hunk.old.start:
            last = joined.pop()
            hunk = Hunk(range(last.old.start, hunk.old.stop), range(last.new.start, hunk.new.stop))
        joined.append(hunk)
    return joined
