"""What a new test is worth: it adds to the others, and it fails when the code is wrong."""

from collections.abc import AsyncIterator, Iterator

from burnish._checks.checker import TestRun
from burnish._checks.results import Coverage, Mutant, TestResult
from burnish._checks.testing.queries import lines_run, main_files_run_by
from burnish._syntax.assertions import only_runs
from burnish._syntax.source import JavaFile, Member, parse
from burnish._verify.case import Case, Runs
from burnish._verify.observations import Observation, broken, held
from burnish._verify.rules.new_tests import added_tests, new_in
from burnish._verify.rules.testing import in_question

# More would keep the runners busy, on mutants that no test is left for.
_MUTANTS_AT_ONCE = 8
# Two for each type, as a test may expect the very first.
_WRONG_RESULTS = {
    "void": [""],
    "": [""],
    "boolean": ["return false;", "return true;"],
    "String": ['return "?";', "return null;"],
    **{
        number: ["return 0;", "return 1;"]
        for number in ("byte", "char", "short", "int", "long", "float", "double")
    },
}


async def gain(case: Case, runs: Runs) -> AsyncIterator[Observation]:
    if not case.claim.needs_gain:
        return
    before, after, tests = runs.before, runs.after, new_in(case, runs.after)
    paths = case.claim.subjects or main_files_run_by(tests, after)
    passing = [test for test in before.tests if test.status == "passed"]
    covered = {path: set(_reached(before.coverage(path, passing))) for path in paths}
    # Running a branch shows nothing, so a test that checks no result has to kill.
    weak = {name for name, test in added_tests(case).items() if only_runs(*test)}
    idle = [
        test
        for test in tests
        if test.name in weak
        or all(covered[path].issuperset(_reached(after.coverage(path, [test]))) for path in paths)
    ]
    if idle:
        # Main code is the same before and after, and so are the claim's lines and the mutants.
        lines = None if case.claim.lines is None else dict.fromkeys(paths, case.claim.lines)
        mutation = await case.checker.mutation(before, paths, lines=lines, extras=True)
        mutants = [
            result.mutant
            for result in mutation.results
            if result.is_alive
            and (lines is None or result.mutant.line in lines[result.mutant.path])
        ]
        idle = await _killing_none(case, after, idle, mutants, by_assertion=False)
    for each in [broken("new-tests-gain", new_test=t.name) for t in idle] or [
        held("new-tests-gain")
    ]:
        yield each


async def on_wrong_code(case: Case, runs: Runs) -> AsyncIterator[Observation]:
    run = runs.after
    written = [*new_in(case, run), *in_question(case, run)]
    if not (tests := [test for test in run.tests if test in written and test.status == "passed"]):
        return
    # What a test is about trips its assertions. What it only passes through mostly crashes it.
    for path in sorted(main_files_run_by(tests, run), key=lambda p: p not in case.claim.subjects):
        tests = tests and await _passing_on_mutants(case, run, path, tests)
        tests = tests and await _passing_on_wrong_methods(case, run, path, tests)
    for each in [broken("tests-can-fail", new_test=t.name) for t in tests] or [
        held("tests-can-fail")
    ]:
        yield each


async def _passing_on_mutants(
    case: Case, run: TestRun, path: str, tests: list[TestResult]
) -> list[TestResult]:
    """A crash counts as passing, since it says nothing for a test's assertions."""
    # This lists the mutants with what is known of them, and runs none.
    listing = await case.checker.mutation(run, [path], lines={path: ()}, extras=True)
    killed = [result for result in listing.results if result.verdict in ("killed", "pending")]
    ids = {test.id for test in tests}
    killed.sort(key=lambda result: (result.killer not in ids, len(result.covering)))
    return await _killing_none(case, run, tests, [r.mutant for r in killed], by_assertion=True)


async def _passing_on_wrong_methods(
    case: Case, run: TestRun, path: str, tests: list[TestResult]
) -> list[TestResult]:
    file = parse(text := case.candidate.source(path).text)
    lines = {test.id: lines_run(run, path, [test]) for test in tests}

    def running(method: Member) -> list[TestResult]:
        return [test for test in tests if not lines[test.id].isdisjoint(method.lines)]

    for method in sorted(file.methods, key=lambda method: len(running(method))):
        for wrong_text in _with_a_wrong_body(text, file, method):
            if (some := running(method)) and (wrong := await case.variant({path: wrong_text})).ok:
                noticed = {
                    test.id
                    for test in await case.checker.rerun(wrong, some, 0)
                    if any(failure.kind == "wrong-answer" for failure in test.failures)
                }
                tests = [test for test in tests if test.id not in noticed]
    return tests


async def _killing_none(
    case: Case, run: TestRun, tests: list[TestResult], mutants: list[Mutant], *, by_assertion: bool
) -> list[TestResult]:
    for start in range(0, len(mutants), _MUTANTS_AT_ONCE):
        if tests:
            some = mutants[start : start + _MUTANTS_AT_ONCE]
            kills = await case.checker.kills(run, some, tests, by_assertion=by_assertion)
            tests = [test for test in tests if all(test.id not in ids for ids in kills.values())]
    return tests


def _with_a_wrong_body(text: str, file: JavaFile, method: Member) -> Iterator[str]:
    if body := method.body:
        for code in _WRONG_RESULTS.get(file.field_of(method.node, "type"), ["return null;"]):
            yield f"{text[: body.start_byte]}{{ {code} }}{text[body.end_byte :]}"


def _reached(coverage: Coverage) -> Iterator[tuple[int, int | None]]:
    yield from ((line, None) for line, ran in coverage.lines.items() if ran)
    for line, ways in coverage.branches.items():
        yield from ((line, way) for way, taken in enumerate(ways) if taken)
