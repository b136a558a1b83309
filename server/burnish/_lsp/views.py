"""`burnish/proposals` and `burnish/tests`, for a client that has views to show them in."""

import asyncio
from functools import partial
from pathlib import Path
from typing import Any

from burnish._checks.results import Failure, TestResult
from burnish._checks.testing.run import TestRun
from burnish._core.proposals import Proposal
from burnish._core.snapshot import Blob, Snapshot
from burnish._core.text import SourceText
from burnish._lsp.client import Client
from burnish._lsp.roots import Root
from burnish._service.live.debounced_job import DebouncedJob
from burnish._service.outcomes import cost_text, measure_rows
from burnish._syntax.source import JavaFile, line_of

# By class and name.
_MethodLines = dict[tuple[str, str], int]


class Views:
    def __init__(self, client: Client) -> None:
        self._client = client
        self._proposals: list[tuple[Root, Proposal]] | None = None
        self._reports: dict[Root, DebouncedJob] = {}
        self._declarations = _Declarations()

    def update(self, roots: list[Root]) -> None:
        self._send_proposals(roots)
        for root in self._reports.keys() - roots:
            self._reports.pop(root).cancel()
            self._send_report(root, [], [])
        for root in roots:
            if run := root.folder.latest.run:
                paths = root.folder.focus.classes(run.compilation)
                job = self._reports.setdefault(root, DebouncedJob(self._client.tasks))
                job.want((run, paths), partial(self._report, root, run, paths))

    def _send_proposals(self, roots: list[Root]) -> None:
        # A list that is sent too early would close the diffs that a reload has just restored.
        if any(root.service.pending is None and not root.folder.problem for root in roots):
            return
        pending = [(root, one) for root in roots for one in root.service.pending or ()]
        if pending != self._proposals:
            self._proposals = pending
            listed = [_proposal_json(root, proposal) for root, proposal in pending]
            self._client.notify("burnish/proposals", {"proposals": listed})

    async def _report(self, root: Root, run: TestRun, paths: list[str]) -> None:
        line_of_test = partial(self._declarations.line, root, run.compilation.snapshot)
        tests = await asyncio.to_thread(
            lambda: [_test_json(root, test, line_of_test(test)) for test in run.tests]
        )
        # Where no test ran, nothing is known to be uncovered.
        covered = [_coverage_json(root, run, path) for path in paths] if tests else []
        self._send_report(root, tests, covered)

    def _send_report(self, root: Root, tests: list[Any], coverage: list[Any]) -> None:
        report = {"folder": root.uri_of(""), "tests": tests, "coverage": coverage}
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


def measures_of(proposal: Proposal) -> list[str]:
    return [
        f"{name}: {after}" if before == after else f"{name}: {before} → {after}"
        for name, before, after in measure_rows(proposal.evidence)
    ]


def _proposal_json(root: Root, proposal: Proposal) -> dict[str, Any]:
    def text(path: str, data: bytes | None) -> str | None:
        encoding = proposal.encoding.of(path)
        return None if data is None else SourceText.decode(data, encoding).text

    titles = {one.id: one.title for one in root.service.pending or ()}
    files = [
        {
            "uri": root.uri_of(e.path),
            "path": e.path,
            "before": text(e.path, e.before),
            "after": text(e.path, e.after),
        }
        for e in proposal.edits
    ]
    return {
        "id": proposal.id,
        "title": proposal.title,
        "label": proposal.label,
        "early": proposal.early,
        "after": [titles[one] for one in proposal.depends_on if one in titles],
        "cautions": proposal.cautions,
        "shown": proposal.evidence.shown,
        "not_shown": proposal.evidence.not_shown,
        "measures": measures_of(proposal),
        "cost": cost_text(proposal.evidence.cost),
        "new_tests": proposal.new_tests,
        "files": files,
    }


def _test_json(root: Root, test: TestResult, line: int) -> dict[str, Any]:
    return {
        "id": test.id,
        "uri": root.uri_of(test.path),
        "class": test.class_name,
        "method": test.method,
        "line": line,
        "status": test.status,
        "seconds": test.seconds,
        "reason": test.reason,
        "failures": [_failure_json(failure, test.path, line) for failure in test.failures],
    }


def _failure_json(failure: Failure, path: str, test_line: int) -> dict[str, Any]:
    words = failure.message or failure.exception
    return {
        "message": f"{failure.case}: {words}" if failure.case else words,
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
