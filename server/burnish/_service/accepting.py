"""Only bytes that were checked against today's files may be accepted."""

from burnish._core.errors import NotAcceptedError
from burnish._core.progress import Progress, Step
from burnish._core.proposals import Proposal
from burnish._core.snapshot import Snapshot
from burnish._service.requests import AcceptRequest
from burnish._service.workspace import Workspace


async def prepare(
    workspace: Workspace, request: AcceptRequest, snapshot: Snapshot | None, progress: Progress
) -> Proposal:
    """The proposal, under its own id, verified against `snapshot` or else the saved files."""
    proposal, tests = workspace.store.get(request.id), request.tests
    _check_order(workspace, proposal)
    if not tests and _was_checked_against(proposal, snapshot or workspace.saved):
        return proposal
    from burnish._service.merging import merged
    from burnish._verify.reverify import verify_again

    # A conflict is refused before anything starts.
    now = Snapshot((snapshot or workspace.saved).files, proposal.encoding)
    if not merged(proposal, now).changed_from(now):
        raise NotAcceptedError(
            "The files already hold this change.", f"`burnish reject {proposal.id}` removes it."
        )
    async with workspace.context(snapshot, progress) as context:
        now = snapshot or workspace.saved
        progress(Step("Verifying the proposal again"))
        return await verify_again(context, proposal, now, merged(proposal, now), tests)


def _check_order(workspace: Workspace, proposal: Proposal) -> None:
    if waiting := [earlier for earlier in proposal.depends_on if workspace.store.has(earlier)]:
        raise NotAcceptedError(
            f"{proposal.id} builds on {' and '.join(waiting)}.", "Accept in that order."
        )


def _was_checked_against(proposal: Proposal, now: Snapshot) -> bool:
    # Only the build knows the encoding, and with the same files it would say the same.
    return proposal.snapshot == Snapshot(now.files, proposal.encoding).digest
