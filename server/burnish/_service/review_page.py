"""A review for people to read: its summary, as Markdown, and as one HTML page.

All that comes from the project is text: in Markdown it stands in code, and HTML escapes it.
"""

import re
from collections import Counter
from collections.abc import Iterator
from textwrap import fill
from typing import NamedTuple

from burnish._core.findings import REVIEW, Check, CheckResult, Finding
from burnish._core.pages import filled_page
from burnish._core.snapshot import Snapshot
from burnish._core.wording import counted, listed
from burnish._service.report import NOT_ASKED
from burnish._service.review_report import ReviewReport, kind_of

# For one, and for several.
_TITLES = {
    "compile": ("compile error", "compile errors"),
    "tests": ("failing test", "failing tests"),
    "untested": ("untested change of behaviour", "untested changes of behaviour"),
    "test-weakened": ("test weakened", "tests weakened"),
    "test-disabled": ("test disabled", "tests disabled"),
    "test-removed": ("test removed", "tests removed"),
    "api-changed": ("changed signature", "changed signatures"),
    "behaviour-changed": ("tested change of behaviour", "tested changes of behaviour"),
    "warnings": ("new warning", "new warnings"),
    "pmd": ("new PMD finding", "new PMD findings"),
    "mutation": ("new undetected mutant", "new undetected mutants"),
}
# GitHub takes 65,536 characters in a comment.
_MARKDOWN_SIZE = 55_000
_LONGEST_BLOCK = 3000
_WIDTH = 110
_CONTEXT_LINES = 2
_CODE = re.compile(r"(?<!\S)`([^`\n]+)`(?![^\s.,:;])")


class Row(NamedTuple):
    name: str
    status: str
    details: str
    notes: tuple[str, ...]


def headline(report: ReviewReport) -> str:
    kinds = Counter(map(kind_of, report.findings))
    counts = [f"{count:,} {_TITLES[kind][count > 1]}" for kind, count in kinds.items()]
    caveat = " Not all of the change was compared." if report.is_partial else ""
    return f"Since {report.base[:10]}: {', '.join(counts) or 'no findings'}.{caveat}"


def rows(report: ReviewReport) -> list[Row]:
    return [
        Row(name, result.status, _details(name, result), result.notes)
        for name, result in report.results.items()
        if result.reason != NOT_ASKED
    ]


def markdown(report: ReviewReport) -> str:
    parts, size = ["## Burnish review", headline(report)], 0
    for title, findings in sections(report).items():
        parts.append(f"### {title}")
        for index, finding in enumerate(findings):
            if size > _MARKDOWN_SIZE:
                parts.append(f"And {len(findings) - index:,} more, which `burnish review` lists.")
                break
            parts.append("\n\n".join(_finding_markdown(finding)))
            size += len(parts[-1])
    parts.append("### What was checked")
    for row in rows(report):
        parts.append(f"**{row.name}**: {row.status}")
        if sentences := [*filter(None, [row.details, *row.notes])]:
            parts.append(_block("\n".join(map(_wrapped, sentences))))
    return "\n\n".join(parts) + "\n"


def html(report: ReviewReport, snapshot: Snapshot) -> str:
    def excerpt(finding: Finding) -> list[tuple[int, str]]:
        if finding.path not in snapshot.files:
            return []
        source, line = snapshot.source(finding.path), finding.span.line
        last = min(source.line_count, line + _CONTEXT_LINES)
        return [(n, source.line(n)[:400]) for n in range(max(1, line - _CONTEXT_LINES), last + 1)]

    return filled_page(
        "burnish._service",
        "review.html.jinja",
        headline=headline(report),
        sections=sections(report),
        rows=rows(report),
        excerpt=excerpt,
        split_at_code=_CODE.split,
    )


def sections(report: ReviewReport) -> dict[str, list[Finding]]:
    found: dict[str, list[Finding]] = {}
    for finding in report.findings:
        title = _TITLES[kind_of(finding)][1]
        found.setdefault(title[0].upper() + title[1:], []).append(finding)
    return found


def _details(name: str, result: CheckResult) -> str:
    counts, parts = result.counts, []
    if name == Check.TESTS and counts:
        parts.append(", ".join(f"{count:,} {word}" for word, count in counts.items()) + ".")
    if name == Check.MUTATION and counts:
        parts.append(f"{counted(counts['total'], 'mutant')} in the code that the change bears on.")
        times = [when for when in ("before", "after") if f"score_{when}" in counts]
        if times:
            scores = listed(f"{counts[f'score_{when}']}% {when}" for when in times)
            parts.append(f"Mutation score: {scores}.")
        if "pending" in counts:
            parts.append(f"{counts['pending']:,} did not run.")
    return " ".join(filter(None, [*parts, result.reason]))


def _finding_markdown(finding: Finding) -> Iterator[str]:
    place = f"{finding.path}:{finding.span.line}"
    yield _code(f"{place} {finding.code}" if finding.check == Check.PMD else place)
    if finding.check == REVIEW and "call" in finding.data and finding.data.get("compiles", True):
        sentence, _, setup = finding.message.partition("\n")
        yield _block(_wrapped(sentence))
        if setup:
            java = _block(finding.data["call"], "java")
            yield f"<details><summary>The whole call</summary>\n\n{java}\n\n</details>"
    else:
        yield _block("\n".join(map(_wrapped, finding.message.split("\n"))))


def _wrapped(line: str) -> str:
    return fill(line, _WIDTH, break_long_words=False, break_on_hyphens=False)


def _code(text: str) -> str:
    ticks = _ticks(text, 1)
    return f"{ticks} {' '.join(text.splitlines())} {ticks}"


def _block(text: str, language: str = "text") -> str:
    text = text if len(text) <= _LONGEST_BLOCK else f"{text[:_LONGEST_BLOCK]}..."
    ticks = _ticks(text, 3)
    return f"{ticks}{language}\n{text}\n{ticks}"


def _ticks(text: str, least: int) -> str:
    """More than stand together anywhere in the text, which therefore cannot end its own code."""
    return "`" * max([least, *(len(run) + 1 for run in re.findall("`+", text))])
