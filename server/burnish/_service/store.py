"""Pending proposals, one file each, shared by every editor and command on a project."""

import json
import logging
import re
import time
from pathlib import Path

from burnish._core.encodings import readable_json
from burnish._core.errors import AnalysisError, BurnishError, UsageError
from burnish._core.files import write_atomically
from burnish._core.proposals import Proposal
from burnish._core.values import Value

_FORMAT_VERSION = 1
# Past this, the oldest go.
MAX_PENDING = 200

_ID = re.compile(r"[\w-]{1,64}", re.ASCII)
_LIST_THEM = "`burnish proposals` lists those that are pending."

_log = logging.getLogger(__name__)


class _Stored(Value):
    version: int
    created_ns: int
    proposal: Proposal


class ProposalStore:
    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def add(self, proposal: Proposal) -> None:
        stored = _Stored(version=_FORMAT_VERSION, created_ns=time.time_ns(), proposal=proposal)
        # Its sentences may quote a line with bytes that could not be read.
        dumped = readable_json(json.dumps(stored.model_dump(mode="json")))
        try:
            write_atomically(self._file(proposal.id), dumped.encode())
        except OSError as error:
            raise AnalysisError(
                f"The proposal could not be saved in {self.folder}: {error.strerror}.",
                "Make room there, or set XDG_STATE_HOME to another folder.",
            ) from error
        if len(self._files()) > MAX_PENDING:
            for old in self.pending()[:-MAX_PENDING]:
                self.remove(old.id)

    def pending(self) -> list[Proposal]:
        """Oldest first. One that cannot be read is passed over and left as it is."""
        found = []
        for file in self._files():
            try:
                found.append(_read(file))
            except FileNotFoundError:
                continue  # Another process has just accepted or rejected it.
            except BurnishError as error:
                _log.warning("%s", error)
        return [stored.proposal for stored in sorted(found, key=lambda stored: stored.created_ns)]

    def has(self, proposal_id: str) -> bool:
        return self._file(proposal_id).exists()

    def get(self, proposal_id: str) -> Proposal:
        try:
            return _read(self._file(self.resolve(proposal_id))).proposal
        except FileNotFoundError as error:
            raise _unknown(proposal_id) from error

    def resolve(self, start: str) -> str:
        """The one pending id that is, or starts with, `start`."""
        if self.has(start):
            return start
        ids = sorted(file.stem for file in self._files() if file.stem.startswith(start))
        if not ids:
            raise _unknown(start)
        if len(ids) > 1:
            raise UsageError(f"`{start}` could be {' or '.join(ids)}.", "Give more of the id.")
        return ids[0]

    def remove(self, proposal_id: str) -> None:
        self._file(proposal_id).unlink(missing_ok=True)

    def _files(self) -> list[Path]:
        return list(self.folder.glob("*.json"))

    def _file(self, proposal_id: str) -> Path:
        if not _ID.fullmatch(proposal_id):
            raise _unknown(proposal_id)
        return self.folder / f"{proposal_id}.json"


def _read(file: Path) -> _Stored:
    data = file.read_bytes()
    try:
        if (version := json.loads(data)["version"]) > _FORMAT_VERSION:
            raise UsageError(
                f"Proposal {file.stem} has format version {version}, and this Burnish reads "
                f"version {_FORMAT_VERSION}.",
                "Upgrade Burnish.",
            )
        return _Stored.model_validate_json(data)
    except (ValueError, KeyError, TypeError) as error:
        raise UsageError(
            f"Proposal {file.stem} is damaged.", f"`burnish reject {file.stem}` removes it."
        ) from error


def _unknown(proposal_id: str) -> UsageError:
    return UsageError(f"No proposal `{proposal_id[:64]}` is pending.", _LIST_THEM)
