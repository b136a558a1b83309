"""Keeps a module's tests in the build's order while only some of them run."""

from collections.abc import Collection, Iterable, Mapping

from burnish._checks.results import TestResult
from burnish._checks.testing.module_view import ModuleView


def selectors_of(
    view: ModuleView,
    suites: Collection[str],
    tests: Collection[TestResult],
    known: Iterable[TestResult],
) -> tuple[str, ...]:
    """For a run of these whole suites and single tests. `known` are in the order of a past run."""
    wanted = {test.id for test in tests}
    by_suite = {suite: [suite] for suite in suites}
    for test in known if wanted else ():
        if test.id in wanted:
            by_suite.setdefault(test.suite, []).append(test.selector)
    return tuple(name for suite in view.in_run_order(by_suite) for name in by_suite[suite])


def spliced(
    view: ModuleView,
    old: Mapping[str, TestResult],
    kept: Mapping[str, TestResult],
    new: Mapping[str, TestResult],
    whole: Collection[str],
) -> dict[str, TestResult]:
    """`kept` and `new` in the order of `old`. The suites in `whole` have the order of `new`."""
    if (
        not whole
        and len(kept) + len(new) == len(old)
        and all(n in old and n not in kept for n in new)
    ):
        return {**old, **kept, **new}
    by_suite: dict[str, list[TestResult]] = {}
    for name, test in old.items():
        own = by_suite.setdefault(test.suite, [])
        if test.suite not in whole and (now := new.get(name) or kept.get(name)):
            own.append(now)
    suites = list(by_suite)
    for name, test in new.items():
        if test.suite not in by_suite:
            _insert(view, suites, test.suite)
        if test.suite in whole or name not in old:
            by_suite.setdefault(test.suite, []).append(test)
    return {test.id: test for suite in suites for test in by_suite[suite]}


def _insert(view: ModuleView, suites: list[str], suite: str) -> None:
    ordered = view.in_run_order([*suites, suite])
    place = ordered.index(suite)
    suites.insert(suites.index(ordered[place - 1]) + 1 if place else 0, suite)
