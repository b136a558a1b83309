"""Runs a strategy on one task and scores it. A process has one bench, with warm JVMs."""

from collections.abc import AsyncIterator
from contextlib import aclosing, asynccontextmanager
from dataclasses import dataclass

from burnish._actions.context import Context
from burnish._actions.generate.assignment import Assignment, Stub
from burnish._actions.generate.options import Options, Strategy
from burnish._actions.generate.place import place_near
from burnish._actions.generate.strategies import run_strategy
from burnish._actions.generate.version import Version
from burnish._actions.generate.work import Work
from burnish._checks.checker import Checker
from burnish._checks.standalone import standalone_checker
from burnish._core.progress import Progress, no_progress
from burnish._core.settings.checks import SandboxSettings, TestSettings
from burnish._core.settings.loading import load_settings
from burnish._core.snapshot import Snapshot
from burnish._evaluation.datasets import SOLUTION_PATH, Task
from burnish._evaluation.harness import EXAMPLES_PATH, example_tests
from burnish._evaluation.recipes import Recipe
from burnish._evaluation.results import PASSED, Sample, ScoredIteration
from burnish._evaluation.scoring import hidden_verdict
from burnish._llm.model import Model
from burnish._syntax.source import parse

# Fixed, so that a score does not depend on the settings of whoever measures it.
_LIMITS = TestSettings(timeout=30)
_UNWRITTEN = "        throw new UnsupportedOperationException();\n    }\n}\n"


@dataclass(frozen=True)
class Bench:
    checker: Checker
    # A sandbox of its own, so that no code whose output reaches a prompt can read a hidden test.
    scorer: Checker

    async def run(self, recipe: Recipe, task: Task, index: int) -> Sample:
        """Raises a `BurnishError` if the endpoint or the sandbox fails: that is no wrong answer."""
        model = Model(recipe.endpoint, recipe.loops.max_calls)
        context = Context(self.checker.root, self.checker, model, settings=recipe.loops)
        work = Work(context, self._assignment(recipe, task), Options(recipe.generate))
        async with aclosing(work):
            await run_strategy(recipe.strategy, work)
        cost = context.cost
        sources = [_source(step.answer) for step in work.history.iterations]
        verdicts = {
            source: await hidden_verdict(self.scorer, task, source) for source in {*sources, None}
        }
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

    def _assignment(self, recipe: Recipe, task: Task) -> Assignment:
        """All that a strategy ever sees of a task. It holds neither `test` nor the reference."""
        stub = task.prompt + _UNWRITTEN
        texts = {SOLUTION_PATH: task.buggy_source if recipe.repair else stub}
        trusted: tuple[str, ...] = ()
        if recipe.strategy is Strategy.LOOPS and task.example_test.strip():
            texts[EXAMPLES_PATH] = example_tests(task.prompt, task.example_test)
            trusted = (EXAMPLES_PATH,)
        start = Snapshot({}).with_texts(texts)
        return Assignment(
            start=start,
            place=place_near(self.checker.model, start, SOLUTION_PATH),
            stub=Stub(SOLUTION_PATH, parse(stub).methods[-1].key, is_faulty=recipe.repair),
            trusted=trusted,
            is_sampled=recipe.samples > 1,
        )


@asynccontextmanager
async def open_bench(
    sandbox: SandboxSettings, progress: Progress = no_progress
) -> AsyncIterator[Bench]:
    # On a cluster too, the limit is that of the machine whose cache it is.
    settings = load_settings(None).model_copy(update={"sandbox": sandbox, "tests": _LIMITS})
    async with (
        standalone_checker(settings, progress) as checker,
        checker.with_model(checker.model) as scorer,
    ):
        yield Bench(checker, scorer)


def _source(answer: Version | None) -> str | None:
    return answer.files[SOLUTION_PATH].decode() if answer else None
