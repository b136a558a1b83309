"""Source text as users save it, and positions in it."""

import re
from bisect import bisect_right
from dataclasses import dataclass, field
from functools import cached_property

from burnish._core.encodings import LOSSLESS
from burnish._core.rewriting import rewritten
from burnish._core.values import Value

# Not str.splitlines: a form feed or U+2028 ends no line in Java or in an editor.
LINE_END = re.compile(r"\r\n|\r|\n")
_LINE = re.compile(r"[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+")
_CONFLICT = re.compile(r"^<{7}(?: [^\n]*)?\r?$(?=(?s:.*?)^={7}\r?$(?s:.*?)^>{7})", re.MULTILINE)


class Span(Value):
    """A range of text. Lines and columns start at 1, columns count code points, and the end
    column is one past the last character."""

    line: int
    column: int
    end_line: int
    end_column: int


def split_lines(text: str) -> list[str]:
    """The lines of `text`, each with its line end."""
    return _LINE.findall(text)


def with_line_ends(text: str, newline: str = "\n") -> str:
    return LINE_END.sub(newline, text)


@dataclass(frozen=True)
class SourceText:
    """A decoded file that remembers how to become the same bytes again."""

    text: str
    encoding: str = "utf-8"
    data: bytes = field(default=b"", repr=False, compare=False)

    @classmethod
    def decode(cls, data: bytes, encoding: str = "utf-8") -> "SourceText":
        """As for javac, a byte-order mark is a character like any other."""
        return cls(data.decode(encoding, LOSSLESS), encoding, data)

    def encode(self, text: str) -> bytes:
        """This file, edited to hold `text`. What its encoding lacks becomes a Java escape."""
        return rewritten(self.data, self.encoding, self.text, text)

    @cached_property
    def newline(self) -> str:
        found = LINE_END.search(self.text)
        return found.group() if found else "\n"

    @cached_property
    def _line_starts(self) -> list[int]:
        return [0, *(end.end() for end in LINE_END.finditer(self.text))]

    @property
    def line_count(self) -> int:
        return len(self._line_starts)

    def line(self, number: int) -> str:
        """One line, without its end. Past the last line, that is the last."""
        start = self.offset(number, 1)
        end = LINE_END.search(self.text, start)
        return self.text[start : end.start() if end else None]

    def offset(self, line: int, column: int) -> int:
        start = self._line_starts[min(max(line, 1), self.line_count) - 1]
        return min(start + column - 1, len(self.text))

    def span(self, start: int, end: int) -> Span:
        """The span between two offsets, counted in code points."""
        line = bisect_right(self._line_starts, start)
        end_line = bisect_right(self._line_starts, end)
        return Span(
            line=line,
            column=start - self._line_starts[line - 1] + 1,
            end_line=end_line,
            end_column=end - self._line_starts[end_line - 1] + 1,
        )

    def line_span(self, number: int) -> Span:
        """A whole line, without the white space around it."""
        line = self.line(number)
        start = self.offset(number, 1) + len(line) - len(line.lstrip())
        return self.span(start, start + len(line.strip()))

    def from_bytes(self, count: int) -> int:
        """The offset in code points of one in the file's bytes."""
        if len(self.text) == len(self.data):
            return min(count, len(self.text))
        return len(self.data[:count].decode(self.encoding, LOSSLESS))

    def conflict_line(self) -> int | None:
        """The line of the first merge conflict marker, if there is one."""
        found = _CONFLICT.search(self.text) if "<<<<<<<" in self.text else None
        return self.span(found.start(), found.start()).line if found else None
