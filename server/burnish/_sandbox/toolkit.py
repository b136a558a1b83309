"""The sources that the worker and the runners are built from."""

from pathlib import Path

from burnish._core.folders import sandbox_sources
from burnish._core.snapshot import digest_of
from burnish._sandbox.interface import JAVA, Needs, Toolkit

BUILDING = "Building the sandbox (once)"
# Ten times what a slow machine takes.
BUILD_SECONDS = 600


def source_files(toolkit: Toolkit = JAVA) -> dict[str, Path]:
    root = sandbox_sources()
    files = sorted(path for pattern in toolkit.sources for path in root.glob(pattern))
    return {path.relative_to(root).as_posix(): path for path in files}


def toolkit_digest(needs: Needs) -> str:
    """The tools are pinned by checksum in the sources, so their names are enough."""
    sources = source_files(needs.toolkit)
    parts = [part for name, path in sources.items() for part in (name, path.read_bytes())]
    return digest_of(*parts, *needs.tools)
