"""Runs a strategy on one task and scores it. A process has one bench."""

from abc import ABC, abstractmethod
from contextlib import aclosing
from typing import Any

from burnish._actions.generate.language import Language
from burnish._actions.generate.options import Strategy
from burnish._actions.generate.strategies import run_strategy
from burnish._actions.generate.version import Version
from burnish._evaluation.datasets import Task
from burnish._evaluation.recipes import Recipe
from burnish._evaluation.results import PASSED, Sample, ScoredIteration
from burnish._llm.model import Hooks, Model


class Bench(ABC):
    """For one language. All raises a `BurnishError` if the endpoint or the sandbox fails, which is
    no wrong answer."""

    # How many answers it is worth scoring at once.
    scorers = 1

    async def run(
        self, recipe: Recipe, task: Task, index: int, hooks: Hooks | None = None
    ) -> Sample:
        model = Model(recipe.endpoint, recipe.loops.max_calls, hooks)
        has_examples = recipe.strategy is Strategy.LOOPS and task.example_test.strip()
        examples = task.example_test if has_examples else ""
        # All that a strategy ever sees of a task.
        hidden = {"test": "", "canonical_solution": "", "example_test": examples}
        language = self.language(recipe, task.model_copy(update=hidden), model)
        async with aclosing(language):
            await run_strategy(recipe.strategy, language)
        work, cost = language.work, language.work.cost
        sources = [_source(step.answer) for step in work.history.iterations]
        verdicts: dict[str | None, str] = {None: "no-code"}
        verdicts |= {s: await self.hidden_verdict(task, s) for s in set(sources) if s is not None}
        source = _source(work.history.answer)
        return Sample(
            task_id=task.task_id,
            index=index,
            bug_type=task.bug_type if recipe.repair else "",
            iterations=tuple(
                ScoredIteration(stage=step.stage, correct=verdicts[each] == PASSED)
                for step, each in zip(work.history.iterations, sources, strict=True)
            ),
            repairs=tuple(work.history.repairs),
            verdict=verdicts[source],
            source=source,
            budget_spent=work.budget_spent,
            cost=cost,
        )

    @abstractmethod
    def language(self, recipe: Recipe, task: Task, model: Model) -> Language[Any]:
        """With the task as its work. The examples are trusted, and shown only as they fail, so
        that the first prompt of `loops` is that of `single`."""

    @abstractmethod
    async def hidden_verdict(self, task: Task, source: str) -> str: ...

    @abstractmethod
    async def examples_verdict(self, task: Task, source: str) -> str: ...


def _source(answer: Version | None) -> str | None:
    return answer.files[answer.path].decode() if answer else None
