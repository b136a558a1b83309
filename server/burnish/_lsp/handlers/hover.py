"""`textDocument/hover`: a surviving mutant as a one-line diff, with the tests that missed it."""

import re

from lsprotocol import types

from burnish._core.findings import Finding
from burnish._core.wording import listed
from burnish._lsp.document import Document
from burnish._lsp.session import Session


def hover(ls: Session, params: types.HoverParams) -> types.Hover | None:
    document = Document.at(ls, params.text_document.uri)
    if document is None:
        return None
    line = params.position.line + 1
    mutants = [one for one in document.findings_in(range(line, line + 1)) if "mutant" in one.data]
    ranges = [ls.client.positions.range_of(document.source, one.span) for one in mutants]
    under = [m for m, r in zip(mutants, ranges, strict=True) if r.start <= params.position <= r.end]
    if not under:
        return None
    text = "\n\n---\n\n".join(map(markdown_of, under))
    return types.Hover(types.MarkupContent(types.MarkupKind.Markdown, text))


def markdown_of(finding: Finding) -> str:
    """Whatever comes from the project stands in code, where it can be no link and no image."""
    before, after = (_one_line(finding.data.get(side) or "") for side in ("before", "after"))
    tests = finding.data.get("tests") or []
    names = listed(_code(name.rpartition(".")[2]) for name in tests)
    missed = f"Missed by {names}." if tests else "No test runs this code."
    if not before or before == after or finding.data.get("after") is None:
        return f"{_code(finding.message)}\n\n{missed}"
    diff = f"- {before}\n+ {after}" if after else f"- {before}"
    fence = _ticks(diff, 3)
    return f"{fence}diff\n{diff}\n{fence}\n\n{missed}"


def _code(text: str) -> str:
    ticks = _ticks(text, 1)
    return f"{ticks} {_one_line(text)} {ticks}"


def _ticks(text: str, least: int) -> str:
    return "`" * max([least, *(len(run) + 1 for run in re.findall("`+", text))])


def _one_line(text: str) -> str:
    return " ".join(text.splitlines()).strip()
