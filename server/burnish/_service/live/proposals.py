"""A live folder's pending proposals, whoever made them, and the running of actions on it."""

import asyncio
import logging
from collections.abc import Callable

from burnish._core.progress import Progress, no_progress
from burnish._core.proposals import Outcome, Proposal
from burnish._llm.model import Hooks
from burnish._service.live.background import BackgroundFixes
from burnish._service.live.folder import LiveFolder
from burnish._service.live.tasks import Tasks
from burnish._service.live.watcher import Watcher
from burnish._service.store import ProposalStore
from burnish._service.workspace import Action, ModelUse

_log = logging.getLogger(__name__)


class Proposals:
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

    async def act(
        self,
        action: Action,
        use: ModelUse | None = None,
        progress: Progress = no_progress,
        on_early: Callable[[Proposal], None] = lambda proposal: None,
    ) -> Outcome:
        """Runs an action on what the user sees, unsaved text included."""
        use = use or ModelUse()

        def log(what: str, text: str) -> None:
            self._log(what, text)
            if use.hooks.log:
                use.hooks.log(what, text)

        async def show(proposal: Proposal) -> None:
            await self.reload()
            on_early(proposal)

        logged = ModelUse(use.allowed, use.max_calls, Hooks(log, use.hooks.confirm))
        workspace = await self._folder.ready()
        outcome = await workspace.act(action, self._folder.texts.live, logged, progress, show)
        await self.reload()
        return outcome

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

    async def _prepare(self, action: Action, use: ModelUse) -> None:
        for proposal in (await self.act(action, use)).proposals:
            self.on_prepared(proposal)
