"""Turns the cases of a build tool's reports into Burnish's test results."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Literal

from burnish._build.model import Module
from burnish._build.patterns import below
from burnish._checks.own_build.reports import Case
from burnish._checks.results import CLASS_SETUP, Failure, FailureKind, Frame, StaticUse, TestResult
from burnish._core.snapshot import Snapshot

_FRAME = re.compile(r"^\s+at (?:\S*/)?([\w.]+\.)?[\w$]+\.([^(]+)\(([^:()]+):(\d+)\)", re.MULTILINE)
_NO_NETWORK = re.compile(r"UnknownHostException|Network is unreachable|valid Docker environment")
_KINDS: dict[str, FailureKind] = {
    "OutOfMemory": "memory-limit",
    "Timeout|TimedOut": "time-limit",
    "Assert|Comparison|Satisfied|Failures": "wrong-answer",
}


def without_verdict(test: TestResult) -> TestResult:
    """What Burnish's runner saw of it does not count."""
    return replace(test, failed=0, failures=(), hits={}, statics=StaticUse())


def verdict_on(
    test: TestResult, cases: Sequence[Case], snapshot: Snapshot, tool: str
) -> TestResult:
    """For a test that failed in Burnish's runner. Its failure stands if the build's may be it."""
    words = set(re.findall(r"([\w$]+)\s*\(", snapshot.source(test.path).text))
    # A display name could be any test's.
    fitting = [
        case
        for case in cases
        if case.suite == test.suite and (case.method == test.method or case.method not in words)
    ]
    if any(case.status == "failed" for case in fitting):
        return test
    cleared = without_verdict(test)
    if any(case.status == "passed" for case in fitting):
        return replace(cleared, status="passed", reason=f"It passes only when {tool} runs it.")
    # Tests that the tool reports as skipped count as run. Those that it never sees do not.
    runs = test.runs if fitting else 0
    return replace(cleared, status="skipped", runs=runs, skips=runs, reason=f"{tool} skips it.")


def failing_only_in(
    cases: Sequence[Case], ours: Iterable[TestResult], module: Module, snapshot: Snapshot
) -> tuple[list[TestResult], list[TestResult]]:
    """Those of `ours` that fail in the build alone, and its failures of tests that we lack."""
    by_name = {(test.suite, test.method): test for test in ours}
    red_suites = {test.suite for test in by_name.values() if test.failures}
    overruled, others = [], []
    for theirs in results_of(cases, module, snapshot):
        own = by_name.get((theirs.suite, theirs.method))
        if theirs.failures and own and not own.failures:
            overruled.append(theirs.with_coverage_of(own))
        # Under a display name, it may be a failure that we have too.
        elif theirs.failures and not own and theirs.suite not in red_suites:
            others.append(theirs)
    return overruled, others


def all_of(module: Module) -> TestResult:
    """Stands for the tests of a module while none of them is known."""
    suite = f"the tests of {module.name}"
    return TestResult(module.name, module.name, suite, CLASS_SETUP, "", "skipped", suite=suite)


def results_of(cases: Sequence[Case], module: Module, snapshot: Snapshot) -> list[TestResult]:
    """They have no coverage, so they reach no mutant."""
    by_method = defaultdict(list)
    for case in cases:
        is_display_name = " " in case.name.partition("(")[0]
        by_method[case.suite, case.name if is_display_name else case.method].append(case)
    sources = _Sources(module, snapshot)
    return [
        TestResult(
            id=f"{module.name}/{suite}#{method}",
            module=module.name,
            class_name=suite,
            method=method,
            path=sources.of_class(suite),
            status=_status(runs),
            seconds=sum(case.seconds for case in runs),
            runs=len(runs),
            skips=sum(case.status != "passed" and not _is_real_failure(case) for case in runs),
            failed=sum(map(_is_real_failure, runs)),
            suite=suite,
            failures=tuple(_failure(case, sources) for case in runs if _is_real_failure(case)),
            reason="It needs the network or Docker." if _status(runs) == "unavailable" else None,
        )
        for (suite, method), runs in by_method.items()
    ]


def _is_real_failure(case: Case) -> bool:
    return case.status == "failed" and not _NO_NETWORK.search(case.trace)


def _status(runs: list[Case]) -> Literal["passed", "failed", "skipped", "unavailable"]:
    statuses = {case.status for case in runs}
    if "failed" in statuses:
        return "failed" if any(map(_is_real_failure, runs)) else "unavailable"
    return "passed" if "passed" in statuses else "skipped"


def _failure(case: Case, sources: "_Sources") -> Failure:
    kinds = (kind for pattern, kind in _KINDS.items() if re.search(pattern, case.exception))
    frames = tuple(sources.frames(case.trace))
    return Failure(next(kinds, "runtime-error"), case.exception, case.message, frames=frames)


class _Sources:
    """Finds a module's files by package and name, in whatever language they are."""

    def __init__(self, module: Module, snapshot: Snapshot) -> None:
        self._paths = [path for path in snapshot.files if below(module.directory, path)]
        self._build_file = module.build_file or ""

    def of_class(self, name: str) -> str:
        ending = "/" + name.replace(".", "/")
        fitting = (path for path in self._paths if path.rpartition(".")[0].endswith(ending))
        return next(fitting, self._build_file)

    def frames(self, trace: str) -> Iterator[Frame]:
        for package, method, file, line in _FRAME.findall(trace):
            ending = f"/{package.replace('.', '/')}{file}"
            if path := next((path for path in self._paths if path.endswith(ending)), None):
                yield Frame(path, int(line), method, in_test="/test/" in f"/{path}")
