"""Which of a mutant's tests run when, and which mutants share a run of the rest."""

from collections import Counter
from collections.abc import Collection, Sequence

from burnish._checks.mutation.reach import is_direct, runs_in_setup
from burnish._checks.results import Mutant, TestResult
from burnish._checks.testing.module_tests import ModuleTests

SLOW_SECONDS = 1.5
_FIRST_SECONDS = 0.25
_FIRST_SIZE = 48
# Tests that take longer than this in all are worth sharing with other mutants.
_ALONE_SECONDS = 1.0
_GROUP_SIZE = 12
# What a fresh loader adds, which tests that change static state need.
_LOADER_SECONDS = 0.05


def effort_of(module: ModuleTests, test: TestResult) -> float:
    """About how many seconds it takes to try a test on a mutant."""
    loader = _LOADER_SECONDS * module.dependencies.changes_state(test)
    return test.cost + test.setup_seconds / 10 + loader


def first_sample(
    module: ModuleTests, mutant: Mutant, tests: Sequence[TestResult]
) -> list[TestResult]:
    """The likeliest of the quick ones, and all that run it in a context, which is kept. Where none
    can be kept, one class's tests show whether a context still starts."""
    plain = _likeliest(module, tests, _FIRST_SECONDS)[:_FIRST_SIZE]
    in_context = list(filter(module.shares_context, tests))
    if runs_in_setup(module, mutant):
        in_context = [test for test in in_context if test.suite == in_context[0].suite]
    else:
        in_context = [test for test in in_context if is_direct(mutant, test)]
    chosen = {test.id for test in (*plain, *in_context)}
    return [test for test in tests if test.id in chosen]


def second_sample(module: ModuleTests, tests: Sequence[TestResult]) -> list[TestResult]:
    return _likeliest(module, tests, _ALONE_SECONDS)


def is_enough(
    module: ModuleTests, sample: Sequence[TestResult], tests: Sequence[TestResult]
) -> bool:
    """Whether a run of the sample, in any order, can show a survivor."""
    return len(sample) == len(tests) and not module.dependencies.churned_by(tests)


def _likeliest(
    module: ModuleTests, tests: Sequence[TestResult], seconds: float
) -> list[TestResult]:
    """Until they take `seconds`, with the tests that have to run before them."""
    sample, paid = [], set[str]()
    for test in tests:
        if seconds <= 0:
            break
        company, cost = module.dependencies.company_of(test)
        if cost <= SLOW_SECONDS and not (test.needs_own_jvm or module.shares_context(test)):
            sample.append(test)
            seconds -= sum(each.cost for each in company if each.id not in paid)
            paid.update(each.id for each in company)
    return sample


def groups_of(module: ModuleTests, mutants: Collection[Mutant]) -> list[list[Mutant]]:
    """No two of a group are in one method, or in methods of which one calls the other."""
    groups: list[list[Mutant]] = []
    # A method's mutants need a group each, which the others can then fill.
    crowds = Counter((mutant.class_name, mutant.method) for mutant in mutants)
    for mutant in sorted(mutants, key=lambda one: -crowds[one.class_name, one.method]):
        for group in groups:
            if len(group) < _GROUP_SIZE and not any(_meet(module, mutant, one) for one in group):
                group.append(mutant)
                break
        else:
            groups.append([mutant])
    return groups


def _meet(module: ModuleTests, one: Mutant, other: Mutant) -> bool:
    is_same = (one.class_name, one.method) == (other.class_name, other.method)
    return is_same or _calls(module, one, other) or _calls(module, other, one)


def _calls(module: ModuleTests, caller: Mutant, callee: Mutant) -> bool:
    facts = module.facts_of(caller.class_name)
    methods = facts.methods if facts else ()
    return any(m.name == caller.method and callee.method in m.calls for m in methods)
