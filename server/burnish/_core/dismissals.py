"""The file in which a team records the mutants that it chose not to test, and why."""

import json
import tomllib

from pydantic import ConfigDict, Field, ValidationError

from burnish._core.encodings import LOSSLESS, unicode_text
from burnish._core.errors import UsageError
from burnish._core.snapshot import Snapshot
from burnish._core.text import SourceText, with_line_ends
from burnish._core.values import Value

DISMISSALS_FILE = "burnish-dismissed.toml"
_FORMAT_VERSION = 1
MAX_REASON_LENGTH = 2_000

_HEADING = f"""\
# Mutants that this project has chosen not to test. Delete an entry to see its mutant again.
version = {_FORMAT_VERSION}
"""


class Dismissal(Value):
    """`key` alone names the mutant. `path`, `method` and `change` are there for the reader."""

    model_config = ConfigDict(extra="forbid", str_strip_whitespace=True)

    key: str = Field(min_length=1)
    path: str = ""
    method: str = ""
    change: str = ""
    reason: str = Field(min_length=1)


def dismissed_keys(snapshot: Snapshot) -> frozenset[str]:
    """Raises `UsageError` if the file cannot be read."""
    blob = snapshot.files.get(DISMISSALS_FILE)
    return frozenset(entry.key for entry in read_dismissals(blob.data if blob else None))


def read_dismissals(data: bytes | None) -> list[Dismissal]:
    text = unicode_text(data or b"")
    try:
        table = tomllib.loads(with_line_ends(text))
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise _unreadable(f"is not valid TOML: {error}") from error
    if not table:
        return []
    version = table.pop("version", None)
    if isinstance(version, int) and version > _FORMAT_VERSION:
        raise UsageError(
            f"{DISMISSALS_FILE} has format version {version}, and this Burnish reads "
            f"version {_FORMAT_VERSION}.",
            "Upgrade Burnish.",
        )
    if version != _FORMAT_VERSION:
        raise _unreadable(f"has to start with `version = {_FORMAT_VERSION}`")
    entries = table.pop("mutant", [])
    if table or not isinstance(entries, list):
        raise _unreadable("may hold only `version` and `[[mutant]]` entries")
    return [_entry(number, fields) for number, fields in enumerate(entries, 1)]


def with_dismissals(data: bytes | None, added: list[Dismissal]) -> bytes:
    """The file with these entries at its end. What it held stays as it is, comments included."""
    import tomlkit  # Slow to import, and only writing needs it.

    known = {entry.key for entry in read_dismissals(data)}
    source = SourceText.decode(data or b"", json.detect_encoding(data or b""))
    has_table = any(line.strip()[:1] not in ("", "#") for line in source.text.splitlines())
    tail = "\n" if source.text and source.text[-1] not in "\r\n" else ""
    tail += "" if has_table else _HEADING
    for entry in added:
        if entry.key not in known:
            known.add(entry.key)
            tail += "\n[[mutant]]\n" + tomlkit.dumps(entry.model_dump(exclude_defaults=True))
    text = source.text + tail.replace("\n", source.newline)
    written = text.encode(source.encoding, LOSSLESS)
    # Entries written as an inline array cannot be continued by a table.
    read_dismissals(written)
    return written


def _entry(number: int, fields: object) -> Dismissal:
    try:
        return Dismissal.model_validate(fields)
    except ValidationError as error:
        first = error.errors()[0]
        name = ".".join(map(str, first["loc"])) or "mutant"
        raise _unreadable(f"has a wrong entry {number}: `{name}`: {first['msg']}") from error


def _unreadable(what: str) -> UsageError:
    return UsageError(
        f"{DISMISSALS_FILE} {what}.",
        "Fix the file: each `[[mutant]]` entry needs a `key` and a `reason`.",
    )
