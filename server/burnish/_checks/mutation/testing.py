"""Runs the open mutants in three stages, so that cheap answers come before dear ones.

First each meets a sample of its tests, in a loader that is kept from one mutant to the next. That
can show a kill, but not a survivor. Then each meets its tests in a fresh loader, or a larger sample
if they take long. Those that are left share one run of all their tests.
"""

import asyncio
import contextlib
import time
from collections import Counter, deque
from collections.abc import Awaitable, Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cache, partial

from burnish._checks.jvms import Jvms
from burnish._checks.mutation import stages
from burnish._checks.mutation.attempts import screen, try_mutant, try_together
from burnish._checks.mutation.execution import NoVerdictError
from burnish._checks.mutation.reach import Tests, is_direct, runs_in_setup
from burnish._checks.mutation.source import MutantSource, Swap
from burnish._checks.mutation.trials import Trial, Trials
from burnish._checks.results import Mutant, MutantResult, TestResult
from burnish._checks.testing.module_tests import ModuleTests
from burnish._checks.testing.run import TestRun
from burnish._core.concurrency import gather

# This many are compiled into their classes at a time.
AHEAD = 24
_COLD_SECONDS = 2.0
_COLD_FACTOR = 2


@dataclass(eq=False)
class OpenMutant:
    """One that has to run, and its result if none of `tests` notices it."""

    unnoticed: MutantResult
    tests: Tests
    has_run: bool = False
    is_decided: bool = False

    @property
    def mutant(self) -> Mutant:
        return self.unnoticed.mutant


class MutantTesting:
    def __init__(
        self,
        jvms: Jvms,
        source: MutantSource,
        trials: Trials,
        run: TestRun,
        on_result: Callable[[Mutant, MutantResult | None], None],
    ) -> None:
        """`on_result` hears `None` where the JVM kept dying, and may hear a pending one first."""
        self._jvms = jvms
        self._switched = partial(source.switched, run.compilation)
        self._trials = trials
        self._run = run
        self._on_result = on_result
        self._kills: Counter[tuple[str, str, str]] = Counter()
        self._effort = cache(lambda module, name: stages.effort_of(module, module.tests[name]))
        self._swaps: dict[str, Swap] = {}
        self._fetching = asyncio.Lock()

    async def decide(self, jobs: list[OpenMutant]) -> None:
        jobs = sorted(jobs, key=_ends_loader)
        await self._all(partial(self._screen, jobs, index) for index in range(len(jobs)))
        if not self._run.is_provisional:
            await self._all(partial(self._try_more, job) for job in jobs if not job.is_decided)
            left = [job for job in jobs if not job.is_decided]
            await self._all(partial(self._try_group, group) for group in _groups_of(left))

    async def _all(self, steps: Iterable[Callable[[], Awaitable[None]]]) -> None:
        queue, is_empty = deque(steps), asyncio.Event()
        total, started = len(queue), time.monotonic()
        # A new JVM takes this long to be of use, so it joins only if there is more to do than that.
        cold = max((module.longest_setup for module in self._run.modules), default=0)
        warm = max(1, self._jvms.warm_runners) if cold > _COLD_SECONDS else self._jvms.runners

        def seconds_left() -> float:
            return (time.monotonic() - started) * len(queue) / (total - len(queue))

        async def work(index: int) -> None:
            while index >= warm and queue and seconds_left() < _COLD_FACTOR * cold:
                with contextlib.suppress(TimeoutError):
                    await asyncio.wait_for(is_empty.wait(), _COLD_SECONDS)
            while queue:
                await queue.popleft()()
            is_empty.set()

        await gather(map(work, range(self._jvms.runners)))

    async def _screen(self, jobs: list[OpenMutant], index: int) -> None:
        job = jobs[index]
        async with self._fetching:
            if job.mutant.key not in self._swaps:
                ahead = jobs[index : index + AHEAD]
                self._swaps |= await self._switched([one.mutant for one in ahead])
        swap = self._swaps.pop(job.mutant.key)

        async def attempt(module: ModuleTests, tests: list[TestResult]) -> Trial | None:
            if not (sample := stages.first_sample(module, job.mutant, tests)):
                return None
            job.has_run = True
            is_all = stages.is_enough(module, sample, tests)
            return await screen(self._jvms, module, job.mutant, swap, sample, is_all=is_all)

        await self._attempt(job, attempt)

    async def _try_more(self, job: OpenMutant) -> None:
        async def attempt(module: ModuleTests, tests: list[TestResult]) -> Trial | None:
            sample = stages.second_sample(module, tests)
            is_all = stages.is_enough(module, sample, tests)
            tried = {test.id for test in stages.first_sample(module, job.mutant, tests)}
            if not is_all and all(test.id in tried for test in sample):
                return None
            run = (self._jvms, module, job.mutant, await self._swap_of(job), sample)
            return await screen(*run, is_all=is_all, may_reuse=not is_all)

        await self._attempt(job, attempt)

    async def _try_group(self, group: Sequence[OpenMutant]) -> None:
        """One that a failing test kills by itself leaves. If none does, the group is split."""
        if len(group) > 1:
            module, mutants = group[0].tests[0][0], [job.mutant for job in group]
            tests = list({test.id: test for job in group for test in job.tests[0][1]}.values())
            swaps = await self._switched(mutants)
            swap = Swap.of_all([swaps[mutant.key] for mutant in mutants])
            outcome = await try_together(self._jvms, module, mutants, swap, tests) if swap else None
            if not isinstance(outcome, list):
                for job in group:
                    await self._attempt(job, partial(self._try_one_test, job, outcome))
                left = [job for job in group if not job.is_decided]
                half = len(left) // 2 if len(left) == len(group) else 0
                await self._try_group(left[:half])
                await self._try_group(left[half:])
                return
            for job, trial in zip(group, outcome, strict=True):
                self._note(job, module, trial)
        for job in group:
            await self._attempt(job, partial(self._try_alone, job))

    async def _try_one_test(
        self, job: OpenMutant, test: TestResult | None, module: ModuleTests, tests: list[TestResult]
    ) -> Trial | None:
        if not (own := [each for each in tests if each is test]):
            return None
        swap = await self._swap_of(job)
        return await screen(self._jvms, module, job.mutant, swap, own, is_all=False)

    async def _swap_of(self, job: OpenMutant) -> Swap:
        """In a class of its own, since the others' copies would slow a long run down."""
        return (await self._switched([job.mutant]))[job.mutant.key]

    async def _try_alone(
        self, job: OpenMutant, module: ModuleTests, tests: list[TestResult]
    ) -> Trial:
        return await try_mutant(self._jvms, module, job.mutant, await self._swap_of(job), tests)

    async def _attempt(
        self,
        job: OpenMutant,
        attempt: Callable[[ModuleTests, list[TestResult]], Awaitable[Trial | None]],
    ) -> None:
        try:
            for module, tests in job.tests:
                ordered = sorted(tests, key=self._promise(job.mutant, module))
                if trial := await attempt(module, ordered):
                    self._note(job, module, trial)
                if job.is_decided:
                    return
        except NoVerdictError:
            job.is_decided = True
            self._on_result(job.mutant, None)
        else:
            self._report(job)

    def _note(self, job: OpenMutant, module: ModuleTests, trial: Trial) -> None:
        mutant = job.mutant
        self._trials.record(mutant, trial)
        if trial.killer:
            self._kills[mutant.class_name, mutant.method, trial.killer] += 1
            job.is_decided = True
            self._on_result(mutant, job.unnoticed.noticed(trial.verdict, trial.killer))
        left = (
            (one, [test for test in tests if one is not module or not trial.has_tried(test)])
            for one, tests in job.tests
        )
        job.tests = [(one, tests) for one, tests in left if tests]

    def _report(self, job: OpenMutant) -> None:
        job.is_decided = not job.tests
        if job.is_decided:
            self._on_result(job.mutant, job.unnoticed)
        elif job.has_run:
            self._on_result(job.mutant, job.unnoticed.so_far())

    def _promise(
        self, mutant: Mutant, module: ModuleTests
    ) -> Callable[[TestResult], tuple[bool, bool, float]]:
        """The last killer first, and last those that only share a context with the mutant.
        Otherwise the quickest, counting a likelier one as quicker."""
        killers = self._trials.killers(mutant)
        simple_name = mutant.class_name.rpartition(".")[2].partition("$")[0]

        def promise(test: TestResult) -> tuple[bool, bool, float]:
            odds = 1 + 20 * self._kills[mutant.class_name, mutant.method, test.id]
            odds *= 20 if simple_name in test.suite else 1
            effort = self._effort(module, test.id) / odds
            return test.id not in killers, not is_direct(mutant, test), effort

        return promise


def _ends_loader(job: OpenMutant) -> bool:
    return any(runs_in_setup(module, job.mutant) for module, _ in job.tests)


def _groups_of(jobs: list[OpenMutant]) -> list[list[OpenMutant]]:
    """Only one that has survived some test by itself is likely enough to survive the rest."""
    by_module: dict[ModuleTests, dict[Mutant, OpenMutant]] = {}
    alone = []
    for job in jobs:
        if job.has_run and len(job.tests) == 1:
            by_module.setdefault(job.tests[0][0], {})[job.mutant] = job
        else:
            alone.append([job])
    return alone + [
        [own[mutant] for mutant in group]
        for module, own in by_module.items()
        for group in stages.groups_of(module, own)
    ]
