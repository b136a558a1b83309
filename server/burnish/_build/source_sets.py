"""Which module and source set a file belongs to."""

import re
from collections.abc import Sequence

from burnish._build.model import BuildModel, Module, SourceSet
from burnish._build.patterns import below, matches
from burnish._core.snapshot import Snapshot


def home_of(model: BuildModel, path: str) -> tuple[Module, SourceSet] | None:
    """What would compile a Java file at `path`. `None` if that is no place for the user's code."""
    parts = path.split("/")
    is_odd = any(not part or part.startswith(".") for part in parts) or re.search(r"[\\:\0]", path)
    if is_odd or not path.endswith(".java") or path in model.generated:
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


def is_test_source(model: BuildModel, path: str) -> bool:
    home = home_of(model, path)
    return home is not None and home[1].is_test


def sources_in(root: str, snapshot: Snapshot) -> list[str]:
    return [path for path in snapshot.files if path.endswith(".java") and below(root, path)]


def fullest(roots: Sequence[str], snapshot: Snapshot) -> str:
    return max(roots, key=lambda root: len(sources_in(root, snapshot)))
