"""Makes an assignment from what the user asked for, and finds the tests that can be trusted."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import PurePosixPath

from burnish._actions.context import Context
from burnish._actions.cover.target import NothingToDoError
from burnish._actions.generate.java.assignment import JavaAssignment, Stub
from burnish._actions.generate.java.place import path_of, place_near
from burnish._actions.generate.java.stubs import with_body
from burnish._actions.mechanical.imports import unknown_name
from burnish._build.model import Module
from burnish._build.patterns import joined, matches
from burnish._build.source_sets import home_of, is_test_source
from burnish._checks.checker import TestRun
from burnish._checks.compiling.compilation import errors_of
from burnish._core.errors import UsageError
from burnish._core.findings import described
from burnish._core.snapshot import Snapshot
from burnish._syntax.marks import unmarked_bytes
from burnish._syntax.source import parse
from burnish._syntax.stubs import stub_at
from burnish._syntax.testing.cases import split_tests

_UNWRITTEN = "{ throw new UnsupportedOperationException(); }"
_MOST_TRUSTED_FILES = 3


async def for_description(
    context: Context,
    snapshot: Snapshot,
    description: str,
    near: str | None,
    tests: Mapping[str, bytes],
) -> tuple[JavaAssignment, Snapshot]:
    """Also gives the project without the trusted tests, which compiles."""
    build = context.checker.model
    own = [name for name in tests if name in snapshot.files and is_test_source(build, name)]
    place = place_near(build, snapshot, next(iter(own), near))
    given = snapshot.with_files(tests)
    foreign = {name: unmarked_bytes(given, name) for name in tests if name not in own}
    added = {_home(snapshot, place.test_root, name, data): data for name, data in foreign.items()}
    start = snapshot.with_files(added)
    trusted = [*own, *added] or await _waiting_tests(context, snapshot)
    if trusted:
        place = place_near(build, start, trusted[0])
        place = replace(place, package=_package_of_tests(start, trusted, place.module))
    without = start.with_files(dict.fromkeys(trusted))
    run = await _tested(context, without)
    failing = frozenset(test.id for test in run.tests if test.status == "failed")
    assignment = JavaAssignment(
        start=start, place=place, description=description, trusted=tuple(trusted), excused=failing
    )
    return assignment, without


async def for_stub(context: Context, snapshot: Snapshot, path: str, line: int) -> JavaAssignment:
    """The tests that run the stub are trusted."""
    build = context.checker.model
    text = snapshot.source(path).text if path in snapshot.files and home_of(build, path) else ""
    stub = stub_at(text, line)
    if stub is None or is_test_source(build, path):
        raise UsageError(
            f"{path}:{line} is in no documented stub of the main code.",
            "Give the method a Javadoc, and the body `throw new UnsupportedOperationException();`.",
        )
    # An empty body does not compile, and one that returns a constant lets some tests pass by luck.
    start = snapshot.with_texts({path: with_body(text, stub, _UNWRITTEN)})
    run = await _tested(context, start)
    failing = [test for test in run.tests if test.status == "failed"]
    lines = Stub(path, stub.key).find(start)[1].lines
    calling = {test.id for test in run.covering(path, lines)}
    paths = dict.fromkeys(test.path for test in failing if test.id in calling)
    return JavaAssignment(
        start=start,
        place=place_near(build, snapshot, path),
        stub=Stub(path, stub.key),
        trusted=tuple(paths)[:_MOST_TRUSTED_FILES],
        excused=frozenset(test.id for test in failing) - calling,
    )


def _package_of_tests(start: Snapshot, paths: Sequence[str], module: Module) -> str:
    """Tests that the build does not run would pass for tests that the code passes."""
    files = {path: parse(start.source(path).text) for path in paths}
    files = {path: file for path, file in files.items() if split_tests(file.text)}
    if not files:
        raise UsageError(f"{paths[0]} holds no method with @Test.", "Give JUnit tests.")
    setup = module.tests
    for path, file in files.items():
        name = PurePosixPath(path).stem
        compiled = joined(file.package.replace(".", "/"), f"{name}.class")
        if setup is None or not matches(compiled, setup.includes, setup.excludes):
            raise UsageError(
                f"The build would not run the tests in {name}.",
                "Give the class a name that it runs, such as one that ends in Test.",
            )
    return next(iter(files.values())).package


def _home(snapshot: Snapshot, test_root: str | None, name: str, data: bytes) -> str:
    """Where a test file from outside the project's tests belongs."""
    file = parse(snapshot.with_files({name: data}).source(name).text)
    if file.main_type is None:
        raise UsageError(f"{name} holds no Java class.", "Give a JUnit test class.")
    if test_root is None:
        raise UsageError("The project has no folder for tests.", "Add a test framework to it.")
    path = path_of(test_root, file.package, file.main_type.name)
    if path in snapshot.files and snapshot.files[path].data != data:
        raise UsageError(f"The project has another {path}.", f"Rename the class in {name}.")
    return path


async def _waiting_tests(context: Context, snapshot: Snapshot) -> list[str]:
    """Tests that were written first, and do not compile for want of a class."""
    compilation = await context.checker.compile(snapshot, progress=context.progress)
    errors = errors_of(compilation)
    lacks_a_class = any((unknown_name(each, snapshot) or "")[:1].isupper() for each in errors)
    is_waiting = lacks_a_class and all(compilation.is_test(each.path) for each in errors)
    return list(dict.fromkeys(each.path for each in errors)) if is_waiting else []


async def _tested(context: Context, snapshot: Snapshot) -> TestRun:
    compilation = await context.checker.compile(snapshot, progress=context.progress)
    if errors := errors_of(compilation):
        raise NothingToDoError(
            f"The project does not compile, so nothing could be tested: {described(errors[0])}.",
            "Fix that first.",
        )
    return await context.checker.early_tests(compilation, progress=context.progress)
