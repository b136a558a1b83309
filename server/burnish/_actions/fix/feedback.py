"""Telling the model what is wrong, in words that fit the kind of failure."""

from collections.abc import Sequence
from dataclasses import dataclass

from burnish._core.findings import Check, Finding
from burnish._core.snapshot import Snapshot
from burnish._core.text import Span
from burnish._core.wording import file_name, shortened
from burnish._llm.templates import render

_LONGEST_MESSAGE = 400
_MOST_FRAMES = 4


@dataclass(frozen=True)
class _Place:
    name: str
    code: str


def feedback_kind(finding: Finding) -> str:
    """`compile-error`, `wrong-answer`, `runtime-error`, `time-limit`, `memory-limit` or `pmd`."""
    if finding.check == Check.TESTS:
        return str(finding.data.get("kind", finding.code))
    return "compile-error" if finding.check == Check.COMPILE else "pmd"


def feedback(snapshot: Snapshot, findings: Sequence[Finding], *, is_small: bool = False) -> str:
    """A small model is told less: it copies a faulty line that it reads twice."""
    template = "feedback_small" if is_small else "feedback"
    return "\n\n".join(_told(template, snapshot, finding) for finding in findings)


def _told(template: str, snapshot: Snapshot, finding: Finding) -> str:
    values = {key: shortened(str(value), _LONGEST_MESSAGE) for key, value in finding.data.items()}
    return render(
        template,
        kind=feedback_kind(finding),
        rule=finding.code,
        severity=finding.severity,
        message=shortened(finding.message, _LONGEST_MESSAGE),
        place=_place(snapshot, finding.path, finding.span),
        frames=[_place(snapshot, each.path, each.span) for each in finding.related[:_MOST_FRAMES]],
        test=values.get("test", "").rpartition(".")[2],
        expected=values.get("expected"),
        actual=values.get("actual"),
    )


def _place(snapshot: Snapshot, path: str, span: Span) -> _Place:
    lines = range(span.line, min(span.end_line, span.line + 2) + 1)
    code = " ".join(map(snapshot.source(path).line, lines)) if path in snapshot.files else ""
    return _Place(f"{file_name(path)}:{span.line}", shortened(code, 240))
