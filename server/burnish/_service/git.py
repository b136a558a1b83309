"""What git knows of a project's changes. Only commands that write nothing, not even the index."""

import asyncio
import io
import os
import subprocess
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice, product
from pathlib import Path

from burnish._checks.since.change import Change
from burnish._core.errors import AnalysisError, BurnishError, UsageError
from burnish._core.snapshot import Blob, Snapshot
from burnish._core.wording import file_name

_DEADLINE_SECONDS = 120
_ALIKE = 0.5
_MOST_PAIRS = 2500
_NOT_FILES = ("120000", "160000")
# A CI job's checkout has only the last two.
_MAIN_BRANCHES = ("origin/HEAD", "main", "master", "origin/main", "origin/master")
_DEEPEN = (
    "Fetch the history with `git fetch --unshallow`. "
    "In GitHub Actions, give actions/checkout `fetch-depth: 0`."
)


class _GitFailedError(AnalysisError):
    """git ran, and said no."""


@dataclass(frozen=True)
class Ancestor:
    """A commit, as far as it differs from the files on disk."""

    commit: str
    # `None` for a file that it did not have.
    files: Mapping[str, bytes | None]
    renames: Mapping[str, str]

    def change_to(self, now: Snapshot) -> Change:
        return Change(now.with_files(self.files), now, self.renames)


async def ancestor_of(
    root: Path, ref: str | None, snapshot: Snapshot, wants: Callable[[str], bool]
) -> Ancestor:
    """The merge base of `ref` and HEAD, with those of its files that `wants` says yes to.

    With no `ref`, it is the repository's main branch.
    """
    commit = await _merge_base(root, ref)
    changed, deleted, renames = await _changes(root, commit)
    paths = sorted(filter(wants, (changed & snapshot.files.keys()) | deleted))
    contents = await _contents(root, commit, paths)
    files = {
        path: data
        for path, data in zip(paths, contents, strict=True)
        if not _is_checked_out_as(data, snapshot.files.get(path))
    }
    return Ancestor(commit, files, _with_unstaged(renames, files, snapshot))


def _with_unstaged(
    renames: Mapping[str, str], files: Mapping[str, bytes | None], now: Snapshot
) -> dict[str, str]:
    """Until a moved file is added, git takes it for a deleted one and a new one."""
    deleted = files.keys() - now.files.keys() - set(renames.values())
    gone = {file_name(path): path for path in sorted(deleted)}
    added = [path for path, data in files.items() if data is None and path not in renames]
    moves = {path: gone.pop(file_name(path)) for path in added if file_name(path) in gone}
    old = {path: data for path in deleted - {*moves.values()} if (data := files[path])}
    new = {path: now.files[path].data for path in added if path not in moves}
    return {**renames, **moves, **_paired_by_content(old, new)}


def _paired_by_content(old: Mapping[str, bytes], new: Mapping[str, bytes]) -> dict[str, str]:
    """As git does it: Java files with half of their bytes in common lines, the likest first."""
    lines = {
        p: Counter(data.splitlines()) for p, data in {**old, **new}.items() if p.endswith(".java")
    }
    pairs = [*islice(product(sorted(lines.keys() & new), sorted(lines.keys() & old)), _MOST_PAIRS)]

    def likeness(pair: tuple[str, str]) -> float:
        common = (lines[pair[0]] & lines[pair[1]]).elements()
        return sum(len(line) + 1 for line in common) / max(len(new[pair[0]]), len(old[pair[1]]))

    paired: dict[str, str] = {}
    for share, (path, origin) in sorted(((likeness(pair), pair) for pair in pairs), reverse=True):
        if share >= _ALIKE and path not in paired and origin not in paired.values():
            paired[path] = origin
    return paired


async def lines_changed_since(root: Path, ref: str, snapshot: Snapshot) -> dict[str, set[int]]:
    """Of each Java file, the lines that differ from the merge base of `ref` and HEAD."""
    ancestor = await ancestor_of(root, ref, snapshot, lambda path: path.endswith(".java"))
    return ancestor.change_to(snapshot).lines


async def start_of_work(root: Path) -> str:
    """Where the branch left the main one. With no main branch, only uncommitted work counts."""
    try:
        return await _merge_base(root, None)
    except BurnishError:
        return "HEAD"


async def refs_of(root: Path) -> bytes | None:
    """Changes whenever HEAD, a branch or a tag moves. `None` with no commit, or no git."""
    try:
        return await _git(root, "show-ref", "--head")
    except AnalysisError:
        return None


async def ignored_paths(root: Path) -> frozenset[str] | None:
    """A folder ends in `/`. `None` outside a repository, and in a folder that it ignores whole."""
    listing = ("ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory")
    try:
        paths = frozenset(_names(await _git(root, *listing)))
    except AnalysisError:
        return None
    return None if "./" in paths else paths


def _is_checked_out_as(data: bytes | None, blob: Blob | None) -> bool:
    """A checkout may turn line ends into Windows's."""
    return blob is not None and data in (blob.data, blob.data.replace(b"\r\n", b"\n"))


async def _merge_base(root: Path, ref: str | None) -> str:
    try:
        shallow = await _git(root, "rev-parse", "--is-shallow-repository") == b"true\n"
    except _GitFailedError as error:
        raise UsageError(
            f"Comparing with a commit needs a git repository. {error.cause}",
            "Run it in one. A plain `burnish check` needs none.",
        ) from error
    cause = "git knows no branch main or master" if ref is None else f"git knows no commit `{ref}`"
    for name in _MAIN_BRANCHES if ref is None else [ref]:
        if commit := await _said(
            root, "rev-parse", "--verify", "--end-of-options", f"{name}^{{commit}}"
        ):
            if base := await _said(root, "merge-base", commit, "HEAD"):
                return base
            cause = f"`{name}` and HEAD have no commit in common"
            break
    if shallow:
        raise AnalysisError(f"{cause}, and this clone is shallow.", _DEEPEN)
    if not await _said(root, "rev-parse", "--verify", "HEAD"):
        raise UsageError("This repository has no commit yet.", "Commit the state to compare with.")
    raise UsageError(f"{cause}.", "Name the branch that yours started from, such as origin/main.")


async def _said(root: Path, *arguments: str) -> str | None:
    try:
        return (await _git(root, *arguments)).decode().strip()
    except _GitFailedError:
        return None


async def _changes(root: Path, base: str) -> tuple[set[str], set[str], dict[str, str]]:
    """The files that may differ from `base`, those that are gone, and the old names of others."""
    changed = set(_names(await _git(root, "ls-files", "-z", "--others", "--exclude-standard")))
    deleted, renames = set(), {}
    fields = iter(_names(await _git(root, "diff-index", "-z", "-M", "--relative", base, "--")))
    for summary in fields:
        mode, *_, status = summary.lstrip(":").split()
        origin = path = next(fields)
        if status.startswith("R"):
            path = next(fields)
            renames[path] = origin
        # Of a link or a submodule, git does not have the content.
        if mode not in _NOT_FILES:
            changed.add(path)
            if status.startswith(("D", "R")):
                deleted.add(origin)
    return changed, deleted, renames


async def _contents(root: Path, commit: str, paths: Sequence[str]) -> list[bytes | None]:
    # A name with a line end in it cannot be asked for, and so counts as a new file.
    names = "".join(f"{commit}:./{path.replace(chr(10), '?')}\n" for path in paths)
    stream = io.BytesIO(await _git(root, "cat-file", "--batch", given=os.fsencode(names)))
    contents = []
    for _ in paths:
        size = stream.readline().split()[-1]
        contents.append(stream.read(int(size) + 1)[:-1] if size.isdigit() else None)
    return contents


def _names(output: bytes) -> list[str]:
    return [os.fsdecode(name) for name in output.split(b"\0") if name]


async def _git(root: Path, *arguments: str, given: bytes = b"") -> bytes:
    # The repository's own configuration could name a program as its file monitor.
    command = ["git", "--no-optional-locks", "-c", "core.fsmonitor=false", *arguments]
    try:
        done = await asyncio.to_thread(
            subprocess.run,
            command,
            cwd=root,
            input=given,
            capture_output=True,
            timeout=_DEADLINE_SECONDS,
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        raise AnalysisError(f"git could not be run: {error}.", "Is it installed?") from error
    if done.returncode:
        said = done.stderr.decode(errors="replace").strip().partition("\n")[0]
        raise _GitFailedError(f"git says: {said.rstrip('.')}.")
    return done.stdout
