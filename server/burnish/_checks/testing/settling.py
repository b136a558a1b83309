"""Joins the early answer with the whole suite's, which has the last word."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from burnish._checks.compiling.compilation import Compilation
from burnish._checks.testing.module_tests import ModuleTests
from burnish._checks.testing.module_view import ModuleView, views_of
from burnish._checks.testing.run import TestRun
from burnish._checks.testing.tester import Tester
from burnish._checks.testing.whole_suite import SuiteRun, WholeSuites
from burnish._core.concurrency import gather
from burnish._core.errors import AnalysisError
from burnish._core.progress import Progress, no_progress


def is_known(suites: WholeSuites, compilation: Compilation) -> bool:
    return all(suites.known(view) for view in views_of(compilation) if view.compiles)


async def stands_alone(suites: WholeSuites, run: TestRun) -> bool:
    """Whether a run with coverage is a green one of all the tests that the build would find."""
    if run.result.status != "passed" or not all(module.is_one_run for module in run.modules):
        return False
    for module in run.modules:
        unseen = set(module.view.suites()) - {test.suite for test in module.tests.values()}
        empty = [name for name in unseen if not module.is_abstract(name)]
        if empty and (await suites.run(module.view, None, no_progress, empty)).tests:
            return False
    return True


async def whole_suites(
    suites: WholeSuites, compilation: Compilation, deadline: float | None, progress: Progress
) -> tuple[list[SuiteRun], dict[str, str]]:
    """Of each module that compiles, and why the others could not run."""
    problems: dict[str, str] = {}

    async def result(view: ModuleView) -> SuiteRun | None:
        try:
            return await suites.result(view, deadline, progress)
        except AnalysisError as error:
            problems[view.module.name] = view.could_not_run(error)
            return None

    runs = await gather(result(view) for view in views_of(compilation) if view.compiles)
    return [run for run in runs if run], problems


def without_coverage(
    compilation: Compilation, suites: Sequence[SuiteRun], problems: Mapping[str, str]
) -> TestRun:
    return TestRun(
        compilation,
        facts={},
        modules=(),
        unmeasured=tuple(suite.tests[name] for suite in suites for name in sorted(suite.tests)),
        unfinished=tuple(test for suite in suites for test in suite.unfinished),
        problems=problems,
    )


async def with_coverage(
    tester: Tester,
    early: TestRun,
    suites: Sequence[SuiteRun],
    suite_problems: Mapping[str, str],
    progress: Progress,
) -> TestRun:
    by_module = {suite.view.module.name: suite for suite in suites}
    problems = {**early.problems, **suite_problems}

    async def settled(tests: ModuleTests) -> ModuleTests | None:
        suite = by_module.get(tests.view.module.name)
        try:
            return await tester.settled(tests, suite, progress) if suite else None
        except AnalysisError as error:
            problems[tests.view.module.name] = tests.view.could_not_run(error)
            return None

    modules = await gather(map(settled, early.modules))
    return replace(
        early,
        is_early=False,
        modules=tuple(module for module in modules if module),
        unfinished=tuple(test for suite in suites for test in suite.unfinished),
        problems=problems,
    )
