"""The two output streams. Text from files and models never steers the terminal."""

import json
import re
import sys
from functools import cache
from typing import TYPE_CHECKING, Any

from burnish._core.encodings import readable_json

if TYPE_CHECKING:
    from rich.console import Console

# Control characters but for tab and line feed, and those that reorder a line.
_UNSAFE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")

_Piece = str | tuple[str, str]


@cache
def console(stderr: bool = False) -> "Console":
    from rich.console import Console  # Output in JSON does without it.

    return Console(stderr=stderr, markup=False, emoji=False, highlight=False, soft_wrap=True)


def printable(text: str) -> str:
    return _UNSAFE.sub("\ufffd", text.replace("\r\n", "\n"))


def say(*pieces: _Piece, stderr: bool = False) -> None:
    """Prints a line. A piece is text, or text with its style."""
    from rich.text import Text

    line = Text()
    for piece in pieces:
        text, style = (piece, "") if isinstance(piece, str) else piece
        line.append(printable(text), style)
    console(stderr).print(line)


def print_json(fields: dict[str, Any]) -> None:
    sys.stdout.write(readable_json(json.dumps(fields, indent=2)) + "\n")
