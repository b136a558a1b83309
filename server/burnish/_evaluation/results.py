"""What an evaluation was asked, and what each of its samples came to."""

from typing import Literal

from burnish._actions.generate.history import Stage
from burnish._actions.generate.options import Strategy
from burnish._core.proposals import Cost
from burnish._core.values import Value

PASSED = "passed"


class Experiment(Value):
    """All that a result depends on. Results of two experiments are never mixed."""

    strategy: Strategy
    # Start from each task's `buggy_solution`, instead of a stub.
    repair: bool = False
    model: str
    samples: int = 1
    # Digests of the data file's tasks, and of the settings that steer the model and the checks.
    data: str
    settings: str


class ScoredIteration(Value):
    stage: Stage
    correct: bool


class Sample(Value):
    """One run of a strategy on one task, scored with the hidden test."""

    version: Literal[1] = 1
    task_id: str
    index: int = 0
    # In repair mode, the kind of bug that it started from.
    bug_type: str = ""
    iterations: tuple[ScoredIteration, ...]
    repairs: tuple[tuple[str, bool], ...] = ()
    # `passed`, `no-code`, `compile-error`, or the kind of the hidden test's failure.
    verdict: str
    source: str | None = None
    budget_spent: bool = False
    cost: Cost = Cost()

    @property
    def correct(self) -> bool:
        return self.verdict == PASSED

    @property
    def solved_at(self) -> int | None:
        """The iteration from which the answer was right and stayed right.

        An answer that was right only in passing does not count: the strategy cannot see the
        hidden test, so it could not have known to stop there.
        """
        if not self.correct:
            return None
        wrong = [number for number, step in enumerate(self.iterations, 1) if not step.correct]
        return max(wrong, default=0) + 1

    def correct_after(self, stage: Stage) -> bool:
        """Whether the answer was right when a later stage first began."""
        order = list(Stage)
        correct = False
        for step in self.iterations:
            if order.index(step.stage) > order.index(stage):
                break
            correct = step.correct
        return correct
