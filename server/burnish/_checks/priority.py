"""Work that nobody waits for gives its runner up to work that somebody does."""

import asyncio
import contextlib
from collections.abc import Callable, Coroutine, Iterator
from contextvars import ContextVar
from typing import Any, TypeVar

T = TypeVar("T")

# An action asks for runners many times in a row, and would cancel the work again at each.
_QUIET_SECONDS = 1.0

_is_background = ContextVar("is_background", default=False)


class Priorities:
    def __init__(self) -> None:
        self._background: set[asyncio.Task[Any]] = set()
        self._urgent = 0
        self._is_free = asyncio.Event()
        self._is_free.set()
        self._last_urgent = 0.0

    async def in_background(self, work: Callable[[], Coroutine[Any, Any, T]]) -> T:
        """`work` is cancelled whenever its runner is wanted, and is then started again."""

        async def marked() -> T:
            _is_background.set(True)
            return await work()

        while True:
            await self._is_free.wait()
            task = asyncio.create_task(marked())
            self._background.add(task)
            try:
                await asyncio.wait([task])
            finally:
                self._background.discard(task)
                task.cancel()
            if not task.cancelled():
                return task.result()
            await self._quiet()

    @contextlib.contextmanager
    def claim(self, is_contested: bool) -> Iterator[None]:
        """Around the wait for a runner, and its use."""
        if _is_background.get():
            yield
            return
        self._urgent += 1
        self._is_free.clear()
        for task in self._background if is_contested else ():
            task.cancel()
        try:
            yield
        finally:
            self._urgent -= 1
            self._last_urgent = asyncio.get_running_loop().time()
            if not self._urgent:
                self._is_free.set()

    async def _quiet(self) -> None:
        clock = asyncio.get_running_loop().time
        while self._urgent or clock() < self._last_urgent + _QUIET_SECONDS:
            await self._is_free.wait()
            await asyncio.sleep(self._last_urgent + _QUIET_SECONDS - clock())
