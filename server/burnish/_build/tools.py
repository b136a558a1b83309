"""The jars that the worker and the runners are built from, pinned in `sandbox/tools.json`."""

import json
from dataclasses import dataclass
from pathlib import Path

from burnish._build.artifacts import fetch_jars
from burnish._build.coordinates import Coordinates
from burnish._core.folders import sandbox_sources
from burnish._core.progress import Progress, no_progress


@dataclass(frozen=True)
class Tools:
    worker: tuple[Path, ...]
    runner: tuple[Path, ...]
    # Only to compile the runner against. It runs with the project's own JUnit Platform.
    runner_api: tuple[Path, ...]


async def fetch_tools(root: Path, progress: Progress = no_progress) -> Tools:
    """Through the build set-up of the project at `root`, the first time. Then from the cache."""
    groups: dict[str, dict[str, str]] = json.loads((sandbox_sources() / "tools.json").read_bytes())
    pinned = {name: checksum for group in groups.values() for name, checksum in group.items()}
    checksums = {Coordinates.parse(name): checksum for name, checksum in pinned.items()}
    fetched = await fetch_jars(root, list(checksums), progress, checksums)
    jars = dict(zip(pinned, fetched, strict=True))
    return Tools(**{use: tuple(jars[name] for name in group) for use, group in groups.items()})
