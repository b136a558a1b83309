"""Fixes that are prepared unasked, for a user who has opted in."""

import logging
import time
from collections import deque
from collections.abc import Awaitable, Callable
from functools import partial

from burnish._core.errors import BurnishError
from burnish._core.finding_matches import identity
from burnish._core.findings import CONFLICT_MARKERS, Check, Finding
from burnish._core.proposals import Proposal
from burnish._service.filters import breaks_build
from burnish._service.live.debounced_job import DebouncedJob
from burnish._service.live.folder import LiveFolder
from burnish._service.live.tasks import Tasks
from burnish._service.requests import FixRequest, Listener

# A user who goes on typing after a save is fixing it themselves.
_QUIET_SECONDS = 2.0
_BUDGET_SECONDS = 3600

_log = logging.getLogger(__name__)


class BackgroundFixes:
    """Tries each saved state once, on its first error or failing test that has no proposal."""

    def __init__(
        self,
        folder: LiveFolder,
        tasks: Tasks,
        run: Callable[[FixRequest, Listener], Awaitable[None]],
    ) -> None:
        self._folder = folder
        self._run = run
        self._lane = DebouncedJob(tasks)
        # When each call was made. One that was cancelled has been paid for too.
        self._calls: deque[float] = deque()

    def update(self, pending: list[Proposal]) -> None:
        folder, saved = self._folder, self._folder.texts.saved
        is_wanted = folder.settings.background_fixes and folder.state not in ("paused", "blocked")
        if not is_wanted or folder.texts.live is not saved:
            self._lane.cancel()
            return
        results = folder.results()
        if Check.COMPILE in results and Check.TESTS in results:
            found = [*results[Check.COMPILE].findings, *results[Check.TESTS].findings]
            work = partial(self._fix, found, pending)
            self._lane.want(saved, work, _QUIET_SECONDS)

    async def _fix(self, found: list[Finding], pending: list[Proposal]) -> None:
        solved = {identity(finding) for proposal in pending for finding in proposal.solves}
        problems = [one for one in found if breaks_build(one) and identity(one) not in solved]
        workspace = self._folder.workspace
        if not (problems and workspace) or any(one.code == CONFLICT_MARKERS for one in found):
            return
        calls = min(self._calls_left(), workspace.settings.loops.max_calls)
        first = problems[0]
        request = FixRequest(
            path=first.path, check=first.check, no_model=not calls, max_calls=calls
        )
        try:
            await self._run(request, Listener(log=self._count))
        except BurnishError as error:
            _log.warning("A background fix failed: %s", error)

    def _calls_left(self) -> int:
        while self._calls and self._calls[0] < time.monotonic() - _BUDGET_SECONDS:
            self._calls.popleft()
        return max(0, self._folder.settings.background_calls - len(self._calls))

    def _count(self, what: str, text: str) -> None:
        if what == "prompt":
            self._calls.append(time.monotonic())
