"""Findings from one snapshot to the next: which are the same, and where they have moved."""

import re
from collections import Counter
from collections.abc import Iterable

from burnish._core.diffs import changed_lines, line_hunks, moved_line
from burnish._core.findings import Check, Finding
from burnish._core.snapshot import Snapshot


def identity(finding: Finding) -> tuple[str, ...]:
    """The same for a finding that has moved. Messages quote lines, so numbers are left out."""
    if finding.check == Check.TESTS:
        return (finding.data.get("test", finding.path),)
    return (finding.path, finding.code, re.sub(r"\b\d+\b", "", finding.message))


def relocated(findings: Iterable[Finding], old: Snapshot, new: Snapshot) -> list[Finding]:
    """The findings of `old`, on the lines that their code has in `new`."""
    moved = []
    for finding in findings:
        path, span = finding.path, finding.span
        if path in old.files and path in new.files:
            changes = line_hunks(old.source(path).text, new.source(path).text)
            line = moved_line(changes, span.line).start
            span = span.model_copy(
                update={"line": line, "end_line": span.end_line + line - span.line}
            )
        moved.append(finding.model_copy(update={"span": span}))
    return moved


def beyond(known: Iterable[Finding], found: Iterable[Finding]) -> list[Finding]:
    """Those of `found` that `known` has no match for."""
    spare = Counter(map(identity, known))
    new = []
    for finding in found:
        spare[identity(finding)] -= 1
        if spare[identity(finding)] < 0:
            new.append(finding)
    return new


def is_on_a_new_line(finding: Finding, old: Snapshot, new: Snapshot) -> bool:
    """Of a finding of `new`."""
    path = finding.path
    if path not in old.files or path not in new.files:
        return True
    return finding.span.line in changed_lines(old.source(path).text, new.source(path).text)
