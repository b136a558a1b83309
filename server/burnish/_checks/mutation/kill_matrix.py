"""Which of some tests kill which mutants, each test judged by itself."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from burnish._checks.jvms import Jvms
from burnish._checks.mutation.attempts import screen, trial_of, try_mutant
from burnish._checks.mutation.detection import detection_in
from burnish._checks.mutation.execution import run_once
from burnish._checks.mutation.plans import Plan, PlanRun, epoch_for, observed_in
from burnish._checks.mutation.reach import Reach, Tests
from burnish._checks.mutation.source import MutantSource, Swap
from burnish._checks.mutation.testing import AHEAD
from burnish._checks.mutation.trials import Trial, Trials
from burnish._checks.results import Mutant, TestResult
from burnish._checks.testing.module_tests import ModuleTests
from burnish._checks.testing.run import TestRun
from burnish._checks.testing.transcript import Transcript
from burnish._core.concurrency import gather


@dataclass(frozen=True)
class KillMatrix:
    jvms: Jvms
    source: MutantSource
    trials: Trials
    # Whether a test kills only by a failed assertion.
    by_assertion: bool

    async def of(
        self, run: TestRun, mutants: Sequence[Mutant], tests: Sequence[TestResult]
    ) -> dict[str, list[str]]:
        """By mutant key, the ids of its killers."""
        ids, reach = {test.id for test in tests}, Reach(run)
        kills: dict[str, list[str]] = {mutant.key: [] for mutant in mutants}
        untried: dict[Mutant, Tests] = {}
        for mutant in mutants:
            for module, infected in reach.infected(mutant):
                known = {t.killer for t in self.trials.holding(mutant, module) if self._is_kill(t)}
                own = [test for test in infected if test.id in ids]
                kills[mutant.key] += [test.id for test in own if test.id in known]
                if left := [test for test in own if test.id not in known]:
                    untried.setdefault(mutant, []).append((module, left))

        async def try_all(mutant: Mutant, swap: Swap) -> None:
            for module, left in untried[mutant]:
                trials = await _trials(self.jvms, module, mutant, swap, left)
                if found := list(filter(self._is_kill, trials)):
                    kills[mutant.key] += [trial.killer for trial in found if trial.killer]
                    # One settles the mutant. More would push out those of other snapshots.
                    self.trials.record(mutant, found[0])

        tried = list(untried)
        for start in range(0, len(tried), AHEAD):
            some = tried[start : start + AHEAD]
            swaps = await self.source.switched(run.compilation, some)
            await gather(try_all(mutant, swaps[mutant.key]) for mutant in some)
        return kills

    def _is_kill(self, trial: Trial) -> bool:
        return trial.verdict == "killed" and trial.by_assertion >= self.by_assertion


async def _trials(
    jvms: Jvms, module: ModuleTests, mutant: Mutant, swap: Swap, tests: Sequence[TestResult]
) -> list[Trial]:
    """Tests that are tied to no other share a run. The rest have one each."""
    tied = {test.id: test for test in tests if _is_tied(module, test)}
    free = [test for test in tests if test.id not in tied]
    shared = await _in_one_run(jvms, module, mutant, swap, free) if len(free) > 1 else None
    trials = shared or []
    for test in tests if shared is None else tied.values():
        attempt = (jvms, module, mutant, swap, [test])
        trial = await screen(*attempt, is_all=True, alone=True)
        if not trial and module.shares_context(test):
            trial = await try_mutant(*attempt, alone=True)
        trials += [trial] if trial else []
    return trials


def _is_tied(module: ModuleTests, test: TestResult) -> bool:
    dependencies = module.dependencies
    has_company = dependencies.changes_state(test) or dependencies.is_ordered(test.suite)
    return has_company or test.needs_own_jvm or module.shares_context(test)


async def _in_one_run(
    jvms: Jvms, module: ModuleTests, mutant: Mutant, swap: Swap, tests: Sequence[TestResult]
) -> list[Trial] | None:
    """A trial for each test that failed. `None` if one may owe its result to another."""
    epoch = epoch_for(module, [mutant], swap)

    def plan_of(some: Iterable[TestResult], may_reuse: bool) -> Plan:
        # No failure counts, since the first that does would end the run.
        return Plan([module.dependencies.in_order(some)], lambda _: False, epoch, may_reuse)

    plan = plan_of(tests, may_reuse=bool(epoch))
    transcript = await run_once(jvms, module, plan, swap)
    kills = [kill for test in tests if (kill := detection_in(transcript, [test], {test.id}))]
    if _has_ties(module, transcript, tests) or any(kill.verdict != "killed" for kill in kills):
        return None
    if not kills:
        return []
    control = plan_of((kill.test for kill in kills), transcript.was_reused)
    without = await run_once(jvms, module, control, swap.switched_off())
    if without.death or any(end.failed for end in without.ended.values()):
        return None
    trial = trial_of(module, mutant, plan, PlanRun(transcript, kills[0]))
    return [replace(trial, killer=kill.test.id, by_assertion=kill.by_assertion) for kill in kills]


def _has_ties(module: ModuleTests, transcript: Transcript, tests: Sequence[TestResult]) -> bool:
    """The mutant may lead tests to static state that they otherwise leave alone."""
    if transcript.death or transcript.met_leftover:
        return True
    observed = observed_in(transcript, tests)
    has_changed = any(use.changed for use in observed.values())
    return has_changed or bool(module.dependencies.unmet(observed, ()))
