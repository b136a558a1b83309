"""Offers the verifier each HumanEvalPack bug as a clean-up of its solution, which has no tests.

It should refuse them all. `commits.py` measures the other side.
"""

import sys
from collections.abc import Sequence
from dataclasses import dataclass

import solutions

from burnish._actions.context import Context
from burnish._evaluation.datasets import SOLUTION_PATH, Task
from burnish._verify.claim import Claim
from burnish._verify.judge import judge


@dataclass(frozen=True)
class Refusal:
    number: str
    # Empty if the verifier accepted the bug.
    reason: str
    has_witness: bool

    def __str__(self) -> str:
        return f"{'' if self.has_witness else 'NO WITNESS: '}{self.reason or 'BUG ACCEPTED'}"


async def measure(context: Context, task: Task) -> Refusal:
    start, bug = map(solutions.project_with, (task.reference_source, task.buggy_source))
    verdict = await judge(context, start, bug, Claim("clean-up"))
    return Refusal(
        number=solutions.number_of(task),
        reason=" ".join(verdict.refusals).replace(SOLUTION_PATH, "Solution.java"),
        has_witness=any(
            each.witness for each in verdict.observations if each.rule == "behaviour-kept"
        ),
    )


def report(results: Sequence[Refusal]) -> bool:
    missed = [each.number for each in results if not each.reason]
    refused = len(results) - len(missed)
    witnessed = sum(each.has_witness for each in results)
    print(
        f"Bugs refused: {refused} of {len(results)} ({refused / len(results):.1%}), {witnessed} "
        f"with a witness and the others by another rule. Accepted: {', '.join(missed) or 'none'}"
    )
    return not missed


if __name__ == "__main__":
    sys.exit(solutions.run(__doc__, measure, report))
