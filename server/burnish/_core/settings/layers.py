"""One source of settings, checked by itself so that an error can say where it is."""

import logging
import re
import tomllib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from pydantic import ValidationError
from pydantic_core import ErrorDetails

from burnish._core.encodings import unicode_text
from burnish._core.errors import UsageError
from burnish._core.settings.schema import Settings, setting_names
from burnish._core.text import split_lines, with_line_ends

MAX_SETTINGS_BYTES = 256 * 1024

_SEE_REFERENCE = "docs/settings.md lists the settings."
_PLAINER = {"tuple_type": "it should be a list", "model_type": "it should be a table"}

_log = logging.getLogger(__name__)


class SettingsError(UsageError):
    """`path` and `line` say where, as well as is known."""

    def __init__(self, cause: str, next_step: str, path: str, line: int = 1) -> None:
        super().__init__(cause, next_step)
        self.path = path
        self.line = line


@dataclass(frozen=True)
class Layer:
    origin: str
    values: Mapping[str, Any]
    text: str = ""

    @classmethod
    def read(cls, file: Path, origin: str) -> "Layer":
        """A missing file is an empty layer."""
        text = _read_text(file, origin)
        try:
            return cls(origin, tomllib.loads(text), text)
        except RecursionError as error:
            raise SettingsError(f"{origin} nests too deeply.", _SEE_REFERENCE, origin) from error
        except ValueError as error:
            place = re.search(r"at line (\d+)", str(error))
            cause = f"{origin} is not valid TOML: {error}."
            line = int(place[1]) if place else 1
            raise SettingsError(cause, "Fix it there.", origin, line) from error

    def names(self) -> Iterator[str]:
        """The tables that it sets, and their keys."""
        for table, keys in self.values.items():
            yield from (f"{table}.{key}" for key in (keys if isinstance(keys, Mapping) else ()))
            yield table

    def validate(self) -> None:
        try:
            Settings.model_validate(self.values)
        except ValidationError as error:
            # The error holds the input, which may be a key.
            raise self._explain(error.errors()[0]) from None

    def error(self, name: str, problem: str, next_step: str) -> SettingsError:
        line = self._line_of(name)
        place = f"{self.origin}:{line}" if line else self.origin
        return SettingsError(
            f"{place}: `{name[:80]}` {problem}.", next_step, self.origin, line or 1
        )

    def _explain(self, details: ErrorDetails) -> SettingsError:
        name = ".".join(part for part in details["loc"] if isinstance(part, str))
        if details["type"] == "extra_forbidden":
            nearest = _nearest(name)
            advice = f"Did you mean `{nearest}`?" if nearest else _SEE_REFERENCE
            return self.error(name, "is not a setting", advice)
        if name == "version" and isinstance(details["input"], int):
            return self.error(name, "is not 1, the format that this reads", "Upgrade Burnish.")
        problem = _PLAINER.get(details["type"]) or details["msg"]
        problem = re.sub("^(Input|Value error,)", "it", problem)
        return self.error(name, f"is wrong: {problem}", _SEE_REFERENCE)

    def _line_of(self, name: str) -> int | None:
        """The first line with the name's last part, after those with the parts before it."""
        lines, index = split_lines(self.text), 0
        for part in name.split("."):
            key = re.compile(rf"""^[^#]*?(?<![\w-]){re.escape(part)}["']?\s*[.=\]]""")
            found = next((i for i in range(index, len(lines)) if key.search(lines[i])), None)
            if found is None:
                return None
            index = found
        return index + 1


def _read_text(file: Path, origin: str) -> str:
    try:
        if not file.is_file():
            return ""
        with file.open("rb") as stream:
            data = stream.read(MAX_SETTINGS_BYTES + 1)
    except OSError as error:
        cause = f"{origin} cannot be read: {error.strerror}."
        raise SettingsError(cause, "Check its permissions.", origin) from error
    if len(data) > MAX_SETTINGS_BYTES:
        cause = f"{origin} exceeds the limit of {MAX_SETTINGS_BYTES // 1024} KB."
        raise SettingsError(cause, "Is it the right file?", origin)
    text = with_line_ends(unicode_text(data))
    if "\ufffd" in text:
        line = text.count("\n", 0, text.index("\ufffd")) + 1
        _log.warning("%s, line %d, has bytes that are not UTF-8. Save it as UTF-8.", origin, line)
    return text


def _nearest(name: str) -> str | None:
    """The likeliest meaning of a misspelt key, or of one that stands in the wrong table."""
    names = setting_names()
    table, _, key = name.lower().replace("-", "_").rpartition(".")
    siblings = [known for known in names if known.rpartition(".")[0] == table]
    for candidates, cutoff in ((siblings, 0.6), (names, 0.75)):
        by_key = {known.rpartition(".")[2]: known for known in reversed(candidates)}
        if matches := get_close_matches(key, by_key, n=1, cutoff=cutoff):
            return by_key[matches[0]]
    return None
