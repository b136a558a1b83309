"""Decides mutants: from what is known where that still holds, and else by running tests."""

import contextlib
import time
from collections.abc import Callable, Collection, Mapping
from dataclasses import replace

from burnish._checks.compiling.compilation import Compilation, is_compiled
from burnish._checks.jvms import Jvms
from burnish._checks.mutation.kill_matrix import KillMatrix
from burnish._checks.mutation.reach import Reach, Tests, can_judge
from burnish._checks.mutation.run import MutationRun
from burnish._checks.mutation.source import MutantSource
from burnish._checks.mutation.testing import MutantTesting, OpenMutant
from burnish._checks.mutation.trials import Trials
from burnish._checks.results import Mutant, MutantResult, TestResult
from burnish._checks.testing.run import TestRun
from burnish._core.errors import AnalysisError
from burnish._core.progress import Progress, Step

_UPDATE_SECONDS = 0.3


class Mutator:
    def __init__(self, jvms: Jvms, mutators: tuple[str, ...] = ()) -> None:
        self.source = MutantSource(jvms, mutators)
        self.trials = Trials()
        self._jvms = jvms

    async def check(
        self,
        run: TestRun,
        paths: Collection[str] | None,
        lines: Mapping[str, Collection[int]] | None,
        shard: tuple[int, int],
        on_update: Callable[[MutationRun], None] | None,
        progress: Progress,
        *,
        extras: bool,
    ) -> MutationRun:
        wanted = _main_sources(
            run.compilation, lines if paths is None and lines is not None else paths
        )
        ready = [path for path in wanted if _is_ready(run, path)]
        mutants: list[Mutant] = []
        for done, path in enumerate(ready):
            progress(Step("Finding mutants", done, len(ready)))
            found = await self.source.mutants(run.compilation, path)
            mutants += [mutant for mutant in found if extras or not mutant.is_extra]
        results: dict[str, MutantResult] = {}
        jobs: list[OpenMutant] = []
        reach = Reach(run)
        for mutant in mutants[shard[0] - 1 :: shard[1]]:
            known = self._known(mutant, reach)
            if isinstance(known, OpenMutant):
                if lines is None or mutant.line in lines.get(mutant.path, ()):
                    jobs.append(known)
                known = replace(known.unnoticed, verdict="pending", survives_so_far=False)
            results[mutant.key] = known

        undecided: set[str] = set()

        def current() -> MutationRun:
            is_complete = len(ready) == len(wanted)
            return MutationRun(run, tuple(results.values()), is_complete, frozenset(undecided))

        next_update = time.monotonic() + _UPDATE_SECONDS
        done = 0

        def heard(mutant: Mutant, result: MutantResult | None) -> None:
            nonlocal next_update, done
            if result:
                results[mutant.key] = result
            else:
                undecided.add(mutant.key)
            done += not (result and result.verdict == "pending")
            progress(Step("Testing mutants", done, len(jobs)))
            if on_update and (now := time.monotonic()) > next_update and done < len(jobs):
                on_update(current())
                next_update = now + max(_UPDATE_SECONDS, 10 * (time.monotonic() - now))

        await MutantTesting(self._jvms, self.source, self.trials, run, heard).decide(jobs)
        self._forget()
        return current()

    async def find(self, compilation: Compilation, paths: Collection[str] | None) -> None:
        # `check` meets the same fault, and reports it.
        with contextlib.suppress(AnalysisError):
            for path in _main_sources(compilation, paths):
                if is_compiled(compilation, path):
                    await self.source.mutants(compilation, path)

    async def kills(
        self, run: TestRun, mutants: list[Mutant], tests: list[TestResult], by_assertion: bool
    ) -> dict[str, list[str]]:
        matrix = KillMatrix(self._jvms, self.source, self.trials, by_assertion)
        return await matrix.of(run, mutants, tests)

    def _known(self, mutant: Mutant, reach: Reach) -> MutantResult | OpenMutant:
        covering = reach.covering(mutant)
        unnoticed = MutantResult(mutant, "survived" if covering else "uncovered", None, covering)
        if reach.awaits_slow_tests(mutant):
            unnoticed = unnoticed.so_far()
        left: Tests = []
        for module, tests in reach.infected(mutant):
            trials = self.trials.holding(mutant, module)
            for trial in trials:
                if trial.killer and can_judge(module, module.tests[trial.killer]):
                    return unnoticed.noticed(trial.verdict, trial.killer)
            untried = [test for test in tests if not any(trial.has_tried(test) for trial in trials)]
            left += [(module, untried)] if untried else []
        return OpenMutant(unnoticed, left) if left else unnoticed

    def _forget(self) -> None:
        versions = [found for versions in self.source.known.values() for found in versions.values()]
        if len(self.trials.known) > sum(map(len, versions)):
            self.trials.keep_only({mutant.key for found in versions for mutant in found})


def _main_sources(compilation: Compilation, paths: Collection[str] | None) -> list[str]:
    if paths is None:
        return compilation.source_paths(test=False)
    known = [path for path in dict.fromkeys(paths) if path in compilation.snapshot.files]
    return [path for path in known if compilation.set_of(path) and not compilation.is_test(path)]


def _is_ready(run: TestRun, path: str) -> bool:
    """It compiles, and the tests that might reach it have run."""
    compiled = run.compilation.set_of(path)
    if not compiled or compiled.status != "ok":
        return False
    output = compiled.source_set.output
    tested = {module.view.module.name for module in run.modules}
    users = [m for m in run.compilation.model.modules if m.tests and output in m.tests.classpath]
    return all(module.name in tested or module.problem for module in users)
