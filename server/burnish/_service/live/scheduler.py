"""Decides which check runs on which snapshot, and when.

Three jobs run side by side: compile and PMD on what is typed, tests on what is saved, and
mutation on the newest test run. Tests answer with a first look, then with all that the edit
affects, and are settled by the whole suite. An edit cancels the jobs that it makes stale, and no
other.
"""

import asyncio
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial

from burnish._checks.checker import Checker, Compilation, MutationRun, TestRun
from burnish._core.errors import BurnishError
from burnish._core.findings import Check, CheckResult
from burnish._core.progress import Step
from burnish._core.settings.editor import EditorSettings
from burnish._core.snapshot import Snapshot
from burnish._service.baselines import Baselines
from burnish._service.filters import Filter
from burnish._service.live.debounced_job import DebouncedJob
from burnish._service.live.focus import Focus, edited_lines
from burnish._service.live.latest_results import LatestResults
from burnish._service.live.lines import whole_methods
from burnish._service.live.problems import explained
from burnish._service.live.tasks import Tasks
from burnish._service.live.texts import Texts

# After a keystroke: until compile and PMD start, until tests do, and until slow tests do.
TYPING_SECONDS = 0.08
TESTING_SECONDS = 0.4
PAUSE_SECONDS = 3.0
# How long compile's result may wait for PMD's, so that PMD's findings do not blink.
_TOGETHER_SECONDS = 0.25
_MUTANT_UPDATE_SECONDS = 1.0
# How long more tests leave the cores to the mutants of the edited methods, at the least.
_HEAD_START_SECONDS = 1.0
_FIRST_LOOK_SECONDS = 3.0
# Before each further try, after a check broke down.
_RETRY_SECONDS = (0.2, 2.0)

_SOURCE_CHECKS = (Check.COMPILE, Check.PMD)
_TEST_CHECKS = (Check.TESTS, Check.MUTATION)


@dataclass(frozen=True, eq=False)
class Setup:
    """What the checks run with, for as long as the build files and the settings stay the same."""

    checker: Checker
    settings: EditorSettings
    filter: Filter
    baselines: Baselines


class Scheduler:
    def __init__(self, texts: Texts, focus: Focus, tasks: Tasks, changed: Callable[[], None]):
        self.latest = LatestResults()
        self.step: Step | None = None
        # Saves come unasked and often, so slow tests are left for a pause in typing.
        self.saves_itself = False
        self._texts = texts
        self._focus = focus
        self._tasks = tasks
        self._changed = changed
        self._setup: Setup | None = None
        self._source, self._tests, self._mutation = (
            DebouncedJob(tasks, self._ended) for _ in range(3)
        )
        self._warming = DebouncedJob(tasks)
        self._last_keystroke = 0.0
        # The newest snapshots whose edited methods have had a first look, and their full turn.
        self._screened: Snapshot | None = None
        self._mutated: Snapshot | None = None
        self._mutation_basis: TestRun | None = None
        self._mutants_shown = asyncio.Event()

    @property
    def is_busy(self) -> bool:
        return any(job.is_busy for job in self._jobs)

    def use(self, setup: Setup | None) -> None:
        """`None` stops all checks."""
        self._setup = setup
        self.latest.current.clear()
        for job in (*self._jobs, self._warming):
            job.forget()
        self.update()

    def update(self, typed: bool = False) -> None:
        """To be called whenever the texts or the focus may have changed."""
        if typed:
            self._last_keystroke = time.monotonic()
        if setup := self._setup:
            live = self._texts.live
            work = partial(self._check_source, setup, live)
            self._want(self._source, live, _SOURCE_CHECKS, work, TYPING_SECONDS * typed)
            self._want_tests(setup, TESTING_SECONDS * typed)
            self._want_mutation(setup)
            self._want_warmth()
        self._changed()

    def hurry(self) -> None:
        for job in self._jobs:
            job.hurry()

    def cancel(self) -> None:
        """Stops what is running. The next edit starts it again."""
        for job in self._jobs:
            job.cancel()
        for check in set(Check) - self.latest.settled():
            self.latest.record(check, self._texts.live, CheckResult.skipped("It was cancelled."))
        self._ended()

    @property
    def _jobs(self) -> tuple[DebouncedJob, ...]:
        return self._source, self._tests, self._mutation

    def _want_tests(self, setup: Setup, delay: float) -> None:
        tested = self._texts.live if setup.settings.tests_on == "type" else self._texts.saved
        # An editor need not say that it saves by itself: then it shows in overtaken runs.
        overtakes = self._tests.is_running and Check.TESTS not in self.latest.current
        is_hectic = self.saves_itself or overtakes or tested is not self._texts.saved
        work = partial(self._run_tests, setup, tested, is_hectic)
        if self._want(self._tests, tested, _TEST_CHECKS, work, delay):
            self._mutation.forget()

    def _want_mutation(self, setup: Setup) -> None:
        run = self.latest.run and self._mutation_basis
        if run is None or Check.TESTS not in self.latest.current:
            return
        if run.compilation.snapshot is not self.latest.entries[Check.TESTS].snapshot:
            return  # This time the tests broke down, or were cancelled.
        classes = self._focus.classes(run.compilation)
        paths = [path for path in classes if not setup.filter.ignores(path)]
        in_background = setup.checker.jvms.priorities.in_background
        work = partial(in_background, partial(self._mutate, setup, run, paths))
        self._want(self._mutation, (run, paths), (Check.MUTATION,), work)

    def _want_warmth(self) -> None:
        """Results from the cache start no JVM, and the first keystroke would wait for one."""
        if (setup := self._setup) and self._texts.buffers and not self.is_busy:
            self._warming.want(setup, partial(_warm, setup.checker))

    def _want(
        self,
        job: DebouncedJob,
        key: object,
        checks: tuple[Check, ...],
        work: Callable[[], Awaitable[None]],
        delay: float = 0,
    ) -> bool:
        is_new = job.want(key, partial(self._persist, checks, work), delay)
        if is_new:
            self.latest.current.difference_update(checks)
        return is_new

    async def _persist(
        self, checks: tuple[Check, ...], work: Callable[[], Awaitable[None]]
    ) -> None:
        """A JVM or the engine may die under a check. The checker starts new ones when asked."""
        for seconds in (*_RETRY_SECONDS, None):
            try:
                await work()
                return
            except Exception as error:
                reason = str(explained(error))
            if seconds:
                await asyncio.sleep(seconds)
        for check in set(checks) - self.latest.settled() or checks:
            self.latest.record(check, self._texts.live, CheckResult.error(reason))

    async def _check_source(self, setup: Setup, live: Snapshot) -> None:
        compilation = await setup.checker.compile(live, progress=self._progress)
        self.latest.compilation = compilation
        analysis = asyncio.ensure_future(self._analyse(setup, compilation))
        try:
            if compilation.ok and self.latest.is_overtaken(Check.PMD, live):
                await asyncio.wait([analysis], timeout=_TOGETHER_SECONDS)
            if not analysis.done():
                self.latest.drop_overtaken(Check.PMD, live)
            self._record(setup, Check.COMPILE, live, compilation.result)
            self._record(setup, Check.PMD, live, await analysis)
        finally:
            analysis.cancel()

    async def _analyse(self, setup: Setup, compilation: Compilation) -> CheckResult:
        """A whole project takes PMD a while at first, so the open files go ahead."""
        if Check.PMD not in self.latest.entries and (opened := list(self._texts.buffers)):
            early = await setup.checker.pmd(compilation, opened, progress=self._progress)
            self.latest.preview(Check.PMD, compilation.snapshot, setup.filter.apply(early))
            self._changed()
        return await setup.checker.pmd(compilation, progress=self._progress)

    async def _run_tests(self, setup: Setup, tested: Snapshot, is_hectic: bool) -> None:
        compilation = await setup.checker.compile(tested, progress=self._progress)
        early = partial(setup.checker.early_tests, compilation, self._progress)
        run = await early(leave_slow=True)
        if run.errors:
            run = await early(leave_slow=True)  # The runner may only have died.
        self._record_tests(setup, tested, run)
        if not run.is_settled:
            head_start = _HEAD_START_SECONDS
            if is_hectic:
                if run.postponed:
                    self._progress(Step("Slow tests wait for a pause in typing"))
                await self._pause_in_typing()
            if run.is_provisional or run.postponed:
                await self._edited_mutants(_FIRST_LOOK_SECONDS)
                started = time.monotonic()
                self._record_tests(setup, tested, await early())
                head_start = max(head_start, time.monotonic() - started)
            await self._edited_mutants(head_start)
            run = await setup.checker.tests(compilation, self._progress)
            self._record_tests(setup, tested, run)
        if compilation.ok and tested is self._texts.saved:
            await asyncio.to_thread(setup.baselines.save, "compiled", tested)
            if run.result.status == "passed":
                await asyncio.to_thread(setup.baselines.save, "green", tested)

    async def _edited_mutants(self, seconds: float) -> None:
        with suppress(TimeoutError):
            await asyncio.wait_for(self._mutants_shown.wait(), seconds)

    async def _pause_in_typing(self) -> None:
        while (left := self._last_keystroke + PAUSE_SECONDS - time.monotonic()) > 0:
            await asyncio.sleep(left)

    def _record_tests(self, setup: Setup, tested: Snapshot, run: TestRun) -> None:
        self.latest.run = run
        basis = self._mutation_basis
        # Mutants that have begun on the early answer go on, unless the whole suite says otherwise.
        if not (basis and basis.compilation is run.compilation and basis.agrees_with(run)):
            self._mutation_basis = run
            self._mutants_shown.clear()
        self._record(setup, Check.TESTS, tested, run.result)
        self._want_mutation(setup)

    async def _mutate(self, setup: Setup, run: TestRun, paths: list[str]) -> None:
        snapshot = run.compilation.snapshot
        if not (setup.settings.mutation and paths):
            is_on = setup.settings.mutation
            reason = "No class is open or changed." if is_on else "`editor.mutation` is off."
            self.latest.mutants = ()
            self._record(setup, Check.MUTATION, snapshot, CheckResult.skipped(reason))
            self._mutants_shown.set()
            return
        task, shown = asyncio.current_task(), time.monotonic()

        def show(mutation: MutationRun, is_early: bool = run.is_provisional) -> None:
            nonlocal shown
            shown = time.monotonic()
            self.latest.mutants = tuple(mutation.results)
            result = mutation.early_result
            counts = result.counts and {"pending": 0, **result.counts, "classes": len(paths)}
            result = result.model_copy(update={"counts": counts, "early": is_early})
            self._record(setup, Check.MUTATION, snapshot, result)

        def show_some(mutation: MutationRun, is_early: bool = run.is_provisional) -> None:
            is_wanted = task is not None and not task.cancelling()
            if is_wanted and time.monotonic() - shown > _MUTANT_UPDATE_SECONDS:
                show(mutation, is_early)

        mutate = partial(setup.checker.mutation, run, paths, progress=self._progress)
        since = self._screened if run.is_provisional else self._mutated
        if edited := _edited_methods(since or snapshot, snapshot, paths):
            show(await mutate(lines=edited, on_update=partial(show_some, is_early=True)))
        self._mutants_shown.set()
        if run.compilation.ok:
            self._screened = snapshot
            self._mutated = self._mutated if run.is_provisional else snapshot
        show(await mutate(on_update=show_some))

    def _record(self, setup: Setup, check: Check, snapshot: Snapshot, result: CheckResult) -> None:
        self.latest.record(check, snapshot, setup.filter.apply(result))
        self._changed()

    def _progress(self, step: Step) -> None:
        self.step = step
        self._changed()

    def _ended(self) -> None:
        if not self.is_busy:
            self.step = None
        self._want_warmth()
        self._changed()


def _edited_methods(old: Snapshot, new: Snapshot, paths: list[str]) -> dict[str, set[int]]:
    edited = edited_lines(old, new, set(paths))
    return {path: whole_methods(new.source(path).text, lines) for path, lines in edited.items()}


async def _warm(checker: Checker) -> None:
    # The first check that needs the worker reports the fault.
    with suppress(BurnishError):
        await checker.start()
