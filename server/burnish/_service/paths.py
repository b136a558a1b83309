"""From a path as a user or an agent gives it, to the name that a snapshot has for it."""

import os
from collections.abc import Sequence
from pathlib import Path

from burnish._build.patterns import is_under
from burnish._core.errors import UsageError
from burnish._core.snapshot import Snapshot


def project_path(root: Path, given: str | Path) -> str:
    """A file or folder as a snapshot names it. It may be given from here, or from the project."""
    places = [Path(os.path.normpath(start / given)) for start in (Path.cwd(), root)]
    existing = [place for place in places if os.path.lexists(place)]
    for place in existing:
        # The root may be reached through a link. Links below it are the project's own.
        for above in reversed((place, *place.parents)):
            if above.resolve() == root:
                return "/".join(place.relative_to(above).parts)
        if place.resolve().is_relative_to(root):
            return "/".join(place.resolve().relative_to(root).parts)
    if existing:
        raise UsageError(
            f"{given} is outside the project {root}.", "Name the project that it is in."
        )
    raise UsageError(f"{given} does not exist.", f"Give a path from here, or from {root}.")


def require_sources_at(places: Sequence[str], snapshot: Snapshot) -> None:
    """A path with nothing to check would look clean."""
    for place in filter(None, places):
        if not any(path.endswith(".java") and is_under(path, place) for path in snapshot.files):
            raise UsageError(
                f"Burnish reads no Java file at {place}.",
                "Name a source file, or a folder of them.",
            )
