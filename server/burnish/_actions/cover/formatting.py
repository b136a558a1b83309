"""Lets the build's own formatter have the last word on new tests."""

from burnish._actions.cover.draft import TestDraft
from burnish._actions.fix.formatting import Formatted, formatted, unformatted
from burnish._core.snapshot import Snapshot


async def laid_out(draft: TestDraft, candidate: Snapshot) -> Formatted:
    """Of a format check that Burnish cannot run, such as Checkstyle, the evidence says so."""
    result = await formatted(draft.context, draft.base, candidate)
    if draft.host.style.formatter and not (result.shown or result.not_shown):
        return unformatted(candidate, "it was not run.")
    return result
