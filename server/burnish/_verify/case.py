"""One change before the rules: its two snapshots, and what the checks made of them."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

from burnish._build.source_sets import home_of, is_test_source
from burnish._checks.checker import Checker, Compilation, TestRun
from burnish._core.diffs import text_in
from burnish._core.findings import Check, Finding
from burnish._core.progress import Step
from burnish._core.snapshot import Snapshot
from burnish._search.comparison import Comparison, compare
from burnish._syntax.changes import Change, change_between
from burnish._syntax.marks import unmarked_text
from burnish._verify.claim import Claim
from burnish._verify.context import VerifierContext


@dataclass(frozen=True)
class Case:
    # Its checker has the dependencies that the candidate adds.
    context: VerifierContext
    start: Compilation
    candidate: Snapshot
    claim: Claim

    @property
    def base(self) -> Snapshot:
        return self.start.snapshot

    @property
    def checker(self) -> Checker:
        return self.context.checker

    @cached_property
    def changes(self) -> dict[str, Change]:
        """Of the Java sources. A file that comes or goes is an empty text on the other side."""
        return {
            path: change_between(unmarked_text(self.base, path), text_in(self.candidate, path))
            for path in sorted(self.candidate.changed_from(self.base))
            if home_of(self.checker.model, path)
        }

    @cached_property
    def main_changes(self) -> dict[str, Change]:
        return {path: change for path, change in self.changes.items() if not self.is_test(path)}

    @cached_property
    def test_changes(self) -> dict[str, Change]:
        return {path: change for path, change in self.changes.items() if self.is_test(path)}

    @cached_property
    def unparsed(self) -> set[str]:
        """The files with syntax errors at the start. What they declare and do is a guess.

        Both parsers have to object, as ours lags behind the language and refuses valid code.
        """
        return {
            path
            for compiled in self.start.sets
            if compiled.status == "syntax"
            for path, change in self.changes.items()
            if any(finding.severity == "error" for finding in compiled.findings.get(path, ()))
            if change.old.has_errors
        }

    def is_test(self, path: str) -> bool:
        return is_test_source(self.checker.model, path)

    def problems(self, check: Check) -> list[Finding]:
        return [finding for finding in self.claim.solves if finding.check == check]

    async def compare(self, old: Compilation, new: Compilation, **options: Any) -> Comparison:
        self.context.progress(Step("Searching for a difference"))
        # Tests that compile in neither version do not keep the main code from running.
        if not (old.ok or new.ok):
            old, new = old.without_tests(), new.without_tests()
        return await compare(self.checker, old, new, seed=self.context.settings.seed, **options)

    async def variant(self, texts: dict[str, str]) -> Compilation:
        """The candidate with other texts in these files, for an experiment."""
        return await self.checker.compile(self.candidate.with_texts(texts))


@dataclass(frozen=True)
class Runs:
    # Of the start or, for a repair of its compile errors, of the last snapshot without any.
    before: TestRun
    after: TestRun
