"""Which tests an edit can affect, from the methods that each test ran."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace

from burnish._checks.results import TestResult
from burnish._checks.testing.facts import Facts
from burnish._checks.testing.module_tests import ModuleTests
from burnish._checks.testing.module_view import Hits, ModuleView
from burnish._core.snapshot import changed_paths


@dataclass(frozen=True)
class Selection:
    """What still holds, with its probes renumbered, and what has to run."""

    suites: set[str]
    tests: list[TestResult] = field(default_factory=list)
    kept: Mapping[str, TestResult] = field(default_factory=dict)
    shared: Hits = field(default_factory=dict)
    initialisers: Hits = field(default_factory=dict)
    # Classes whose initialiser was triggered by a test that is not kept.
    triggered: frozenset[str] = frozenset()

    def including(self, tests: Iterable[TestResult]) -> "Selection":
        """With those of `tests` that were to be kept run as well."""
        more = {test.id: test for test in tests if test.id in self.kept}
        kept = {name: test for name, test in self.kept.items() if name not in more}
        return replace(self, tests=[*self.tests, *more.values()], kept=kept) if more else self


@dataclass
class _Change:
    """Of one class."""

    # The old probes of methods that changed or went, or all ones.
    mask: int
    # For each method that stayed: its old first probe, their number, and its new first probe.
    moves: list[tuple[int, int, int]] = field(default_factory=list)

    def renumber(self, hits: int) -> int:
        return sum((hits >> old & (1 << size) - 1) << new for old, size, new in self.moves)


class _AffectsAll(Exception):  # noqa: N818
    pass


def changed_files(old: ModuleView, new: ModuleView) -> set[str]:
    """Sources count through their classes. Other files may be read by a test."""
    if old.compilation is new.compilation:
        return set()
    changed = changed_paths(old.compilation.runner_files, new.compilation.runner_files)
    return {path for path in changed if new.may_read(path)}


def classes_among(files: Iterable[str], view: ModuleView) -> set[str]:
    return {name for file in files if file.endswith(".class") for name in view.names_of(file)}


def is_main_only(old: ModuleView, new: ModuleView) -> bool:
    """After such an edit a suite has the tests that it had, and can run in part."""
    files = changed_files(old, new)
    edited = classes_among(files, new)
    return len(edited) == len(files) and not any(map(old.is_test_class, edited))


def distance(old: ModuleTests, new: ModuleView) -> int:
    return sum(1 if path.endswith(".class") else 1000 for path in changed_files(old.view, new))


def select(old: ModuleTests, view: ModuleView, facts: Facts) -> Selection | None:
    """`None` if everything has to run."""
    new = replace(old, view=view, facts=facts)
    try:
        changes, suites = _changes(old, new)
    except _AffectsAll:
        return None
    masks = {name: change.mask for name, change in changes.items()}
    is_apart = changes.keys().isdisjoint
    met = [test for test in old.tests.values() if test.failures or not is_apart(test.hits)]
    stale = {test.id: test for test in met if _is_stale(test, masks)}
    stale |= {name: old.tests[name] for name in old.doubted}
    suites |= {test.suite for test in stale.values() if test.status == "failed"}
    dropped = list(stale.values())
    if suites:
        dropped = [t for t in old.tests.values() if t.id in stale or t.suite in suites]
    kept = {**old.tests, **{test.id: _renumbered(test, changes) for test in met}}
    for test in dropped:
        del kept[test.id]
    tests = [test for test in stale.values() if test.suite not in suites]
    existing = {suite for suite in suites if view.is_suite(suite)}
    shared, initialisers = (_renumber(hits, changes) for hits in (old.shared, old.initialisers))
    touched = old.initialisers.keys() & {name for test in dropped for name in test.hits}
    triggered = frozenset(name for name in touched if old.triggers(dropped, name))
    chosen = Selection(existing, tests, kept, shared, initialisers, triggered)
    return chosen.including(old.dependencies.with_prerequisites(dropped)) if dropped else chosen


def _changes(old: ModuleTests, new: ModuleTests) -> tuple[dict[str, _Change], set[str]]:
    """For each class that changed, how; and the suites that stand in changed files."""
    files = changed_files(old.view, new.view)
    if not all(file.endswith(".class") for file in files):
        raise _AffectsAll
    changes: dict[str, _Change] = {}
    suites: set[str] = set()
    for name in classes_among(files, new.view):
        neighbours = _suites_beside(name, old.view) | _suites_beside(name, new.view)
        change = _compare(name, old, new, in_suite=bool(neighbours))
        if not neighbours and change.mask & old.shared.get(name, 0):
            raise _AffectsAll
        changes[name] = change
        suites |= neighbours
    return changes, suites


def _suites_beside(name: str, view: ModuleView) -> set[str]:
    """In the same source file, and those that extend them."""
    if not view.is_test_class(name):
        return set()
    path = view.compilation.source_of(name, view.module)
    suites = set(filter(view.is_suite, view.compilation.classes_of(path) if path else ()))
    return suites | _naming(suites, view) if suites else set()


def _naming(names: set[str], view: ModuleView) -> set[str]:
    """Suites whose signatures name one of these, directly or through others."""
    words = {name.rpartition(".")[2] for name in names}
    found: set[str] = set()
    units = [
        (one, path, unit.outline)
        for one in view.compilation.sets
        if one.source_set.output in view.test_folders
        for path, unit in one.units.items()
    ]
    while users := [u for u in units if u[2] and not u[2].api_words.isdisjoint(words)]:
        units = [unit for unit in units if not any(unit is user for user in users)]
        words = {word for _, _, outline in users if outline for word in outline.declares}
        found |= {name for one, path, _ in users for name in one.classes_of(path)}
    return set(filter(view.is_suite, found))


def _compare(name: str, old: ModuleTests, new: ModuleTests, in_suite: bool) -> _Change:
    before, after = old.facts_of(name), new.facts_of(name)
    if not before or not after or before.shape != after.shape:
        # Reflection and class scanning see a shape without running any of its code.
        is_anonymous = name.rpartition("$")[2][:1].isdigit()
        if not in_suite and not is_anonymous:
            raise _AffectsAll
        return _Change(-1)
    entry_only = old.view.is_test_class(name)
    now = after.ranges(entry_only)
    change = _Change(0)
    for fingerprint, (first, size) in before.ranges(entry_only).items():
        if fingerprint in now:
            change.moves.append((first, size, now[fingerprint][0]))
        else:
            change.mask |= ((1 << size) - 1) << first
    initialisers = [m.fingerprint for m in after.methods if m.name == "<clinit>"]
    if not in_suite and not before.fingerprints.issuperset(initialisers):
        raise _AffectsAll
    return change


def _is_stale(test: TestResult, masks: Mapping[str, int]) -> bool:
    # A test that was stopped, or took its JVM with it, did not report all that it ran.
    if any(not failure.exception for failure in test.failures):
        return bool(masks)
    if test.failures:
        # Its frames hold line numbers, and those may have moved.
        return not masks.keys().isdisjoint(test.hits)
    return _meets(test.hits, masks)


def _meets(hits: Hits, masks: Mapping[str, int]) -> bool:
    return any(hits.get(name, 0) & mask for name, mask in masks.items())


def _renumbered(test: TestResult, changes: Mapping[str, _Change]) -> TestResult:
    return replace(test, hits=_renumber(test.hits, changes))


def _renumber(hits: Hits, changes: Mapping[str, _Change]) -> Hits:
    renumbered = dict(hits)
    for name in changes.keys() & hits.keys():
        renumbered[name] = changes[name].renumber(hits[name])
    return renumbered
