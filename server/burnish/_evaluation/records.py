"""Reads a file of JSON records, one a line, as people save them."""

import gzip
import json
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import TypeVar

from pydantic import BaseModel, ValidationError

from burnish._core.encodings import unicode_text
from burnish._core.errors import UsageError
from burnish._core.text import split_lines

MAX_DATA_BYTES = 64 * 2**20

_GZIP_MARK = b"\x1f\x8b"
_NEXT_STEP = "Fix or remove it, and run the command again."

_Record = TypeVar("_Record", bound=BaseModel)


def read_records(path: Path, shape: type[_Record]) -> Iterator[tuple[str, _Record]]:
    """Each record, after the words that name its place. The file may be gzipped."""
    text = unicode_text(_read_bytes(path))
    if not text.strip():
        raise UsageError(f"{path} is empty.", "Give a file with one JSON object a line.")
    for place, fields in _objects(path, text):
        if not isinstance(fields, dict):
            raise UsageError(f"{place} is not a JSON object.", _NEXT_STEP)
        try:
            yield place, shape.model_validate(fields)
        except ValidationError as error:
            raise UsageError(f"{place}: {_first_fault(error)}.", _NEXT_STEP) from None


def _read_bytes(path: Path) -> bytes:
    try:
        with path.open("rb") as stream:
            # By content, since a browser may unpack a download and keep its name.
            packed = stream.peek(2).startswith(_GZIP_MARK)
            data = (gzip.GzipFile(fileobj=stream) if packed else stream).read(MAX_DATA_BYTES + 1)
    except (EOFError, zlib.error, gzip.BadGzipFile):
        raise UsageError(f"{path} is a damaged gzip file.", "Download it again.") from None
    except OSError as error:
        raise UsageError(f"Cannot read {path}: {error.strerror}.", "Check the path.") from None
    if len(data) > MAX_DATA_BYTES:
        raise UsageError(
            f"{path} holds more than {MAX_DATA_BYTES // 2**20} MB, the limit for a data file.",
            "Split it.",
        )
    return data


def _objects(path: Path, text: str) -> Iterator[tuple[str, object]]:
    if text.lstrip().startswith("["):
        # What pandas and the data-set viewers export.
        entries = _parse(path, text, first_line=1)
        for number, entry in enumerate(entries if isinstance(entries, list) else [], 1):
            yield f"{path}, entry {number}", entry
        return
    for number, line in enumerate(split_lines(text), 1):
        if line.strip():
            yield f"{path}, line {number}", _parse(path, line.rstrip(), number)


def _parse(path: Path, text: str, first_line: int) -> object:
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        place = f"line {first_line + error.lineno - 1}, column {error.colno}"
        raise UsageError(f"{path}, {place} is not JSON: {error.msg}.", _NEXT_STEP) from None
    except (RecursionError, ValueError):
        raise UsageError(
            f"{path}, line {first_line} nests too deeply or holds too long a number.", _NEXT_STEP
        ) from None


def _first_fault(error: ValidationError) -> str:
    fault = error.errors()[0]
    field = ".".join(str(part) for part in fault["loc"])
    if fault["type"] == "missing":
        return f"the field `{field}` is missing"
    message = fault["msg"].removeprefix("Value error, ")
    return f"`{field}`: {message}" if field else message
