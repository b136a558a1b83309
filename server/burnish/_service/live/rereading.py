"""Reads the files that the watcher or the editor names, one batch at a time."""

from collections.abc import Awaitable, Callable, Iterable

from burnish._service.live.tasks import Tasks


class Rereading:
    """Paths that are named during a read are gathered for the next, so that none is lost."""

    def __init__(
        self, tasks: Tasks, read: Callable[[set[str]], Awaitable[None]], done: Callable[[], None]
    ) -> None:
        self.is_busy = False
        self._tasks = tasks
        self._read = read
        self._done = done
        self._paths: set[str] = set()

    def add(self, paths: Iterable[str]) -> None:
        self._paths.update(paths)
        if not self.is_busy:
            self.is_busy = True
            self._tasks.start(self._drain())

    async def _drain(self) -> None:
        try:
            while self._paths:
                paths, self._paths = self._paths, set()
                await self._read(paths)
        finally:
            self.is_busy = False
            self._done()
