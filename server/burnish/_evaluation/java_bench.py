"""The bench for Java, with warm JVMs."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass

from burnish._actions.context import Context
from burnish._actions.generate.java.assignment import JavaAssignment, Stub
from burnish._actions.generate.java.language import Java
from burnish._actions.generate.java.place import place_near
from burnish._actions.generate.java.work import JavaWork
from burnish._actions.generate.options import Options
from burnish._checks.checker import Checker
from burnish._checks.standalone import standalone_checker
from burnish._core.progress import Progress
from burnish._core.settings.schema import Settings
from burnish._core.snapshot import Snapshot
from burnish._evaluation.bench import Bench
from burnish._evaluation.datasets import SOLUTION_PATH, Task
from burnish._evaluation.harness import EXAMPLES_PATH, example_tests
from burnish._evaluation.recipes import Recipe
from burnish._evaluation.scoring import examples_verdict, hidden_verdict
from burnish._llm.model import Model
from burnish._syntax.source import parse

_UNWRITTEN = "        throw new UnsupportedOperationException();\n    }\n}\n"


@dataclass(frozen=True)
class JavaBench(Bench):
    checker: Checker
    # A sandbox of its own, so that no code whose output reaches a prompt can read a hidden test.
    scorer: Checker

    def language(self, recipe: Recipe, task: Task, model: Model) -> Java:
        stub = task.prompt + _UNWRITTEN
        texts = {SOLUTION_PATH: task.buggy_source if recipe.repair else stub}
        if task.example_test:
            texts[EXAMPLES_PATH] = example_tests(task.prompt, task.example_test)
        start = Snapshot({}).with_texts(texts)
        assignment = JavaAssignment(
            start=start,
            place=place_near(self.checker.model, start, SOLUTION_PATH),
            stub=Stub(SOLUTION_PATH, parse(stub).methods[-1].key, is_faulty=recipe.repair),
            trusted=(EXAMPLES_PATH,) if task.example_test else (),
            shows_trusted=False,
            is_sampled=recipe.samples > 1,
        )
        context = Context(self.checker.root, self.checker, model, settings=recipe.loops)
        return Java(JavaWork.of(context, assignment, Options(recipe.generate)))

    async def hidden_verdict(self, task: Task, source: str) -> str:
        return await hidden_verdict(self.scorer, task, source)

    async def examples_verdict(self, task: Task, source: str) -> str:
        return await examples_verdict(self.scorer, task, source)


@asynccontextmanager
async def open_java_bench(settings: Settings, progress: Progress) -> AsyncIterator[Bench]:
    async with (
        standalone_checker(settings, progress) as checker,
        checker.with_model(checker.model) as scorer,
    ):
        yield JavaBench(checker, scorer)
