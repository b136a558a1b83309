"""The early answer, with coverage: runs the tests that an edit can affect, and keeps the rest."""

import asyncio
import secrets
from collections.abc import Collection
from dataclasses import replace
from functools import partial

from burnish._checks.compiling.compilation import Compilation
from burnish._checks.history import History
from burnish._checks.jvms import Jvms, RunnerKind
from burnish._checks.results import TestResult
from burnish._checks.testing import selection
from burnish._checks.testing.catching_up import catching_up, left_out
from burnish._checks.testing.combining import combined, in_epoch, of_one_run
from burnish._checks.testing.facts import Facts, facts_of
from burnish._checks.testing.first_look import first_look
from burnish._checks.testing.messages import Batch
from burnish._checks.testing.module_tests import ModuleTests
from burnish._checks.testing.module_view import ModuleView, views_of
from burnish._checks.testing.ordering import selectors_of
from burnish._checks.testing.own_jvm import OwnJvm
from burnish._checks.testing.run import TestRun
from burnish._checks.testing.selection import Selection
from burnish._checks.testing.splitting import joined, slow_half
from burnish._checks.testing.suite_runs import BatchResults, reporting, run_batches
from burnish._checks.testing.whole_suite import SuiteRun
from burnish._core.concurrency import gather
from burnish._core.errors import AnalysisError
from burnish._core.progress import Progress


class Tester:
    def __init__(self, limits: Batch, jvms: Jvms) -> None:
        self.histories: dict[str, History[ModuleTests]] = {}
        self._facts: History[Facts] = History()
        self._jvms = jvms
        self._limits = limits
        self._own_jvm = OwnJvm(limits, jvms)

    async def test(self, compilation: Compilation, leave_slow: bool, progress: Progress) -> TestRun:
        views = views_of(compilation)
        runnable = [view for view in views if view.compiles]
        # A first run needs the facts only at its end, so the worker reads them meanwhile.
        facts = self._jvms.keep(self._facts_of(compilation))
        modules: list[ModuleTests] = []
        # For each module that had only a first look, the tests that wait.
        waiting: list[list[TestResult]] = []
        problems: dict[str, str] = {}

        async def test_module(view: ModuleView) -> None:
            try:
                tests, left = await self._test_module(view, facts, leave_slow, progress)
            except AnalysisError as error:
                problems[view.module.name] = view.could_not_run(error)
            else:
                modules.append(tests)
                waiting.extend([] if left is None else [left])

        await gather(map(test_module, runnable))
        order = [view.module.name for view in runnable]
        modules.sort(key=lambda tests: order.index(tests.view.module.name))
        return TestRun(
            compilation,
            await asyncio.shield(facts),
            tuple(modules),
            is_early=True,
            is_provisional=bool(waiting),
            postponed=tuple(test for tests in waiting for test in tests),
            problems=problems,
        )

    def nearest(self, view: ModuleView) -> ModuleTests | None:
        return self._history(view).nearest(lambda old: selection.distance(old, view))

    async def settled(self, early: ModuleTests, suite: SuiteRun, progress: Progress) -> ModuleTests:
        """With the results of the whole suite, and coverage from a run that agrees with them."""
        tests, view = early, early.view
        if suite.disputes(tests.tests) and not tests.is_one_run:
            # Selection has missed something, so nothing that it kept can be trusted.
            epoch = _new_epoch()
            outcome = await self._run(view, Selection(set(view.suites())), early, epoch, progress)
            tests = of_one_run(view, early.facts, outcome, epoch)
            tests = await self._own_jvm.confirmed(tests, outcome, early)
        if disputed := suite.disputes(tests.tests):
            tests = await self._own_jvm.rerun(tests, disputed)
        results = suite.laid_over(tests.tests)
        if results is not None:
            tests = replace(tests, tests=results)
        self._history(view).replace(early, tests)
        return tests

    def _history(self, view: ModuleView) -> History[ModuleTests]:
        return self.histories.setdefault(view.module.name, History())

    async def _facts_of(self, compilation: Compilation) -> Facts:
        restored = [
            history.entries[0].facts for history in self.histories.values() if history.entries
        ]
        facts = await facts_of(compilation.outputs, self._facts.entries or restored, self._jvms)
        self._facts.add(facts)
        return facts

    async def _test_module(
        self, view: ModuleView, facts: asyncio.Task[Facts], leave_slow: bool, progress: Progress
    ) -> tuple[ModuleTests, list[TestResult] | None]:
        """With the tests that wait, if it is only a first look."""
        old = self.nearest(view)
        if old and old.view.compilation is view.compilation and not old.doubted:
            return old, None
        chosen = selection.select(old, view, await asyncio.shield(facts)) if old else None
        due = chosen or Selection(set(view.suites()))
        if old and leave_slow and (look := first_look(due, old, view)):
            quick, postponed = look
            epoch = old.epoch if chosen else _new_epoch()
            return await self._look(view, facts, quick, old, epoch, progress), postponed
        while True:
            wanted = chosen or Selection(set(view.suites()))
            epoch = old.epoch if old and chosen else _new_epoch()
            outcome = await self._run_split(view, wanted, old, epoch, progress)
            new = in_epoch(epoch, old, view, await asyncio.shield(facts), wanted, outcome)
            while old and chosen and (missing := left_out(old, wanted, outcome)):
                more = catching_up(new, wanted, missing)
                outcome = outcome.then(await self._run_split(view, more, new, epoch, progress))
                wanted = wanted.including(more.tests)
                new = combined(old, view, new.facts, wanted, outcome)
            new = await self._own_jvm.confirmed(new, outcome, old)
            if all(new.triggers(new.tests.values(), name) for name in wanted.triggered):
                self._history(view).add(new)
                return new, None
            # An initialiser has lost its trigger. Another test may run it now, or none.
            chosen = None

    async def _look(
        self,
        view: ModuleView,
        facts: asyncio.Task[Facts],
        quick: Selection,
        old: ModuleTests,
        epoch: str,
        progress: Progress,
    ) -> ModuleTests:
        """Its coverage may lack what a kept context has cached, so nothing is built on it."""
        outcome = await self._run(view, quick, old, epoch, progress, may_reuse=True)
        if outcome.was_reused and any(test.failures for test in outcome.tests.values()):
            # What an earlier run has left in the context may be the cause.
            outcome = await self._run(view, quick, old, epoch, progress)
        new = in_epoch(epoch, old, view, await asyncio.shield(facts), quick, outcome)
        return await self._own_jvm.confirmed(new, outcome, old)

    async def _run_split(
        self,
        view: ModuleView,
        chosen: Selection,
        old: ModuleTests | None,
        epoch: str,
        progress: Progress,
    ) -> BatchResults:
        """With slow tests in a second JVM, if there is room for one."""
        run = partial(self._run, view, chosen, old, epoch, progress)
        if old and self._jvms.has_spare and (moved := slow_half(old, chosen, view)):
            company = old.dependencies.with_prerequisites(moved)
            batch = self._batch(selectors_of(view, (), company, company), old)
            beside = run_batches(self._jvms, view, [batch], "spare")
            if outcome := joined(old, moved, *await gather([run(excluded=moved), beside])):
                return outcome
        return await run()

    def _batch(self, selectors: tuple[str, ...], old: ModuleTests | None) -> Batch:
        # Heavy tests look like endless loops, so the short limit needs earlier runs to go by.
        spin = self._limits.seconds
        if old:
            passing = (test.seconds for test in old.tests.values() if test.status == "passed")
            spin = max(self._limits.spin_seconds, 10 * max(passing, default=0))
        return replace(self._limits, selectors=selectors, spin_seconds=spin)

    async def _run(
        self,
        view: ModuleView,
        chosen: Selection,
        old: ModuleTests | None,
        epoch: str,
        progress: Progress,
        *,
        may_reuse: bool = False,
        excluded: Collection[TestResult] = (),
    ) -> BatchResults:
        known = old.tests.values() if old else ()
        if not (selectors := selectors_of(view, chosen.suites, chosen.tests, known)):
            return BatchResults()
        batch = replace(self._batch(selectors, old), excluded=tuple(t.selector for t in excluded))
        suites = chosen.suites | {test.suite for test in chosen.tests}
        apart = {test.suite for test in known if test.needs_own_jvm} & suites
        kind: RunnerKind = "own" if apart else "warm"
        on_unit = reporting(progress, f"Testing {view.module.name}")
        outcome = await run_batches(
            self._jvms, view, [batch], kind, epoch=epoch, may_reuse=may_reuse, on_unit=on_unit
        )
        for name, test in outcome.tests.items():
            before = old.tests.get(name) if old else None
            if before and not before.is_measured and test.failures:
                outcome.tests[name] = before
            elif test.suite in apart and (not before or before.needs_own_jvm):
                outcome.tests[name] = replace(test, needs_own_jvm=True)
        return outcome


def _new_epoch() -> str:
    return secrets.token_hex(8)
