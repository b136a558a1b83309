"""Runs `cover` with no model on HumanEval-X's reference solutions, and scores the new tests.

The score is the share of PIT's mutants that the proposed tests detect. As in PIT, a mutant that
does not finish counts as detected.

The comparison with EvoSuite 1.0.6, which had 20 s a class, is on every eighth task from number 3.
It leaves out 19, 75 and 91, which need a newer Java than EvoSuite reads.
"""

import statistics
import sys
import time
from collections.abc import Sequence
from dataclasses import dataclass

import solutions

from burnish._actions.context import Context
from burnish._actions.cover.action import cover
from burnish._evaluation.datasets import SOLUTION_PATH, Task

TARGET_SCORE = 0.9
TARGET_SECONDS = 10
# Every eighth task from 3 on, but for three that need a newer Java than EvoSuite 1.0.6 reads.
EVOSUITE_TASKS = {str(number) for number in range(3, 164, 8)} - {"19", "75", "91"}


@dataclass(frozen=True)
class Score:
    number: str
    mutants: int
    killed: int
    timed_out: int
    tests: int
    seconds: float
    reason: str

    def __str__(self) -> str:
        detected = f"{self.killed + self.timed_out:3} of {self.mutants:3} mutants"
        return f"{detected}, {self.tests:2} tests, {self.seconds:4.1f} s  {self.reason}".rstrip()


async def measure(context: Context, task: Task) -> Score:
    start = solutions.project_with(task.reference_source)
    started = time.monotonic()
    outcome = await cover(context, start, SOLUTION_PATH)
    seconds = time.monotonic() - started
    proposals = [proposal for proposal in outcome.proposals if proposal.verified]
    accepted = start.with_files({e.path: e.after for each in proposals for e in each.edits})
    run = await context.checker.tests(await context.checker.compile(accepted))
    verdicts = [each.verdict for each in (await context.checker.mutation(run)).results]
    return Score(
        number=solutions.number_of(task),
        mutants=len(verdicts),
        killed=verdicts.count("killed"),
        timed_out=verdicts.count("timed_out"),
        tests=len(run.tests),
        seconds=seconds,
        reason=outcome.reason or "",
    )


def report(scores: Sequence[Score]) -> bool:
    share = _summarise("All tasks", scores)
    if compared := [score for score in scores if score.number in EVOSUITE_TASKS]:
        _summarise("Tasks that EvoSuite was run on", compared)
    slow = [score.number for score in scores if score.seconds > TARGET_SECONDS]
    print(f"Tasks over {TARGET_SECONDS} s: {', '.join(slow) or 'none'}")
    return share >= TARGET_SCORE and not slow


def _summarise(title: str, scores: Sequence[Score]) -> float:
    mutants = sum(score.mutants for score in scores)
    timed_out = sum(score.timed_out for score in scores)
    detected = timed_out + sum(score.killed for score in scores)
    share = detected / max(mutants, 1)
    seconds = [score.seconds for score in scores]
    print(
        f"{title} ({len(scores)}): {detected} of {mutants} mutants detected ({share:.1%}), "
        f"{timed_out} of them by time-out, with {sum(score.tests for score in scores)} tests. "
        f"A class took {statistics.mean(seconds):.1f} s on average, {max(seconds):.1f} s at most."
    )
    return share


if __name__ == "__main__":
    sys.exit(solutions.run(__doc__, measure, report))
