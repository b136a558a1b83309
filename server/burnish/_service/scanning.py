"""Reading a project's files from the disk into a snapshot."""

import logging
import os
import re
import stat
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from burnish._build.build_files import GRADLE_SCRIPTS
from burnish._core.errors import AnalysisError
from burnish._core.settings.reporting import matcher
from burnish._core.snapshot import Blob, Snapshot

MEGABYTE = 1024 * 1024
MAX_FILES = 100_000
MAX_DEPTH = 100
MAX_TOTAL_BYTES = 1024 * MEGABYTE
MAX_SOURCE_BYTES = 5 * MEGABYTE
# A larger file that is not Java is left out, with a warning: it is mostly an archive or a dump.
MAX_FILE_BYTES = 64 * MEGABYTE

_NEVER_READ = {".git", ".hg", ".svn", "node_modules"}
_BUILD_FILES = ("pom.xml", *GRADLE_SCRIPTS)
# What editors, file managers and our own accept leave beside a file.
_LITTER = re.compile(
    r"\..*\.sw[a-p]|.*~|\.#.*|#.*#|4913|.*___jb_\w+___|\.DS_Store|\._.*|\.burnish-.*\.tmp|\.git"
)
_LEAVE_OUT = "List what the build does not need in `exclude`, under `[check]` in burnish.toml."

_log = logging.getLogger(__name__)


class Scanner:
    """Knows which files a build or a test could read. Links are followed, as a build does."""

    def __init__(self, root: Path, exclude: Sequence[str] = (), also: Iterable[str] = ()) -> None:
        """`also` names files that are read wherever they are, such as a ruleset in a dot-folder."""
        self._root = root
        self._excluded = matcher(exclude)
        self._also = frozenset(path for path in also if is_inside(path))

    def rescan(self, snapshot: Snapshot, paths: Iterable[str]) -> Snapshot:
        """Reads these files and folders again. With nothing changed, gives `snapshot` itself."""
        wanted = set(paths)
        fresh = self._read([*wanted, *self._also] if "" in wanted else wanted)
        covered = wanted & snapshot.files.keys()
        if folders := tuple(f"{path}/" if path else "" for path in wanted - covered - fresh.keys()):
            covered.update(path for path in snapshot.files if path.startswith(folders))
        changed = {path: blob for path, blob in fresh.items() if snapshot.files.get(path) != blob}
        gone = covered - fresh.keys()
        if not changed and not gone:
            return snapshot
        files = {**snapshot.files, **changed}
        for path in gone:
            del files[path]
        _check_count(len(files))
        return Snapshot(files, snapshot.encoding)

    def wants(self, path: str) -> bool:
        """Whether a file at this path belongs in a snapshot."""
        folder = path.rpartition("/")[0]
        return path in self._also or not (self._skips_file(path) or self.skips_folder(folder))

    def skips_folder(self, path: str) -> bool:
        """Whether this folder, or one above it, is left out."""
        names = path.split("/") if path else []
        return any(self._skips("/".join(names[: end + 1])) for end in range(len(names)))

    def _skips_file(self, path: str) -> bool:
        return bool(_LITTER.fullmatch(path.rpartition("/")[2])) or self._excluded(path)

    def _skips(self, folder: str) -> bool:
        parent, _, name = folder.rpartition("/")
        if name in _NEVER_READ or self._excluded(f"{folder}/"):
            return True
        if name.startswith("."):
            # Among resources, a folder such as `.well-known` is content like any other.
            return name != ".mvn" and "resources" not in parent.split("/")
        return self._is_output(parent, name) and not self._has(folder, *_BUILD_FILES)

    def _is_output(self, parent: str, name: str) -> bool:
        """The name alone does not tell: `target` and `build` are also names of packages."""
        match name:
            case "target":
                return self._has(parent, "pom.xml") or self._has(parent, "target/maven-status")
            case "build":
                # A Gradle subproject need not have a script of its own.
                return self._has(parent, *GRADLE_SCRIPTS) or (
                    self._has("", *GRADLE_SCRIPTS) and self._has(parent, "src/main", "src/test")
                )
            case "out":
                return self._has(parent, "out/production")
            case "bin":
                return self._has(parent, ".classpath")
        return False

    def _has(self, folder: str, *names: str) -> bool:
        # Unlike Path.exists, this says no where the folder may not be read.
        return any(os.path.lexists(self._root / folder / name) for name in names)

    def _read(self, paths: Iterable[str]) -> dict[str, Blob]:
        """Lists everything before it reads anything, so that a limit refuses at once."""
        sizes: dict[str, int] = {}
        for start in paths:
            for path, size in self._listing(start):
                if _fits(path, size):
                    sizes[path] = size
                    _check_count(len(sizes))
        if sum(sizes.values()) > MAX_TOTAL_BYTES:
            raise AnalysisError(
                f"The project's files exceed the limit of {MAX_TOTAL_BYTES // MEGABYTE:,} MB.",
                _LEAVE_OUT,
            )
        files = {}
        for path in sorted(sizes):
            try:
                files[path] = Blob.of((self._root / path).read_bytes())
            except OSError as error:
                _cannot_read(path, error)
        return files

    def _listing(self, path: str) -> Iterator[tuple[str, int]]:
        try:
            status = (self._root / path).stat()
        except OSError:
            return
        if stat.S_ISREG(status.st_mode) and self.wants(path):
            yield path, status.st_size
        elif stat.S_ISDIR(status.st_mode) and not self.skips_folder(path):
            yield from self._walk(path)

    def _walk(self, folder: str) -> Iterator[tuple[str, int]]:
        if folder.count("/") >= MAX_DEPTH:
            raise AnalysisError(
                f"Folders in {folder.split('/')[0]} nest deeper than the limit of {MAX_DEPTH}.",
                _LEAVE_OUT,
            )
        try:
            entries = list(os.scandir(self._root / folder))
        except OSError as error:
            _cannot_read(folder, error)
            return
        for entry in entries:
            path = f"{folder}/{entry.name}" if folder else entry.name
            try:
                if entry.is_dir():
                    if not self._skips(path) and not (entry.is_symlink() and self._loops(path)):
                        yield from self._walk(path)
                elif entry.is_file() and not self._skips_file(path):
                    yield path, entry.stat().st_size
            except OSError as error:
                _cannot_read(path, error)

    def _loops(self, link: str) -> bool:
        """Whether a link leads back to a folder that the walk came through."""
        target = (self._root / link).resolve()
        return any((self._root / up).resolve().is_relative_to(target) for up in Path(link).parents)


def is_inside(path: str) -> bool:
    """Whether a snapshot's path stays below the root, on every system."""
    return not re.match("[A-Za-z]:", path) and not {"", ".", ".."} & set(re.split(r"[/\\]", path))


def _fits(path: str, size: int) -> bool:
    if path.endswith(".java") and size > MAX_SOURCE_BYTES:
        raise AnalysisError(
            f"{path} exceeds the limit of {MAX_SOURCE_BYTES // MEGABYTE} MB for a Java file.",
            _LEAVE_OUT,
        )
    if size > MAX_FILE_BYTES:
        limit = MAX_FILE_BYTES // MEGABYTE
        _log.warning("%s exceeds the limit of %d MB, so tests will not see it.", path, limit)
        return False
    if not path.isascii() and re.search("[\ud800-\udfff]", path):
        _log.warning("%a is left out, as its name is not valid Unicode.", path)
        return False
    return True


def _check_count(count: int) -> None:
    if count > MAX_FILES:
        raise AnalysisError(
            f"The project exceeds the limit of {MAX_FILES:,} files.",
            f"Is this the project's folder? {_LEAVE_OUT}",
        )


def _cannot_read(path: str, error: OSError) -> None:
    if isinstance(error, FileNotFoundError):
        return  # Deleted since it was listed.
    if not path or path.endswith((".java", *_BUILD_FILES)):
        raise AnalysisError(
            f"{path or 'The project folder'} cannot be read: {error.strerror}.",
            "Check its permissions.",
        ) from error
    _log.warning("%s is left out: %s.", path, error.strerror)
