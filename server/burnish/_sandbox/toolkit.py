"""The sources that the worker and the runners are built from."""

from pathlib import Path

from burnish._core.folders import sandbox_sources
from burnish._core.snapshot import digest_of
from burnish._sandbox.interface import Needs

BUILDING = "Building the sandbox (once)"
# Ten times what a slow machine takes.
BUILD_SECONDS = 600
# In a checkout, a Maven build with its tests and output lies between these.
_SOURCES = (
    "Dockerfile",
    "build.sh",
    "tools.json",
    "etc/*",
    "*/burnish/**/*.java",
    "worker/default-rules.xml",
)


def source_files() -> dict[str, Path]:
    root = sandbox_sources()
    files = sorted(path for pattern in _SOURCES for path in root.glob(pattern))
    return {path.relative_to(root).as_posix(): path for path in files}


def toolkit_digest(needs: Needs) -> str:
    """The jars are pinned by checksum in the sources, so their names are enough."""
    parts = [part for name, path in source_files().items() for part in (name, path.read_bytes())]
    return digest_of(*parts, *needs.tools)
