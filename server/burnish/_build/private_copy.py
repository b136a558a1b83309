"""A throwaway copy of a project, in which its build tool may write."""

import asyncio
import contextlib
import os
import re
import shutil
import tempfile
from collections.abc import AsyncIterator, Mapping
from dataclasses import dataclass
from pathlib import Path, PureWindowsPath

from burnish._build.model import ROOT
from burnish._core.errors import AnalysisError

_MAX_GENERATED_BYTES = 256 * 1024 * 1024
# Up to a character that no Windows file name has, or one that separates the parts of an option.
_WINDOWS_PATH = re.compile(rf'{re.escape(ROOT)}[^:*?"<>|\n;,=]*')
_BOOKKEEPING = {".git", ".gradle", ".kotlin", "maven-status", "node_modules"}


@dataclass(frozen=True)
class PrivateCopy:
    root: Path
    # The user's own folder.
    origin: Path
    # A folder outside the project, for requests and reports.
    scratch: Path
    files: Mapping[str, bytes]

    def path(self, place: str, base: str = "") -> str:
        """As the model spells it: relative if it is in the project, else absolute."""
        full = Path(os.path.normpath(self.root / base / place))
        if not full.is_relative_to(self.root):
            return str(full)
        return "" if full == self.root else full.relative_to(self.root).as_posix()

    def portable(self, text: str) -> str:
        """With the paths in the project as the sandbox, which is Linux, will need them."""
        text = text.replace(str(self.root), ROOT).replace(self.root.as_posix(), ROOT)
        if isinstance(self.root, PureWindowsPath):
            return _WINDOWS_PATH.sub(lambda path: path[0].replace("\\", "/"), text)
        return text

    def readable(self, message: str) -> str:
        """A tool's message, with the paths that the user knows."""
        return message.replace(f"{self.root}{os.sep}", "").replace(str(self.root), ".")

    def find(self, name: str, base: str) -> str | None:
        """The path of a file that a build names from `base` or from the root, if it is there."""
        places = (self.path(name.removeprefix("file://"), folder) for folder in (base, ""))
        inside = (path for path in places if not Path(path).is_absolute())
        return next((p for p in inside if p in self.files or (self.origin / p).is_file()), None)

    def written(self) -> dict[str, bytes]:
        """The files that the build tool has added."""
        added: dict[str, bytes] = {}
        size = 0
        for folder, folders, names in os.walk(self.root):
            folders[:] = [name for name in folders if name not in _BOOKKEEPING]
            for place in (Path(folder, name) for name in names):
                path = self.path(str(place))
                if path in self.files or place.is_symlink():
                    continue
                size += place.stat().st_size
                if size > _MAX_GENERATED_BYTES:
                    raise AnalysisError(
                        f"The build generates more than {_MAX_GENERATED_BYTES >> 20} MB before it "
                        f"compiles, among them {path}.",
                        "Move that step to a later phase of the build, or into a profile.",
                    )
                added[path] = place.read_bytes()
        return added


@contextlib.asynccontextmanager
async def private_copy(origin: Path, files: Mapping[str, bytes]) -> AsyncIterator[PrivateCopy]:
    """`files` may reach above the root with `../`. The copy can read `origin`'s git history."""
    with tempfile.TemporaryDirectory(prefix="burnish-", ignore_cleanup_errors=True) as name:
        scratch = Path(name).resolve()
        depth = max((path.split("/").count("..") for path in files), default=0)
        copy = PrivateCopy(scratch.joinpath(*["project"] * (depth + 1)), origin, scratch, files)
        await asyncio.to_thread(_fill, copy)
        yield copy


def link_or_copy(source: str | Path, place: str | Path) -> None:
    """For a file that never changes, such as a released jar."""
    Path(place).parent.mkdir(parents=True, exist_ok=True)
    Path(place).unlink(missing_ok=True)
    try:
        os.link(os.path.realpath(source), place)
    except OSError:
        shutil.copy(source, place)


def _fill(copy: PrivateCopy) -> None:
    copy.root.mkdir(parents=True)
    for path, data in copy.files.items():
        place = copy.root / path
        place.parent.mkdir(parents=True, exist_ok=True)
        # A snapshot has no modes, and a script checked out on Windows has CRLF.
        is_script = data.startswith(b"#!")
        place.write_bytes(data.replace(b"\r\n", b"\n") if is_script else data)
        if is_script:
            place.chmod(0o700)
    with contextlib.suppress(OSError):
        _borrow_history(copy.origin, copy.root / ".git")


def _borrow_history(repository: Path, borrower: Path) -> None:
    """For plugins that read `.git`. Objects are shared, and whatever they write stays here."""
    folders = (folder / ".git" for folder in (repository, *repository.parents))
    own = next((folder for folder in folders if folder.exists()), None)
    if own is None:
        return
    if own.is_file():
        own = own.parent / own.read_text().removeprefix("gitdir:").strip()
    link = own / "commondir"
    common = own / link.read_text().strip() if link.exists() else own
    shutil.copytree(common / "refs", borrower / "refs")
    for place in (own / "HEAD", own / "index", common / "packed-refs", common / "shallow"):
        if place.exists():
            shutil.copyfile(place, borrower / place.name)
    (borrower / "config").write_text("[core]\nrepositoryformatversion = 0\nfilemode = false\n")
    (borrower / "objects" / "info").mkdir(parents=True)
    objects = os.fsencode((common / "objects").resolve())
    (borrower / "objects" / "info" / "alternates").write_bytes(objects + b"\n")
