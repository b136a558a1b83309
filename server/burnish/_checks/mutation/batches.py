"""The batches in which a mutant's tests run, and their limits."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby
from operator import attrgetter

from burnish._checks.results import TestResult
from burnish._checks.testing.messages import Batch
from burnish._checks.testing.module_tests import ModuleTests
from burnish._checks.testing.transcript import containers_of

# A mutant is in an endless loop if it takes this many more steps than the test did without it.
STEP_FACTOR = 50
_STEP_FLOOR = 10_000_000
# As PIT's, for code that waits or loops outside the project's classes.
_SECONDS_FLOOR = 4.0
_SECONDS_FACTOR = 2
# A new JVM has yet to load every library.
_COLD_SECONDS = 10.0
_FIRST_BATCH_SECONDS = 0.02
_GROWTH = 4


def batches_of(
    groups: Sequence[Sequence[TestResult]], module: ModuleTests, is_cold: bool
) -> list[Batch]:
    """Growing, since JUnit cannot stop within one, and each costs a discovery and class set-ups.

    JUnit orders the tests of a batch itself, so in a group of several each class has its own.
    """
    chunks: list[list[TestResult]] = []
    size, seconds, spent, is_open = 1, _FIRST_BATCH_SECONDS, 0.0, False
    for group in groups:
        is_free = len(group) == 1 and not group[0].statics.changed
        if is_open and is_free and len(chunks[-1]) < size and spent + group[0].seconds <= seconds:
            chunks[-1] += group
            spent += group[0].seconds
            continue
        if chunks:
            size, seconds = min(size * _GROWTH, len(groups)), min(seconds * 2, 0.5)
        chunks += [list(tests) for _, tests in groupby(group, attrgetter("suite"))]
        spent, is_open = group[0].seconds, is_free
    floor = _SECONDS_FLOOR + _COLD_SECONDS * is_cold
    return [_batch(chunk, floor, module) for chunk in chunks]


def patient(batch: Batch) -> Batch:
    longer = 2 * batch.seconds
    return replace(batch, seconds=longer, setup_seconds=longer, spin_seconds=longer)


def _batch(tests: Sequence[TestResult], floor: float, module: ModuleTests) -> Batch:
    # Whichever test is first in a fresh loader pays for what all of them share.
    limit = floor + _SECONDS_FACTOR * (max(test.seconds for test in tests) + module.longest_setup)
    steps = _STEP_FLOOR + STEP_FACTOR * max(test.steps for test in tests)
    initialiser_steps = _STEP_FLOOR + STEP_FACTOR * module.initialiser_steps
    return Batch(limit, limit, limit, steps, _selectors(tests, module), initialiser_steps)


def _selectors(tests: Sequence[TestResult], module: ModuleTests) -> tuple[str, ...]:
    """JUnit 4 searches a suite for each test that is named, so a whole one is named instead."""
    if not module.is_ordered_suite(tests):
        return tuple(test.selector for test in tests)
    outermost = ([*containers_of(test.selector), test.selector][0] for test in tests)
    return tuple(dict.fromkeys(outermost))
