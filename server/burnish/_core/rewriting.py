"""An edited text as bytes, in which all that the edit left alone is as it was.

Encoding it is not enough. An editor or a model was shown U+FFFD for each byte that could not be
read, and gives that back. And Windows-31J has two spellings of some characters.
"""

import codecs
import re
from collections.abc import Iterator
from difflib import SequenceMatcher

from burnish._core.encodings import BYTE_ORDER_MARK, ESCAPE, LOSSLESS, readable

_LINE_ENDS = re.compile(r"(\r\n|\r|\n)")
_NOT_ASCII = re.compile(r"([^\x00-\x7f]+)")


def rewritten(data: bytes, encoding: str, old: str, new: str) -> bytes:
    """`old` is what `data` decodes to."""
    if new == old:
        return data or new.encode(encoding, LOSSLESS)
    if encoding == "utf-16" and data.startswith(codecs.BOM_UTF16_BE):
        # Python would write the machine's byte order.
        return (BYTE_ORDER_MARK + new).encode("utf-16-be", LOSSLESS)
    shown = old if ESCAPE.search(new) else readable(old)
    raw = re.split(_LINE_ENDS.pattern.encode(), data)[::2]
    lines = _LINE_ENDS.split(shown)[::2]
    has_ascii_lines = "\n".encode(encoding) == b"\n" and len(raw) == len(lines)
    if not has_ascii_lines or shown.encode(encoding, LOSSLESS) == data:
        return new.encode(encoding, LOSSLESS)

    parts = _LINE_ENDS.split(new)
    edited, originals = parts[::2], _LINE_ENDS.split(old)[::2]
    written: list[bytes] = []
    for tag, a, b, c, d in SequenceMatcher(None, lines, edited).get_opcodes():
        if tag == "equal":
            written += raw[a:b]
        elif c < d:
            sides = ("\n".join(side) for side in (originals[a:b], lines[a:b], edited[c:d]))
            written += "".join(_restored(*sides)).encode(encoding, LOSSLESS).split(b"\n")
    ends = [*parts[1::2], ""]
    return b"".join(line + end.encode() for line, end in zip(written, ends, strict=True))


def _restored(original: str, shown: str, edited: str) -> Iterator[str]:
    """The pieces of `edited`, with the original of each that is not ASCII and has stayed."""
    originals, before, after = map(_NOT_ASCII.split, (original, shown, edited))
    for tag, a, b, c, d in SequenceMatcher(None, before, after, autojunk=False).get_opcodes():
        yield from originals[a:b] if tag == "equal" else after[c:d]
