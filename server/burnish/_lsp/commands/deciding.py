"""The commands that list, show, accept and reject pending proposals."""

from typing import Any

from pydantic import BaseModel, Field

from burnish._core.errors import UsageError
from burnish._core.proposals import Outcome
from burnish._lsp import applying
from burnish._lsp.commands.call import Call
from burnish._lsp.review import review as review_in_turn
from burnish._lsp.roots import Root
from burnish._service import accepting
from burnish._service.outcomes import outcome_json
from burnish._service.workspace import Workspace


class _Reference(BaseModel):
    id: str = Field(min_length=1)
    tests: list[str] | None = Field(default=None, min_length=1)


class _Choice(BaseModel):
    id: str | None = None


async def proposals(call: Call) -> dict[str, Any]:
    for root in call.session.roots:
        await root.proposals.reload()
    pending = [one for root in call.session.roots for one in root.proposals.pending or ()]
    return outcome_json(Outcome(proposals=tuple(pending)))


async def review(call: Call) -> None:
    """With no id, all that are pending."""
    client, chosen = call.session.client, call.argument(_Choice).id
    if chosen:
        root, workspace = await _owner(call, chosen)
        client.tasks.start(review_in_turn(client, root, [workspace.store.get(chosen)]))
    elif (await proposals(call))["proposals"]:
        for root in call.session.roots:
            client.tasks.start(review_in_turn(client, root, root.proposals.pending or ()))
    else:
        client.tell("No proposal is pending.")


async def accept(call: Call) -> dict[str, Any]:
    reference = call.argument(_Reference)
    root, _ = await _owner(call, reference.id)
    async with call.progress("Accepting") as progress:
        client = call.session.client
        proposal = await applying.accept(client, root, reference.id, reference.tests, progress)
    call.session.publisher.publish()
    return {"id": proposal.id, "uris": [root.uri_of(edit.path) for edit in proposal.edits]}


async def reject(call: Call) -> dict[str, Any]:
    reference = call.argument(_Reference)
    root, workspace = await _owner(call, reference.id)
    rejected = accepting.reject(workspace, reference.id)
    await root.proposals.reload()
    return {"ids": rejected}


async def _owner(call: Call, proposal_id: str) -> tuple[Root, Workspace]:
    for root in list(call.session.roots):
        await root.folder.opened()
        if (workspace := root.folder.workspace) and workspace.store.has(proposal_id):
            return root, workspace
    raise UsageError(
        f"No proposal `{proposal_id[:64]}` is pending.", "It was accepted or rejected already."
    )
