"""Where new code goes: in which module, source folder and package."""

from collections import Counter
from dataclasses import dataclass
from pathlib import PurePosixPath

from burnish._build.model import BuildModel, Module
from burnish._build.patterns import below, joined
from burnish._build.source_sets import fullest, sources_in
from burnish._core.errors import AnalysisError
from burnish._core.snapshot import Snapshot

# For a project with no code yet.
_FIRST_PACKAGE = "example"


@dataclass(frozen=True)
class Place:
    module: Module
    main_root: str
    test_root: str | None
    package: str
    # Those that the module's main code has.
    packages: frozenset[str]
    release: int


def path_of(root: str, package: str, class_name: str) -> str:
    return joined(root, package.replace(".", "/"), f"{class_name}.java")


def place_near(build: BuildModel, snapshot: Snapshot, near: str | None) -> Place:
    """That of a file or folder. By default, the fullest package of the fullest module."""
    places = [place for module in build.modules if (place := _in(module, snapshot, near or ""))]
    if not places:
        raise AnalysisError("The project has no folder for Java code.", "Make one with --out.")
    around = [p for p in places if near and below(p.module.directory, f"{near}/") is not None]
    return max(
        around or places, key=lambda p: (around and len(p.module.directory), len(p.packages))
    )


def _in(module: Module, snapshot: Snapshot, near: str) -> Place | None:
    main = next((each for each in module.source_sets if each.roots and not each.is_test), None)
    if main is None:
        return None
    test_roots = [root for each in module.source_sets if each.is_test for root in each.roots]
    root = fullest(main.roots, snapshot)
    packages = Counter(_package_of(below(root, path) or "") for path in sources_in(root, snapshot))
    inside = (below(each, f"{near}/") for each in (*main.roots, *test_roots))
    if folder := next(filter(None, inside), None):
        # A folder's package is that of any file in it.
        package = _package_of(folder if near.endswith(".java") else f"{folder}Any.java")
    else:
        package = max(sorted(packages), key=packages.__getitem__, default=_FIRST_PACKAGE)
    test_root = fullest(test_roots, snapshot) if test_roots else None
    return Place(module, root, test_root, package, frozenset(packages), main.release)


def _package_of(path: str) -> str:
    return ".".join(PurePosixPath(path).parent.parts)
