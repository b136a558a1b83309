"""One version's main code with another's tests, and how those tests end on it."""

from collections.abc import Collection
from dataclasses import replace

from burnish._build.model import BuildModel
from burnish._build.source_sets import home_of, resource_home_of
from burnish._checks.checker import Checker, Compilation
from burnish._checks.results import TestResult

# What a test throws that calls something which this version does not have.
_LINKAGE_ERRORS = {
    f"java.lang.{name}Error"
    for name in (
        "NoSuchMethod", "NoSuchField", "NoClassDefFound", "AbstractMethod", "IllegalAccess",
        "IncompatibleClassChange", "Instantiation", "Verify",
    )
}  # fmt: skip


def files_of(model: BuildModel, paths: Collection[str], *, tests: bool) -> list[str]:
    """Those of `paths` that are sources or resources: of the tests, or of the main code."""
    homes = ((path, home_of(model, path) or resource_home_of(model, path)) for path in paths)
    return sorted(path for path, home in homes if home and home[1].is_test == tests)


def main_compiles(compilation: Compilation) -> bool:
    return compilation.without_tests().ok


async def crossed(checker: Checker, main: Compilation, tests: Compilation) -> Compilation:
    """The main code of one with the tests of the other, which have to compile there.

    If they do not compile on this code, their class files are taken as they are. Then only the
    tests that call what is missing fail.
    """
    paths = files_of(checker.model, tests.snapshot.changed_from(main.snapshot), tests=True)
    files = tests.snapshot.files
    if paths:
        changes = {path: files[path].data if path in files else None for path in paths}
        main = await checker.compile(main.snapshot.with_files(changes))
    if main.ok:
        return main
    pairs = zip(main.sets, tests.sets, strict=True)
    return replace(main, sets=tuple(two if one.source_set.is_test else one for one, two in pairs))


def cannot_link(test: TestResult) -> bool:
    """An `assertThrows` catches the error, and names it in its own message."""
    said = " ".join(f"{failure.exception} {failure.message}" for failure in test.failures)
    return any(name in said for name in _LINKAGE_ERRORS)
