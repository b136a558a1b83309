"""Questions to a test run: which tests stand behind a finding, and what they ran."""

from collections.abc import Collection, Sequence

from burnish._checks.compiling.compilation import is_compiled
from burnish._checks.results import TestResult
from burnish._checks.testing.run import TestRun
from burnish._core.findings import Finding


def tests_behind(findings: Sequence[Finding], run: TestRun) -> list[TestResult]:
    named = {finding.data.get("test") for finding in findings}
    return [test for test in run.tests if test.name in named]


def failures_of(tests: Collection[TestResult], run: TestRun) -> list[Finding]:
    names = {test.name for test in tests if test.status == "failed"}
    return [finding for finding in run.result.findings if finding.data.get("test") in names]


def main_files_run_by(tests: list[TestResult], run: TestRun) -> list[str]:
    sources = {run.compilation.source_of(name) for test in tests for name in test.hits}
    return sorted(path for path in sources if path and not run.compilation.is_test(path))


def lines_run(run: TestRun, path: str, tests: Sequence[TestResult]) -> set[int]:
    """With those on the stack of a failure: a line that throws may not have reached its probe."""
    if not is_compiled(run.compilation, path):
        return set()
    frames = (frame for test in tests for failure in test.failures for frame in failure.frames)
    lines = {line for line, ran in run.coverage(path, tests).lines.items() if ran}
    return lines | {frame.line for frame in frames if frame.path == path}
