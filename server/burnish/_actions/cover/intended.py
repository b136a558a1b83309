"""Tests of what the code is meant to do, from a model that has not seen how it does it."""

from collections.abc import Sequence
from typing import NamedTuple

from burnish._actions.cover.draft import TestDraft
from burnish._actions.cover.writer import TestWriter
from burnish._core.wording import shortened
from burnish._syntax.outline import signature
from burnish._syntax.source import Member

# Few enough that the reply is not cut off.
_METHODS_A_CALL = 6
_METHODS_A_CALL_IF_SMALL = 3
_BRANCHES_A_METHOD = 8


class _Missing(NamedTuple):
    signature: str
    is_private: bool
    is_run: bool
    # The lines on which no test takes one of the ways.
    branches: list[str]


async def write_intended_tests(draft: TestDraft, intent: str = "") -> None:
    """Failing tests that stand become the draft's suspects. `intent` adds to the Javadoc.

    Half of the calls that are left start no new request here, so that some are left for mutants.
    """
    model, loop = draft.context.model, draft.context.settings.new_tests
    if model is None or not loop.enabled or draft.target.mutants_only:
        return
    reserve = (model.calls_left or 0) // 2 if draft.context.settings.mutation.enabled else 0
    size = _METHODS_A_CALL_IF_SMALL if model.endpoint.is_small else _METHODS_A_CALL
    asked: set[str] = set()
    while members := _neediest(draft, asked)[:size]:
        if asked and reserve and (model.calls_left or 0) <= reserve:
            break
        writer = TestWriter(draft, "intent", members, _missing, intent, model=model)
        while len(writer.members) > 1 and not writer.fitting_prompt():
            writer.members = writer.members[:-1]
        asked |= {member.key for member in writer.members}
        await writer.write()


def _neediest(draft: TestDraft, asked: set[str]) -> list[Member]:
    gaps = draft.open_gaps
    members = [each for each in draft.subject.members_on(gaps.lines) if each.key not in asked]
    return sorted(members, key=lambda member: -len(gaps.on(member.lines)))


def _missing(draft: TestDraft, members: Sequence[Member]) -> list[_Missing]:
    source = draft.base.source(draft.target.path)
    ran = draft.start.coverage(draft.target.path).lines
    missing = []
    for member in sorted(members, key=lambda member: member.line):
        lines = sorted({branch.line for branch in draft.gaps.on(member.lines).branches})
        missing.append(
            _Missing(
                signature(draft.subject, member),
                "private" in member.modifiers,
                any(ran.get(line) for line in member.lines),
                [shortened(source.line(line)) for line in lines[:_BRANCHES_A_METHOD]],
            )
        )
    return missing
