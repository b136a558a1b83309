"""Which tests reach a mutant."""

from functools import cache, partial

from burnish._checks.compiling.compilation import class_file
from burnish._checks.mutation.source import matches_glob
from burnish._checks.results import Mutant, TestResult
from burnish._checks.testing.module_tests import ModuleTests
from burnish._checks.testing.run import TestRun

# Tests, with the module that they run in.
Tests = list[tuple[ModuleTests, list[TestResult]]]


def can_judge(module: ModuleTests, test: TestResult) -> bool:
    """Whether its failure under a mutant would be a kill."""
    return test.status == "passed" and _takes_part(module, test)


def runs_in_setup(module: ModuleTests, mutant: Mutant) -> bool:
    """Whether it has a part in what is made once for many tests, so that no loader can be kept."""
    return bool(module.shared.get(mutant.class_name, 0) & mutant.reach)


def is_direct(mutant: Mutant, test: TestResult) -> bool:
    """As against a test that may only be handed what the mutant computed for another."""
    return bool(test.hits.get(mutant.class_name, 0) & mutant.infection)


def _takes_part(module: ModuleTests, test: TestResult) -> bool:
    """One that does not pass kills nothing, but may hand the mutant's work on to one that does."""
    excluded = module.view.module.pit.excluded_test_classes
    return test.can_be_repeated and not (excluded and matches_glob(test.class_name, excluded))


class Reach:
    def __init__(self, run: TestRun) -> None:
        self._run = run
        # The mutants of a class ask the same over and over.
        self._modules = cache(partial(_modules_with, run))
        self._readers_of = cache(ModuleTests.readers_of)
        self._paths_through = cache(_paths_through)
        self._reading = cache(_tests_reading)

    def covering(self, mutant: Mutant) -> tuple[str, ...]:
        """The ids of the passing tests that run it, or use what an initialiser made with it."""
        modules = self._modules(mutant.path, mutant.class_name)
        found = (self._hitting(module, mutant, mutant.reach) for module in modules)
        passing = ([test.id for test in tests if test.status == "passed"] for tests in found)
        return tuple(name for names in passing for name in sorted(names))

    def infected(self, mutant: Mutant) -> Tests:
        """Those in which the mutant may compute other values, or that may be handed such a value
        by a shared context. Others can notice it only through static state, which its run shows."""
        found: Tests = []
        for module in self._modules(mutant.path, mutant.class_name):
            tests = self._hitting(module, mutant, mutant.infection)
            if mutant.callee:
                tests = _where_it_acts(mutant, module, tests)
            if tests:
                more = self._through_context(module, mutant, tests)
                found.append((module, list({test.id: test for test in (*tests, *more)}.values())))
        return found

    def _hitting(self, module: ModuleTests, mutant: Mutant, mask: int) -> list[TestResult]:
        name = mutant.class_name
        # What an initialiser computed is there for all, whichever test happened to trigger it.
        if module.initialisers.get(name, 0) & mask:
            return self._reading(module, name)
        paths = self._paths_through(module, name)
        return [test for hits, tests in paths.items() if hits & mask for test in tests]

    def _through_context(
        self, module: ModuleTests, mutant: Mutant, direct: list[TestResult]
    ) -> list[TestResult]:
        """A singleton keeps what it has computed for one test, as Spring's caches do."""
        sharing = [test for test in direct if module.shares_context(test)]
        if not sharing:
            return []
        ran = {name for test in sharing for name in test.hits}
        holders = frozenset(name for name in ran if not module.view.is_test_class(name))
        return [
            test
            for reader in sorted(self._readers_of(module, mutant.class_name, holders))
            for test in module.users_of(reader)
            # Starting the context runs every bean, and uses none.
            if test.hits[reader] & ~module.shared.get(reader, 0)
            and module.shares_context(test)
            and can_judge(module, test)
        ]

    def awaits_slow_tests(self, mutant: Mutant) -> bool:
        run = self._run
        return run.is_provisional or any(mutant.class_name in test.hits for test in run.postponed)


def _modules_with(run: TestRun, path: str, name: str) -> list[ModuleTests]:
    compiled = run.compilation.set_of(path)
    assert compiled
    file = class_file(compiled.source_set.output, name)
    return [module for module in run.modules if module.view.file_of(name) == file]


def _tests_reading(module: ModuleTests, name: str) -> list[TestResult]:
    """The tests that may see what the code of a class computed in a static initialiser."""
    readers = module.readers_of(name, module.initialisers)
    tests = (test for test in module.tests.values() if not readers.isdisjoint(test.hits))
    return [test for test in tests if _takes_part(module, test)]


def _paths_through(module: ModuleTests, name: str) -> dict[int, list[TestResult]]:
    """Tests by the probes of a class that they hit. Most of them hit the same."""
    paths: dict[int, list[TestResult]] = {}
    for test in module.users_of(name):
        if _takes_part(module, test):
            paths.setdefault(test.hits[name], []).append(test)
    return paths


def _where_it_acts(
    mutant: Mutant, module: ModuleTests, tests: list[TestResult]
) -> list[TestResult]:
    """A call to a check that never fires, such as one for null, is not missed."""
    owner, name, descriptor = mutant.callee
    facts = None if module.view.is_test_class(owner) else module.facts_of(owner)
    methods = {(m.name, m.descriptor): m for m in (facts.methods if facts else ())}
    callee = methods.get((name, descriptor))
    initialises = owner != mutant.class_name and ("<clinit>", "()V") in methods
    if not callee or not callee.size or initialises:
        return tests
    effects = callee.effects << callee.first
    if module.initialisers.get(owner, 0) & effects:
        return tests

    def may_notice(test: TestResult) -> bool:
        hits = test.hits.get(owner, 0)
        # Where the callee never ran, the test has mocked it, and may verify the call.
        return bool(hits & effects) or not hits >> callee.first & 1

    return list(filter(may_notice, tests))
