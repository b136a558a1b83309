"""Review for a plain client: the diff opens as a document, and a prompt takes the answer."""

import logging
from collections.abc import Sequence

from lsprotocol import types

from burnish._core.diffs import text_diff
from burnish._core.encodings import readable
from burnish._core.errors import BurnishError
from burnish._core.files import write_atomically
from burnish._core.proposals import Proposal
from burnish._core.text import SourceText
from burnish._lsp.applying import accept
from burnish._lsp.cards import measures_of
from burnish._lsp.client import Client
from burnish._lsp.progress import showing_progress
from burnish._lsp.roots import Root
from burnish._service.outcomes import cost_text
from burnish._service.requests import AcceptRequest
from burnish._service.standing import Standing
from burnish._service.store import ProposalStore

# Where the client cannot open a document, the prompt holds this much of the diff.
_DIFF_IN_PROMPT = 2000

_log = logging.getLogger(__name__)


async def review(client: Client, root: Root, ids: Sequence[str]) -> None:
    """One after another. A prompt that is dismissed leaves its proposal pending."""
    proposals = root.service.proposals
    for proposal_id in ids:
        try:
            await proposals.reload()
            for standing in [s for s in proposals.standings or () if s.proposal.id == proposal_id]:
                await _review(client, root, standing)
        except BurnishError as error:
            client.tell(str(error), types.MessageType.Error)


async def _review(client: Client, root: Root, standing: Standing) -> None:
    workspace, proposal = await root.folder.ready(), standing.proposal
    words = (f"{proposal.title} ({standing.label}).", standing.note, "Accept it?")
    question = " ".join(filter(None, words))
    if not await _show_diff(client, workspace.store, standing):
        question += f"\n\n{_diff(proposal)[:_DIFF_IN_PROMPT]}"
    match await client.ask(question, ["Accept", "Reject"]):
        case 0:
            async with showing_progress(client, "Accepting") as progress:
                await accept(client, root, AcceptRequest(id=proposal.id), progress)
        case 1:
            await root.service.proposals.reject(proposal.id)


async def _show_diff(client: Client, store: ProposalStore, standing: Standing) -> bool:
    proposal = standing.proposal
    folder = store.folder.with_name("diffs")
    file = folder / f"{proposal.id}.diff"
    try:
        for old in folder.glob("*.diff"):
            if not store.has(old.stem):
                old.unlink(missing_ok=True)
        write_atomically(file, readable(_heading(standing) + _diff(proposal)).encode())
    except OSError as error:
        _log.warning("%s cannot be written: %s.", file, error.strerror)
        return False
    return await client.show(file.as_uri())


def _heading(standing: Standing) -> str:
    proposal = standing.proposal
    evidence = proposal.evidence
    lines = [
        f"{proposal.title} ({standing.label}, id {proposal.id})",
        *(f"Caution: {sentence}" for sentence in proposal.cautions),
        *(f"Shown: {sentence}" for sentence in evidence.shown),
        *(f"Not verified: {sentence}" for sentence in evidence.not_shown),
        *measures_of(proposal),
        f"Cost: {cost_text(evidence.cost)}",
    ]
    return "".join(f"# {' '.join(line.split())}\n" for line in lines) + "\n"


def _diff(proposal: Proposal) -> str:
    """For reading, so with one kind of line end."""

    def text(path: str, data: bytes) -> str:
        source = SourceText.decode(data, proposal.encoding.of(path))
        return source.text.replace(source.newline, "\n")

    return "".join(
        text_diff(
            e.path, None if e.before is None else text(e.path, e.before), text(e.path, e.after)
        )
        for e in proposal.edits
    )
