"""Cuts a class's PMD findings into portions that are each small enough to review."""

from collections.abc import Sequence
from itertools import groupby

from burnish._core.findings import Finding
from burnish._syntax.source import JavaFile

_FINDINGS_A_PORTION = 8


def portions(file: JavaFile, findings: Sequence[Finding]) -> list[list[Finding]]:
    """A member's findings stay together, so that no two clean-ups change the same lines."""
    ordered = sorted(findings, key=lambda finding: finding.span.line)
    found: list[list[Finding]] = []
    for _, group in groupby(ordered, key=lambda finding: file.member_at(finding.span.line)):
        own = list(group)
        if found and len(found[-1]) + len(own) <= _FINDINGS_A_PORTION:
            found[-1] += own
        else:
            found.append(own[:_FINDINGS_A_PORTION])
    return found
