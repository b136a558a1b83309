"""A folder's pending proposals, whoever made them, and the user's decisions on them."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from functools import partial

from burnish._core.errors import NotAcceptedError
from burnish._core.progress import Progress, no_progress
from burnish._core.proposals import Proposal
from burnish._core.snapshot import Snapshot
from burnish._service.accepting import prepare
from burnish._service.live.debounced_job import DebouncedJob
from burnish._service.live.folder import LiveFolder
from burnish._service.live.problems import explained
from burnish._service.live.tasks import Tasks
from burnish._service.live.watcher import EVERYTHING, Watcher
from burnish._service.requests import AcceptRequest
from burnish._service.standing import Situation, Standing
from burnish._service.store import Entry, ProposalStore
from burnish._verify.reverify import chosen_tests

# After a keystroke, and after a tick: the next may follow at once.
_TYPING_SECONDS = 0.3
_TICKING_SECONDS = 0.7
# A process that dies in an accept changes no file, so the watcher would not tell.
_POLL_SECONDS = 2.0

# Says whether the editor took the edits. If not, they go to the disk.
ApplyInEditor = Callable[[Proposal], Awaitable[bool]]

_log = logging.getLogger(__name__)


class LiveProposals:
    def __init__(self, folder: LiveFolder, changed: Callable[[], None]) -> None:
        # `None` until they have been read.
        self.standings: list[Standing] | None = None
        self._folder = folder
        self._changed = changed
        self._tasks = Tasks()
        self._watcher: Watcher | None = None
        self._reading = asyncio.Lock()
        self._entries: tuple[Entry, ...] = ()
        self._being_accepted: str | None = None
        self._judging, self._narrowing, self._polling = (
            DebouncedJob(self._tasks) for _ in range(3)
        )
        # Why an entry's ticked tests were refused, until the next save.
        self._refusals: list[tuple[Entry, str]] = []
        self._refused_on = folder.texts.saved
        folder.listeners.append(self._follow_folder)

    @property
    def pending(self) -> list[Proposal]:
        return [standing.proposal for standing in self.standings or ()]

    async def close(self) -> None:
        self._folder.listeners.remove(self._follow_folder)
        if self._watcher:
            await self._watcher.close()
        await self._tasks.close()
        for job in (self._judging, self._narrowing, self._polling):
            job.cancel()

    async def accept(
        self, request: AcceptRequest, progress: Progress, apply_in_editor: ApplyInEditor
    ) -> Proposal:
        """Gives the proposal as it was applied."""
        folder = self._folder
        workspace = await folder.ready()
        try:
            async with workspace.store.accepting(request.id) as entry:
                await self.reload()
                await self._catch_up()
                seen = folder.texts.live
                proposal = await prepare(workspace, entry, request.tests, seen, progress)
                await self._catch_up()
                # Once the edits are on their way, it is too late to cancel.
                await self._tasks.complete(self._apply(proposal, seen, apply_in_editor))
        finally:
            await self._tasks.complete(self.reload())
        return proposal

    async def reject(self, proposal_id: str) -> list[str]:
        rejected = self._folder.service.reject(proposal_id)
        await self.reload()
        return rejected

    async def tick(self, request: AcceptRequest) -> None:
        """Leaves these of its new tests ticked, or else all."""
        store = self._folder.service.workspace.store
        proposal = store.entry(request.id).proposal
        store.tick(proposal.id, chosen_tests(proposal, request.tests))
        await self.reload()

    async def reload(self) -> None:
        if (workspace := self._folder.workspace) is None:
            return
        async with self._reading:
            store = workspace.store
            self._being_accepted = await asyncio.to_thread(store.being_accepted)
            self._entries = tuple(await asyncio.to_thread(store.entries))
        self._want_narrowing()
        await self._judge()
        if self._being_accepted:
            self._polling.want(object(), self.reload, _POLL_SECONDS)

    async def _catch_up(self) -> None:
        """What the watcher has not reported yet must not be overwritten."""
        self._folder.saved(EVERYTHING)
        await self._folder.ready()

    async def _apply(
        self, proposal: Proposal, seen: Snapshot, apply_in_editor: ApplyInEditor
    ) -> None:
        if self._folder.texts.live.changed_from(seen):
            raise NotAcceptedError("A file was edited while this was verified.", "Accept it again.")
        workspace, paths = self._folder.service.workspace, [edit.path for edit in proposal.edits]
        if await apply_in_editor(proposal):
            workspace.store.accepted(proposal.id)
        elif dirty := sorted(self._folder.texts.unsaved.keys() & paths):
            raise NotAcceptedError(f"{dirty[0]} has unsaved changes.", "Save it, and accept again.")
        else:
            await asyncio.to_thread(workspace.journal.write, proposal)
            self._folder.saved(*paths)

    def _follow_folder(self) -> None:
        if self._watcher is None and (workspace := self._folder.workspace):
            self._watcher = Watcher(workspace.store.folder, lambda _: True, self._store_changed)
            self._tasks.start(self._watch(workspace.store, self._watcher))
        if self._entries:
            self._want_narrowing()
            self._judging.want(self._situation(), self._judge, _TYPING_SECONDS)

    async def _watch(self, store: ProposalStore, watcher: Watcher) -> None:
        """The command line and other editors share the store."""
        try:
            store.folder.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            _log.warning("%s cannot be made: %s.", store.folder, error.strerror)
        await watcher.start()
        await self.reload()

    def _store_changed(self, paths: set[str]) -> None:
        self._tasks.start(self.reload())

    async def _judge(self) -> None:
        # Before the files have been read, every proposal would seem out of date.
        await self._folder.opened()
        async with self._reading:
            self.standings = await asyncio.to_thread(self._situation().standings)
        self._changed()

    def _situation(self) -> Situation:
        live, latest = self._folder.texts.live, self._folder.latest
        settled = {check: latest.entries[check] for check in latest.settled()}
        results = {check: one.result for check, one in settled.items() if one.snapshot is live}
        narrowing: dict[str, str | None] = {e.proposal.id: None for e in self._to_narrow()}
        narrowing |= {e.proposal.id: why for e, why in self._refusals if e in self._entries}
        return Situation(self._entries, self._being_accepted, live, results, narrowing)

    def _to_narrow(self) -> list[Entry]:
        if self._folder.state == "paused" or self._being_accepted:
            return []
        ids = {entry.proposal.id for entry in self._entries}
        return [
            entry
            for entry in self._entries
            if entry.ticked and not entry.narrowed and ids.isdisjoint(entry.proposal.depends_on)
            if all(entry != refused for refused, _ in self._refusals)
        ]

    def _want_narrowing(self) -> None:
        if self._refused_on is not self._folder.texts.saved:
            self._refused_on, self._refusals = self._folder.texts.saved, []
        if waiting := self._to_narrow():
            self._narrowing.want(waiting[0], partial(self._narrow, waiting[0]), _TICKING_SECONDS)
        else:
            self._narrowing.forget()

    async def _narrow(self, entry: Entry) -> None:
        """So that the figures are those of the ticked tests, and Accept need not wait."""
        try:
            workspace = await self._folder.ready()
            narrowed = await prepare(workspace, entry, None, self._folder.texts.live, no_progress)
            workspace.store.set_narrowed(entry, narrowed)
        except Exception as error:
            self._refusals.append((entry, explained(error).cause))
        self._tasks.start(self.reload())
