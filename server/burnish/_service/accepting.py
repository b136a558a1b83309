"""Accepting and rejecting. Only bytes that were checked against today's files are written."""

import asyncio
from collections.abc import Sequence

from burnish._core.progress import Progress, Step, no_progress
from burnish._core.proposals import Proposal
from burnish._core.snapshot import Snapshot
from burnish._service.refusal import NotAcceptedError
from burnish._service.workspace import NO_MODEL_USE, Workspace


async def accept(
    workspace: Workspace,
    proposal_id: str,
    tests: Sequence[str] | None = None,
    progress: Progress = no_progress,
) -> Proposal:
    """Writes a proposal to the disk, and gives it as it was written."""
    await workspace.refresh()
    proposal = await prepare(workspace, proposal_id, None, tests, progress)
    await asyncio.to_thread(workspace.journal.write, proposal)
    await workspace.refresh([edit.path for edit in proposal.edits])
    return proposal


async def prepare(
    workspace: Workspace,
    proposal_id: str,
    snapshot: Snapshot | None = None,
    tests: Sequence[str] | None = None,
    progress: Progress = no_progress,
) -> Proposal:
    """The proposal, under its own id, with edits that are verified against `snapshot`.

    That is the saved one by default. With `tests`, only those of its new tests are kept.
    """
    proposal = workspace.store.get(proposal_id)
    _check_order(workspace, proposal)
    if not tests and _was_checked_against(proposal, snapshot or workspace.saved):
        return proposal
    from burnish._service.merging import merged
    from burnish._verify.again import verify_again

    # A conflict is refused before anything starts.
    now = Snapshot((snapshot or workspace.saved).files, proposal.encoding)
    if not merged(proposal, now).changed_from(now):
        raise NotAcceptedError(
            "The files already hold this change.", f"`burnish reject {proposal.id}` removes it."
        )
    async with workspace.context(snapshot, NO_MODEL_USE, progress) as context:
        now = snapshot or workspace.saved
        progress(Step("Verifying the proposal again"))
        return await verify_again(context, proposal, now, merged(proposal, now), tests or None)


def reject(workspace: Workspace, proposal_id: str) -> list[str]:
    """Gives the ids that went: its own, and those of the proposals that build on it."""
    rejected = [workspace.store.resolve(proposal_id)]
    workspace.store.remove(rejected[0])
    for proposal in workspace.store.pending():
        if set(proposal.depends_on) & set(rejected):
            workspace.store.remove(proposal.id)
            rejected.append(proposal.id)
    return rejected


def _check_order(workspace: Workspace, proposal: Proposal) -> None:
    if waiting := [earlier for earlier in proposal.depends_on if workspace.store.has(earlier)]:
        raise NotAcceptedError(
            f"{proposal.id} builds on {' and '.join(waiting)}.", "Accept in that order."
        )


def _was_checked_against(proposal: Proposal, now: Snapshot) -> bool:
    # Only the build knows the encoding, and with the same files it would say the same.
    return proposal.snapshot == Snapshot(now.files, proposal.encoding).digest
