"""Chooses the build tool that turns bare coordinates into jars."""

from collections.abc import Awaitable, Callable, Sequence
from pathlib import Path

from burnish._build.build_files import GRADLE_SCRIPTS
from burnish._build.coordinates import Coordinates
from burnish._build.gradle import launch as gradle
from burnish._build.maven import launch as maven
from burnish._core.progress import Progress

# Takes the project, the jars, and whether their dependencies are wanted too.
Resolver = Callable[[Path, Sequence[Coordinates], bool, Progress], Awaitable[list[Path]]]


def resolver_for(root: Path) -> Resolver | None:
    """The project's own tool if it is there, else the other one."""
    is_gradle = not (root / "pom.xml").exists() and any(
        (root / name).exists() for name in GRADLE_SCRIPTS
    )
    tools: list[tuple[bool, Resolver]] = [
        (maven.is_available(root), maven.resolve),
        (gradle.is_available(root), gradle.resolve),
    ]
    ordered = reversed(tools) if is_gradle else tools
    return next((resolve for is_there, resolve in ordered if is_there), None)
