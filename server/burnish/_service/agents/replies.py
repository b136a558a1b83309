"""Results as text for an agent: the most important first, and cut to a size that hosts pass on."""

import json
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import TypeVar

from burnish._core.diffs import diff_of
from burnish._core.findings import Check, CheckResult, Finding
from burnish._core.progress import Step
from burnish._core.proposals import Outcome, Proposal
from burnish._core.settings.reporting import FailOn
from burnish._core.wording import counted, listed, shortened
from burnish._service.agents.jobs import Answer
from burnish._service.filters import breaks_build
from burnish._service.outcomes import figures_of
from burnish._service.report import NOT_ASKED, Report
from burnish._service.review_page import headline
from burnish._service.review_report import ReviewReport
from burnish._service.standing import Standing

_T = TypeVar("_T")
_Name = TypeVar("_Name", bound=str)

# As JSON, which leaves room for the message around it.
MAX_BYTES = 7_600
_HEAD_BYTES = 2_400
_ITEM_BYTES = 1_500
_FOOT_BYTES = 200
_RELATED_SHOWN = 3
_SEVERITIES = ("error", "warning", "info", "hint")
# Within a severity.
_CHECKS = (Check.COMPILE, Check.TESTS, Check.MUTATION, Check.PMD)


@dataclass(frozen=True)
class Reply:
    """Each page has the head, and as many of the items as fit."""

    head: Sequence[str]
    items: Sequence[str] = ()

    def page(self, skip: int = 0, how: str = "Call again with `skip` set to {}.") -> str:
        """`how` says how to get the rest, and may take the number to skip."""
        parts = [_cut("\n".join(self.head), _HEAD_BYTES), ""]
        room = MAX_BYTES - _FOOT_BYTES - _size(parts[0])
        for index, whole in enumerate(self.items[skip:], skip):
            item = _cut(whole, _ITEM_BYTES)
            room -= _size(item)
            if room < 0:
                parts += ["", f"{len(self.items) - index:,} more not shown. {how.format(index)}"]
                break
            parts.append(item)
        return "\n".join(parts).strip()


def reply_to(answer: Answer[_T], reply: Callable[[_T], Reply]) -> Reply:
    whole = Reply([]) if answer.result is None else reply(answer.result)
    if answer.step is None:
        return whole
    head = [f"Not finished: {step_text(answer.step)}. Make the same call again to go on."]
    if answer.changed:
        head.append(
            f"It started again, as {listed(answer.changed)} changed. If the build needs no such "
            "file, list it in `exclude`, under `[check]` in burnish.toml."
        )
    # The first line of a reply is its verdict, which has to wait.
    return Reply([*head, *whole.head[1:]], whole.items)


def step_text(step: Step) -> str:
    return step.title + (f" ({step.done or 0}/{step.total})" if step.total else "")


def check_reply(report: Report, fail_on: Collection[FailOn]) -> Reply:
    found = sorted(report.findings, key=_rank)
    head = [
        _verdict("check", report, report.fails(fail_on), report.is_incomplete),
        *_statuses(report.checks),
    ]
    first = [finding_text(finding) for finding in found if breaks_build(finding)]
    rest = [finding_text(finding) for finding in found if not breaks_build(finding)]
    return Reply(head, [*first, *_notes(report.checks), *rest])


def review_reply(report: ReviewReport, fail_on: Collection[str]) -> Reply:
    failing = report.failing(fail_on)
    head = [_verdict("review", report, bool(failing), report.is_partial), headline(report)]
    head += _statuses(report.results)
    rest = [finding_text(finding) for finding in report.findings if finding not in failing]
    heading = ["For information:"] if rest else []
    return Reply(head, [*map(finding_text, failing), *_notes(report.results), *heading, *rest])


def outcome_reply(outcome: Outcome) -> Reply:
    pending = [proposal for proposal in outcome.proposals if proposal.can_be_accepted]
    head = [f"{counted(len(pending), 'proposal')}. No file was changed."]
    if pending:
        head.append(
            "These tests record what the code does now, right or wrong. Read a diff with "
            "`proposals`, and apply it with `accept`."
        )
    items = [*map(_proposal_text, pending), *map(finding_text, outcome.findings)]
    return Reply([*head, *filter(None, [outcome.reason])], items)


def pending_reply(pending: Sequence[Standing]) -> Reply:
    head = f"{counted(len(pending), 'proposal')} pending, the newest first."
    return Reply([head], [_proposal_text(each.proposal, each) for each in reversed(pending)])


def proposal_reply(standing: Standing) -> Reply:
    proposal = standing.proposal
    diff = diff_of(proposal.edits, proposal.encoding).removesuffix("\n").split("\n")
    tests = [f"New test: {name}" for name in proposal.new_tests]
    shown = [f"Shown: {sentence}" for sentence in proposal.evidence.shown]
    return Reply([_proposal_text(proposal, standing)], [*diff, "", *tests, *shown])


def accepted_reply(proposal: Proposal) -> Reply:
    return Reply([f"Applied {proposal.id}. It wrote:"], [edit.path for edit in proposal.edits])


def finding_text(finding: Finding) -> str:
    sentence, *rest = finding.message.split("\n")
    if "mutant" in finding.data and "after" in finding.data:
        rest.append(f"Mutated: {str(finding.data['after']).strip()}")
    rest += [
        f"{place.path}:{place.span.line}: {place.message}"
        for place in finding.related[:_RELATED_SHOWN]
    ]
    first = f"{finding.path}:{finding.span.line}: [{finding.check}/{finding.code}] {sentence}"
    return "\n    ".join([first, *rest])


def _verdict(name: str, report: Report, fails: bool, is_partial: bool) -> str:
    found = counted(len(report.findings), "finding")
    if is_partial and not fails:
        return f"The {name} is incomplete, with {found}. Do not take it for a pass."
    return f"The {name} {'failed' if fails else 'passed'}, with {found}."


def _statuses(results: Mapping[_Name, CheckResult]) -> list[str]:
    asked = {check: one for check, one in results.items() if one.reason != NOT_ASKED}
    return [_status(check, result) for check, result in asked.items()]


def _status(name: str, result: CheckResult) -> str:
    counts = (f"{count:,} {what.replace('_', ' ')}" for what, count in result.counts.items())
    reason = f". {shortened(result.reason, 300)}" if result.reason else ""
    return f"{name}: {', '.join([result.status, *counts])}{reason}"


def _notes(results: Mapping[_Name, CheckResult]) -> list[str]:
    return [f"Note: {note}" for result in results.values() for note in result.notes]


def _rank(finding: Finding) -> tuple[bool, int, int]:
    kind = _CHECKS.index(Check(finding.check))
    return not breaks_build(finding), _SEVERITIES.index(finding.severity), kind


def _proposal_text(proposal: Proposal, standing: Standing | None = None) -> str:
    after = f", after {' and '.join(proposal.depends_on)}" if proposal.depends_on else ""
    lines = [
        f"{proposal.id}: {proposal.title} ({(standing or proposal).label}{after})",
        *([standing.note] if standing and standing.note else []),
        *(f"Caution: {sentence}" for sentence in proposal.cautions),
        f"Edits {', '.join(edit.path for edit in proposal.edits)}",
        *(f"{f.name}: {f.before} -> {f.after}" for f in figures_of(proposal.evidence) if f.moved),
        *(f"Not verified: {sentence}" for sentence in proposal.evidence.not_shown),
    ]
    return "\n    ".join(lines)


def _size(text: str) -> int:
    """Its two quotes stand for the line end that follows it."""
    return len(json.dumps(text, ensure_ascii=False).encode())


def _cut(text: str, most: int) -> str:
    # A file's name may hold half a surrogate pair, which no host could read.
    kept = whole = text.encode(errors="replace").decode()
    while (size := _size(kept)) > most:
        kept = kept[: len(kept) * most // size - 1]
    return kept if kept == whole else f"{kept[:-3]}..."
