"""A proposal's new text as the smallest whole-line edits of what the editor holds."""

from lsprotocol import types

from burnish._core.encodings import BYTE_ORDER_MARK
from burnish._core.text import SourceText, split_lines
from burnish._lsp.positions import Positions
from burnish._service.live.lines import changes


def text_edits(positions: Positions, old: SourceText, new: str) -> list[types.TextEdit]:
    """New lines get the buffer's line ends, which the editor turns into the file's."""
    new = new.removeprefix(BYTE_ORDER_MARK)
    if old.text.startswith(BYTE_ORDER_MARK):
        new = BYTE_ORDER_MARK + new
    if old.line_count > 1:
        new = new.replace(SourceText(new).newline, old.newline)
    lines = split_lines(new)
    places = [
        (_start_of(old, change.old.start), _start_of(old, change.old.stop), change.new)
        for change in changes(_end_marked(old.text), _end_marked(new))
    ]
    return [
        types.TextEdit(
            types.Range(positions.position_at(old, start), positions.position_at(old, end)),
            "".join(lines[added.start : added.stop]),
        )
        for start, end, added in places
    ]


def _end_marked(text: str) -> str:
    """Makes a last line with no line end differ from the same line with one."""
    return text if not text or text.endswith(("\r", "\n")) else f"{text}\0"


def _start_of(source: SourceText, index: int) -> int:
    return source.offset(index + 1, 1) if index < source.line_count else len(source.text)
