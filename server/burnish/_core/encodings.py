"""Which encoding a file is read in, and what stands for the bytes that it cannot read.

Such a byte is an escape in the text: the lone surrogate U+DC00 plus its value.
"""

import codecs
import json
import re
from dataclasses import dataclass

BYTE_ORDER_MARK = "\ufeff"
# The `errors` that lose nothing, in both directions.
LOSSLESS = "burnish-lossless"
ESCAPE = re.compile("[\udc00-\udcff]")

_MARKED = {"utf-8": "UTF-8", "utf-16-le": "UTF-16", "utf-16-be": "UTF-16"}
_HIGH_BYTES = re.compile("[\udc80-\udcff]+")
_SURROGATE = re.compile("[\ud800-\udfff]")
_JSON_SURROGATE = re.compile(r"\\\\|\\ud[89ab]..\\ud[c-f]..|(\\ud[89a-f]..)")
# Java's names that Python lacks, without an `x-` in front.
_JAVA_NAMES = {
    **dict.fromkeys(("windows-31j", "windows-932"), "cp932"),
    **dict.fromkeys(("windows-874", "ms874"), "cp874"),
    **dict.fromkeys(("unicode", "unicodebig", "unicodelittle", "utf-16le-bom"), "utf-16"),
    "windows-936": "gbk",
    "windows-949": "cp949",
    "windows-950": "cp950",
}


@dataclass(frozen=True)
class Encodings:
    """Those that the build gives javac, by Python's names."""

    default: str = "utf-8"
    # Source folders that have another, each with its final `/`.
    folders: tuple[tuple[str, str], ...] = ()

    def of(self, path: str) -> str:
        """They apply to Java alone, and not to a build file."""
        if not path.endswith(".java"):
            return "utf-8"
        own = (name for folder, name in self.folders if path.startswith(folder))
        return next(own, self.default)


@dataclass(frozen=True)
class Mark:
    """A byte-order mark, and the encoding that it announces."""

    encoding: str

    @classmethod
    def of(cls, data: bytes) -> "Mark | None":
        found = (name for name in _MARKED if data.startswith(BYTE_ORDER_MARK.encode(name)))
        return next(map(cls, found), None)

    @property
    def name(self) -> str:
        return _MARKED[self.encoding]


def codec_for(charset: str) -> str:
    """Python's name for one of Java's. If it has none, all that is not ASCII stays bytes."""
    name = charset.lower().removeprefix("x-")
    try:
        return codecs.lookup(_JAVA_NAMES.get(name, name)).name
    except LookupError:
        return "ascii"


def unicode_text(data: bytes) -> str:
    """Of settings and data, which no build reads. PowerShell writes them as UTF-16."""
    return data.decode(json.detect_encoding(data), "replace")


def readable(text: str) -> str:
    """As an editor shows it: with U+FFFD for escapes, which nothing outside Burnish takes."""
    if text.isascii():
        return text
    text = _HIGH_BYTES.sub(
        lambda run: run[0].encode(errors="surrogateescape").decode(errors="replace"), text
    )
    return _SURROGATE.sub("\ufffd", text)


def readable_json(dumped: str) -> str:
    """What `json.dumps` wrote, at the same length, without the escapes that parsers refuse."""
    if "\\ud" not in dumped:
        return dumped
    return _JSON_SURROGATE.sub(lambda found: "\\ufffd" if found[1] else found[0], dumped)


def _escape(error: UnicodeError) -> tuple[str | bytes, int]:
    """As `surrogateescape`, which gives up on UTF-16, and on a character that has no bytes in the
    encoding. That becomes a Java escape."""
    if isinstance(error, UnicodeDecodeError):
        return "".join(chr(0xDC00 + b) for b in error.object[error.start : error.end]), error.end
    assert isinstance(error, UnicodeEncodeError)
    character = error.object[error.start]
    if ESCAPE.match(character) and not error.encoding.startswith(("utf-16", "utf-32")):
        return bytes([ord(character) - 0xDC00]), error.start + 1
    units = character.encode("utf-16-be", "surrogatepass")
    return "".join(f"\\u{unit}" for unit in units.hex(" ", 2).split()), error.start + 1


codecs.register_error(LOSSLESS, _escape)
