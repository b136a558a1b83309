"""Changes on disk, gathered into batches of paths."""

import asyncio
import logging
import os
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path

from watchdog import events
from watchdog.observers import Observer
from watchdog.observers.api import BaseObserver, ObservedWatch
from watchdog.observers.polling import PollingObserverVFS

from burnish._service.live.tasks import Tasks

# Long enough for a save that empties the file before it writes.
QUIET_SECONDS = 0.05
POLL_SECONDS = 2.0
EVERYTHING = ""

# Without a filter, each read of a file is an event. With one, lost events have to be named.
_EVENTS: list[type[events.FileSystemEvent]] = [
    events.FileCreatedEvent,
    events.FileModifiedEvent,
    events.FileDeletedEvent,
    events.FileMovedEvent,
    events.DirCreatedEvent,
    events.DirDeletedEvent,
    events.DirMovedEvent,
    events.EventsLostEvent,
]

_log = logging.getLogger(__name__)


class Watcher(events.FileSystemEventHandler):
    """Reports files and folders relative to `root`, and `EVERYTHING` where it may have missed one.

    watchdog cannot leave a folder out, so each wanted top-level folder has a watch of its own.
    Where the system has no more watches to give, the tree is polled.
    """

    def __init__(
        self, root: Path, skips_folder: Callable[[str], bool], report: Callable[[set[str]], None]
    ) -> None:
        self._root = root
        self._skips_folder = skips_folder
        self._report = report
        self._loop = asyncio.get_running_loop()
        self._tasks = Tasks()
        self._turn = asyncio.Lock()
        self._observer: BaseObserver = Observer()
        self._watches: dict[str, ObservedWatch] = {}
        self._paths: set[str] = set()
        self._timer: asyncio.TimerHandle | None = None
        self._limit_alarm = _LimitAlarm(lambda: self._from_thread(self._start_polling))

    @property
    def is_polling(self) -> bool:
        return isinstance(self._observer, PollingObserverVFS)

    async def start(self) -> None:
        logging.getLogger("watchdog").addHandler(self._limit_alarm)
        self._observer.start()
        await self._watch({EVERYTHING, *self._subfolders()})

    async def close(self) -> None:
        logging.getLogger("watchdog").removeHandler(self._limit_alarm)
        self._report = lambda paths: None
        await self._tasks.close()
        await asyncio.to_thread(self._observer.stop)

    def flush(self) -> None:
        """Reports what has been gathered, without waiting for quiet."""
        paths, self._paths = self._paths, set()
        if paths:
            self._report(paths)

    def on_any_event(self, event: events.FileSystemEvent) -> None:
        """Runs on watchdog's thread."""
        # An atomic save names its file only as the destination of a move.
        names = [os.fsdecode(name) for name in (event.src_path, event.dest_path) if name]
        paths = {self._relative(name) for name in names if Path(name).is_relative_to(self._root)}
        self._from_thread(lambda: self._gather(paths))

    def _gather(self, paths: set[str]) -> None:
        top = {path for path in paths if path and "/" not in path}
        if folders := {name for name in top if name in self._watches or self._is_wanted(name)}:
            self._tasks.start(self._watch_anew(folders))
        self._add({path for path in paths if not self._skips_parent_of(path)})

    def _add(self, paths: set[str]) -> None:
        if paths:
            self._paths |= paths
            if self._timer:
                self._timer.cancel()
            self._timer = self._loop.call_later(QUIET_SECONDS, self.flush)

    async def _watch_anew(self, folders: set[str]) -> None:
        await self._watch(folders)
        # Files may have come before the watch did.
        self._add(folders)

    async def _watch(self, folders: set[str]) -> None:
        async with self._turn:
            if not self.is_polling:
                try:
                    await asyncio.to_thread(self._schedule, folders)
                except OSError:
                    await asyncio.to_thread(self._poll)

    def _schedule(self, folders: set[str]) -> None:
        for name in folders:
            with suppress(KeyError):
                self._observer.unschedule(self._watches.pop(name))
            if name == EVERYTHING or self._is_wanted(name):
                with suppress(FileNotFoundError, PermissionError):
                    self._watches[name] = self._observer.schedule(
                        self,
                        self._root / name,
                        recursive=name != EVERYTHING,
                        event_filter=_EVENTS,
                        follow_symlink=True,
                    )

    def _start_polling(self) -> None:
        async def switch() -> None:
            async with self._turn:
                if not self.is_polling:
                    await asyncio.to_thread(self._poll)
                    self._add({EVERYTHING})

        self._tasks.start(switch())

    def _poll(self) -> None:
        _log.warning("The system's limit of file watches is reached, so %s is polled.", self._root)
        self._observer.stop()
        self._observer = PollingObserverVFS(os.stat, self._listing, polling_interval=POLL_SECONDS)
        self._observer.schedule(self, self._root, recursive=True, event_filter=_EVENTS)
        self._observer.start()

    def _listing(self, folder: str | None) -> Iterator[os.DirEntry[str]]:
        for entry in os.scandir(folder):
            if not (entry.is_dir() and self._skips_folder(self._relative(entry.path))):
                yield entry

    def _subfolders(self) -> list[str]:
        with suppress(OSError):
            return [entry.name for entry in self._root.iterdir() if self._is_wanted(entry.name)]
        return []

    def _is_wanted(self, name: str) -> bool:
        return (self._root / name).is_dir() and not self._skips_folder(name)

    def _skips_parent_of(self, path: str) -> bool:
        parent = path.rpartition("/")[0]
        return bool(parent) and self._skips_folder(parent)

    def _relative(self, name: str) -> str:
        return "/".join(Path(name).relative_to(self._root).parts)

    def _from_thread(self, call: Callable[[], None]) -> None:
        with suppress(RuntimeError):  # The loop has closed.
            self._loop.call_soon_threadsafe(call)


class _LimitAlarm(logging.Handler):
    """When the limit is reached after the start, watchdog only logs it."""

    def __init__(self, ring: Callable[[], None]) -> None:
        super().__init__(logging.WARNING)
        self._ring = ring

    def emit(self, record: logging.LogRecord) -> None:
        if "limit reached" in record.getMessage():
            self._ring()
