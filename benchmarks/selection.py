"""Scores the selectors on a file of pass matrices, or prints the default selector's choices."""

import argparse
import json
import random
import sys
from collections import Counter
from collections.abc import Sequence
from functools import partial
from itertools import product
from math import sqrt
from pathlib import Path
from statistics import fmean
from typing import Self

from pydantic import BaseModel, Field, PositiveInt, model_validator

from burnish._actions.generate.selectors import (
    PassMatrix,
    Row,
    Selector,
    b4,
    column_sums,
    first_choices,
    scaled_b4,
    sum_where,
)
from burnish._core.errors import UsageError
from burnish._evaluation import estimates
from burnish._evaluation.records import read_records

# The values from which cross-validation picks a selector's two parameters.
BETAS = (1e2, 1e3, 1e4, 1e5, 1e6)
WEIGHTS = (0.3, 1, 3, 10, 30)
ALPHAS = (1, 10, 100, 1000)
FOLDS = 10
REPEATS = 20


def mutual_scoring(matrix: PassMatrix, damping: float = 0.85, rounds: int = 10) -> dict[Row, float]:
    """A test is as credible as the candidates that pass it, and a candidate as its tests."""
    candidates = dict.fromkeys(matrix.groups, 1.0)
    tests = [1.0] * len(matrix.test_counts)
    for _ in range(rounds):
        worth = [score * count for score, count in zip(tests, matrix.test_counts, strict=True)]
        candidates = {
            row: (1 - damping) * score + damping * sum_where(row, worth)
            for row, score in candidates.items()
        }
        support = column_sums({row: candidates[row] * n for row, n in matrix.groups.items()})
        tests = [
            (1 - damping) * old + damping * new for old, new in zip(tests, support, strict=True)
        ]
    return candidates


def codet(matrix: PassMatrix) -> dict[Row, float]:
    """CodeT (arXiv 2207.10397): the root of a group's size, times the tests that it passes."""
    return {row: sqrt(size) * matrix.passed(row) for row, size in matrix.groups.items()}


SELECTORS: dict[str, Selector] = {
    "mutual scoring": mutual_scoring,
    "CodeT": codet,
    "B4": b4,
    "scaled B4": scaled_b4,
}


class Candidate(BaseModel):
    count: PositiveInt
    passes: str = Field(pattern="^[01]*$")


class Problem(BaseModel):
    """All that a selector may see. The answer key is not even parsed."""

    test_counts: list[PositiveInt]
    candidates: Sequence[Candidate] = Field(min_length=1)

    @model_validator(mode="after")
    def _is_rectangular(self) -> Self:
        if any(len(each.passes) != len(self.test_counts) for each in self.candidates):
            raise ValueError("`passes` needs one digit for each of `test_counts`")
        return self

    def matrix(self) -> PassMatrix:
        return PassMatrix(
            [tuple(digit == "1" for digit in each.passes) for each in self.candidates],
            [each.count for each in self.candidates],
            self.test_counts,
        )


class KeyedCandidate(Candidate):
    correct: bool


class KeyedProblem(Problem):
    candidates: Sequence[KeyedCandidate] = Field(min_length=1)

    def shrunk(self, candidates: int, tests: int, draw: random.Random) -> "KeyedProblem":
        """What a run with fewer samples could have seen."""
        rows = _draw([each.count for each in self.candidates], candidates, draw)
        columns = _draw(self.test_counts, tests, draw)
        return KeyedProblem(
            test_counts=list(columns.values()),
            candidates=[
                KeyedCandidate(
                    count=count,
                    passes="".join(self.candidates[row].passes[column] for column in columns),
                    correct=self.candidates[row].correct,
                )
                for row, count in rows.items()
            ],
        )


def _draw(counts: list[int], size: int, draw: random.Random) -> Counter[int]:
    pool = [index for index, count in enumerate(counts) for _ in range(count)]
    return Counter(draw.sample(pool, min(size, len(pool))))


def scores(problems: list[KeyedProblem], selectors: Sequence[Selector]) -> list[list[float]]:
    """For each selector and task, the chance that its first choice is correct."""
    matrices = [problem.matrix() for problem in problems]

    def chance(problem: KeyedProblem, chosen: list[int]) -> float:
        tied = [problem.candidates[index] for index in chosen]
        return fmean([each.correct for each in tied], [each.count for each in tied])

    return [
        [chance(p, first_choices(m, selector)) for p, m in zip(problems, matrices, strict=True)]
        for selector in selectors
    ]


def cross_validated(problems: list[KeyedProblem], variants: Sequence[Selector]) -> list[float]:
    """Each task's score under parameters that were chosen without it."""
    grid = scores(problems, variants)
    tasks = range(len(problems))
    totals = [0.0] * len(problems)
    for seed in range(REPEATS):
        order = random.Random(seed).sample(tasks, len(tasks))
        for fold in range(FOLDS):
            held_out = set(order[fold::FOLDS])
            fits = [round(sum(row[i] for i in tasks if i not in held_out), 9) for row in grid]
            best = [row for row, fit in zip(grid, fits, strict=True) if fit == max(fits)]
            for task in held_out:
                totals[task] += fmean(row[task] for row in best)
    return [total / REPEATS for total in totals]


def report(problems: list[KeyedProblem], size: list[int] | None) -> None:
    if size:
        draw = random.Random(0)
        repeats = [
            scores(
                [each.shrunk(size[0], size[1], draw) for each in problems], [*SELECTORS.values()]
            )
            for _ in range(REPEATS)
        ]
        found = [
            [fmean(task) for task in zip(*runs, strict=True)] for runs in zip(*repeats, strict=True)
        ]
    else:
        found = scores(problems, [*SELECTORS.values()])
    rows = dict(zip(SELECTORS, found, strict=True))
    rows["scaled B4 (default)"] = rows.pop("scaled B4")
    if not size:
        rows["B4, cross-validated"] = cross_validated(
            problems, [partial(b4, beta=b, alpha=a) for b, a in product(BETAS, ALPHAS)]
        )
        rows["scaled B4, cross-validated"] = cross_validated(
            problems, [partial(scaled_b4, weight=w, alpha=a) for w, a in product(WEIGHTS, ALPHAS)]
        )
    print(f"{len(problems)} tasks{'':20}score   95% interval   against B4")
    for name, row in rows.items():
        score, lift = estimates.share(row), estimates.gain(rows["B4"], row)
        against = f"{100 * lift.value:+.1f} ({100 * lift.low:+.1f} to {100 * lift.high:+.1f})"
        print(
            f"{name:28}{score.value:.1%}   {100 * score.low:.1f} to {100 * score.high:.1f}   "
            + ("" if name == "B4" else against)
        )


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("matrix_file", type=Path)
    mode = parser.add_mutually_exclusive_group()
    mode.add_argument("--choices", action="store_true", help="needs no answer key")
    mode.add_argument(
        "--size",
        nargs=2,
        type=int,
        metavar=("CANDIDATES", "TESTS"),
        help="score on random parts of each matrix",
    )
    arguments = parser.parse_args()
    if arguments.size and min(arguments.size) < 1:
        parser.error("--size takes two numbers above 0")
    try:
        if arguments.choices:
            for _, problem in list(read_records(arguments.matrix_file, Problem)):
                print(json.dumps(first_choices(problem.matrix())))
        else:
            records = read_records(arguments.matrix_file, KeyedProblem)
            report([problem for _, problem in records], arguments.size)
    except UsageError as error:
        print(error, file=sys.stderr)
        return 2
    return 0


if __name__ == "__main__":
    sys.exit(main())
