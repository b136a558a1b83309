"""pass@k, ISR@k, MIS, the gain of each stage, fix rates and cost, from scored samples."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from math import inf, isfinite
from operator import attrgetter
from statistics import fmean
from typing import Any, NamedTuple

from burnish._actions.generate.history import Stage
from burnish._actions.generate.options import Strategy
from burnish._evaluation import estimates
from burnish._evaluation.estimates import Estimate
from burnish._evaluation.results import Experiment, Sample

# ISR@k is always reported up to this k, and for longer runs to their end.
_ISR_ITERATIONS = 10
_COSTS = ("calls", "prompt_tokens", "completion_tokens", "seconds")
_STAGES: dict[Strategy, list[Stage]] = {
    Strategy.SINGLE: [Stage.FIRST],
    Strategy.LOOPS: [stage for stage in Stage if stage not in (Stage.SELECTION, Stage.QUESTION)],
    Strategy.MUTUAL: [Stage.FIRST, Stage.COMPILE, Stage.SELECTION, Stage.QUESTION],
}


class StageResult(NamedTuple):
    stage: Stage
    passing: Estimate
    # Over the stage before. The first has none.
    gain: Estimate | None


class FixRate(NamedTuple):
    kind: str
    attempts: int
    rate: Estimate


@dataclass(frozen=True)
class Metrics:
    """Of the tasks that have all their samples. With no such task, every table is empty."""

    experiment: Experiment
    # Each task's samples.
    tasks: Sequence[Sequence[Sample]]
    # Tasks that were asked for and have no result, and why.
    unscored: int = 0
    reason: str | None = None

    @cached_property
    def samples(self) -> list[Sample]:
        return [sample for task in self.tasks for sample in task]

    def per_task(self, value: Callable[[Sample], float]) -> list[float]:
        return [fmean(map(value, task)) for task in self.tasks]

    @cached_property
    def pass_at(self) -> dict[int, Estimate]:
        n = self.experiment.samples
        correct = [sum(sample.correct for sample in task) for task in self.tasks]
        return {
            k: estimates.share([estimates.pass_at(k, n, count) for count in correct])
            for k in sorted({1, 5, 10, 100, n})
            if k <= n and correct
        }

    @cached_property
    def isr(self) -> dict[int, Estimate]:
        def within(k: int) -> Estimate:
            return estimates.share(self.per_task(lambda sample: (sample.solved_at or inf) <= k))

        last = max([_ISR_ITERATIONS, *(sample.solved_at or 0 for sample in self.samples)])
        return {k: within(k) for k in range(1, last + 1) if self.tasks}

    @cached_property
    def mis(self) -> Estimate | None:
        """The median number of iterations to solve, over solved samples."""
        solved = [sample.solved_at for sample in self.samples if sample.solved_at]
        return estimates.middle(solved) if solved else None

    @cached_property
    def mis_all(self) -> Estimate | None:
        """The same with unsolved samples counted as never, which is infinity."""
        iterations = [sample.solved_at or inf for sample in self.samples]
        return estimates.middle(iterations) if iterations else None

    @cached_property
    def stages(self) -> list[StageResult]:
        if not self.tasks:
            return []
        results: list[StageResult] = []
        before = None
        for stage in _STAGES[self.experiment.strategy]:
            after = [fmean(sample.correct_after(stage) for sample in task) for task in self.tasks]
            gain = estimates.gain(before, after) if before else None
            results.append(StageResult(stage, estimates.share(after), gain))
            before = after
        return results

    @cached_property
    def fix_rates(self) -> list[FixRate]:
        """How often the error that was fed back went away."""
        return _rates(repair for sample in self.samples for repair in sample.repairs)

    @cached_property
    def bug_fix_rates(self) -> list[FixRate]:
        """In repair mode, how often the hidden test passed in the end."""
        return _rates((each.bug_type, each.correct) for each in self.samples if each.bug_type)

    @cached_property
    def cost_per_sample(self) -> dict[str, Estimate]:
        return {
            name: estimates.mean(self.per_task(attrgetter(f"cost.{name}")))
            for name in _COSTS
            if self.tasks
        }

    @cached_property
    def verdicts(self) -> dict[str, int]:
        return dict(Counter(sample.verdict for sample in self.samples).most_common())

    @property
    def budget_spent(self) -> int:
        return sum(sample.budget_spent for sample in self.samples)

    def total(self, cost: str) -> float:
        return sum(getattr(sample.cost, cost) for sample in self.samples)

    def to_json(self) -> dict[str, Any]:
        """The published form. `intervals` mirrors the figures that stand as bare numbers."""
        return {
            "version": 1,
            **self.experiment.model_dump(mode="json", exclude={"data", "settings"}),
            "tasks": len(self.tasks),
            "unscored": self.unscored,
            "reason": self.reason,
            "pass_at": {str(k): _value(each) for k, each in self.pass_at.items()},
            "isr": {str(k): _value(each) for k, each in self.isr.items()},
            "mis": _value(self.mis),
            "mis_all": _value(self.mis_all),
            "model_calls": self.total("calls"),
            "prompt_tokens": self.total("prompt_tokens"),
            "completion_tokens": self.total("completion_tokens"),
            "intervals": {
                "pass_at": {str(k): _interval(each) for k, each in self.pass_at.items()},
                "isr": {str(k): _interval(each) for k, each in self.isr.items()},
                "mis": _interval(self.mis),
                "mis_all": _interval(self.mis_all),
            },
            "stages": [
                {"stage": stage.value, "passing": _figure(passing), "gain": _figure(gain)}
                for stage, passing, gain in self.stages
            ],
            "fix_rates": _by_kind(self.fix_rates),
            "bug_fix_rates": _by_kind(self.bug_fix_rates),
            "cost_per_sample": {name: _figure(each) for name, each in self.cost_per_sample.items()},
            "verdicts": self.verdicts,
            "budget_spent": self.budget_spent,
        }


def _rates(attempts: Iterable[tuple[str, bool]]) -> list[FixRate]:
    outcomes = defaultdict(list)
    for kind, fixed in attempts:
        outcomes[kind].append(fixed)
    return [
        FixRate(kind, len(fixed), estimates.share(fixed))
        for kind, fixed in sorted(outcomes.items())
    ]


def _by_kind(rates: list[FixRate]) -> dict[str, object]:
    return {kind: {"attempts": count, "fixed": _figure(rate)} for kind, count, rate in rates}


def _finite(number: float) -> float | None:
    return round(number, 6) if isfinite(number) else None


def _value(estimate: Estimate | None) -> float | None:
    return _finite(estimate.value) if estimate else None


def _interval(estimate: Estimate | None) -> list[float | None] | None:
    return [_finite(estimate.low), _finite(estimate.high)] if estimate else None


def _figure(estimate: Estimate | None) -> dict[str, object] | None:
    return {"value": _value(estimate), "interval": _interval(estimate)} if estimate else None
