"""Each new test asserts something, passes repeatedly and in any order, and earns its place."""

from collections.abc import Iterator, Sequence

from burnish._checks.checker import TestRun
from burnish._checks.results import Coverage, TestResult
from burnish._checks.testing.queries import failures_of, main_files_run_by
from burnish._core.findings import Finding
from burnish._core.wording import counted
from burnish._syntax.assertions import flaw_in_test, only_runs
from burnish._syntax.source import JavaFile, Member
from burnish._syntax.testing.members import TEST_ANNOTATIONS
from burnish._verify.case import Case, RefusedError
from burnish._verify.measures import mutants_of
from burnish._verify.testing import RERUNS, why_not_passed


def added_tests(case: Case) -> dict[str, tuple[JavaFile, Member]]:
    """The test methods that the candidate adds. One that a syntax error hid is not new."""
    return {
        f"{change.new.binary_name(member)}#{member.name}": (change.new, member)
        for path, change in case.test_changes.items()
        if path not in case.unparsed or case.claim.kind != "repair"
        for member in change.added_members
        if member.kind == "method" and TEST_ANNOTATIONS.intersection(member.annotations)
    }


def require_sound(case: Case) -> None:
    added = added_tests(case)
    if case.claim.kind == "tests" and not added:
        raise RefusedError(["It adds no test."])
    _reject({name: flaw for name, test in added.items() if (flaw := flaw_in_test(*test))})


async def check_new_tests(case: Case, before: TestRun, after: TestRun) -> None:
    names = {*added_tests(case), *case.claim.new_tests}
    if not names:
        return
    tests = [test for test in after.tests if test.name in names]
    missing = dict.fromkeys(sorted(names - {t.name for t in tests}), "is not run by the build")
    red = {test.name: why_not_passed(test) for test in tests if test.status != "passed"}
    _reject(missing | red, failures_of(tests, after))
    await _require_steady(case, tests, after)
    summary = (
        f"{counted(len(tests), 'new test')}: each asserts something, and passed {RERUNS + 1} times"
    )
    case.shown.append(f"{summary} in different orders.")
    if case.claim.kind == "tests":
        await _require_gain(case, tests, before, after)
    elif case.claim.kind == "repair":
        await _require_red_before(case, tests)


async def _require_steady(case: Case, tests: list[TestResult], after: TestRun) -> None:
    """Their neighbours run with them, as a new test may disturb an old one."""
    checker = case.context.checker
    classes = {test.class_name for test in tests}
    old = [
        t
        for t in after.tests
        if t.class_name in classes and t.status == "passed" and t not in tests
    ]
    for seed in range(RERUNS):
        results = await checker.rerun(after.compilation, [*old, *tests], seed, _ids(tests))
        failed = [test for test in results if test.status != "passed"]
        own = [test.name for test in failed if test.name in {new.name for new in tests}]
        _reject(dict.fromkeys(own, "fails when it runs again, or in another order"))
        if failed:
            await _reject_disturbers(case, tests, old, after, seed)


async def _reject_disturbers(
    case: Case, tests: list[TestResult], old: list[TestResult], after: TestRun, seed: int
) -> None:
    async def all_pass(chosen: list[TestResult]) -> bool:
        for other in range(seed, seed + RERUNS):
            results = await case.context.checker.rerun(
                after.compilation, chosen, other, _ids(tests)
            )
            if any(test.status != "passed" for test in results):
                return False
        return True

    if await all_pass(old):
        guilty = [test for test in tests if not await all_pass([*old, test])] or tests
        _reject({test.name: "makes another test fail, in some orders" for test in guilty})


async def _require_gain(
    case: Case, tests: list[TestResult], before: TestRun, after: TestRun
) -> None:
    paths = case.claim.subjects or main_files_run_by(tests, after)
    passing = [test for test in before.tests if test.status == "passed"]
    covered = {path: set(_reached(before.coverage(path, passing))) for path in paths}
    # Any call covers something, so a test that checks no result has to kill.
    weak = {name for name, test in added_tests(case).items() if only_runs(*test)}
    idle = [
        test
        for test in tests
        if test.name in weak
        or all(covered[path].issuperset(_reached(after.coverage(path, [test]))) for path in paths)
    ]
    if idle:
        results = await mutants_of(case, before, paths)
        alive = {r.mutant.key for r in results if r.is_alive}
        mutants = [r.mutant for r in await mutants_of(case, after, paths) if r.mutant.key in alive]
        kills = await case.context.checker.kills(after, mutants, idle)
        killers = {test_id for ids in kills.values() for test_id in ids}
        why = "kills no surviving mutant and covers no new branch"
        _reject({test.name: why for test in idle if test.id not in killers})
    case.shown.append("Each new test kills a surviving mutant or covers a new branch.")


async def _require_red_before(case: Case, tests: list[TestResult]) -> None:
    """A test that comes with a repair earns its place by showing the bug."""
    checker = case.context.checker
    unrepaired = case.base.with_files({p: case.candidate.files[p].data for p in case.test_changes})
    compilation = await checker.compile(unrepaired)
    if compilation.ok:
        results = await checker.rerun(compilation, tests, 0)
        _reject({t.name: "passes without the fix too" for t in results if t.status == "passed"})
    case.shown.append("Without the fix, each new test fails.")


def _ids(tests: list[TestResult]) -> set[str]:
    return {test.id for test in tests}


def _reached(coverage: Coverage) -> Iterator[tuple[int, int | None]]:
    yield from ((line, None) for line, ran in coverage.lines.items() if ran)
    for line, ways in coverage.branches.items():
        yield from ((line, way) for way, taken in enumerate(ways) if taken)


def _reject(reasons: dict[str, str], findings: Sequence[Finding] = ()) -> None:
    if reasons:
        sentences = (f"The new test {n.partition('#')[2]} {why}." for n, why in reasons.items())
        raise RefusedError(sentences, findings, rejected_tests=reasons)
