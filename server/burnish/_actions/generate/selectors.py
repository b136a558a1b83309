"""Ranks candidates by the tests that they pass, when neither side is known to be right."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from math import inf, isclose, lgamma

Row = tuple[bool, ...]


@dataclass(frozen=True)
class PassMatrix:
    """A row for each distinct candidate, and how often each candidate and test was sampled."""

    rows: Sequence[Row]
    candidate_counts: Sequence[int]
    test_counts: Sequence[int]

    @cached_property
    def groups(self) -> Counter[Row]:
        """How many candidates agree on each row."""
        groups: Counter[Row] = Counter()
        for row, count in zip(self.rows, self.candidate_counts, strict=True):
            groups[row] += count
        return groups

    def passed(self, row: Row) -> float:
        return sum_where(row, self.test_counts)


# Gives each group a score; higher is better.
Selector = Callable[[PassMatrix], dict[Row, float]]


def b4(matrix: PassMatrix, beta: float = 1e4, alpha: float = 1e3) -> dict[Row, float]:
    """B4 (arXiv 2409.08692): the log posterior that a group and its tests are the right ones.

    `beta` is the prior belief that a wrong candidate fails a wrong test, and `alpha` that many
    candidates and tests are right. Both count as observations.
    """
    candidates, tests = matrix.groups.total(), sum(matrix.test_counts)
    passers = column_sums({row: float(size) for row, size in matrix.groups.items()})
    passes = [n * count for n, count in zip(passers, matrix.test_counts, strict=True)]

    def posterior(row: Row, size: int) -> float:
        others, right = candidates - size, matrix.passed(row)
        on_its_tests = sum_where(row, passes)
        on_right, on_wrong = on_its_tests - size * right, sum(passes) - on_its_tests
        return (
            _log_beta(size + alpha, others + 1)
            + _log_beta(right + alpha, tests - right + 1)
            + _log_beta(on_right + 1, others * right - on_right + 1)
            + _log_beta(on_wrong + 1, others * (tests - right) - on_wrong + beta)
        )

    return {row: posterior(row, size) for row, size in matrix.groups.items()}


def scaled_b4(matrix: PassMatrix, weight: float = 3, alpha: float = 10) -> dict[Row, float]:
    """B4 with a prior that grows with the matrix, and no credit for agreeing to fail.

    A fixed prior that suits a hundred candidates drowns the evidence of five, so `beta` is
    `weight` observations a cell. Candidates that pass nothing fail for unrelated reasons.
    """
    cells = matrix.groups.total() * max(sum(matrix.test_counts), 1)
    scores = b4(matrix, weight * cells, alpha)
    return {row: score if any(row) else -inf for row, score in scores.items()}


def first_choices(matrix: PassMatrix, selector: Selector = scaled_b4) -> list[int]:
    """The indexes of all rows that share the best score."""
    scores = selector(matrix)
    best = max(scores.values(), default=0)
    return [
        index for index, row in enumerate(matrix.rows) if isclose(scores[row], best, rel_tol=1e-12)
    ]


def sum_where(row: Row, values: Sequence[float]) -> float:
    return sum(value for passed, value in zip(row, values, strict=True) if passed)


def column_sums(weights: dict[Row, float]) -> list[float]:
    values = list(weights.values())
    return [sum_where(column, values) for column in zip(*weights, strict=True)]


def _log_beta(a: float, b: float) -> float:
    return lgamma(a) + lgamma(b) - lgamma(a + b)
