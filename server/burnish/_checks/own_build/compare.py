"""Runs the tests with Burnish's runner and with the project's own build, and lists differences."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from burnish._build.model import BuildModel, Module
from burnish._checks.own_build.fallback import OwnBuild
from burnish._checks.own_build.reports import Case
from burnish._checks.results import TestResult
from burnish._core.errors import AnalysisError
from burnish._core.progress import Progress, no_progress
from burnish._core.snapshot import Snapshot


@dataclass(frozen=True)
class Totals:
    run: int = 0
    failed: int = 0
    skipped: int = 0

    def __str__(self) -> str:
        return f"{self.run} run, {self.failed} failed, {self.skipped} skipped"


@dataclass(frozen=True)
class ModuleComparison:
    module: str
    ours: Totals
    # `None` if the build could not run, which the one difference then explains.
    theirs: Totals | None
    differences: tuple[str, ...]


async def compare(
    own_build: OwnBuild,
    model: BuildModel,
    snapshot: Snapshot,
    results: Sequence[TestResult],
    progress: Progress = no_progress,
) -> list[ModuleComparison]:
    """`results` are Burnish's for `snapshot`."""
    if model.tool == "none":
        raise AnalysisError("This folder has no build to compare with.")
    comparisons = []
    for module in model.modules:
        ours = [result for result in results if result.module == module.name]
        try:
            cases = await own_build.cases(snapshot, module, (), progress)
        except AnalysisError as error:
            comparisons.append(ModuleComparison(module.name, _ours(ours), None, (error.cause,)))
            continue
        differences = tuple(_differences(module, ours, cases, model.tool.title()))
        comparisons.append(ModuleComparison(module.name, _ours(ours), _theirs(cases), differences))
    return comparisons


def _differences(
    module: Module, results: list[TestResult], cases: list[Case], tool: str
) -> Iterator[str]:
    suites: dict[str, tuple[list[TestResult], list[Case]]] = defaultdict(lambda: ([], []))
    for result in results:
        suites[result.suite][0].append(result)
    for case in cases:
        suites[case.suite][1].append(case)
    if cases and not results and module.no_tests_reason:
        yield f"Burnish runs none of its tests. {module.no_tests_reason}"
        return
    for suite, (ours, theirs) in sorted(suites.items()):
        if _ours(ours) != _theirs(theirs):
            yield f"{suite}: Burnish has {_ours(ours)}; {tool} has {_theirs(theirs)}."
        failing = {case.method for case in theirs if case.status == "failed"}
        passing = {case.method for case in theirs if case.status == "passed"} - failing
        for test in ours:
            if test.status == "failed" and test.method in passing:
                yield f"{test.name} fails only in Burnish: {test.failures[0].message[:200]}"
            elif test.status == "passed" and test.method in failing:
                yield f"{test.name} fails only in {tool}."
            elif test.status in ("passed", "unavailable") and test.reason:
                yield f"{test.name}: {test.reason}"


def _ours(results: list[TestResult]) -> Totals:
    return Totals(
        run=sum(result.runs for result in results),
        failed=sum(result.failed for result in results),
        skipped=sum(result.skips for result in results),
    )


def _theirs(cases: list[Case]) -> Totals:
    statuses = Counter(case.status for case in cases)
    return Totals(len(cases), statuses["failed"], statuses["skipped"])
