"""Scores a data file's own solutions, to show that its tests tell right from wrong here."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from burnish._core.concurrency import gather
from burnish._core.progress import Progress, Step, no_progress
from burnish._evaluation.bench import Bench
from burnish._evaluation.datasets import Task
from burnish._evaluation.results import PASSED
from burnish._evaluation.tables import Table


@dataclass(frozen=True)
class Audit:
    """Verdicts by task id."""

    references: dict[str, str]
    # Of the reference on the task's `example_test`, which `loops` trusts.
    examples: dict[str, str]
    bugs: dict[str, str]

    @property
    def exceptions(self) -> dict[str, dict[str, str]]:
        return {
            "references": {task: v for task, v in self.references.items() if v != PASSED},
            "examples": {task: v for task, v in self.examples.items() if v != PASSED},
            "bugs": {task: v for task, v in self.bugs.items() if v == PASSED},
        }

    def table(self) -> Table:
        claims = {
            "references": "References pass the hidden test",
            "examples": "References pass the examples",
            "bugs": "Bugs fail the hidden test",
        }
        rows = [
            (claims[name], f"{total - len(odd)} of {total}", ", ".join(odd))
            for name, odd in self.exceptions.items()
            if (total := len(getattr(self, name)))
        ]
        return Table("The file's own solutions", ("Claim", "Holds for", "Exceptions"), rows)

    def to_json(self) -> dict[str, Any]:
        return {"version": 1, **vars(self), "exceptions": self.exceptions}


async def audit(bench: Bench, tasks: Sequence[Task], progress: Progress = no_progress) -> Audit:
    found = Audit({}, {}, {})

    async def score(task: Task) -> None:
        name, reference = task.task_id, task.reference_source
        if task.canonical_solution:
            found.references[name] = await bench.hidden_verdict(task, reference)
        if task.canonical_solution and task.example_test.strip():
            found.examples[name] = await bench.examples_verdict(task, reference)
        if task.buggy_solution:
            found.bugs[name] = await bench.hidden_verdict(task, task.buggy_source)

    for done in range(0, len(tasks), bench.scorers):
        progress(Step("Scoring the file's solutions", done, len(tasks)))
        await gather(map(score, tasks[done : done + bench.scorers]))
    return found
