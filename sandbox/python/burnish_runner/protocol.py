"""Messages are JSON lines. A random marker tells them from whatever else is written."""

import json
from typing import Any

Message = dict[str, Any]


def line_of(marker: bytes, message: Message | None) -> bytes:
    """`None` is the last. The line end in front ends what another writer has left open."""
    return b"\n" + marker + json.dumps(message).encode() + b"\n"
