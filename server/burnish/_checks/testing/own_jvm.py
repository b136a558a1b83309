"""Tells a test's own result from what our class loader has made of it."""

from collections.abc import Collection, Mapping
from dataclasses import replace
from functools import partial

from burnish._checks.jvms import Jvms
from burnish._checks.results import TestResult
from burnish._checks.testing.combining import combined
from burnish._checks.testing.failures import is_ordinary
from burnish._checks.testing.messages import Batch
from burnish._checks.testing.module_tests import ModuleTests
from burnish._checks.testing.module_view import ModuleView
from burnish._checks.testing.ordering import selectors_of
from burnish._checks.testing.selection import Selection
from burnish._checks.testing.suite_runs import BatchResults, run_batches


class OwnJvm:
    def __init__(self, limits: Batch, jvms: Jvms) -> None:
        self._jvms = jvms
        self._limits = limits

    async def confirmed(
        self, tests: ModuleTests, outcome: BatchResults, old: ModuleTests | None
    ) -> ModuleTests:
        """Runs again each failure that our own class loader may have caused."""
        doubtful = [test for test in outcome.tests.values() if _is_doubtful(test, tests.view, old)]
        return await self.rerun(tests, doubtful) if doubtful else tests

    async def rerun(self, tests: ModuleTests, some: Collection[TestResult]) -> ModuleTests:
        """Runs the suites of `some` in a new JVM, whose classpath is the build's."""
        view, known = tests.view, tests.tests.values()
        suites = {test.suite for test in some if view.is_suite(test.suite)}
        needed = tests.dependencies.with_prerequisites(t for t in known if t.suite in suites)
        kept = {test.id: test for test in known if test.suite not in suites}
        chosen = Selection(suites, [], kept, tests.shared, tests.initialisers).including(needed)
        batch = replace(self._limits, selectors=selectors_of(view, suites, chosen.tests, known))
        if not batch.selectors:
            return tests
        outcome = await run_batches(self._jvms, view, [batch], "own")
        apart = await self._spoilt_by_loader(tests, batch, outcome.tests)
        apart |= {test.id for test in known if test.needs_own_jvm}
        for name, test in outcome.tests.items():
            if name in apart:
                outcome.tests[name] = replace(test, needs_own_jvm=True)
        new = combined(tests, view, tests.facts, chosen, outcome)
        return replace(new, is_one_run=tests.is_one_run)

    async def _spoilt_by_loader(
        self, tests: ModuleTests, batch: Batch, own: Mapping[str, TestResult]
    ) -> set[str]:
        """Which of `own` end otherwise in a loader of ours. They will be slow from then on."""
        jvms = self._jvms
        again = partial(run_batches, jvms, tests.view, [batch], "warm", epoch=tests.epoch)
        if differing := _ending_otherwise(own, tests.tests):
            # It may have been chance.
            differing = _ending_otherwise(own, (await again(may_reuse=True)).tests)
        if jvms.can_reload and any(tests.shares_context(own[name]) for name in differing):
            # It may have been what an earlier context left in a library.
            jvms.can_reload = False
            try:
                differing = _ending_otherwise(own, (await again()).tests)
            finally:
                jvms.can_reload = bool(differing)
        return differing


def _ending_otherwise(
    tests: Mapping[str, TestResult], others: Mapping[str, TestResult]
) -> set[str]:
    return {n for n, test in tests.items() if n not in others or not test.ends_like(others[n])}


def _is_doubtful(test: TestResult, view: ModuleView, old: ModuleTests | None) -> bool:
    if test.needs_own_jvm or not test.can_be_repeated:
        return False
    before = old.tests.get(test.id) if old else None
    is_new = not (before and test.ends_like(before))
    return is_new and not all(is_ordinary(failure, view) for failure in test.failures)
