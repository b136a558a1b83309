"""The service over an editor's unsaved text, and the pending proposals, whoever made them."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from dataclasses import replace

from burnish._core.errors import NotAcceptedError
from burnish._core.progress import Progress
from burnish._core.proposals import Outcome, Proposal
from burnish._service.accepting import prepare
from burnish._service.live.background import BackgroundFixes
from burnish._service.live.folder import LiveFolder
from burnish._service.live.tasks import Tasks
from burnish._service.live.watcher import EVERYTHING, Watcher
from burnish._service.requests import AcceptRequest, ActionRequest, Listener
from burnish._service.store import ProposalStore

_log = logging.getLogger(__name__)


class LiveService:
    def __init__(
        self, folder: LiveFolder, changed: Callable[[], None], log: Callable[[str, str], None]
    ) -> None:
        """`log` is told each prompt and each reply."""
        # `None` until they have been read.
        self.pending: list[Proposal] | None = None
        # Told of each proposal that nobody asked for.
        self.on_prepared: Callable[[Proposal], None] = lambda proposal: None
        self._folder = folder
        self._changed = changed
        self._log = log
        self._tasks = Tasks()
        self._watcher: Watcher | None = None
        self._reading = asyncio.Lock()
        self._background = BackgroundFixes(folder, self._tasks, self._prepare)
        folder.listeners.append(self._follow_folder)

    async def close(self) -> None:
        self._folder.listeners.remove(self._follow_folder)
        await self._tasks.close()
        if self._watcher:
            await self._watcher.close()

    async def act(self, request: ActionRequest, listener: Listener) -> Outcome:
        """Runs an action on what the user sees, unsaved text included."""

        def log(what: str, text: str) -> None:
            self._log(what, text)
            if listener.log:
                listener.log(what, text)

        async def show(proposal: Proposal) -> None:
            await self.reload()
            if listener.on_early:
                await listener.on_early(proposal)

        await self._folder.ready()
        logged = replace(listener, log=log, on_early=show)
        outcome = await self._folder.service.act(request, logged, self._folder.texts.live)
        await self.reload()
        return outcome

    async def accept(
        self,
        request: AcceptRequest,
        progress: Progress,
        apply_in_editor: Callable[[Proposal], Awaitable[bool]],
    ) -> Proposal:
        """Gives the proposal as it was applied. What the editor cannot take goes to the disk."""
        folder = self._folder
        # What the watcher has not reported yet must not be overwritten.
        folder.saved(EVERYTHING)
        workspace = await folder.ready()
        seen = folder.texts.live
        proposal = await prepare(workspace, request, seen, progress)
        if folder.texts.live.changed_from(seen):
            raise NotAcceptedError("A file was edited while this was verified.", "Accept it again.")
        paths = [edit.path for edit in proposal.edits]
        if await apply_in_editor(proposal):
            workspace.store.remove(proposal.id)
        elif dirty := sorted(folder.texts.unsaved.keys() & paths):
            raise NotAcceptedError(f"{dirty[0]} has unsaved changes.", "Save it, and accept again.")
        else:
            await asyncio.to_thread(workspace.journal.write, proposal)
            folder.saved(*paths)
        await self.reload()
        return proposal

    async def reject(self, proposal_id: str) -> list[str]:
        rejected = self._folder.service.reject(proposal_id)
        await self.reload()
        return rejected

    async def reload(self) -> None:
        if workspace := self._folder.workspace:
            async with self._reading:
                self.pending = await asyncio.to_thread(workspace.store.pending)
            self._changed()

    def _follow_folder(self) -> None:
        if self._watcher is None and (workspace := self._folder.workspace):
            self._watcher = Watcher(workspace.store.folder, lambda _: True, self._store_changed)
            self._tasks.start(self._watch(workspace.store, self._watcher))
        self._background.update(self.pending or [])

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

    async def _prepare(self, request: ActionRequest, listener: Listener) -> None:
        for proposal in (await self.act(request, listener)).proposals:
            self.on_prepared(proposal)
