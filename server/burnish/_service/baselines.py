"""The last snapshots that compiled and that passed their tests, kept from one run to the next."""

import logging
import secrets
import sqlite3
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Literal

from burnish._core.snapshot import Blob, Snapshot, changed_paths

_Baseline = Literal["compiled", "green"]

# Of a larger file that is not Java, a baseline gets today's content.
_MAX_KEPT_BYTES = 1024 * 1024
# In the file's name: SQLite reports another schema as it does a lock, so nothing would fix it.
_FORMAT_VERSION = 1
_SCHEMA = """
PRAGMA synchronous = OFF;
CREATE TABLE IF NOT EXISTS files (baseline, path, digest, data, PRIMARY KEY (baseline, path));
CREATE INDEX IF NOT EXISTS listing ON files (baseline, path, digest);
"""
_LISTING = "SELECT path, digest FROM files WHERE baseline = ?"

_log = logging.getLogger(__name__)


class Baselines:
    """Only a help to the loops: where the database fails, there is no baseline."""

    def __init__(self, folder: Path, project_key: str) -> None:
        self._file = folder / f"{project_key}-v{_FORMAT_VERSION}.sqlite"
        # What we saved last. It is still so while the database has the stamp that we gave it.
        self._saved: dict[_Baseline, Snapshot] = {}
        self._stamp = 0

    def save(self, baseline: _Baseline, snapshot: Snapshot) -> None:
        """Writes only the files that differ from those kept."""
        with self._transaction() as database:
            changed = changed_paths(self._listing(database, baseline), snapshot.files)
            database.executemany(
                "DELETE FROM files WHERE baseline = ? AND path = ?",
                [(baseline, path) for path in changed if path not in snapshot.files],
            )
            database.executemany(
                "REPLACE INTO files VALUES (?, ?, ?, ?)",
                [
                    (baseline, path, blob.digest, _kept_data(path, blob))
                    for path in changed
                    if (blob := snapshot.files.get(path))
                ],
            )
            self._saved[baseline], self._stamp = snapshot, 1 + secrets.randbits(30)
            database.execute(f"PRAGMA user_version = {self._stamp}")

    def load(self, baseline: _Baseline, now: Snapshot) -> Snapshot | None:
        """Reads only the files that differ from `now`."""
        with self._transaction() as database:
            files = {}
            for path, digest in database.execute(_LISTING, [baseline]).fetchall():
                blob = now.files.get(path)
                if blob is None or blob.digest != digest:
                    query = "SELECT data FROM files WHERE baseline = ? AND path = ?"
                    [data] = database.execute(query, [baseline, path]).fetchone()
                    blob = blob if data is None else Blob.of(data)
                if blob is not None:
                    files[path] = blob
            return Snapshot(files, now.encoding) if files else None
        return None

    def _listing(self, database: sqlite3.Connection, baseline: _Baseline) -> Mapping[str, Blob]:
        """Only to compare with: what is read from the database has no content."""
        if database.execute("PRAGMA user_version").fetchone() != (self._stamp,):
            self._saved.clear()
        if baseline in self._saved:
            return self._saved[baseline].files
        return {path: Blob(digest, b"") for path, digest in database.execute(_LISTING, [baseline])}

    @contextmanager
    def _transaction(self) -> Iterator[sqlite3.Connection]:
        database = self._connect()
        try:
            with closing(database), database:
                database.execute("BEGIN IMMEDIATE")
                yield database
        except sqlite3.DatabaseError as error:
            self._failed(error)

    def _connect(self) -> sqlite3.Connection:
        for _ in range(2):
            try:
                self._file.parent.mkdir(parents=True, exist_ok=True)
                return _open(self._file)
            except (OSError, sqlite3.DatabaseError) as error:
                self._failed(error)
        return _open(":memory:")

    def _failed(self, error: Exception) -> None:
        _log.info("The baselines in %s cannot be used: %s", self._file, error)
        # OperationalError stands for a lock or a full disk, the others for a damaged file.
        if not isinstance(error, OSError | sqlite3.OperationalError):
            with suppress(OSError):
                self._file.unlink()


def _open(file: Path | str) -> sqlite3.Connection:
    database = sqlite3.connect(file)
    try:
        database.executescript(_SCHEMA)
    except sqlite3.DatabaseError:
        database.close()
        raise
    return database


def _kept_data(path: str, blob: Blob) -> bytes | None:
    return blob.data if path.endswith(".java") or len(blob.data) <= _MAX_KEPT_BYTES else None
