"""Running a few tests on a guess, as on a mutant: in a warm JVM, and up to the first failure."""

import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from burnish._actions.context import Context
from burnish._checks.checker import Compilation, TestRun
from burnish._checks.jvms import RunnerKind
from burnish._checks.mutation.batches import STEP_FACTOR, batches_of
from burnish._checks.mutation.detection import detection_in
from burnish._checks.results import TestResult
from burnish._checks.testing.module_tests import ModuleTests
from burnish._checks.testing.transcript import execute
from burnish._core.progress import Step

MOST_TRIES = 600
_MOST_SECONDS = 40
# Lower than for a mutant, which needs a verdict: a guess that is given up costs nothing.
_STEP_FLOOR = 200_000


@dataclass
class Tries:
    context: Context
    # Of the code as it is.
    run: TestRun
    count: int = 0
    _started: float = field(default_factory=time.monotonic)

    @property
    def are_spent(self) -> bool:
        return self.count >= MOST_TRIES or time.monotonic() - self._started > _MOST_SECONDS

    async def passes(
        self,
        compilation: Compilation,
        tests: Sequence[TestResult],
        swapped: Mapping[str, bytes] | None = None,
    ) -> bool:
        """The tests that failed go first, since most guesses leave them red."""
        self.context.progress(Step("Trying edits", self.count, MOST_TRIES))
        self.count += 1
        ordered = sorted(map(_with_usual_cost, tests), key=lambda t: (not t.failures, t.seconds))
        for module in self.run.modules:
            own = [test for test in ordered if test.id in module.tests]
            if own and not await self._pass_in(module, compilation, own, swapped):
                return False
        return True

    async def _pass_in(
        self,
        module: ModuleTests,
        compilation: Compilation,
        tests: list[TestResult],
        swapped: Mapping[str, bytes] | None,
    ) -> bool:
        groups = [[*map(_with_usual_cost, group)] for group in module.dependencies.groups(tests)]
        planned, judges = [test for group in groups for test in group], {t.id for t in tests}
        is_apart = any(test.needs_own_jvm for test in planned)
        steps = _STEP_FLOOR + STEP_FACTOR * max(test.steps for test in planned)
        batches = [replace(b, steps=steps) for b in batches_of(groups, module, is_apart)]
        view, jvms = replace(module.view, compilation=compilation), self.context.checker.jvms
        tolerated = [test.selector for test in planned if test.id not in judges]
        kind: RunnerKind = "own" if is_apart else "warm"
        async with jvms.runner(view.setup, compilation.runner_files, kind) as runner:
            ran = await execute(
                runner, view, batches, "MUTANT", tolerated=tolerated, mutated=swapped
            )
        return not ran.death and detection_in(ran, planned, judges) is None


def _with_usual_cost(test: TestResult) -> TestResult:
    """What a test took to run into a limit says nothing of what it should take."""
    ran_away = any(failure.kind.endswith("-limit") for failure in test.failures)
    return replace(test, seconds=0, steps=0) if ran_away else test
