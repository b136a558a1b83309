"""What an engine has to provide. Every process gets a sandbox of its own, and shares no file."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Protocol

from burnish._core.progress import Progress

# Places inside a sandbox. Only SCRATCH can be written to.
TOOLKIT = "/opt/burnish"
FILES = "/opt/files"
PROJECT = "/work/project"
SCRATCH = ("/tmp", "/work")

NOBODY = 65534
MAX_PROCESSES = 1024
SCRATCH_BYTES = 768 << 20
ENVIRONMENT = {"HOME": "/tmp", "LANG": "C.UTF-8", "MALLOC_ARENA_MAX": "2"}


@dataclass(frozen=True)
class Toolkit:
    """What is built once for a language, inside a sandbox. Paths are below `sandbox/`."""

    # With its `build.sh` and `Dockerfile`.
    folder: str
    sources: tuple[str, ...]
    # The default, where it does not follow from the project's JDK.
    base_image: str | None = None


# In a checkout, a Maven build with its tests and output lies between these sources.
JAVA = Toolkit(
    "",
    (
        *("Dockerfile", "build.sh", "tools.json", "etc/*"),
        *("*/burnish/**/*.java", "worker/default-rules.xml"),
    ),
)
PYTHON = Toolkit(
    "python/", ("python/Dockerfile", "python/build.sh", "python/tools.json"), "debian:12-slim"
)


@dataclass(frozen=True)
class Needs:
    """What a project's sandboxes hold, all of it read-only."""

    # The host's JDK that builds the toolkit, and its version. Docker takes the image's instead.
    # Python's toolkit has none.
    java_home: str
    java_version: int
    # The newest release that the project compiles for.
    release: int
    # The toolkit's jars or packages, by their names below `TOOLKIT/lib`.
    tools: Mapping[str, Path]
    # Files or folders, by their names below `FILES`.
    files: Mapping[str, Path]
    toolkit: Toolkit = JAVA


@dataclass(frozen=True)
class Launch:
    """A command, with the JDK on its PATH."""

    command: Sequence[str]
    # Made before the start. The command runs in the first.
    folders: Sequence[str] = (PROJECT,)
    environment: Mapping[str, str] = field(default_factory=dict)
    # Another JDK of the host than that of `Needs`.
    java_home: str | None = None

    def arguments(self) -> list[str]:
        """The folders and the command are arguments of the script, so that both stay text."""
        script = 'd=$1; while [ "$1" != -- ]; do mkdir -p "$1"; shift; done; shift; '
        return [
            "sh",
            "-c",
            script + 'cd "$d" && exec "$@"',
            "sh",
            *self.folders,
            "--",
            *self.command,
        ]


class Process(Protocol):
    """A sandboxed process. It and all that it started end when it is killed, or when we are."""

    async def read(self) -> bytes:
        """More of its standard output, or nothing at the end."""

    async def write(self, data: bytes) -> None:
        """Raises `OSError` if the process is gone."""

    async def kill(self) -> None:
        """May be called again."""

    async def exceeds_limits(self) -> bool:
        """For an engine that cannot have the kernel enforce them. Asked while there is work."""

    @property
    def errors(self) -> str:
        """The end of its standard error."""


class Sandbox(Protocol):
    async def spawn(self, launch: Launch) -> Process: ...


class Engine(Protocol):
    @property
    def name(self) -> str: ...

    async def prepare(self, needs: Needs, progress: Progress) -> Sandbox:
        """Builds the toolkit or the image where they are missing."""


class Tail:
    """The last of a stream, however much of it there is."""

    _LENGTH = 4000

    def __init__(self) -> None:
        self._data = b""

    def add(self, data: bytes) -> None:
        self._data = (self._data + data)[-self._LENGTH :]

    def __str__(self) -> str:
        return self._data.decode(errors="replace").strip()
