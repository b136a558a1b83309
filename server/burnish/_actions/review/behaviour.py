"""Finds the calls that behave differently, and the edit that is the cause of each."""

from collections.abc import AsyncIterator, Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from burnish._actions.cover.host import find_host
from burnish._actions.cover.target import NothingToDoError
from burnish._actions.review.calls import refused
from burnish._actions.review.edits import TextEdit
from burnish._actions.review.reverts import Revert, Reverter
from burnish._actions.review.versions import files_of
from burnish._checks.checker import Checker, Compilation
from burnish._checks.results import TestResult
from burnish._checks.since.change import Change
from burnish._core.progress import Progress, Step
from burnish._search.comparison import Comparison, Difference, Scope, changed_outputs, compare
from burnish._syntax.testing.style import TestStyle

# One search takes files until it has this many edits, or this many files.
_EDITS_PER_SEARCH = 16
_FILES_PER_SEARCH = 6
_MOST_REVERTS = 32
# With more edits, it pays to look for any difference before compiling a revert of each.
_FEW_EDITS = 8
_SECONDS = 12


@dataclass(frozen=True)
class BehaviourChange:
    difference: Difference
    path: str
    line: int
    # None if taking back no single edit explains it.
    revert: Revert | None
    # Whether its call does, in both versions. Otherwise that is not shown.
    compiles: bool = True
    # The tests that fail on the old behaviour. None while that is not known.
    noticed_by: Sequence[TestResult] | None = None
    # Those that fail now, and pass with the old behaviour.
    broken: Sequence[TestResult] = ()


@dataclass(frozen=True)
class Searched:
    paths: Sequence[str]
    comparison: Comparison
    changes: Sequence[BehaviourChange]
    # The edits to which none of those was traced.
    unexplained: Sequence[TextEdit] = ()


class BehaviourSearch:
    """The main code of both versions compiles."""

    def __init__(
        self,
        checker: Checker,
        change: Change,
        old: Compilation,
        new: Compilation,
        wants: Callable[[str], bool],
        seed: int,
    ) -> None:
        self._checker, self._change, self._seed = checker, change, seed
        self._old, self._new = (each if each.ok else each.without_tests() for each in (old, new))
        self._outputs = changed_outputs(self._old, self._new)
        self._reverter = Reverter(change, files_of(checker.model, change.paths, tests=False))
        # The files with code or content that differs, and that no search has got to.
        self.waiting = [path for path in sorted(self._outputs) if wants(path)]

    async def results(self, progress: Progress) -> AsyncIterator[Searched]:
        total = len(self.waiting)
        while self.waiting:
            progress(Step("Comparing behaviour", total - len(self.waiting), total))
            paths = [*self._next_files()]
            searched = await self._search(paths)
            del self.waiting[: len(paths)]
            yield searched

    def _next_files(self) -> Iterator[str]:
        edits = 0
        for path in self.waiting[:_FILES_PER_SEARCH]:
            more = len(self._reverter.suspects([path]))
            if edits and edits + more > _EDITS_PER_SEARCH:
                return
            edits += more
            yield path

    async def _search(self, paths: Sequence[str]) -> Searched:
        suspects = self._reverter.suspects(paths)
        scope = Scope({name for path in paths for name in self._outputs[path]})
        if len(suspects) > _FEW_EDITS:
            first = await self._compare(paths, replace(scope, stops_at_first=True))
            if not first.differences:
                return Searched(paths, _with_unreached(first, suspects), (), suspects)
        reverts = await self._reverter.reverts(self._checker, self._new, suspects[:_MOST_REVERTS])
        wide = [index for index, each in enumerate(reverts) if each.holds_any(reverts)]
        scope = replace(scope, reverts=[each.compilation for each in reverts], wide=wide)
        found = await self._compare(paths, scope)
        # Two modules may each show the same edit.
        distinct = {
            each if each.revert is None else each.revert: each for each in found.differences
        }
        wrong = await refused(self._checker, (self._new, self._old), distinct.values())
        changes = [
            replace(self._placed(each, found, reverts, suspects), compiles=each not in wrong)
            for each in distinct.values()
        ]
        explained = {edit for each in changes if each.revert for edit in each.revert.edits}
        unexplained = [edit for edit in suspects if edit not in explained]
        return Searched(paths, _with_unreached(found, unexplained), changes, unexplained)

    async def _compare(self, paths: Sequence[str], scope: Scope) -> Comparison:
        return await compare(
            self._checker,
            self._old,
            self._new,
            scope=scope,
            style=self._style(paths),
            seconds=_SECONDS,
            seed=self._seed,
        )

    def _style(self, paths: Sequence[str]) -> TestStyle | None:
        """That of the tests, so that a call can become one."""
        new = self._new
        for path in (*paths, *new.source_paths(test=False)[:1]):
            if path in new.snapshot.files and (module := new.module_of(path)):
                try:
                    return find_host(new.snapshot, module, path).style
                except NothingToDoError:
                    break
        return None

    def _placed(
        self,
        difference: Difference,
        found: Comparison,
        reverts: Sequence[Revert],
        suspects: Sequence[TextEdit],
    ) -> BehaviourChange:
        if difference.revert is not None:
            revert = reverts[difference.revert]
            return BehaviourChange(difference, revert.edit.path, revert.edit.line, revert)
        names = difference.members_at_change or difference.members
        members = [each for each in found.changed if each.name in names]
        used: Mapping[str, frozenset[int]] = {
            path: lines for member in members for path, lines in member.lines_after.items()
        }
        places = [(e.path, e.line) for e in suspects if e.line in used.get(e.path, ())]
        places += [(path, min(lines)) for path, lines in used.items() if lines]
        places += [(edit.path, edit.line) for edit in suspects]
        subject = self._new.source_of(difference.subject) or self._old.source_of(difference.subject)
        path, line = [*places, (subject or "", 1)][0]
        return BehaviourChange(difference, path, line, None)


def _with_unreached(comparison: Comparison, edits: Sequence[TextEdit]) -> Comparison:
    """An edited member under a new name, with no caller, has no call that both versions take."""
    members = (
        member.model_copy(update={"was_compared": False})
        if member.is_unused and any(e.went and member.has_line(e.path, e.line) for e in edits)
        else member
        for member in comparison.changed
    )
    return comparison.model_copy(update={"changed": tuple(members)})
