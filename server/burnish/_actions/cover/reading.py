"""The tests in a model's reply, in the project's own framework and assertion library."""

from dataclasses import replace
from pathlib import PurePosixPath

from burnish._actions.cover.host import Host
from burnish._core.snapshot import Snapshot
from burnish._llm.replies import java_blocks
from burnish._syntax.source import parse
from burnish._syntax.testing.assertions import in_library
from burnish._syntax.testing.cases import TestCase, split_tests
from burnish._syntax.testing.frameworks import conform
from burnish._syntax.testing.imports import imported_name, needed_imports, read_imports
from burnish._syntax.testing.words import essence

# A reply with more is a model that repeats itself.
_MOST_TESTS = 40


def tests_in_reply(snapshot: Snapshot, subject: str, host: Host, reply: str) -> list[TestCase]:
    """Without copies of the tests that the host has. The reply may be bare code."""
    return [
        case
        for block in java_blocks(reply)
        for case in _tests_in(snapshot, subject, host, block.text)
    ]


def _tests_in(snapshot: Snapshot, subject: str, host: Host, code: str) -> list[TestCase]:
    folder = PurePosixPath(subject).parent
    paths = map(PurePosixPath, snapshot.files)
    neighbours = frozenset(path.stem for path in paths if path.parent == folder)
    usual = [
        entry.name for entry in parse(snapshot.source(subject).text).imports if not entry.is_static
    ]
    usual = [each for each in (*usual, *read_imports(host.sample)) if "*" not in each]
    seen = {essence(case.text) for case in split_tests(host.text)}
    cases = []
    for written in split_tests(code, neighbours):
        # Models import a class of the same package from a package that they made up.
        imports = tuple(each for each in written.imports if imported_name(each) not in neighbours)
        case = conform(replace(written, imports=imports), host.style, neighbours)
        case = in_library(_with_imports(case, usual), host.style)
        if seen.isdisjoint({essence(written.text), essence(case.text)}):
            seen.add(essence(case.text))
            cases.append(case)
    return cases[:_MOST_TESTS]


def _with_imports(case: TestCase, usual: list[str]) -> TestCase:
    """A name that the model left unimported means what it does in the class or its tests."""
    imports = {imported_name(each): each for each in reversed(usual)}
    for each in case.imports:
        imports.pop(imported_name(each), None)
    return replace(case, imports=case.imports + needed_imports(imports.values(), case.whole_text))
