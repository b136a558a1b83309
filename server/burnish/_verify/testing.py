"""The tests that passed still run and pass, and those that were to be fixed now do."""

from collections import Counter
from collections.abc import Sequence

from burnish._checks.checker import TestRun
from burnish._checks.compiling.compilation import is_compiled
from burnish._checks.results import TestResult
from burnish._checks.testing.queries import failures_of, tests_behind
from burnish._core.findings import Check
from burnish._core.wording import counted, file_name, listed, shortened
from burnish._verify.case import Case, RefusedError
from burnish._verify.context import VerifierContext

RERUNS = 3
# Below this, running the whole suite costs no more than checking the selection.
_QUICK_SUITE_SECONDS = 3


def _short_name(test: TestResult) -> str:
    return test.name.rpartition(".")[2]


def why_not_passed(test: TestResult) -> str:
    """A phrase that follows the test's name."""
    if test.status == "failed" and test.failures:
        failure = test.failures[0]
        return f"fails: {shortened(failure.message or failure.exception, 200).rstrip('.')}"
    return "fails" if test.status == "failed" else "does not run"


async def may_refuse_early(context: VerifierContext, before: TestRun, early: TestRun) -> bool:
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
    again = await context.checker.rerun(before.compilation, earlier, 0)
    return {t.id: _messages(t) for t in again} == {t.id: _messages(t) for t in earlier}


def _messages(test: TestResult) -> list[tuple[str, str]]:
    return [(failure.exception, failure.message) for failure in test.failures]


async def check_tests(case: Case, before: TestRun, after: TestRun) -> None:
    """`before` is of the start or, if that does not compile, of the last snapshot that did."""
    if after.errors:
        raise RefusedError([f"The tests could not run: {' '.join(after.errors)}"])
    flaky = await _require_none_broken(case, before, after)
    await _require_fixed(case, after)
    _note_suite(case, before, after, flaky)
    if case.claim.kind != "clean-up":
        _note_unrun_lines(case, after)


async def _require_none_broken(case: Case, before: TestRun, after: TestRun) -> list[TestResult]:
    """Returns the tests that were let off because they fail at times without the change."""
    now = {test.id: test for test in after.tests}
    passed = [test for test in before.tests if test.status == "passed"]
    broken = [now[t.id] for t in passed if t.id in now and now[t.id].status != "passed"]
    lost = []
    # Since an earlier snapshot, the user may have removed or disabled tests themselves.
    if before.compilation.snapshot.digest == case.base.digest:
        lost = [t for t in passed if t.id not in now or _ran(now[t.id]) < _ran(t)]
    else:
        broken = [test for test in broken if test.status != "skipped"]
    flaky = await _flaky(case, broken, before, after)
    broken = [test for test in broken if test not in flaky]
    if broken or lost:
        reasons = [f"{_short_name(t)} passed before, and now {why_not_passed(t)}." for t in broken]
        reasons += [f"{_short_name(t)} no longer runs in full." for t in lost if not broken]
        raise RefusedError(reasons, failures_of(broken, after))
    return flaky


def _ran(test: TestResult) -> int:
    return test.runs - test.skips


async def _flaky(
    case: Case, broken: list[TestResult], before: TestRun, after: TestRun
) -> list[TestResult]:
    """Those that pass at times with the change, and fail at times without it."""
    # Running into a limit again would be slow, and is seldom chance.
    quick = [t for t in broken if t.failures and not t.failures[0].kind.endswith("-limit")]
    if not quick or len(quick) < len(broken):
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
        results = await case.context.checker.rerun(run.compilation, tests, seed)
        found.update(test.id for test in results if test.status == status)
    return found


async def _seen_in_suite(
    case: Case, run: TestRun, tests: list[TestResult], status: str
) -> set[str]:
    """The ids of those that end with `status` in any of a few more runs of the whole suite."""
    found: set[str] = set()
    for _ in range(RERUNS):
        results = await case.context.checker.rerun_suites(run.compilation, tests)
        found |= {test.id for test in results if test.status == status}
        if len(found) == len(tests):
            break
    return found


async def _require_fixed(case: Case, after: TestRun) -> None:
    problems = case.problems(Check.TESTS)
    tests = tests_behind(problems, after)
    unsolved = [
        problem
        for problem in problems
        if {test.status for test in tests_behind([problem], after)} != {"passed"}
    ]
    if unsolved:
        red = [test for test in tests if test.status != "passed"]
        reasons = [f"{_short_name(test)} still {why_not_passed(test)}." for test in red]
        raise RefusedError(
            reasons or ["The test no longer runs."], failures_of(red, after), unsolved
        )
    if not tests:
        return
    failures = await _seen(case, after, tests, "failed")
    unsteady = {name for name, count in failures.items() if count < RERUNS}
    # One that never passes by itself may depend on others in a way that we do not see.
    if dependent := [test for test in tests if failures[test.id] == RERUNS]:
        unsteady |= await _seen_in_suite(case, after, dependent, "failed")
    if unsteady:
        raise RefusedError(
            f"{_short_name(t)} passes only at times." for t in tests if t.id in unsteady
        )
    case.shown.append(f"Failed before and passes now, {RERUNS + 1} times: {_names(tests)}.")


def _note_suite(case: Case, before: TestRun, after: TestRun, flaky: list[TestResult]) -> None:
    passed = sum(_ran(test) for test in after.tests if test.status == "passed")
    failing = [test for test in after.tests if test.status == "failed" and test not in flaky]
    if passed:
        verb = "passes" if passed == 1 else "pass"
        case.shown.append(f"{counted(passed, 'test')} {verb}, and none that passed is lost.")
    elif not failing:
        case.not_shown.append(f"No test ran. {after.result.reason or ''}".strip())
    red_before = {test.id for test in before.tests if test.status == "failed"}
    if still := [test for test in failing if test.id in red_before]:
        case.not_shown.append(f"Failing, as before the change: {_names(still)}.")
    if unknown := [test for test in failing if test.id not in red_before]:
        case.not_shown.append(f"Failing, with no earlier run to compare with: {_names(unknown)}.")
    if flaky:
        case.not_shown.append(f"Flaky, with and without the change: {_names(flaky)}.")
    case.not_shown += after.result.notes
    if passed and after.result.reason:
        case.not_shown.append(after.result.reason)


def _note_unrun_lines(case: Case, after: TestRun) -> None:
    passing = [test for test in after.tests if test.status == "passed"]
    for path, change in case.main_changes.items():
        ran = after.coverage(path, passing).lines if is_compiled(after.compilation, path) else {}
        changed = {token.line for token in change.added} & ran.keys()
        unrun = sorted(line for line in changed if not ran[line])
        name = file_name(path)
        if unrun and len(unrun) == len(changed):
            case.not_shown.append(f"No test covers the changed lines of {name}.")
        elif unrun:
            case.not_shown.append(f"No test covers these changed lines of {name}: {listed(unrun)}.")
        elif changed:
            case.shown.append(f"Passing tests run every changed line of {name}.")


def _names(tests: Sequence[TestResult]) -> str:
    return listed(map(_short_name, tests))
