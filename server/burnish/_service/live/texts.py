"""The project as it is saved, and as it is with the editor's unsaved text laid over it."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from burnish._core.diffs import text_in
from burnish._core.encodings import BYTE_ORDER_MARK, Mark, readable
from burnish._core.snapshot import Blob, Snapshot
from burnish._core.text import SourceText

_NOT_ASCII = re.compile(r"[^\x00-\x7f]+")


@dataclass(frozen=True)
class Buffer:
    text: str
    version: int


class Texts:
    """A snapshot here stays the same object for as long as its content does.

    So `is` tells whether anything changed, and with nothing unsaved `live is saved`.
    """

    def __init__(self, wants: Callable[[str], bool]) -> None:
        self.buffers: dict[str, Buffer] = {}
        self.saved = self.live = Snapshot({})
        self.unsaved: dict[str, Blob] = {}
        self._wants = wants

    def edit(self, path: str, buffer: Buffer) -> None:
        self.buffers[path] = buffer
        self._compare(path)
        self._lay_over()

    def close(self, path: str) -> None:
        self.buffers.pop(path, None)
        self.unsaved.pop(path, None)
        self._lay_over()

    def set_saved(self, saved: Snapshot) -> None:
        if _same(saved, self.saved):
            return
        before, self.saved = self.saved, saved
        for path in self.buffers:
            # A tab that outlives its file must not keep a deleted class alive.
            if path in saved.files or path in self.unsaved or not before.files:
                self._compare(path)
        if not self.unsaved and _same(self.live, saved):
            # What was typed has been saved: the work that was done on it still counts.
            self.saved = self.live
        self._lay_over()

    def text(self, path: str) -> SourceText:
        """What the user sees of a file."""
        if buffer := self.buffers.get(path):
            return SourceText(buffer.text)
        return SourceText(text_in(self.live, path).removeprefix(BYTE_ORDER_MARK))

    def _compare(self, path: str) -> None:
        text = self.buffers[path].text.removeprefix(BYTE_ORDER_MARK)
        if path in self.saved.files:
            source = _as_opened(self.saved.source(path), text)
            is_saved = same_text(text, readable(source.text))
            # Editors hide the mark, and write it again.
            text = BYTE_ORDER_MARK + text if source.text.startswith(BYTE_ORDER_MARK) else text
        else:
            source = SourceText("", self.saved.encoding.of(path))
            is_saved = not self._wants(path)
        if is_saved:
            self.unsaved.pop(path, None)
        else:
            self.unsaved[path] = Blob.of(source.encode(text))

    def _lay_over(self) -> None:
        if not self.unsaved:
            self.live = self.saved
            return
        live = Snapshot({**self.saved.files, **self.unsaved}, self.saved.encoding)
        if not _same(live, self.live):
            self.live = live


def _as_opened(saved: SourceText, buffer: str) -> SourceText:
    """The file in the encoding that the editor will save it in. The protocol does not tell it,
    and it need not be the build's: VS Code takes UTF-8, and Vim Latin-1 where that fails."""
    if mark := Mark.of(saved.data):
        return SourceText.decode(saved.data, mark.encoding)
    if saved.data.isascii():
        return saved
    seen = set(_NOT_ASCII.findall(buffer))
    readings = [saved, *(SourceText.decode(saved.data, name) for name in ("utf-8", "latin-1"))]
    return max(readings, key=lambda one: len(seen & set(_NOT_ASCII.findall(readable(one.text)))))


def same_text(one: str, other: str) -> bool:
    """Apart from what editors change by themselves: line ends, and a byte-order mark."""
    return one == other or _plain(one) == _plain(other)


def _plain(text: str) -> str:
    text = text.removeprefix(BYTE_ORDER_MARK).replace("\r\n", "\n").replace("\r", "\n")
    return text.removesuffix("\n")


def _same(one: Snapshot, other: Snapshot) -> bool:
    return one.encoding == other.encoding and not one.changed_from(other)
