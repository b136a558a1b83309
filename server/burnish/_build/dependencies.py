"""Adds a dependency that a model named, without ever running the build file that holds it."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from burnish._build.coordinates import Coordinates, library_of
from burnish._build.gradle.editing import script_with
from burnish._build.maven.editing import pom_with
from burnish._build.model import BuildModel, Module
from burnish._build.resolvers import resolver_for
from burnish._core.errors import AnalysisError
from burnish._core.progress import Progress, Step, no_progress
from burnish._core.snapshot import Snapshot
from burnish._core.text import SourceText


@dataclass(frozen=True)
class AddedDependency:
    coordinates: Coordinates
    # The build file, and its text with the new entry.
    path: str
    text: str
    # What the project becomes with that text.
    model: BuildModel


async def add_dependency(
    root: Path,
    model: BuildModel,
    snapshot: Snapshot,
    module: Module,
    named: str,
    *,
    for_tests: bool,
    progress: Progress = no_progress,
) -> AddedDependency:
    """`named` is `group:artifact:version`. Raises `AnalysisError` if it is not, if no such jar
    exists, or if the module cannot take it."""
    coordinates = Coordinates.parse(named)
    if not coordinates.is_release:
        raise AnalysisError(f"{coordinates} does not name one released version.")
    path, resolve = module.build_file, resolver_for(root)
    if path is None or resolve is None:
        raise AnalysisError(
            f"There is no build to add {coordinates} to.", "Put its jar in a folder named lib."
        )
    source = snapshot.source(path) if path in snapshot.files else SourceText("")
    if model.tool == "maven":
        text = pom_with(source, coordinates, for_tests)
    else:
        text = script_with(source, coordinates, for_tests, is_kotlin=path.endswith(".kts"))
    progress(Step(f"Resolving {coordinates}"))
    jars = [str(jar) for jar in await resolve(root, [coordinates], True, progress)]
    modules = tuple(_with_jars(one, module, jars, for_tests, model) for one in model.modules)
    return AddedDependency(coordinates, path, text, model.replace(modules=modules))


def _with_jars(
    module: Module, owner: Module, jars: list[str], for_tests: bool, model: BuildModel
) -> Module:
    main_outputs = {one.output for one in owner.source_sets if not one.is_test}
    is_owner = module.directory == owner.directory

    def inherits(classpath: Iterable[str]) -> bool:
        return not for_tests and not main_outputs.isdisjoint(classpath)

    source_sets = []
    for one in module.source_sets:
        # Gradle hides a module's `implementation` jars from the compiler of its users.
        inherited = model.tool == "maven" and inherits(one.classpath)
        if inherited or (is_owner and (one.is_test or not for_tests)):
            one = one.replace(classpath=_extended(one.classpath, jars))
        source_sets.append(one)
    tests = module.tests
    if tests and (is_owner or inherits(tests.classpath)):
        tests = tests.replace(classpath=_extended(tests.classpath, jars))
    return module.replace(source_sets=tuple(source_sets), tests=tests)


def _extended(classpath: tuple[str, ...], jars: list[str]) -> tuple[str, ...]:
    """The version that is declared wins. Of what it brings along, what is there already stays."""
    declared, *brought = jars
    kept = [entry for entry in classpath if library_of(entry) != library_of(declared)]
    present = set(map(library_of, kept))
    return (*kept, declared, *(jar for jar in brought if library_of(jar) not in present))
