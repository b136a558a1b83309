"""The tests that passed still run and pass, and those that were to be fixed now do."""

from collections import Counter
from collections.abc import AsyncIterator, Iterator

from burnish._checks.checker import Checker, TestRun
from burnish._checks.compiling.compilation import errors_of
from burnish._checks.results import TestResult
from burnish._checks.testing.queries import failures_of, tests_behind
from burnish._core.findings import Check
from burnish._syntax.source import parse
from burnish._syntax.testing.members import TEST_ANNOTATIONS
from burnish._verify.case import Case, Runs
from burnish._verify.observations import Observation, broken, held, unknown

RERUNS = 3
# Below this, running the whole suite costs no more than checking the selection.
_QUICK_SUITE_SECONDS = 3


async def may_refuse_early(checker: Checker, before: TestRun, early: TestRun) -> bool:
    """Not if a test that fails anew may only lack something that the selection left out."""
    known = {test.id: test for test in before.tests}
    anew = [
        test
        for test in early.tests
        if test.failures and test.id in known and _messages(test) != _messages(known[test.id])
    ]
    # The whole suite would wait out an endless loop, which no missing neighbour explains.
    if not anew or not all(test.can_be_repeated for test in anew):
        return True
    if sum(test.seconds for test in before.tests) < _QUICK_SUITE_SECONDS:
        return False
    earlier = [known[test.id] for test in anew]
    again = await checker.rerun(before.compilation, earlier, 0)
    return {t.id: _messages(t) for t in again} == {t.id: _messages(t) for t in earlier}


def _messages(test: TestResult) -> list[tuple[str, str]]:
    return [(failure.exception, failure.message) for failure in test.failures]


async def results(case: Case, runs: Runs) -> AsyncIterator[Observation]:
    before, after = runs.before, runs.after
    if before.errors:
        yield unknown("baseline-runs", reason=" ".join(before.errors))
    if after.errors:
        yield unknown("no-test-lost", reason=" ".join(after.errors))
        return
    red, shorter = _lost(case, before, after)
    flaky = await _flaky(case, red, before, after)
    red = [test for test in red if test not in flaky]
    for test in red:
        yield broken("no-test-lost", tests=[test], findings=failures_of([test], after))
    for test in [] if red else shorter:
        yield broken("no-test-lost", "shorter", tests=[test])
    if red or shorter:
        return
    # Their class broke down before the change, so it cannot be said that they failed anyway.
    if case.start.ok and not case.problems(Check.TESTS):
        known = {test.id for test in before.tests}
        new = (t for t in after.tests if t.id not in known and t.path not in case.test_changes)
        if failing := [test for test in new if test.status == "failed"]:
            yield unknown("baseline-runs", "tests", tests=failing)
    async for each in _solved(case, runs):
        yield each
    for each in _state_of_suite(before, after, flaky):
        yield each


def _state_of_suite(
    before: TestRun, after: TestRun, flaky: list[TestResult]
) -> Iterator[Observation]:
    passed = sum(_ran(test) for test in after.tests if test.status == "passed")
    failing = [test for test in after.tests if test.status == "failed" and test not in flaky]
    if passed:
        yield held("no-test-lost", count=passed)
    elif not failing:
        yield unknown("nothing-open", "no-tests", reason=after.result.reason)
    if passed and after.result.reason:
        yield unknown("nothing-open", reason=after.result.reason)
    red_before = {test.id for test in before.tests if test.status == "failed"}
    if still := [test for test in failing if test.id in red_before]:
        yield unknown("nothing-open", "red", tests=still)
    if others := [test for test in failing if test.id not in red_before]:
        yield unknown("nothing-open", "no-baseline", tests=others)
    if flaky:
        yield unknown("nothing-open", "flaky", tests=flaky)


def left_out(run: TestRun) -> Iterator[Observation]:
    if run.is_early:
        yield unknown("nothing-open", "early")
    yield from (unknown("nothing-open", reason=note) for note in run.result.notes)


def in_question(case: Case, run: TestRun) -> list[TestResult]:
    """The tests that a repair is for: those that failed, did not compile, or come with it."""
    names = {*case.claim.new_tests, *(each.data.get("test") for each in case.problems(Check.TESTS))}
    files = set()
    for error in errors_of(case.start) if case.problems(Check.COMPILE) else ():
        if error.path in case.base.files and case.is_test(error.path):
            file = parse(case.base.source(error.path).text)
            member = file.member_at(error.span.line)
            if member and TEST_ANNOTATIONS.intersection(member.annotations):
                names.add(f"{file.binary_name(member)}#{member.name}")
            else:
                files.add(error.path)
    return [test for test in run.tests if test.name in names or test.path in files]


def _lost(case: Case, before: TestRun, after: TestRun) -> tuple[list[TestResult], list[TestResult]]:
    """Of the tests that passed: those that no longer do, and those that no longer run in full."""
    now = {test.id: test for test in after.tests}
    passed = [test for test in before.tests if test.status == "passed"]
    red = [now[t.id] for t in passed if t.id in now and now[t.id].status != "passed"]
    # Since an earlier snapshot, the user may have removed or disabled tests themselves.
    if before.compilation.snapshot.digest != case.base.digest:
        return [test for test in red if test.status != "skipped"], []
    return red, [t for t in passed if t.id not in now or _ran(now[t.id]) < _ran(t)]


def _ran(test: TestResult) -> int:
    return test.runs - test.skips


async def _flaky(
    case: Case, red: list[TestResult], before: TestRun, after: TestRun
) -> list[TestResult]:
    """Those that pass at times with the change, and fail at times without it."""
    # Running into a limit again would be slow, and is seldom chance.
    quick = [t for t in red if t.failures and not t.failures[0].kind.endswith("-limit")]
    if not quick or len(quick) < len(red):
        return []
    # One that fails each time after the tests that it depends on needs no more of the suite.
    if len(await _seen(case, after, quick, "passed")) < len(quick):
        return []
    if len(await _seen_in_suite(case, after, quick, "passed")) < len(quick):
        return []
    unlucky = await _seen_in_suite(case, before, quick, "failed")
    return [test for test in quick if test.id in unlucky]


async def _seen(case: Case, run: TestRun, tests: list[TestResult], status: str) -> Counter[str]:
    """How often each ends with `status` in a few more runs, after the tests that it depends on."""
    found: Counter[str] = Counter()
    for seed in range(RERUNS):
        results = await case.checker.rerun(run.compilation, tests, seed)
        found.update(test.id for test in results if test.status == status)
    return found


async def _seen_in_suite(
    case: Case, run: TestRun, tests: list[TestResult], status: str
) -> set[str]:
    """The ids of those that end with `status` in any of a few more runs of the whole suite."""
    found: set[str] = set()
    for _ in range(RERUNS):
        results = await case.checker.rerun_suites(run.compilation, tests)
        found |= {test.id for test in results if test.status == status}
        if len(found) == len(tests):
            break
    return found


async def _solved(case: Case, runs: Runs) -> AsyncIterator[Observation]:
    after, problems = runs.after, case.problems(Check.TESTS)
    for test in _failing_now_that_they_compile(case, runs):
        yield broken("problem-solved", "now-red", tests=[test], findings=failures_of([test], after))
    tests, is_solved = tests_behind(problems, after), True
    for problem in problems:
        own = tests_behind([problem], after)
        if {test.status for test in own} != {"passed"}:
            is_solved, red = False, [test for test in own if test.status != "passed"]
            how, found = "still-red" if red else "gone", failures_of(red, after)
            yield broken("problem-solved", how, tests=red, findings=found, unsolved=[problem])
    if not (tests and is_solved):
        return
    failures = await _seen(case, after, tests, "failed")
    flaky = {name for name, count in failures.items() if count < RERUNS}
    # One that never passes by itself may depend on others in a way that we do not see.
    if dependent := [test for test in tests if failures[test.id] == RERUNS]:
        flaky |= await _seen_in_suite(case, after, dependent, "failed")
    for test in tests:
        if test.id in flaky:
            yield broken("problem-solved", "flaky", tests=[test])
    if not flaky:
        yield held("problem-solved", "passes", tests=tests, count=RERUNS + 1)


def _failing_now_that_they_compile(case: Case, runs: Runs) -> list[TestResult]:
    """Those that held an error, and those without an earlier result that run what was written."""
    if not case.problems(Check.COMPILE):
        return []
    known = {test.id for test in runs.before.tests}
    tests = in_question(case, runs.after)
    for path, change in case.main_changes.items():
        written = {token.line for token in change.added if token.text not in ";{}()"}
        tests += [test for test in runs.after.covering(path, written) if test.id not in known]
    return [test for test in runs.after.tests if test.status == "failed" and test in tests]


async def coverage_of_changes(case: Case, runs: Runs) -> AsyncIterator[Observation]:
    passing = [test for test in runs.after.tests if test.status == "passed"]
    for path, change in case.main_changes.items():
        ran = runs.after.coverage(path, passing).lines
        changed = {token.line for token in change.added} & ran.keys()
        if unrun := sorted(line for line in changed if not ran[line]):
            how = "some" if len(unrun) < len(changed) else ""
            yield unknown("changes-tested", how, path=path, lines=unrun)
        elif changed:
            yield held("changes-tested", path=path)
