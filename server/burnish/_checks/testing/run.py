"""The results of a snapshot's tests, and what they cover."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from operator import attrgetter

from burnish._checks.compiling.compilation import Compilation
from burnish._checks.results import CLASS_SETUP, Coverage, TestResult
from burnish._checks.testing.facts import ClassFacts, Facts
from burnish._checks.testing.findings import findings_of
from burnish._checks.testing.module_tests import ModuleTests
from burnish._checks.testing.module_view import views_of
from burnish._core.findings import CheckResult
from burnish._core.wording import counted, listed


@dataclass(frozen=True, eq=False)
class TestRun:
    compilation: Compilation
    facts: Facts
    modules: tuple[ModuleTests, ...]
    # Only the tests that an edit seems to affect have run. The whole suite may say otherwise.
    is_early: bool = False
    # Only a first look: the nearest of those, perhaps in the loader and contexts of a past run.
    is_provisional: bool = False
    # Slow tests that were left for later, with their earlier results. They are not in `tests`.
    postponed: tuple[TestResult, ...] = ()
    # What the whole suite had not got to when the wait for it ended.
    unfinished: tuple[TestResult, ...] = ()
    # By module, why its tests could not run.
    problems: Mapping[str, str] = field(default_factory=dict)
    # Tests that ran without coverage, such as those that only the project's own build can run.
    unmeasured: tuple[TestResult, ...] = ()
    # What that build was asked, and why.
    own_build_notes: tuple[str, ...] = ()

    @cached_property
    def tests(self) -> tuple[TestResult, ...]:
        return (
            *(t for module in self.modules for t in _by_id(module.tests.values())),
            *self.unmeasured,
        )

    @property
    def errors(self) -> tuple[str, ...]:
        return tuple(self.problems.values())

    @property
    def is_settled(self) -> bool:
        """Whether the whole suite has had its say."""
        return not (self.is_early or self.postponed or self.unfinished)

    def agrees_with(self, other: "TestRun") -> bool:
        """Whether the same tests have ended in the same way."""
        is_alike = (self.errors, self.is_provisional) == (other.errors, other.is_provisional)
        return is_alike and _endings(self) == _endings(other)

    @cached_property
    def not_run(self) -> tuple[str, ...]:
        """Integration test classes, and tests that need what the sandbox lacks."""
        views = [view for view in views_of(self.compilation) if view.compiles]
        integration = [name for view in views for name in view.integration_suites()]
        return (*integration, *(test.name for test in self.tests if test.status == "unavailable"))

    @cached_property
    def result(self) -> CheckResult:
        failing = [test for test in self.tests if test.failures]
        unfinished = {test.id for test in self.unfinished}
        ended = [test for test in self.tests if test.failures or test.id not in unfinished]
        counts = {
            "run": sum(test.runs for test in ended),
            "failed": sum(test.failed for test in failing),
            "skipped": sum(test.skips for test in ended),
        }
        if waiting := (*self.postponed, *self.unfinished):
            counts["pending"] = sum(test.runs for test in waiting)
        findings = tuple(found for test in failing for found in findings_of(test, self.compilation))
        notes = tuple(self._notes())
        result = CheckResult(
            status="passed", counts=counts, findings=findings, notes=notes, early=self.is_early
        )
        reason = self._why_incomplete(counts)
        if failing:
            notes = (*notes, reason) if reason else notes
            return result.model_copy(update={"status": "failed", "notes": notes})
        if reason:
            status = "error" if self.errors else "skipped"
            shown = counts if self.modules or self.unmeasured or waiting else {}
            return result.model_copy(update={"status": status, "reason": reason, "counts": shown})
        return result

    def coverage(self, path: str, tests: Iterable[TestResult] | None = None) -> Coverage:
        """Of a file of main code, by these tests or by all."""
        chosen = self.tests if tests is None else list(tests)
        lines: dict[int, bool] = {}
        branches: dict[int, tuple[bool, ...]] = {}
        for name, facts in self._classes(path):
            hits = 0
            for test in chosen:
                hits |= test.hits.get(name, 0)
            for method in facts.methods:
                own = hits >> method.first
                for line, probe in method.lines:
                    lines[line] = lines.get(line, False) or bool(own >> probe & 1)
                for line, *probes in method.branches:
                    taken = any(own >> probe & 1 for probe in probes)
                    branches[line] = (*branches.get(line, ()), taken)
        return Coverage(dict(sorted(lines.items())), dict(sorted(branches.items())))

    def covering(self, path: str, lines: Collection[int] | None = None) -> list[TestResult]:
        """The tests that ran any of these lines of main code, or any of the file."""
        masks = {
            name: sum(
                1 << method.first + probe
                for method in facts.methods
                for line, probe in method.lines
                if lines is None or line in lines
            )
            for name, facts in self._classes(path)
        }
        return [t for t in self.tests if any(t.hits.get(n, 0) & mask for n, mask in masks.items())]

    def _classes(self, path: str) -> Iterator[tuple[str, ClassFacts]]:
        compiled = self.compilation.set_of(path)
        if compiled and compiled.status == "ok" and not compiled.source_set.is_test:
            for name, blob in self.compilation.class_files(path).items():
                yield name, self.facts[blob.digest]

    def _why_incomplete(self, counts: dict[str, int]) -> str | None:
        if self.errors:
            return " ".join(self.errors)
        if self.unfinished:
            names = [t.suite if t.method == CLASS_SETUP else t.name for t in self.unfinished]
            return f"The suite was stopped after `tests.max_wait`. Not run: {listed(names)}."
        views = views_of(self.compilation)
        if uncompiled := [view.module.name for view in views if not view.compiles]:
            where = f" of {listed(uncompiled)}" if len(uncompiled) < len(views) else ""
            return f"The tests{where} did not run, since the code does not compile."
        if counts["run"] > counts["skipped"]:
            return None
        if self.postponed:
            return "Slow tests have yet to run."
        if counts["run"]:
            return "Every test was skipped."
        modules = self.compilation.model.modules
        reasons = dict.fromkeys(m.problem or m.no_tests_reason for m in modules)
        return " ".join(filter(None, reasons)) or "No tests were found."

    def _notes(self) -> Iterator[str]:
        yield from self.own_build_notes
        integration = [name for name in self.not_run if "#" not in name]
        if integration:
            yield f"Not run here, as they are integration tests: {listed(integration)}."
        unavailable = [test for test in self.tests if test.status == "unavailable"]
        for reason in dict.fromkeys(test.reason for test in unavailable):
            names = [test.name for test in unavailable if test.reason == reason]
            yield f"Not run here: {listed(names)}. {reason}"
        if self.unfinished:
            suites = Counter(t.suite for t in self.unfinished if t.method != CLASS_SETUP)
            named = [f"{suite} ({counted(count, 'test')})" for suite, count in suites.items()]
            named += [test.suite for test in self.unfinished if test.method == CLASS_SETUP]
            yield f"The wait ended before these had run: {', '.join(named)}."
        if apart := [test.name for test in self.tests if not (test.is_measured or test.failures)]:
            yield (
                f"{listed(apart)} ended otherwise with coverage probes, and can kill no mutant. "
                "They may be flaky, or slowed by the probes."
            )
        for module in self.compilation.model.modules:
            order = module.tests.run_order if module.tests else None
            if order not in (None, "alphabetical", "reversealphabetical"):
                yield (
                    f"{module.name}: the classes ran in alphabetical order, since the build's "
                    f"`runOrder`, {order}, is not the same each time."
                )


def _by_id(tests: Iterable[TestResult]) -> list[TestResult]:
    return sorted(tests, key=attrgetter("id"))


def _endings(run: TestRun) -> dict[str, tuple[str, int, int, bool]]:
    return {test.id: (test.status, test.runs, test.skips, test.is_measured) for test in run.tests}
