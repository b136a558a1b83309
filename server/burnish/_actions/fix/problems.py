"""What there is to fix at a place."""

from collections.abc import Collection

from burnish._actions.context import Context
from burnish._build.patterns import is_under
from burnish._build.source_sets import home_of
from burnish._checks.checker import TestRun
from burnish._checks.compiling.compilation import errors_of, is_compiled
from burnish._checks.testing.queries import failures_of, lines_run, tests_behind
from burnish._core.errors import AnalysisError, UsageError
from burnish._core.findings import CONFLICT_MARKERS, Check, CheckResult, Finding
from burnish._core.snapshot import Snapshot
from burnish._syntax.source import parse


def require_source(context: Context, path: str) -> None:
    if home_of(context.checker.model, path) is None:
        raise UsageError(
            f"{path} is not a Java file in the project's source folders.", "Name one that is."
        )


def sources_below(context: Context, snapshot: Snapshot, path: str) -> list[str]:
    """The Java file at `path`, or those in that folder."""
    return [p for p in snapshot.files if is_under(p, path) and home_of(context.checker.model, p)]


async def problems_in(
    context: Context,
    snapshot: Snapshot,
    check: Check,
    path: str | None = None,
    lines: Collection[int] | None = None,
) -> list[Finding]:
    """Compile errors, failing tests or PMD findings. A failing test counts for the code it runs."""
    checker, progress = context.checker, context.progress
    compilation = await checker.compile(snapshot, progress=progress)
    if not compilation.ok:
        _require_ran(compilation.result)
    if check == Check.COMPILE:
        return [error for error in errors_of(compilation) if is_at(error, path, lines)]
    paths = None if path is None else sources_below(context, snapshot, path)
    if check == Check.PMD:
        result = await checker.pmd(compilation, paths, progress=progress)
        _require_ran(result)
        return [finding for finding in result.findings if is_at(finding, path, lines)]
    run = await checker.early_tests(compilation, progress)
    # With no probes to tell an endless loop by, the whole suite would wait out each test in it.
    if not any(each.kind == "time-limit" for test in run.tests for each in test.failures):
        run = await checker.tests(compilation, progress)
    _require_ran(run.result)
    # Not those that cannot run here: that is no fault of the code.
    failures = failures_of(run.tests, run)
    return [
        each
        for each in failures
        if paths is None or any(_concerns(each, run, p, lines) for p in paths)
    ]


async def warnings_in(
    context: Context, snapshot: Snapshot, path: str, lines: Collection[int] | None
) -> list[Finding]:
    compilation = await context.checker.compile(snapshot)
    findings = compilation.result.findings if is_compiled(compilation, path) else ()
    return [warning for warning in findings if is_at(warning, path, lines)]


def is_at(finding: Finding, path: str | None, lines: Collection[int] | None) -> bool:
    span = finding.span
    is_on_line = lines is None or any(span.line <= line <= span.end_line for line in lines)
    # A conflict stands for its whole file.
    is_on_line |= finding.code == CONFLICT_MARKERS
    return is_under(finding.path, path or "") and is_on_line


def _require_ran(result: CheckResult) -> None:
    if result.status == "error" and not result.findings:
        raise AnalysisError(result.reason or "The check could not run.")


def _concerns(failure: Finding, run: TestRun, path: str, lines: Collection[int] | None) -> bool:
    tests = tests_behind([failure], run)
    ran = lines_run(run, path, tests) | ({failure.span.line} if failure.path == path else set())
    if lines is None:
        return bool(ran) or any(test.path == path for test in tests)
    # A line stands for the method around it.
    file = parse(run.compilation.snapshot.source(path).text)
    around = [member for line in lines if (member := file.member_at(line))]
    own = {test.method for test in tests if test.path == path}
    return any(member.name in own or not ran.isdisjoint(member.lines) for member in around)
