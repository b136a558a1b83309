"""The commands that list, show, accept and reject pending proposals."""

from typing import Any

from pydantic import BaseModel

from burnish._core.errors import UsageError
from burnish._core.proposals import Outcome
from burnish._lsp import applying
from burnish._lsp.commands.call import Call
from burnish._lsp.review import review as review_in_turn
from burnish._lsp.roots import Root
from burnish._service.outcomes import outcome_json
from burnish._service.requests import AcceptRequest


class _Choice(BaseModel):
    id: str | None = None


async def proposals(call: Call) -> dict[str, Any]:
    for root in call.session.roots:
        await root.service.reload()
    pending = [one for root in call.session.roots for one in root.service.pending or ()]
    return outcome_json(Outcome(proposals=tuple(pending)))


async def review(call: Call) -> None:
    """With no id, all that are pending."""
    client, chosen = call.session.client, call.argument(_Choice).id
    if chosen:
        root = await _owner(call, chosen)
        client.tasks.start(review_in_turn(client, root, root.folder.service.proposals(chosen)))
    elif (await proposals(call))["proposals"]:
        for root in call.session.roots:
            client.tasks.start(review_in_turn(client, root, root.service.pending or ()))
    else:
        client.tell("No proposal is pending.")


async def accept(call: Call) -> dict[str, Any]:
    request = call.argument(AcceptRequest)
    root = await _owner(call, request.id)
    async with call.progress("Accepting") as progress:
        proposal = await applying.accept(call.session.client, root, request, progress)
    call.session.publisher.publish()
    return {"id": proposal.id, "uris": [root.uri_of(edit.path) for edit in proposal.edits]}


async def reject(call: Call) -> dict[str, Any]:
    chosen = call.argument(AcceptRequest).id
    return {"ids": await (await _owner(call, chosen)).service.reject(chosen)}


async def _owner(call: Call, proposal_id: str) -> Root:
    for root in list(call.session.roots):
        await root.folder.opened()
        if (workspace := root.folder.workspace) and workspace.store.has(proposal_id):
            return root
    raise UsageError(
        f"No proposal `{proposal_id[:64]}` is pending.", "It was accepted or rejected already."
    )
