"""The Java and Python tasks of HumanEval-X and HumanEvalPack."""

import re
from pathlib import Path

from pydantic import Field, ValidationInfo, field_validator

from burnish._actions.generate.options import LanguageName
from burnish._core.errors import UsageError
from burnish._core.values import Value
from burnish._evaluation.records import read_records
from burnish._syntax.python.source import Function, bound_names, parsed

SOLUTION_PATH = "src/main/java/Solution.java"


class Task(Value):
    """One line of a data file. `prompt` is a file up to the body of its last method or function."""

    task_id: str = Field(min_length=1, max_length=200)
    prompt: str
    # Both kinds of test are a class `Main` whose `main` throws, or a function `check` that is
    # given the solution. They share the imports of `prompt`. `example_test` may be shown to a
    # model; `test` and the solutions never are.
    test: str
    example_test: str = ""
    canonical_solution: str = ""
    buggy_solution: str = ""
    bug_type: str = ""

    @property
    def language(self) -> LanguageName:
        return _language_of(self.prompt)

    @property
    def reference_source(self) -> str:
        return self.prompt + self.canonical_solution

    @property
    def buggy_source(self) -> str:
        return self.prompt + self.buggy_solution

    @field_validator(
        "example_test", "canonical_solution", "buggy_solution", "bug_type", mode="before"
    )
    @classmethod
    def _null_is_empty(cls, value: object) -> object:
        return "" if value is None else value

    @field_validator("prompt")
    @classmethod
    def _declares_solution(cls, prompt: str) -> str:
        _language_of(prompt)
        return prompt

    @field_validator("test", "example_test")
    @classmethod
    def _declares_a_check(cls, test: str, info: ValidationInfo) -> str:
        if not test.strip() or "prompt" not in info.data:
            return test
        if _language_of(info.data["prompt"]) == LanguageName.PYTHON:
            tree = parsed(from_the_margin(test))
            if tree is None or "check" not in bound_names(tree):
                raise ValueError("it is not Python that defines a function `check`")
        elif not re.search(r"\bclass\s+Main\b", test):
            raise ValueError("it declares no Java class `Main`")
        return test

    @field_validator("test")
    @classmethod
    def _can_score(cls, test: str) -> str:
        if not test.strip():
            raise ValueError("it is empty, so nothing could be scored")
        return test


def from_the_margin(test: str) -> str:
    """A Python test is written to follow the solution, so indented lines that open it are the
    solution's. HumanEval-X has one example that holds the whole reference so."""
    start = re.search(r"^\S", test, re.MULTILINE)
    return test[start.start() :] if start else ""


def _language_of(prompt: str) -> LanguageName:
    tree = parsed(prompt)
    if tree and tree.body and isinstance(tree.body[-1], Function):
        return LanguageName.PYTHON
    if re.search(r"\bclass\s+Solution\b[^:]*?\{", prompt):
        return LanguageName.JAVA
    raise ValueError(
        "it neither declares a Java class `Solution` nor ends in a documented Python function"
    )


def read_tasks(path: Path, *, with_bugs: bool = False) -> list[Task]:
    """All tasks, in the file's order. A malformed line is refused by its number."""
    tasks: dict[str, Task] = {}
    for place, task in read_records(path, Task):
        if task.task_id in tasks:
            raise UsageError(f"{place} repeats the task {task.task_id}.", "Remove one of the two.")
        if task.language != next(iter(tasks.values()), task).language:
            raise UsageError(f"{place} is in another language.", "Give each a file of its own.")
        if with_bugs and not task.buggy_solution.strip():
            raise UsageError(
                f"{place} has no `buggy_solution` to repair.", "Give a HumanEvalPack file."
            )
        tasks[task.task_id] = task
    if not tasks:
        raise UsageError(f"{path} holds no task.", "Give a HumanEval-X file.")
    return list(tasks.values())
