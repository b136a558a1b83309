"""The name of a jar in a Maven repository."""

import re
from pathlib import PurePath
from typing import NamedTuple

from burnish._core.errors import AnalysisError

_PART = r"(\w[\w.+-]*)"
_COORDINATES = re.compile(rf"{_PART}:{_PART}:{_PART}(?::{_PART})?", re.ASCII)
_MOVING_VERSION = re.compile(r"^(LATEST|RELEASE|latest\..*)$|\+$|-SNAPSHOT$")


class Coordinates(NamedTuple):
    group: str
    artifact: str
    version: str
    classifier: str = ""

    @classmethod
    def parse(cls, text: str) -> "Coordinates":
        """Accepts nothing that could mean more in a path, a pom or a script."""
        found = _COORDINATES.fullmatch(text.strip())
        if not found or ".." in text:
            raise AnalysisError(
                f"{text[:200]!r} does not name a dependency.", "Write it as group:artifact:version."
            )
        return cls(*found.groups(""))

    def __str__(self) -> str:
        return ":".join(filter(None, self))

    @property
    def name(self) -> str:
        return f"{self.group}:{self.artifact}"

    @property
    def is_release(self) -> bool:
        """Whether the version means the same jar tomorrow."""
        return not _MOVING_VERSION.search(self.version)

    @property
    def repository_path(self) -> str:
        jar = "-".join(filter(None, self[1:]))
        return f"{self.group.replace('.', '/')}/{self.artifact}/{self.version}/{jar}.jar"


def library_of(jar: str) -> tuple[str, ...]:
    """What stays the same in a jar's path from one version to the next."""
    place = PurePath(jar)
    # Gradle's cache has a folder for the checksum below that for the version.
    for folder in place.parents[:2]:
        prefix = f"{folder.parent.name}-{folder.name}"
        if place.name.startswith(prefix):
            return (*folder.parent.parts, place.name.removeprefix(prefix))
    return place.parts
