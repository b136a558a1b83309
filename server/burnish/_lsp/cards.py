"""A pending proposal as `burnish/proposals` gives it, for a client that shows it as a card."""

from typing import Any

from burnish._core.diffs import line_hunks
from burnish._core.proposals import Proposal
from burnish._core.text import SourceText
from burnish._core.wording import counted, file_name, listed
from burnish._lsp.roots import Root
from burnish._service.outcomes import Figure, cost_text, figures_of
from burnish._service.standing import Standing


def card_of(root: Root, standing: Standing) -> dict[str, Any]:
    proposal, whole = standing.proposal, standing.entry.proposal
    titles = {one.id: one.title for one in root.service.proposals.pending}
    files = [_file(root, proposal, edit.path, edit.before, edit.after) for edit in proposal.edits]
    catches = _catches(whole)
    told = {sentence for sentences in catches.values() for sentence in sentences}
    return {
        "id": proposal.id,
        "folder": root.uri_of(""),
        "title": proposal.title,
        "summary": _summary(proposal, files),
        "label": standing.label,
        "state": standing.state,
        "note": standing.note,
        "verified": proposal.verified,
        "early": proposal.early,
        "partial": proposal.evidence.partial,
        "after": [titles[one] for one in proposal.depends_on if one in titles],
        "cautions": proposal.cautions,
        "shown": proposal.evidence.shown,
        "checked": [sentence for sentence in proposal.evidence.shown if sentence not in told],
        "not_shown": proposal.evidence.not_shown,
        "measures": measures_of(proposal),
        "figures": [figure._asdict() for figure in _figures(standing)],
        "cost": cost_text(proposal.evidence.cost),
        "new_tests": whole.new_tests,
        "tests": [_test(name, name in proposal.new_tests, catches[name]) for name in catches],
        "files": files,
    }


def measures_of(proposal: Proposal) -> list[str]:
    return [
        f"{name}: {after if before == after else f'{before} → {after}'}"
        + (f", in {covers}" if covers else "")
        for name, before, after, covers, _ in figures_of(proposal.evidence)
    ]


def _figures(standing: Standing) -> list[Figure]:
    """Until the ticked tests have theirs, the rows stay, so that no tick moves under the mouse."""
    entry = standing.entry
    if entry.ticked and not entry.narrowed:
        whole = figures_of(entry.proposal.evidence)
        return [figure._replace(after="…") for figure in whole if figure.moved]
    return figures_of(standing.proposal.evidence)


def _file(
    root: Root, proposal: Proposal, path: str, before: bytes | None, after: bytes
) -> dict[str, Any]:
    old, new = (
        SourceText.decode(data or b"", proposal.encoding.of(path)).text for data in (before, after)
    )
    hunks = line_hunks(old, new)
    return {
        "uri": root.uri_of(path),
        "path": path,
        "before": None if before is None else old,
        "after": new,
        "added": sum(len(hunk.new) for hunk in hunks),
        "removed": sum(len(hunk.old) for hunk in hunks),
    }


def _summary(proposal: Proposal, files: list[dict[str, Any]]) -> str:
    def said(file: dict[str, Any]) -> str:
        name, added, removed = f"`{file_name(file['path'])}`", file["added"], file["removed"]
        if file["before"] is None:
            return f"creates {name}"
        if added and removed:
            return f"changes {counted(max(added, removed), 'line')} of {name}"
        if added:
            return f"adds {counted(added, 'line')} to {name}"
        return f"removes {counted(removed, 'line')} from {name}"

    rest = ", and no main code changes" if proposal.kind in ("tests", "update-test") else ""
    return f"It {listed(map(said, files))}{rest}."


def _catches(proposal: Proposal) -> dict[str, list[str]]:
    """For each new test, what was shown of it alone."""
    shown = proposal.evidence.shown
    return {
        name: [sentence for sentence in shown if proposal.rests_on.get(sentence) == (name,)]
        for name in proposal.new_tests
    }


def _test(name: str, is_ticked: bool, catches: list[str]) -> dict[str, Any]:
    method = name.partition("#")[2]
    said = " ".join(sentence.removeprefix(f"`{method}` ") for sentence in catches)
    return {"name": name, "method": method, "ticked": is_ticked, "catches": said}
