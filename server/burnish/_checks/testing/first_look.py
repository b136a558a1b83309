"""The few tests that run first, where all those that an edit affects take a while."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace

from burnish._checks.results import TestResult
from burnish._checks.testing.module_tests import ModuleTests
from burnish._checks.testing.module_view import ModuleView
from burnish._checks.testing.selection import Selection, changed_files, classes_among, is_main_only

# Of one test, and of a selection that is worth a first look.
_SLOW_SECONDS = 1.0
# For the tests beyond the edited classes' own.
_BUDGET_SECONDS = 0.1


def first_look(
    chosen: Selection, old: ModuleTests, view: ModuleView
) -> tuple[Selection, list[TestResult]] | None:
    """What to run now, and the tests that wait. `None` if all of `chosen` is quick."""
    singles = {test.id for test in chosen.tests}
    due: dict[str, list[TestResult]] = defaultdict(list)
    for test in old.tests.values():
        if test.suite in chosen.suites or test.id in singles:
            due[test.suite].append(test)
    if sum(map(_seconds, due.values())) <= _SLOW_SECONDS:
        return None

    edited = classes_among(changed_files(old.view, view), view)
    unknown = set() if is_main_only(old.view, view) else chosen.suites

    def with_company(tests: list[TestResult]) -> list[TestResult]:
        """Their prerequisites, and the rest of a suite that has to run whole."""
        needed = old.dependencies.with_prerequisites(tests)
        whole = {test.suite for test in (*tests, *needed)} & unknown
        return [*tests, *needed, *(test for suite in whole for test in due[suite])]

    def is_slow(test: TestResult) -> bool:
        # A context is still there from the last run.
        setup = 0 if old.shares_context(test) else test.setup_seconds
        return test.needs_own_jvm or test.seconds + setup > _SLOW_SECONDS

    names = {name.rpartition(".")[2].partition("$")[0] for name in edited}
    near = {suite for suite in due if any(name in suite.rpartition(".")[2] for name in names)}
    now: dict[str, TestResult] = {}
    spent = 0.0
    for suite in sorted(due, key=lambda suite: (suite not in near, _seconds(due[suite]))):
        units = [due[suite]] if suite in unknown else [[test] for test in due[suite]]
        companies = [tests for tests in map(with_company, units) if not any(map(is_slow, tests))]
        more = {test.id: test for company in companies for test in company if test.id not in now}
        spent += 0 if suite in near or not more else _seconds(more.values())
        if now and spent > _BUDGET_SECONDS:
            break
        now |= more
    waiting = [test for tests in due.values() for test in tests if test.id not in now]
    suites = chosen.suites - {test.suite for test in waiting}
    quick = [test for test in now.values() if test.suite not in suites]
    return replace(chosen, suites=suites, tests=quick), waiting


def _seconds(suite: Iterable[TestResult]) -> float:
    tests = list(suite)
    setup = max(test.setup_seconds for test in tests)
    return setup + sum(test.cost for test in tests)
