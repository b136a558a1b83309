"""The last word on a module's tests: all of them, in the build's order, on the build's classes."""

import asyncio
from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace

from burnish._checks.history import History
from burnish._checks.jvms import Jvms
from burnish._checks.results import TestResult
from burnish._checks.testing.messages import Batch
from burnish._checks.testing.module_view import ModuleView
from burnish._checks.testing.suite_runs import reporting, run_batches
from burnish._core.progress import Progress
from burnish._core.snapshot import changed_paths


@dataclass(frozen=True, eq=False)
class SuiteRun:
    view: ModuleView
    # In the order in which they ran. They have no coverage.
    tests: Mapping[str, TestResult]
    # The tests, or the classes, that had not ended when the wait did.
    unfinished: tuple[TestResult, ...] = ()

    def disputes(self, measured: Mapping[str, TestResult]) -> list[TestResult]:
        """The tests that a run with coverage ended otherwise, or that only one of the two has."""
        differing = [
            test
            for name, test in self.tests.items()
            if name not in measured
            or (measured[name].is_measured and not test.ends_like(measured[name]))
        ]
        gone = () if self.unfinished else measured.keys() - self.tests.keys()
        return [*differing, *(measured[name] for name in gone)]

    def laid_over(self, measured: Mapping[str, TestResult]) -> dict[str, TestResult] | None:
        """Our results with the coverage of `measured`, or `None` if those are our results."""
        results = {
            name: _with_coverage(test, measured.get(name)) for name, test in self.tests.items()
        }
        if self.unfinished:
            results = {**measured, **results}
        is_same = list(results) == list(measured) and results == measured
        return None if is_same else results


class WholeSuites:
    """Each run has a new JVM, with no probe and no class loader of ours."""

    def __init__(self, limits: Batch, jvms: Jvms) -> None:
        self.histories: dict[str, History[SuiteRun]] = {}
        self._jvms = jvms
        self._limits = limits
        self._running: dict[str, asyncio.Lock] = {}

    def known(self, view: ModuleView) -> SuiteRun | None:
        history = self.histories.setdefault(view.module.name, History())
        found = next((old for old in history.entries if _is_unaffected(old.view, view)), None)
        if found:
            history.add(found)
        return found

    async def result(
        self, view: ModuleView, deadline: float | None, progress: Progress
    ) -> SuiteRun:
        # An action often asks for the very run that the editor has begun.
        async with self._running.setdefault(view.module.name, asyncio.Lock()):
            if known := self.known(view):
                return known
            run = await self.run(view, deadline, progress)
            if not run.unfinished:
                self.histories[view.module.name].add(run)
            return run

    async def run(
        self,
        view: ModuleView,
        deadline: float | None,
        progress: Progress,
        only: Collection[str] = (),
    ) -> SuiteRun:
        """Whatever is known. `deadline` is a time on the event loop's clock."""
        batch = replace(self._limits, selectors=tuple(view.in_run_order(only or view.suites())))
        if not batch.selectors:
            return SuiteRun(view, {})
        on_unit = reporting(progress, f"Running the whole suite of {view.module.name}")
        outcome = await run_batches(
            self._jvms, view, [batch], "plain", on_unit=on_unit, deadline=deadline
        )
        return SuiteRun(view, outcome.tests, tuple(outcome.unfinished))


def _is_unaffected(old: ModuleView, new: ModuleView) -> bool:
    if old.compilation is new.compilation:
        return True
    changed = changed_paths(old.compilation.runner_files, new.compilation.runner_files)
    return not any(new.may_read(path) or new.owns(path) for path in changed)


def _with_coverage(test: TestResult, measured: TestResult | None) -> TestResult:
    if measured and measured.is_measured and test.ends_like(measured):
        counts = (test.runs, test.skips, test.failed)
        if not test.failures and counts == (measured.runs, measured.skips, measured.failed):
            return measured
        return test.with_coverage_of(measured)
    if measured and test.failures:
        # Where it went with probes is still the best guess at where its fault lies.
        return test.with_coverage_of(measured)
    return replace(test, is_measured=False)
