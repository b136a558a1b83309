"""Which of a mutant's tests run when, and which mutants share a run of the slow ones."""

from collections.abc import Iterable, Sequence

from burnish._checks.results import Mutant, TestResult
from burnish._checks.testing.module_tests import ModuleTests

SLOW_SECONDS = 1.5
_SAMPLE_SECONDS = 0.25
_SAMPLE_SIZE = 48
_GROUP_SIZE = 12


def is_slow(module: ModuleTests, test: TestResult) -> bool:
    """In a fresh loader, where a context has to be built again."""
    return test.seconds > SLOW_SECONDS or module.shares_context(test)


def sample_of(module: ModuleTests, tests: Sequence[TestResult]) -> list[TestResult]:
    """The likeliest of the quick ones, and all that a context which is kept makes quick."""
    sample, spent = [], 0.0
    for test in tests:
        if module.shares_context(test):
            sample.append(test)
        elif spent < _SAMPLE_SECONDS and len(sample) < _SAMPLE_SIZE and not is_slow(module, test):
            sample.append(test)
            spent += test.seconds
    return sample


def groups_of(module: ModuleTests, mutants: Iterable[Mutant]) -> list[list[Mutant]]:
    """No two of a group are in one method, or in methods of which one calls the other."""
    groups: list[list[Mutant]] = []
    for mutant in mutants:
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
