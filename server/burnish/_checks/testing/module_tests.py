"""The results of one module's tests, and who ran what."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from burnish._checks.results import TestResult
from burnish._checks.testing import suite_traits
from burnish._checks.testing.dependencies import Dependencies
from burnish._checks.testing.facts import ClassFacts, Facts
from burnish._checks.testing.module_view import Hits, ModuleView

_FEW_CLASSES = 4


@dataclass(frozen=True, eq=False)
class ModuleTests:
    """The results of all of a module's tests, for the classes in `view`."""

    view: ModuleView
    facts: Facts
    # In the order in which the build runs them.
    tests: Mapping[str, TestResult]
    # What ran once for many tests, and the part of that which ran in static initialisers.
    shared: Hits
    initialisers: Hits
    # New whenever something changed that any test might have read.
    epoch: str
    # The most steps that one static initialiser took.
    initialiser_steps: int
    # Whether all of them come from one run, and none from before an edit.
    is_one_run: bool = False
    # Tests to run again even if nothing has changed.
    doubted: frozenset[str] = frozenset()
    # Fields that too many tests changed in an earlier run. Fewer do when only some run again.
    churned: frozenset[str] = frozenset()

    def __getstate__(self) -> dict[str, object]:
        return {name: getattr(self, name) for name in self.__dataclass_fields__}

    @cached_property
    def dependencies(self) -> Dependencies:
        return self.dependencies_of(self.tests.values())

    def dependencies_of(self, tests: Iterable[TestResult]) -> Dependencies:
        """As if the module had no others."""
        return Dependencies(
            tests,
            is_ordered=lambda suite: suite_traits.is_ordered(self.view, _run_by(suite)),
            has_fixture=lambda suite: suite_traits.has_class_fixture(self.view, _run_by(suite)),
            churned=self.churned,
        )

    def shares_context(self, test: TestResult) -> bool:
        """Whether its singletons, such as Spring's beans, are those of other tests too."""
        if test.suite not in self._sharing:
            self._sharing[test.suite] = suite_traits.shares_context(self.view, _run_by([test]))
        return self._sharing[test.suite]

    def is_ordered_suite(self, tests: Sequence[TestResult]) -> bool:
        """Whether these are all the tests of one suite, in which they lean on each other."""
        suite = tests[0].suite
        is_all = self._suite_sizes[suite] == len(tests) and all(t.suite == suite for t in tests)
        return is_all and self.dependencies.is_ordered(suite)

    def facts_of(self, name: str) -> ClassFacts | None:
        if name not in self._facts_by_name:
            blob = self.view.blob_of(name)
            self._facts_by_name[name] = self.facts.get(blob.digest) if blob else None
        return self._facts_by_name[name]

    def is_abstract(self, name: str) -> bool:
        facts = self.facts_of(name)
        return bool(facts and facts.is_abstract)

    def users_of(self, name: str) -> list[TestResult]:
        """The tests that ran any of a class."""
        # An edit asks about a class or two, for which the index of all would not pay.
        if len(self._some_users) > _FEW_CLASSES:
            return self._users.get(name, [])
        if name not in self._some_users:
            self._some_users[name] = [test for test in self.tests.values() if name in test.hits]
        return self._some_users[name]

    def readers_of(self, name: str, holders: Collection[str]) -> set[str]:
        """The classes that may see what a class computed once, for one of `holders` to keep."""
        owners, new = {name}, {name}
        while new := self._mentioning(new, (one for one in holders if one not in owners)):
            owners |= new
        return self._mentioning(owners, self._users)

    def names(self, name: str, other: str) -> bool:
        return bool(self._mentioning([other], [name]))

    def triggers(self, tests: Collection[TestResult], name: str) -> bool:
        """Whether the static initialiser of a class of main code ran in one of these tests."""
        probe = self._initialiser_probe(name)
        return bool(probe) and any(test.hits.get(name, 0) & probe for test in tests)

    def _initialiser_probe(self, name: str) -> int:
        facts = None if self.view.is_test_class(name) else self.facts_of(name)
        return sum(1 << m.first for m in (facts.methods if facts else ()) if m.name == "<clinit>")

    def _mentioning(self, names: Iterable[str], classes: Iterable[str]) -> set[str]:
        mention = re.compile(b"|".join(re.escape(n.replace(".", "/").encode()) for n in names))
        blobs = ((name, self.view.blob_of(name)) for name in classes)
        return {name for name, blob in blobs if blob and mention.search(blob.data)}

    @cached_property
    def longest_setup(self) -> float:
        return max((test.setup_seconds for test in self.tests.values()), default=0.0)

    @cached_property
    def _suite_sizes(self) -> Counter[str]:
        return Counter(test.suite for test in self.tests.values())

    @cached_property
    def _facts_by_name(self) -> dict[str, ClassFacts | None]:
        return {}

    @cached_property
    def _sharing(self) -> dict[str, bool]:
        return {}

    @cached_property
    def _some_users(self) -> dict[str, list[TestResult]]:
        return {}

    @cached_property
    def _users(self) -> dict[str, list[TestResult]]:
        users: dict[str, list[TestResult]] = {}
        for test in self.tests.values():
            for name in test.hits:
                users.setdefault(name, []).append(test)
        return users


def _run_by(tests: Iterable[TestResult]) -> set[str]:
    return {name for test in tests for name in (test.suite, *test.hits)}
