"""Background work of which only the newest matters."""

import asyncio
from collections.abc import Callable, Coroutine
from typing import Any

from burnish._service.live.tasks import Tasks

Work = Callable[[], Coroutine[Any, Any, None]]


class DebouncedJob:
    """Works once for each key. A new key cancels the work for the one before."""

    def __init__(self, tasks: Tasks, on_end: Callable[[], None] = lambda: None) -> None:
        self._tasks = tasks
        self._on_end = on_end
        self._key: object = None
        self._timer: asyncio.TimerHandle | None = None
        self._task: asyncio.Task[None] | None = None

    @property
    def is_running(self) -> bool:
        return self._task is not None

    @property
    def is_busy(self) -> bool:
        return self.is_running or self._timer is not None

    def want(self, key: object, work: Work, delay: float = 0) -> bool:
        """Says whether the key is new."""
        if key == self._key:
            return False
        self.forget()
        self._key = key
        self._work = work
        if delay:
            self._timer = asyncio.get_running_loop().call_later(delay, self.hurry)
        else:
            self._start()
        return True

    def hurry(self) -> None:
        """Ends the delay, if there is one."""
        if self._timer:
            self.cancel()
            self._start()

    def cancel(self) -> None:
        """Stops the work. It starts again only for another key."""
        for pending in (self._timer, self._task):
            if pending:
                pending.cancel()
        self._timer = self._task = None

    def forget(self) -> None:
        """Stops the work, and lets it start again for the same key."""
        self.cancel()
        self._key = None

    def _start(self) -> None:
        self._task = self._tasks.start(self._work())
        self._task.add_done_callback(self._ended)

    def _ended(self, task: asyncio.Task[None]) -> None:
        if task is self._task:
            self._task = None
            if not task.cancelled():
                self._on_end()
