"""Between our positions and the client's, which count UTF-8, UTF-16 or UTF-32 units from 0.

pygls has a codec for this, but it ends lines at form feeds and misplaces a column past the end.
"""

from dataclasses import dataclass

from lsprotocol import types

from burnish._core.text import SourceText, Span

# Python's name for each encoding, and the bytes in one of its units.
_UNITS = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2), "utf-32": ("utf-32-le", 4)}


@dataclass(frozen=True)
class Positions:
    encoding: str = "utf-16"

    def range_of(self, source: SourceText, span: Span) -> types.Range:
        return types.Range(
            self._position(source, span.line, span.column),
            self._position(source, span.end_line, span.end_column),
        )

    def position_at(self, source: SourceText, offset: int) -> types.Position:
        span = source.span(offset, offset)
        head = source.text[source.offset(span.line, 1) : offset]
        return types.Position(span.line - 1, self._length(head))

    def offset_of(self, source: SourceText, position: types.Position) -> int:
        """Past the end of a line or of the text, that end."""
        if position.line >= source.line_count:
            return len(source.text)
        start = source.offset(position.line + 1, 1)
        line = source.line(position.line + 1)
        units = 0
        for index, character in enumerate(line):
            if units >= position.character:
                return start + index
            units += 1 if character.isascii() else self._length(character)
        return start + len(line)

    def apply(self, text: str, change: types.TextDocumentContentChangeEvent) -> str:
        if not isinstance(change, types.TextDocumentContentChangePartial):
            return change.text
        source = SourceText(text)
        start = self.offset_of(source, change.range.start)
        end = self.offset_of(source, change.range.end)
        return text[:start] + change.text + text[max(start, end) :]

    def _position(self, source: SourceText, line: int, column: int) -> types.Position:
        line = min(max(line, 1), source.line_count)
        return types.Position(line - 1, self._length(source.line(line)[: max(column - 1, 0)]))

    def _length(self, text: str) -> int:
        codec, size = _UNITS[self.encoding]
        return len(text.encode(codec, "surrogatepass")) // size
