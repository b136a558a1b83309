"""The verdicts on a snapshot's mutants, and those that went unnoticed as findings."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from burnish._checks.results import Mutant, MutantResult, TestResult
from burnish._checks.testing.run import TestRun
from burnish._core.dismissals import dismissed_keys
from burnish._core.errors import UsageError
from burnish._core.findings import Check, CheckResult, Finding
from burnish._core.text import SourceText, Span
from burnish._core.wording import counted, listed

_TESTS_NAMED = 20


@dataclass(frozen=True, eq=False)
class MutationRun:
    run: TestRun
    # Dismissed mutants are here and in the counts. They only have no finding.
    results: tuple[MutantResult, ...]
    # False if some code was left out, because it or its tests do not compile or could not run.
    complete: bool = True
    # The keys of mutants that stay pending, since the JVM kept dying for another reason.
    undecided: frozenset[str] = frozenset()

    @cached_property
    def result(self) -> CheckResult:
        reason = None if self.complete else self._why_incomplete()
        if reason and not self.results:
            return CheckResult.skipped(reason)
        verdicts = Counter(result.verdict for result in self.results)
        counts = {"total": len(self.results)}
        counts |= {
            name: verdicts[name] for name in ("killed", "timed_out", "survived", "uncovered")
        }
        dismissed, problems = self._dismissed
        notes = [*self._notes(), *problems]
        missed = [result for result in self.results if result.is_alive]
        findings = tuple(self._finding(one) for one in missed if one.mutant.key not in dismissed)
        optional = {"pending": verdicts["pending"], "dismissed": len(missed) - len(findings)}
        counts |= {name: count for name, count in optional.items() if count}
        if undecided := [one for one in self.results if one.mutant.key in self.undecided]:
            reason = (
                f"The JVM died again and again under {counted(len(undecided), 'mutant')}, for "
                "another reason. Check again. If it needs more memory, raise `sandbox.memory_mb`."
            )
            return CheckResult(
                status="error", reason=reason, counts=counts, findings=findings, notes=tuple(notes)
            )
        if reason and not findings:
            return CheckResult(status="skipped", reason=reason, counts=counts, notes=tuple(notes))
        return CheckResult(
            status="failed" if findings else "passed",
            counts=counts,
            findings=findings,
            notes=(*notes, reason) if reason else tuple(notes),
        )

    @cached_property
    def early_result(self) -> CheckResult:
        """With a finding for each mutant that survives so far, too."""
        so_far = [one for one in self.results if one.survives_so_far]
        more = [self._finding(one) for one in so_far if one.mutant.key not in self._dismissed[0]]
        return self.result.model_copy(update={"findings": (*self.result.findings, *more)})

    @cached_property
    def _dismissed(self) -> tuple[frozenset[str], list[str]]:
        """Their keys, and why they could not be read."""
        try:
            return dismissed_keys(self.run.compilation.snapshot), []
        except UsageError as error:
            return frozenset(), [str(error)]

    def _why_incomplete(self) -> str:
        if self.run.unfinished:
            return "Mutants were not tested, since the suite was stopped after `tests.max_wait`."
        if self.run.errors:
            return " ".join(("Mutants were not tested.", *self.run.errors))
        if self.run.compilation.ok:
            return "Mutants were not tested where only the project's own build can run the tests."
        return "Mutants were not tested where the code or its tests do not compile."

    def _notes(self) -> Iterator[str]:
        if red := [test.name for test in self.run.tests if test.failures]:
            yield f"Failing tests were left out: {listed(red)}."

    def _finding(self, result: MutantResult) -> Finding:
        mutant = result.mutant
        source = self.run.compilation.snapshot.source(mutant.path)
        code = "survived" if result.survives_so_far else result.verdict
        if result.survives_so_far:
            message = f"Survives so far: the tests that have run still pass if {mutant.change}."
        elif code == "survived":
            message = f"Tests still pass if {mutant.change}."
        else:
            message = f"No test reaches this code, so none would notice if {mutant.change}."
        if others := self._might_notice(mutant):
            if result.verdict == "uncovered":
                message = f"No passing test here reaches this code to notice if {mutant.change}."
            message += f" {others}"
        data: dict[str, Any] = {
            "mutant": mutant.key,
            "mutator": mutant.mutator,
            "tests": [self._name_of(test) for test in result.covering[:_TESTS_NAMED]],
        }
        if result.survives_so_far:
            data["early"] = True
        return Finding(
            check=Check.MUTATION,
            code=code,
            severity="info" if code == "survived" else "hint",
            path=mutant.path,
            span=_span(mutant, source),
            message=message,
            data=data | _before_and_after(mutant, source),
        )

    def _might_notice(self, mutant: Mutant) -> str:
        name = mutant.class_name
        if red := [test.name for test in self._red if test.hits.get(name, 0) & mutant.reach]:
            return f"Failing tests that reach it were left out: {listed(red)}."
        if apart := [test.name for test in self.run.unmeasured]:
            return (
                f"Tests that only the project's own build runs may cover it: {listed(apart[:3])}."
            )
        if self.run.not_run:
            return f"Tests that cannot run here may cover it: {listed(self.run.not_run[:3])}."
        return ""

    @cached_property
    def _red(self) -> list[TestResult]:
        return [test for test in self.run.tests if test.failures]

    def _name_of(self, test: str) -> str:
        return next(module.tests[test].name for module in self.run.modules if test in module.tests)


def _span(mutant: Mutant, source: SourceText) -> Span:
    """It starts on PIT's line, whatever lines the expression takes."""
    span = source.span(mutant.start, mutant.end)
    return span if span.line == mutant.line else source.line_span(mutant.line)


def _before_and_after(mutant: Mutant, source: SourceText) -> dict[str, str]:
    span = source.span(mutant.start, mutant.end)
    start = source.offset(span.line, 1)
    end = source.offset(span.end_line, 1) + len(source.line(span.end_line))
    texts = {"before": source.text[start:end]}
    if mutant.replacement is not None:
        head, tail = source.text[start : mutant.start], source.text[mutant.end : end]
        texts["after"] = head + mutant.replacement + tail
    return {key: " ".join(map(str.strip, text.splitlines())) for key, text in texts.items()}
