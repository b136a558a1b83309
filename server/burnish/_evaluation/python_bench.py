"""The bench for Python. Every run has a new sandbox, so no answer can read a hidden test."""

import ast
import os
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass

from burnish._actions.generate.options import Options
from burnish._actions.generate.python.language import Python
from burnish._actions.generate.python.new_project import empty_project
from burnish._actions.generate.python.work import PythonAssignment, PythonWork, Stub
from burnish._checks.python.checker import PythonChecker, python_checker
from burnish._core.progress import Progress
from burnish._core.settings.schema import Settings
from burnish._core.text import split_lines
from burnish._evaluation.bench import Bench
from burnish._evaluation.datasets import Task, from_the_margin
from burnish._evaluation.recipes import Recipe
from burnish._evaluation.results import PASSED
from burnish._llm.model import Model
from burnish._syntax.python.source import (
    Function,
    Import,
    lines_of,
    own_names,
    parse,
    parsed,
    statements_of,
    used_names,
)

_MODULE = "solution"
_TESTS = "tests/test_examples.py"
_EMPTY = empty_project(_MODULE, _MODULE)


@dataclass(frozen=True)
class PythonBench(Bench):
    checker: PythonChecker
    scorers = os.cpu_count() or 1

    def language(self, recipe: Recipe, task: Task, model: Model) -> Python:
        function = _function_of(task)
        head = "".join(split_lines(task.prompt)[: lines_of(function).start - 1])
        faulty = task.buggy_source if recipe.repair else None
        tests = {_TESTS: _as_pytest(task, task.example_test, True)} if task.example_test else {}
        assignment = PythonAssignment(
            start=_EMPTY.with_texts(tests),
            module=_MODULE,
            stub=Stub(function.name, task.prompt, head, faulty),
            trusted=tuple(tests),
            shows_trusted=False,
            is_sampled=recipe.samples > 1,
        )
        work = PythonWork(
            assignment=assignment,
            options=Options(recipe.generate),
            model=model,
            loops=recipe.loops,
            checker=self.checker,
        )
        return Python(work)

    async def hidden_verdict(self, task: Task, source: str) -> str:
        return await self._verdict(source, _as_pytest(task, task.test, False))

    async def examples_verdict(self, task: Task, source: str) -> str:
        return await self._verdict(source, _as_pytest(task, task.example_test, True))

    async def _verdict(self, source: str, tests: str) -> str:
        if parsed(source) is None:
            return "compile-error"
        snapshot = _EMPTY.with_texts({f"{_MODULE}.py": source, _TESTS: tests})
        run = await self.checker.tests(snapshot, f"{_MODULE}.py")
        if run.passed and not run.failed:
            return PASSED
        return next((result.kind for result in run.failed if result.kind), "runtime-error")


@asynccontextmanager
async def open_python_bench(settings: Settings, progress: Progress) -> AsyncIterator[Bench]:
    async with python_checker(settings, progress) as checker:
        yield PythonBench(checker)


def _function_of(task: Task) -> Function:
    function = parse(task.prompt).body[-1]
    assert isinstance(function, Function)
    return function


def _as_pytest(task: Task, test: str, splits: bool) -> str:
    """With `splits`, a `check` that only asserts becomes a test for each assertion."""
    prompt, name = parse(task.prompt), _function_of(task).name
    parts = [ast.unparse(each) for each in prompt.body if isinstance(each, Import)]
    parts.append(f"from {_MODULE} import {', '.join(sorted(own_names(prompt)))}")
    statements = [each for each in parse(from_the_margin(test)).body if not _calls_check(each)]
    match statements:
        case [ast.FunctionDef(args=ast.arguments(args=[parameter])) as check] if splits and all(
            isinstance(each, ast.Assert) for each in statements_of(check)
        ):
            parts += [f"{parameter.arg} = {name}"] if parameter.arg != name else []
            for number, each in enumerate(statements_of(check), 1):
                # The message is for people who debug the data set.
                claim = ast.unparse(each.test)  # type: ignore[attr-defined]
                parts.append(f"def test_example_{number}():\n    assert {claim}")
        case _:
            parts += [*map(ast.unparse, statements), f"def test_check():\n    check({name})"]
    return "\n\n".join(parts) + "\n"


def _calls_check(statement: ast.stmt) -> bool:
    return isinstance(statement, ast.Expr) and "check" in used_names(statement)
