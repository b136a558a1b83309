"""Which of a module's tests depend on which: by a declared order, or through static state."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from functools import cache
from itertools import count
from operator import attrgetter

from burnish._checks.results import StaticUse, TestResult

# With more, a field is a counter or a growing cache, and each test would need all before it.
_MOST_WRITERS = 32

# Is asked about all the tests of one suite.
SuiteTrait = Callable[[list[TestResult]], bool]


class Dependencies:
    def __init__(
        self,
        tests: Iterable[TestResult],
        is_ordered: SuiteTrait,
        has_fixture: SuiteTrait,
        churned: frozenset[str] = frozenset(),
    ) -> None:
        """`tests` are in the build's order. Too many of them have changed `churned` before."""
        self.tests = [test for test in tests if test.can_be_repeated]
        self._places = dict(zip(map(attrgetter("id"), self.tests), count(), strict=False))
        writers: dict[str, list[TestResult]] = defaultdict(list)
        for test in (test for test in self.tests if test.statics.changed):
            for field in test.statics.changed:
                writers[field].append(test)
        self.churning = churned | {f for f, some in writers.items() if len(some) > _MOST_WRITERS}
        self._writers = writers
        self.changing = frozenset(writers)
        self._shared = self.changing - self.churning
        self._suite = cache(lambda suite: [test for test in self.tests if test.suite == suite])
        self._company = cache(lambda place: self._with_cost(self.tests[place]))
        self._has_fixture = cache(lambda suite: has_fixture(self._suite(suite)))
        self.is_ordered = cache(lambda suite: is_ordered(self._suite(suite)))

    def in_order(self, tests: Iterable[TestResult]) -> list[TestResult]:
        """Each once. One that is not known comes last."""
        return sorted({test.id: test for test in tests}.values(), key=self._place)

    def with_prerequisites(self, tests: Iterable[TestResult]) -> list[TestResult]:
        """With the tests that leave these the state that they meet in the build, in its order."""
        return self._closure(tests, self._prerequisites, set())

    def company_of(self, test: TestResult) -> tuple[list[TestResult], float]:
        """The test with its prerequisites, and the seconds that they take together."""
        return self._company(self._place(self._leader(test)))

    def changes_state(self, test: TestResult) -> bool:
        """Whether it, or a test that has to run before it, changes a static field."""
        return bool(test.statics.changed) or any(
            self._earlier_writers(test.statics, self._place(test))
        )

    def is_needed(self, test: TestResult) -> bool:
        """Whether a later test may have to run after it."""
        return not self._shared.isdisjoint(test.statics.changed) or self.is_ordered(test.suite)

    def groups(
        self, tests: Collection[TestResult], apart: Collection[str] = ()
    ) -> list[list[TestResult]]:
        """These and their prerequisites, as near to the order given as their dependencies allow.

        A group runs in one go, since a class's set-up and tear-down would run again after a break.
        Only the tests in `apart` are let go of their class.
        """
        chosen = self.with_prerequisites(tests)
        writing = {test.suite for test in chosen if self._shared & test.statics.changed.keys()}
        writing = set(filter(self._has_fixture, writing))

        def predecessors(test: TestResult) -> Iterator[TestResult]:
            yield from self._prerequisites(test)
            if test.suite in writing and test.id not in apart:
                yield from (t for t in chosen if t.suite == test.suite and t.id not in apart)
            if changed := self._shared & test.statics.changed.keys():
                earlier = (other for other in chosen if self._place(other) < self._place(test))
                yield from (other for other in earlier if changed & other.statics.used)

        placed: set[str] = set()
        groups = (self._closure([test], predecessors, placed) for test in tests)
        return [group for group in groups if group]

    def state_of(self, tests: Iterable[TestResult]) -> list[str]:
        """The fields that these use, of those that any test changes."""
        return sorted({field for test in tests for field in self.changing & test.statics.used})

    def churned_by(self, tests: Iterable[TestResult]) -> set[str]:
        """The fields that these change and that too many others do for `groups` to heed them."""
        return {field for test in tests for field in test.statics.changed if field in self.churning}

    def disturbed(self, observed: Mapping[str, StaticUse]) -> set[str]:
        """The fields that a run of some tests has left otherwise than the same tests did before."""
        fields: set[str] = set()
        for name, now in observed.items():
            place = self._places.get(name)
            before = {} if place is None else self.tests[place].statics.changed
            if before or now.changed:
                fields.update(field for field, _ in before.items() ^ now.changed.items())
        return fields

    def unmet(self, observed: Mapping[str, StaticUse], ran: Collection[str]) -> list[TestResult]:
        """The tests that were left out of a run, though it used a field that they change."""
        return [
            writer
            for name, use in observed.items()
            for writer in self._earlier_writers(use, self._places.get(name, len(self.tests)))
            if writer.id not in ran
        ]

    def missing(
        self, observed: Mapping[str, StaticUse], ran: Collection[str], ignored: Collection[str] = ()
    ) -> list[TestResult]:
        """The tests that have to join a run before it can stand for one of the whole suite."""
        # Without its prerequisites a test does their work, which would look like a disturbance.
        if unmet := self.unmet(observed, ran):
            return unmet
        disturbed = self.disturbed(observed).difference(ignored)
        return [test for test in self.users(disturbed) if test.id not in ran]

    def with_readers(
        self, tests: Collection[TestResult], others: Iterable[TestResult]
    ) -> list[TestResult]:
        """With those of `others` that come later and use what they leave, also through another."""
        given, changed, found = {test.id for test in tests}, set[str](), []
        for test in self.in_order([*tests, *others]):
            if test.id in given or not changed.isdisjoint(test.statics.used):
                changed |= test.statics.changed.keys() - self.churning
                found.append(test)
        return found

    def users(self, fields: Collection[str]) -> list[TestResult]:
        return [t for t in self.tests if not t.statics.used.isdisjoint(fields)] if fields else []

    def _place(self, test: TestResult) -> int:
        return self._places.get(test.id, len(self.tests))

    def _earlier_writers(self, use: StaticUse, place: int) -> Iterator[TestResult]:
        for field in self._shared & use.used:
            yield from (writer for writer in self._writers[field] if self._place(writer) < place)

    def _prerequisites(self, test: TestResult) -> Iterator[TestResult]:
        if test.id in self._places:
            yield from self._earlier_writers(test.statics, self._place(test))
            if (leader := self._leader(test)).id != test.id:
                yield leader
            elif self.is_ordered(test.suite):
                yield from self._suite(test.suite)

    def _leader(self, test: TestResult) -> TestResult:
        """The first of an ordered suite stands for all of it, which may be thousands."""
        return self._suite(test.suite)[0] if self.is_ordered(test.suite) else test

    def _with_cost(self, test: TestResult) -> tuple[list[TestResult], float]:
        tests = self.with_prerequisites([test])
        return tests, sum(each.cost for each in tests)

    def _closure(
        self,
        tests: Iterable[TestResult],
        neighbours: Callable[[TestResult], Iterable[TestResult]],
        seen: set[str],
    ) -> list[TestResult]:
        found, queue = [], list(tests)[::-1]
        while queue:
            test = queue.pop()
            if test.id not in seen:
                seen.add(test.id)
                found.append(test)
                queue += (other for other in neighbours(test) if other.id not in seen)
        return sorted(found, key=self._place)
