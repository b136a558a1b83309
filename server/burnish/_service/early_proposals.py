"""One action's proposals, shown while the whole suite settles them."""

import asyncio
from collections.abc import Awaitable, Callable

from burnish._core.proposals import Outcome, Proposal
from burnish._core.snapshot import Snapshot
from burnish._service.store import ProposalStore

_OnEarly = Callable[[Proposal], Awaitable[None]]


class EarlyProposals:
    """They are pending like any other, so the user may decide on one before the action ends."""

    def __init__(self, store: ProposalStore, start: Snapshot, on_early: _OnEarly | None) -> None:
        self._store = store
        self._start = start
        self._on_early = on_early
        self._shown: set[str] = set()
        self._late_refusals: list[str] = []

    async def show(self, base: Snapshot, proposal: Proposal) -> None:
        """To be called for an early proposal, and again when it is settled."""
        if proposal.id in self._shown:
            await self._settle(proposal)
            return
        # One that builds on another cannot be accepted before that is stored.
        is_new = proposal.early and base is self._start and not self._store.has(proposal.id)
        if self._on_early and is_new:
            self._shown.add(proposal.id)
            await asyncio.to_thread(self._store.add, proposal)
            await self._on_early(proposal)

    async def finish(self, outcome: Outcome) -> Outcome:
        """Stores the outcome's proposals in their place, but none that the user has decided on."""
        decided = {name for name in self._shown if not self._store.has(name)}
        for proposal in outcome.proposals:
            if proposal.can_be_accepted and proposal.id not in decided:
                await asyncio.to_thread(self._store.add, proposal)
        for name in self._shown - {proposal.id for proposal in outcome.proposals}:
            self._store.remove(name)
        reason = " ".join(filter(None, [*self._late_refusals, outcome.reason]))
        return outcome.model_copy(update={"reason": reason or None})

    async def _settle(self, proposal: Proposal) -> None:
        is_pending = self._store.has(proposal.id)
        if proposal.can_be_accepted and is_pending:
            await asyncio.to_thread(self._store.add, proposal)
        elif not proposal.can_be_accepted:
            self._shown.remove(proposal.id)
            self._store.remove(proposal.id)
            undo = "" if is_pending else " If you accepted it, undo that."
            self._late_refusals.append(
                f'The whole suite has refused the early proposal "{proposal.title}". '
                f"{proposal.evidence.not_shown[0]}{undo}"
            )
