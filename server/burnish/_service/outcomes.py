"""Proposals as the command line and the editor show them."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from burnish._core.diffs import diff_of
from burnish._core.proposals import Cost, Evidence, Outcome, Proposal
from burnish._core.wording import counted, percent

if TYPE_CHECKING:
    from burnish._service.standing import Standing

JSON_VERSION = 1

_COUNTS = {
    "errors": ("Compile errors", "the project"),
    "findings": ("PMD findings", "the files that it changes"),
    "tests": ("Tests", "the project"),
    "failing_tests": ("Failing tests", "the project"),
}
# Each with the field that says what it is of.
_SHARES = {
    "line_coverage": ("Line coverage", "coverage_of"),
    "branch_coverage": ("Branch coverage", "coverage_of"),
    "mutation_score": ("Mutation score", "mutation_of"),
}
_NOT_MEASURED = "-"


class Figure(NamedTuple):
    name: str
    before: str
    after: str
    # The code that it is about. A proposal of an older version does not say.
    covers: str
    moved: bool


def combined(outcomes: Sequence[Outcome]) -> Outcome:
    reasons = dict.fromkeys(outcome.reason for outcome in outcomes if outcome.reason)
    return Outcome(
        proposals=tuple(proposal for outcome in outcomes for proposal in outcome.proposals),
        findings=tuple(finding for outcome in outcomes for finding in outcome.findings),
        reason="\n".join(reasons) or None,
        model_calls=sum(outcome.model_calls for outcome in outcomes),
    )


def outcome_json(outcome: Outcome) -> dict[str, Any]:
    return {
        "version": JSON_VERSION,
        "model_calls": outcome.model_calls,
        "reason": outcome.reason,
        "findings": [finding.to_json() for finding in outcome.findings],
        "proposals": [_proposal_json(proposal) for proposal in outcome.proposals],
    }


def pending_json(standings: Sequence["Standing"]) -> dict[str, Any]:
    def with_state(one: "Standing") -> dict[str, Any]:
        state = {} if one.state == "current" else {"state": one.state, "note": one.note}
        return _proposal_json(one.proposal) | state

    return {**outcome_json(Outcome()), "proposals": [*map(with_state, standings)]}


def _proposal_json(proposal: Proposal) -> dict[str, Any]:
    shown = {"id", "title", "kind", "verified", "early", "evidence", "new_tests", "depends_on"}
    return {
        **proposal.model_dump(mode="json", include=shown),
        "cautions": list(proposal.cautions),
        "paths": [edit.path for edit in proposal.edits],
        "diff": diff_of(proposal.edits, proposal.encoding),
    }


def figures_of(evidence: Evidence) -> list[Figure]:
    """Each thing that was measured."""
    sides = evidence.before, evidence.after

    def figure(field: str, name: str, covers: str, form: Callable[[Any], str]) -> Figure:
        values = (getattr(side, field) for side in sides)
        before, after = (_NOT_MEASURED if value is None else form(value) for value in values)
        # Of code that did not compile, little is known: that it is known now is no movement.
        is_news = before != _NOT_MEASURED or not evidence.before.errors
        return Figure(name, before, after, covers, before != after and is_news)

    figures = [figure(field, name, covers, str) for field, (name, covers) in _COUNTS.items()]
    figures += [
        figure(field, name, getattr(evidence.after, scope), percent)
        for field, (name, scope) in _SHARES.items()
    ]
    return [each for each in figures if not each.before == each.after == _NOT_MEASURED]


def cost_text(cost: Cost) -> str:
    tokens = counted(cost.prompt_tokens + cost.completion_tokens, "token")
    calls = f"{counted(cost.calls, 'model call')}, {tokens}" if cost.calls else "no model calls"
    return f"{calls}, {cost.seconds:.1f} s"
