"""The three uses of the search: against mutants, against a change, and between candidates.

A search ends when nothing is left to find, when it has stalled, or after `seconds`. Unless the
time ends it, the same seed gives the same result.
"""

from collections.abc import Collection, Sequence
from typing import Any

from burnish._checks.checker import Checker, Compilation
from burnish._checks.results import Coverage, Mutant
from burnish._core.progress import Progress, Step, no_progress
from burnish._search.drafts import Draft
from burnish._search.goals import coverage_goals, mutant_goals
from burnish._search.imports import Imports
from burnish._search.results import Behaviour, Comparison, Disagreement, FoundTests, Witness
from burnish._search.subject import Subject
from burnish._syntax.testing.style import TestStyle


async def find_tests(
    checker: Checker,
    compilation: Compilation,
    path: str,
    mutants: Sequence[Mutant],
    *,
    style: TestStyle,
    coverage: Coverage | None = None,
    lines: Collection[int] | None = None,
    seconds: float = 8,
    seed: int = 1,
    progress: Progress = no_progress,
) -> FoundTests:
    """Tests that kill `mutants`, and run what `coverage` lacks (within `lines`, if given)."""
    subject = Subject(checker, compilation, path, style)
    goals = await mutant_goals(subject, mutants)
    if coverage:
        goals += await coverage_goals(subject, coverage, lines)
    if not goals:
        return FoundTests()
    progress(Step(f"Searching for tests of {path.rpartition('/')[2]}"))
    reply = await subject.search({"goals": goals}, seconds, seed)
    tests = [subject.writer.write(Draft(**draft)) for draft in reply.pop("tests", ())]
    return FoundTests(tests=tuple(tests), **reply)


async def compare_versions(
    checker: Checker,
    before: Compilation,
    after: Compilation,
    path: str,
    *,
    seconds: float = 4,
    seed: int = 1,
) -> Comparison:
    """Looks for a call on a class in `path` that the change makes behave differently."""
    subject = Subject(checker, before, path, _plain_style(before, path))
    reply = await subject.search({"versions": [subject.changed_classes(after)]}, seconds, seed)
    found = reply.pop("witness", None)
    if found is None:
        return Comparison(**reply)
    said = _disagreement(subject, found)
    old, new = said.behaviours
    witness = Witness(
        setup=said.setup, call=said.call, before=old, after=new, ends_crash=found["endsCrash"]
    )
    return Comparison(witness=witness, **reply)


async def find_disagreement(
    checker: Checker,
    candidates: Sequence[Compilation],
    path: str,
    *,
    methods: Collection[str] = (),
    examples: str = "",
    style: TestStyle | None = None,
    seconds: float = 3,
    seed: int = 1,
) -> Disagreement | None:
    """Looks for a call of one of `methods` (or of any) on which the candidates differ.

    The strings and numbers in `examples` are among the first values to be tried.
    """
    first, *others = candidates
    subject = Subject(checker, first, path, style or _plain_style(first, path))
    request = {
        "versions": [subject.changed_classes(each) for each in others],
        "methods": [*methods],
    }
    found = (await subject.search(request, seconds, seed, examples)).get("witness")
    return _disagreement(subject, found) if found else None


def _plain_style(compilation: Compilation, path: str) -> TestStyle:
    compiled = compilation.set_of(path)
    return TestStyle(release=compiled.source_set.release) if compiled else TestStyle()


def _disagreement(subject: Subject, found: dict[str, Any]) -> Disagreement:
    shorten = Imports(subject.package).shorten
    return Disagreement(
        setup=tuple(f"{shorten(statement)};" for statement in found["setup"]),
        call=shorten(found["call"]),
        behaviours=tuple(
            Behaviour(
                summary=shorten(each["summary"]),
                test=subject.writer.write(Draft(**each["test"])) if "test" in each else None,
            )
            for each in found["behaviours"]
        ),
    )
