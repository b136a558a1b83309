"""Moves slow tests that no other needs into a second run, beside the rest."""

from collections.abc import Collection
from dataclasses import replace
from operator import attrgetter

from burnish._checks.results import TestResult
from burnish._checks.testing.module_tests import ModuleTests
from burnish._checks.testing.module_view import ModuleView
from burnish._checks.testing.selection import Selection, is_main_only
from burnish._checks.testing.suite_runs import BatchResults

# What a new JVM costs, and so the least that a test has to take.
_START_SECONDS = 1.0


def slow_half(old: ModuleTests, chosen: Selection, view: ModuleView) -> list[TestResult]:
    """Each ends the two runs sooner. None after an edit that may have renamed a test."""
    due = [*chosen.tests, *(test for test in old.tests.values() if test.suite in chosen.suites)]
    slow = [test for test in due if test.cost > _START_SECONDS and _can_move(old, test)]
    if not slow or not is_main_only(old.view, view):
        return []
    moved, beside, rest = [], _START_SECONDS, sum(test.cost for test in due)
    for test in sorted(slow, key=attrgetter("cost"), reverse=True):
        cost = test.setup_seconds + old.dependencies.company_of(test)[1]
        if beside + cost < rest:
            moved.append(test)
            beside, rest = beside + cost, rest - test.cost
    return moved


def joined(
    old: ModuleTests, moved: Collection[TestResult], rest: BatchResults, beside: BatchResults
) -> BatchResults | None:
    """In the build's order. `None` if the edit has tied a test of one run to one of the other."""
    own = {test.id: beside.tests[test.id] for test in moved if test.id in beside.tests}
    results = {**rest.tests, **own}
    now = replace(old, tests={**old.tests, **results}, churned=old.dependencies.churning)
    dependencies = now.dependencies
    if (
        len(own) < len(moved)
        or not results.keys() <= old.tests.keys()
        or any(map(dependencies.is_needed, own.values()))
        or dependencies.unmet({name: test.statics for name, test in own.items()}, beside.tests)
    ):
        return None
    in_order = {name: results[name] for name in old.tests if name in results}
    return replace(rest.then(beside), tests=in_order, was_split=True)


def _can_move(old: ModuleTests, test: TestResult) -> bool:
    is_sound = test.status == "passed" and test.can_be_repeated
    return is_sound and not (old.dependencies.is_needed(test) or old.shares_context(test))
