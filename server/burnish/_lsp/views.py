"""`burnish/proposals` and `burnish/tests`, for a client that has views to show them in."""

import asyncio
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from burnish._checks.results import Failure, TestResult
from burnish._checks.testing.run import TestRun
from burnish._core.findings import Check
from burnish._core.snapshot import Blob, Snapshot
from burnish._core.text import SourceText
from burnish._lsp.cards import card_of
from burnish._lsp.client import Client
from burnish._lsp.roots import Root
from burnish._service.live.debounced_job import DebouncedJob
from burnish._service.standing import Standing
from burnish._syntax.source import JavaFile, line_of

# By class and name.
_MethodLines = dict[tuple[str, str], int]


class _Reported(NamedTuple):
    test: TestResult
    fields: dict[str, Any]


class Views:
    def __init__(self, client: Client) -> None:
        self._client = client
        self._standings: list[tuple[Root, Standing]] | None = None
        self._reports: dict[Root, DebouncedJob] = {}
        # Each folder's tests as last reported, with those that could not run since.
        self._known: dict[Root, list[_Reported]] = {}
        self._declarations = _Declarations()

    def update(self, roots: list[Root]) -> None:
        self._send_proposals(roots)
        for root in self._reports.keys() - roots:
            self._reports.pop(root).cancel()
            self._known.pop(root, None)
            self._send_report(root)
        for root in roots:
            job = self._reports.setdefault(root, DebouncedJob(self._client.tasks))
            folder, run = root.folder, root.folder.latest.run
            if folder.state == "paused" or (run is None and folder.problem):
                why = "Checks are paused." if folder.state == "paused" else "Checks are blocked."
                job.want(why, partial(self._report_outdated, root, why))
            elif run and Check.TESTS in folder.latest.current:
                paths = folder.focus.classes(run.compilation)
                entry = folder.latest.entries[Check.TESTS]
                if entry.snapshot is run.compilation.snapshot:
                    job.want((run, paths), partial(self._report, root, run, paths))
                else:  # This time they were cancelled, or broke down.
                    why = f"The tests did not run. {entry.result.reason}"
                    job.want(why, partial(self._report_outdated, root, why))

    def _send_proposals(self, roots: list[Root]) -> None:
        lists = {root: root.service.proposals.standings for root in roots}
        # A list that is sent too early would close the diffs that a reload has just restored.
        if any(lists[root] is None and not root.folder.problem for root in roots):
            return
        standings = [(root, one) for root in roots for one in lists[root] or ()]
        if standings != self._standings:
            self._standings = standings
            cards = [card_of(root, standing) for root, standing in standings]
            self._client.notify("burnish/proposals", {"proposals": cards})

    async def _report(self, root: Root, run: TestRun, paths: list[str]) -> None:
        snapshot = run.compilation.snapshot
        line_of_test = partial(self._declarations.line, root, snapshot)
        tests = await asyncio.to_thread(
            lambda: [_Reported(t, _test_json(root, t, line_of_test(t))) for t in run.tests]
        )
        ran = {module.view.module.name for module in run.modules} | {t.module for t in run.tests}
        earlier = [
            each
            for each in self._known.get(root, ())
            if each.test.module not in ran and each.test.path in snapshot.files
        ]
        self._known[root] = [*tests, *earlier]
        self._send_report(
            root,
            tests=[each.fields for each in tests],
            # Where no test ran, nothing is known to be uncovered.
            coverage=[_coverage_json(root, run, path) for path in paths] if tests else [],
            early=not run.is_settled,
            earlier=[each.fields for each in earlier],
            reason=run.result.reason,
        )

    async def _report_outdated(self, root: Root, why: str) -> None:
        known = [each.fields for each in self._known.get(root, ())]
        self._send_report(root, tests=known, current=False, reason=why)

    def _send_report(self, root: Root, **fields: Any) -> None:
        empty = {"tests": [], "coverage": [], "current": True, "early": False, "earlier": []}
        report = {"folder": root.uri_of(""), **empty, "reason": None, **fields}
        self._client.notify("burnish/tests", report)


class _Declarations:
    """Where tests are declared. Only lines are kept, and only of each file's newest version."""

    def __init__(self) -> None:
        self._known: dict[tuple[Path, str], tuple[tuple[str, str], _MethodLines]] = {}

    def line(self, root: Root, snapshot: Snapshot, test: TestResult) -> int:
        blob = snapshot.files.get(test.path)
        if blob is None:
            return 1
        encoding = snapshot.encoding.of(test.path)
        file, version = (root.directory, test.path), (blob.digest, encoding)
        known = self._known.get(file)
        if known is None or known[0] != version:
            known = self._known[file] = (
                version,
                _method_lines(blob, encoding),
            )
        return known[1].get((test.class_name, test.method), 1)


def _test_json(root: Root, test: TestResult, line: int) -> dict[str, Any]:
    return {
        "id": test.id,
        "uri": root.uri_of(test.path),
        "class": test.class_name,
        "method": test.method,
        "line": line,
        "status": test.status,
        "runs": test.runs,
        "failed": test.failed,
        "skipped": test.skips,
        "seconds": test.seconds,
        "reason": test.reason,
        "failures": [_failure_json(failure, test.path, line) for failure in test.failures],
    }


def _failure_json(failure: Failure, path: str, test_line: int) -> dict[str, Any]:
    words = failure.message or failure.exception
    return {
        "message": f"{failure.case}: {words}" if failure.case else words,
        "case": failure.case,
        "line": next((frame.line for frame in failure.frames if frame.path == path), test_line),
        "expected": failure.expected,
        "actual": failure.actual,
    }


def _coverage_json(root: Root, run: TestRun, path: str) -> dict[str, Any]:
    coverage = run.coverage(path)
    lines = [
        {"line": line, "ran": ran, "branches": coverage.branches.get(line, ())}
        for line, ran in sorted(coverage.lines.items())
    ]
    return {"uri": root.uri_of(path), "lines": lines}


def _method_lines(blob: Blob, encoding: str) -> _MethodLines:
    file = JavaFile(SourceText.decode(blob.data, encoding).text)
    return {
        (file.binary_name(method), method.name): line_of(name)
        for method in file.methods
        if (name := method.node.child_by_field_name("name"))
    }
