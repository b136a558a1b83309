"""Finding the code and the JSON in a reply, whatever the model put around them."""

import json
import re
from dataclasses import dataclass
from itertools import islice
from typing import Any

from burnish._core.text import LINE_END

_FENCE = re.compile(r"(?P<before>.*?)(?P<fence>`{3,}|~{3,})[ \t]*(?P<info>[^`]*)")
_JAVA_START = re.compile(
    r"^[ \t]*(package [\w.]+;|import [\w. *]+;|@[A-Z]\w*|(public|private|protected) .*[({]"
    r"|(final |abstract )?(class|interface|enum|record) \w+.*\{)",
    re.MULTILINE,
)
# A reply that is mostly braces would otherwise be parsed again from each of them.
_MOST_JSON_STARTS = 50
_MOST_BLOCKS = 50
_LONGEST_FENCE_LINE = 500


@dataclass(frozen=True)
class Block:
    """A fenced block."""

    language: str
    text: str
    # False if the reply ends inside it.
    closed: bool = True


def blocks_in(reply: str) -> list[Block]:
    lines = LINE_END.split(reply)
    blocks: list[Block] = []
    at = 0
    while at < len(lines) and len(blocks) < _MOST_BLOCKS:
        opening = _FENCE.fullmatch(lines[at]) if len(lines[at]) <= _LONGEST_FENCE_LINE else None
        if opening is None or "`" in opening["before"][-1:] or "```" in opening["before"]:
            at += 1
            continue
        fence = opening["fence"]
        end = next((i for i in range(at + 1, len(lines)) if _closes(lines[i], fence)), len(lines))
        last = "".join(lines[end : end + 1]).strip().rstrip(fence[0])
        blocks.append(
            Block(
                language=re.split(r"\W", opening["info"].lower(), maxsplit=1)[0],
                text="\n".join([*lines[at + 1 : end], *filter(None, [last])]) + "\n",
                closed=end < len(lines),
            )
        )
        at = end + 1
    return blocks


def java_blocks(reply: str) -> list[Block]:
    """The blocks of Java. A reply with no fence at all may be bare code amid prose."""
    blocks = blocks_in(reply)
    if blocks:
        return [b for b in blocks if b.language in ("java", "") and b.text.strip()]
    start = _JAVA_START.search(reply)
    end = reply.rfind("}") + 1
    if start is None or end <= start.start() or reply.lstrip().startswith(("{", "[")):
        return []
    return [Block("java", reply[start.start() : end] + "\n")]


def json_in(reply: str, *keys: str) -> dict[str, Any] | None:
    """The first JSON object in the reply that has one of `keys`."""
    # Not strict: models put real line ends inside strings.
    decoder = json.JSONDecoder(strict=False)
    for start in islice(re.finditer(r'\{\s*"', reply), _MOST_JSON_STARTS):
        try:
            decoded = decoder.raw_decode(reply, start.start())[0]
            # An escape can spell half a surrogate pair, which no file can hold.
            encoded = json.dumps(decoded, ensure_ascii=False).encode(errors="replace")
            found: dict[str, Any] = json.loads(encoded)
        except (ValueError, RecursionError):
            continue
        if any(key in found for key in keys):
            return found
    return None


def _closes(line: str, fence: str) -> bool:
    bare = line.strip()
    # Weak models put the closing fence straight after the last brace.
    return bare.endswith(fence) and bare.rstrip(fence[0]) in ("", "}")


def object_schema(**properties: object) -> dict[str, Any]:
    """A JSON schema as strict servers want it: every property is required, and no other allowed."""
    rules = {"required": list(properties), "additionalProperties": False}
    return {"type": "object", "properties": properties, **rules}
