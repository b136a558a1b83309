"""What git knows of a project's changes. Only commands that write nothing, not even the index."""

import asyncio
import io
import os
import subprocess
from collections.abc import Sequence
from pathlib import Path

from burnish._core.diffs import changed_lines
from burnish._core.errors import AnalysisError, UsageError
from burnish._core.snapshot import Snapshot
from burnish._core.text import SourceText

_DEADLINE_SECONDS = 120
_DEEPEN = (
    "Fetch the history with `git fetch --unshallow`. "
    "In GitHub Actions, give actions/checkout `fetch-depth: 0`."
)


class _GitFailedError(AnalysisError):
    """git ran, and said no."""


async def lines_changed_since(root: Path, ref: str, snapshot: Snapshot) -> dict[str, set[int]]:
    """Of each Java file, the lines that differ from the merge base of `ref` and HEAD."""
    base = await _merge_base(root, ref)
    origins = {
        path: origin
        for path, origin in (await _changes(root, base)).items()
        if path.endswith(".java") and path in snapshot.files
    }
    contents = await _contents(root, base, list(origins.values()))
    changed = {}
    for path, data in zip(origins, contents, strict=True):
        old = SourceText.decode(data or b"", snapshot.encoding.of(path))
        changed[path] = changed_lines(old.text, snapshot.source(path).text)
    return {path: lines for path, lines in changed.items() if lines}


async def _merge_base(root: Path, ref: str) -> str:
    try:
        shallow = await _git(root, "rev-parse", "--is-shallow-repository") == b"true\n"
    except _GitFailedError as error:
        raise UsageError(
            f"--since needs a git repository. {error.cause}", "Run it in one, or without --since."
        ) from error
    try:
        commit = await _git(root, "rev-parse", "--verify", "--end-of-options", f"{ref}^{{commit}}")
        try:
            return (
                (await _git(root, "merge-base", commit.decode().strip(), "HEAD")).decode().strip()
            )
        except _GitFailedError:
            cause = f"`{ref}` and HEAD have no commit in common"
    except _GitFailedError:
        cause = f"git knows no commit `{ref}`"
    if shallow:
        raise AnalysisError(f"{cause}, and this clone is shallow.", _DEEPEN)
    raise UsageError(f"{cause}.", "Name the branch that yours started from, such as origin/main.")


async def _changes(root: Path, base: str) -> dict[str, str]:
    """Each file that may differ from `base`, with the path that it had there."""
    untracked = await _git(root, "ls-files", "-z", "--others", "--exclude-standard")
    origins = {path: path for path in _names(untracked)}
    tracked = await _git(root, "diff-index", "-z", "-M", "--name-status", "--relative", base, "--")
    fields = iter(_names(tracked))
    for status in fields:
        origin = next(fields)
        origins[next(fields) if status.startswith("R") else origin] = origin
    return origins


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
