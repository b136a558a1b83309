"""Which module and source set a file belongs to."""

import re
from collections.abc import Sequence

from burnish._build.model import BuildModel, Module, SourceSet
from burnish._build.patterns import below, matches
from burnish._core.snapshot import Snapshot


def home_of(model: BuildModel, path: str) -> tuple[Module, SourceSet] | None:
    """What would compile a Java file at `path`. `None` if that is no place for the user's code."""
    if _is_odd(path) or not path.endswith(".java") or path in model.generated:
        return None
    homes = [
        (len(root), module, source_set)
        for module in model.modules
        for source_set in module.source_sets
        for root in source_set.roots
        if (inside := below(root, path))
        and matches(inside, source_set.includes, source_set.excludes)
    ]
    return max(homes, key=lambda home: home[0])[1:] if homes else None


def resource_home_of(model: BuildModel, path: str) -> tuple[Module, SourceSet] | None:
    """Beside whose classes the build would copy a file at `path`."""
    homes = (
        (module, source_set)
        for module in model.modules
        for folder in module.resources
        if (inside := below(folder.root, path))
        and matches(inside, folder.includes, folder.excludes)
        for source_set in module.source_sets
        if f"{folder.output}/".startswith(f"{source_set.output}/")
    )
    return None if _is_odd(path) else next(homes, None)


def _is_odd(path: str) -> bool:
    is_hidden = any(not part or part.startswith(".") for part in path.split("/"))
    return is_hidden or bool(re.search(r"[\\:\0]", path))


def is_test_source(model: BuildModel, path: str) -> bool:
    home = home_of(model, path)
    return home is not None and home[1].is_test


def sources_in(root: str, snapshot: Snapshot) -> list[str]:
    return [path for path in snapshot.files if path.endswith(".java") and below(root, path)]


def fullest(roots: Sequence[str], snapshot: Snapshot) -> str:
    return max(roots, key=lambda root: len(sources_in(root, snapshot)))
