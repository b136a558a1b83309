"""One candidate before the gate: what it changed, and what has been shown so far."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import compress

from burnish._build.source_sets import is_test_source
from burnish._core.finding_matches import identity, relocated
from burnish._core.findings import Check, Finding, described
from burnish._core.snapshot import Snapshot
from burnish._syntax.changes import Change, change_between
from burnish._syntax.marks import unmarked_text
from burnish._verify.claim import Claim
from burnish._verify.context import VerifierContext

_MOST_REASONS = 8


class RefusedError(Exception):
    """Ends the gate at the first stage that objects. The fields are those of a `Verdict`."""

    def __init__(
        self,
        reasons: Iterable[str],
        findings: Sequence[Finding] = (),
        unsolved: Sequence[Finding] = (),
        rejected_tests: Mapping[str, str] | None = None,
    ) -> None:
        self.reasons = tuple(dict.fromkeys(reasons))[:_MOST_REASONS]
        self.findings = tuple(findings)
        self.unsolved = tuple(unsolved)
        self.rejected_tests = rejected_tests or {}
        super().__init__(*self.reasons)


def refuse_for(reasons: Iterable[str]) -> None:
    if found := list(reasons):
        raise RefusedError(found)


@dataclass
class Case:
    # Its checker has the dependencies that the candidate adds.
    context: VerifierContext
    base: Snapshot
    candidate: Snapshot
    claim: Claim
    # Whether a selection of the tests may stand for the whole suite.
    is_early: bool = False
    shown: list[str] = field(default_factory=list)
    not_shown: list[str] = field(default_factory=list)
    # The files with syntax errors at the start. What they declare and do is a guess.
    unparsed: frozenset[str] = frozenset()

    @cached_property
    def changes(self) -> dict[str, Change]:
        """Of the Java files. A new one changes from the empty text."""
        return {
            path: change_between(
                unmarked_text(self.base, path),
                self.candidate.source(path).text,
            )
            for path in sorted(self.candidate.changed_from(self.base))
            if path.endswith(".java") and path in self.candidate.files
        }

    @cached_property
    def main_changes(self) -> dict[str, Change]:
        return {path: change for path, change in self.changes.items() if not self.is_test(path)}

    @cached_property
    def test_changes(self) -> dict[str, Change]:
        return {path: change for path, change in self.changes.items() if self.is_test(path)}

    def is_test(self, path: str) -> bool:
        return is_test_source(self.context.checker.model, path)

    def problems(self, check: Check) -> list[Finding]:
        return [finding for finding in self.claim.solves if finding.check == check]

    def require_solved(
        self, check: Check, before: Sequence[Finding], after: Sequence[Finding]
    ) -> None:
        """Refuses unless the claim's problems of this check are gone, and not just like ones."""
        problems = self.problems(check)
        allowed = Counter(map(identity, before)) - Counter(map(identity, problems))
        excess = Counter(map(identity, after)) - allowed
        moved = relocated(problems, self.base, self.candidate)
        standing = [
            self._still_stands(was, now, after) for was, now in zip(problems, moved, strict=True)
        ]
        excess.subtract(identity(problem) for problem in compress(problems, standing))
        unsolved, remaining = [], []
        for problem, now, stands in zip(problems, moved, standing, strict=True):
            # On a line that changed, only the count of its like tells whether it went.
            if stands or excess[identity(problem)] > 0:
                excess[identity(problem)] -= not stands
                alike = [finding for finding in after if identity(finding) == identity(problem)]
                unsolved.append(problem)
                remaining.append(min(alike, key=lambda each: abs(each.span.line - now.span.line)))
        if unsolved:
            reasons = (f"The problem is still there: {described(f)}." for f in remaining)
            raise RefusedError(reasons, remaining, unsolved)

    def _still_stands(self, was: Finding, now: Finding, after: Sequence[Finding]) -> bool:
        """Whether its line is as it was, with the same finding on it."""
        if not any(identity(each) == identity(now) and each.span == now.span for each in after):
            return False
        change = self.changes.get(was.path)
        return change is None or all(token.line != was.span.line for token in change.removed)
