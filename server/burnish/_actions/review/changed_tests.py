"""What a change did to the tests, from running each version's tests on both versions' code."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from burnish._actions.review.versions import cannot_link, files_of
from burnish._checks.checker import TestRun
from burnish._checks.results import CLASS_SETUP, Failure, Mutant, TestResult
from burnish._checks.since.change import Change
from burnish._checks.testing.queries import lines_run, main_files_run_by
from burnish._core.diffs import text_in
from burnish._core.snapshot import Snapshot
from burnish._syntax.changes import change_between
from burnish._syntax.source import Member, parse
from burnish._syntax.testing.members import TEST_ANNOTATIONS
from burnish._syntax.tokens import token_texts

Fate = Literal["removed", "disabled", "weakened", "updated", "moved", "edited", "obsolete"]


@dataclass(frozen=True)
class TestChange:
    """`obsolete` means removed with the code that it tested, and `edited` that no harm was seen."""

    fate: Fate
    old: TestResult
    new: TestResult | None = None
    # How its old form fails on the new code.
    failure: Failure | None = None
    # One that it killed, and that now survives.
    mutant: Mutant | None = None
    # Whether mutants have yet to show that it is as sharp as it was.
    is_in_doubt: bool = False


@dataclass(frozen=True)
class CrossedRuns:
    change: Change
    before: TestRun
    after: TestRun
    old_on_new: TestRun
    new_on_old: TestRun

    @cached_property
    def added(self) -> list[TestResult]:
        known = {test.id for test in self.before.tests}
        return [test for test in self.after.tests if test.id not in known]

    def changes(self) -> Iterator[TestChange]:
        now = _by_id(self.after)
        broken_down = {test.suite for test in self.after.tests if test.method == CLASS_SETUP}
        for old in self.before.tests:
            if old.status == "skipped" or old.method == CLASS_SETUP:
                continue
            if new := now.get(old.id) or self._successor(old):
                yield from self._kept(old, new)
            elif old.suite not in broken_down:
                yield self._gone(old)

    def passes_on_new(self, old: TestResult) -> TestResult | None:
        """Its result there, if it does."""
        result = self._old_on_new.get(old.id)
        return result if result and result.status == "passed" else None

    def _kept(self, old: TestResult, new: TestResult) -> Iterator[TestChange]:
        is_edited, failure = self._is_edited(old, new), self._failure_on_new(old)
        on_old = self._new_on_old.get(new.id)
        if new.status == "skipped" or new.skips > old.skips:
            yield TestChange("disabled", old, new, failure)
        elif new.status != "passed":
            return
        elif on_old and on_old.status == "failed" and (failure or not cannot_link(on_old)):
            if is_edited or old.status == "passed":
                yield TestChange("updated", old, new, is_in_doubt=is_edited and cannot_link(on_old))
        elif failure and on_old and (is_edited or self._has_new_test_data):
            yield TestChange("weakened", old, new, failure)
        elif is_edited or new.id != old.id:
            yield TestChange(
                "edited" if new.id == old.id else "moved", old, new, is_in_doubt=is_edited
            )

    def _gone(self, old: TestResult) -> TestChange:
        failure = self._failure_on_new(old)
        if declaration_of(old, self.change.now):
            return TestChange("disabled", old, failure=failure)
        if not (failure or self.passes_on_new(old)) and self._lost_its_subject(old):
            return TestChange("obsolete", old)
        if failure and (new := self._expecting_otherwise(old)):
            return TestChange("updated", old, new)
        return TestChange("removed", old, failure=failure)

    def _successor(self, old: TestResult) -> TestResult | None:
        body = _body(old, self.change.base)
        same = (test for test in self.added if body and _body(test, self.change.now) == body)
        namesakes = (test for test in self.added if test.method == old.method)
        return next(same, None) or next(namesakes, None)

    def _expecting_otherwise(self, old: TestResult) -> TestResult | None:
        """A new test that fails on the old code, and runs a changed member that this one ran."""
        for path in main_files_run_by([old], self.before):
            edits = change_between(text_in(self.change.base, path), text_in(self.change.now, path))
            ran = lines_run(self.before, path, [old])
            members = [new for was, new in edits.changed_members if not ran.isdisjoint(was.lines)]
            # A constant or a resource may have changed for it, and no method.
            lines = {line for member in members for line in member.lines} or None
            for test in self.after.covering(path, lines):
                on_old = self._new_on_old.get(test.id)
                if test in self.added and test.status == "passed" and on_old and on_old.failures:
                    return test
        return None

    def _lost_its_subject(self, old: TestResult) -> bool:
        paths = main_files_run_by([old], self.before)
        moved = set(self.change.renames.values())
        if any(path not in self.change.now.files and path not in moved for path in paths):
            return True
        edits = [
            change_between(text_in(self.change.base, path), text_in(self.change.now, path))
            for path in files_of(self.before.compilation.model, self.change.paths, tests=False)
            if path.endswith(".java")
        ]
        gone = {member.name for each in edits for member in each.removed_members}
        gone -= {member.name for each in edits for member in each.added_members}
        return not gone.isdisjoint(_body(old, self.change.base))

    def _failure_on_new(self, old: TestResult) -> Failure | None:
        result = self._old_on_new.get(old.id)
        return (
            result.failures[0] if result and result.failures and not cannot_link(result) else None
        )

    def _is_edited(self, old: TestResult, new: TestResult) -> bool:
        if new.runs < old.runs or not self._helping_classes.isdisjoint([*old.hits, old.class_name]):
            return True
        if old.path == new.path and old.path not in self.change.paths:
            return False
        was, now = declaration_of(old, self.change.base), declaration_of(new, self.change.now)
        return _nameless(was) != _nameless(now)

    @cached_property
    def _helping_classes(self) -> set[str]:
        """Those of the old tests in which a helper, a fixture or a field has changed."""
        compilation, found = self.before.compilation, set()
        new_names = {old: new for new, old in self.change.renames.items()}
        for path in self.change.paths & set(compilation.source_paths(test=True)):
            new = parse(text_in(self.change.now, new_names.get(path, path)))
            if _helpers(parse(text_in(self.change.base, path)).members) - _helpers(new.members):
                found.update(compilation.classes_of(path))
        return found

    @cached_property
    def _has_new_test_data(self) -> bool:
        paths = files_of(self.after.compilation.model, self.change.paths, tests=True)
        return not all(path.endswith(".java") for path in paths)

    @cached_property
    def _old_on_new(self) -> dict[str, TestResult]:
        return _by_id(self.old_on_new)

    @cached_property
    def _new_on_old(self) -> dict[str, TestResult]:
        return _by_id(self.new_on_old)


def declaration_of(test: TestResult, snapshot: Snapshot) -> Member | None:
    file = parse(text_in(snapshot, test.path))
    named = [member for member in file.methods if member.name == test.method]
    return next((each for each in named if file.binary_name(each) == test.class_name), None)


def _by_id(run: TestRun) -> dict[str, TestResult]:
    return {test.id: test for test in run.tests}


def _body(test: TestResult, snapshot: Snapshot) -> tuple[str, ...]:
    member = declaration_of(test, snapshot)
    return token_texts(parse(text_in(snapshot, test.path)).text_of(member.body if member else None))


def _nameless(member: Member | None) -> list[str]:
    return [word for word in token_texts(member.text) if word != member.name] if member else []


def _helpers(members: Iterable[Member]) -> set[tuple[str, ...]]:
    return {
        token_texts(member.text)
        for member in members
        if member.kind != "type" and TEST_ANNOTATIONS.isdisjoint(member.annotations)
    }
