"""An updated test still kills the mutants that it killed."""

from collections import Counter, defaultdict
from collections.abc import AsyncIterator, Collection, Sequence

from burnish._checks.checker import TestRun
from burnish._checks.results import Mutant
from burnish._checks.testing.queries import main_files_run_by, tests_behind
from burnish._core.findings import Check
from burnish._syntax.testing.members import TEST_ANNOTATIONS
from burnish._verify.case import Case, Runs
from burnish._verify.observations import Observation, broken, held, unknown

# A mutant's key changes with its line. Its rank among its like in the method does not.
_Place = tuple[tuple[str, ...], int]


async def lost_kills(case: Case, runs: Runs) -> AsyncIterator[Observation]:
    """A red test kills nothing, so what it used to kill is known only from the last green run."""
    checker, green, before, after = case.checker, case.context.last_green, runs.before, runs.after
    if green:
        before = await checker.early_tests(await checker.compile(green))
    else:
        yield unknown("nothing-open", "no-green")
    names = _tests_affected(case, after)
    paths = main_files_run_by([t for t in (*before.tests, *after.tests) if t.name in names], after)
    killed = await _killed(case, before, names, await _mutants(case, before, paths))
    mutants = await _mutants(case, after, paths)
    at_stake = {place: mutant for place, mutant in mutants.items() if place in killed}
    kept = await _killed(case, after, names, at_stake)
    missed = [mutant for place, mutant in at_stake.items() if place not in kept]
    for mutant in await _alive(case, after, missed):
        yield broken("kills-kept", path=mutant.path, mutant=mutant)
    if green:
        yield held("kills-kept", count=len(at_stake))


def _tests_affected(case: Case, run: TestRun) -> set[str]:
    """The failing ones, and all those of a file in which a helper or a field changes."""
    shared = {
        path
        for path, change in case.test_changes.items()
        for member in (*dict(change.changed_members), *change.added_members)
        if TEST_ANNOTATIONS.isdisjoint(member.annotations)
    }
    failing = tests_behind(case.problems(Check.TESTS), run)
    return {test.name for test in run.tests if test.path in shared or test in failing}


async def _mutants(case: Case, run: TestRun, paths: Sequence[str]) -> dict[_Place, Mutant]:
    """Lists them, and runs none."""
    present = [path for path in paths if path in run.compilation.snapshot.files]
    listing = await case.checker.mutation(run, present, lines=dict.fromkeys(present, ()))
    ranks: Counter[tuple[str, ...]] = Counter()
    places: dict[_Place, Mutant] = {}
    for mutant in sorted((result.mutant for result in listing.results), key=lambda m: m.index):
        kind = (mutant.class_name, mutant.method, mutant.descriptor, mutant.mutator)
        ranks[kind] += 1
        places[kind, ranks[kind]] = mutant
    return places


async def _killed(
    case: Case, run: TestRun, names: Collection[str], mutants: dict[_Place, Mutant]
) -> set[_Place]:
    tests = [test for test in run.tests if test.name in names and test.status == "passed"]
    kills = await case.checker.kills(run, mutants.values(), tests)
    return {place for place, mutant in mutants.items() if kills.get(mutant.key)}


async def _alive(case: Case, run: TestRun, mutants: list[Mutant]) -> list[Mutant]:
    """Those that no other test notices either."""
    lines = defaultdict(set)
    for mutant in mutants:
        lines[mutant.path].add(mutant.line)
    mutation = await case.checker.mutation(run, list(lines), lines=lines)
    alive = {r.mutant.key for r in mutation.results if r.is_alive}
    return [mutant for mutant in mutants if mutant.key in alive]
