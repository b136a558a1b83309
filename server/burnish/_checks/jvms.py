"""A project's JVMs: started on demand, replaced when they die, and stopped when idle."""

import asyncio
import contextlib
from collections import Counter
from collections.abc import AsyncIterator, Awaitable, Callable, Coroutine, Mapping
from pathlib import Path
from typing import Any, Literal, TypeVar

from burnish._build.model import BuildModel, TestSetup
from burnish._build.tools import fetch_tools
from burnish._checks import launches
from burnish._checks.priority import Priorities
from burnish._core.progress import Progress, no_progress
from burnish._core.settings.checks import SandboxSettings
from burnish._core.snapshot import Blob
from burnish._sandbox.channel import Jvm, JvmDied
from burnish._sandbox.interface import Engine, Launch, Needs, Sandbox

T = TypeVar("T")

# A warm runner has the project in a loader of ours. The others are new, have the build's own
# classpath and serve once: `own` with probes, and `plain` without. A `spare` one has probes, and
# the slot of a plain one.
RunnerKind = Literal["warm", "own", "spare", "plain"]
# Gives a runner, when told whether its last class loader may serve again.
NextRunner = Callable[[bool], Awaitable[Jvm]]

WORKER_SECONDS = 900
# A cancelled test run gets this long to end, which is cheaper than a new JVM.
_SETTLE_SECONDS = 1.5
_SETTLE_CONTEXT_SECONDS = 8.0
_LAUNCHES = {
    "warm": launches.runner_launch,
    "own": launches.own_launch,
    "spare": launches.own_launch,
    "plain": launches.plain_launch,
}


class Jvms:
    """One worker, up to `runners` runners, and beside them half as many plain ones."""

    def __init__(
        self, root: Path, model: BuildModel, engine: Engine, settings: SandboxSettings, runners: int
    ) -> None:
        self.runners = runners
        self.priorities = Priorities()
        # Called whenever a JVM has ended a piece of work.
        self.on_work: Callable[[], None] = lambda: None
        # Not once a context has turned out to start only once in a JVM. Each loader then needs one.
        self.can_reload = True
        self._root = root
        self._model = model
        self._engine = engine
        self._settings = settings
        self._preparing: asyncio.Task[tuple[Needs, Sandbox]] | None = None
        self._worker: Jvm | None = None
        self._worker_lock = asyncio.Lock()
        probed = asyncio.Semaphore(runners)
        # A whole suite must not keep an early answer waiting.
        plain = asyncio.Semaphore(max(1, runners // 2))
        self._slots = {"warm": probed, "own": probed, "spare": plain, "plain": plain}
        # The most recently used is last.
        self._idle: list[tuple[TestSetup, Jvm]] = []
        self._leased: Counter[RunnerKind] = Counter()
        self._living: set[Jvm] = set()
        self._tasks: set[asyncio.Task[Any]] = set()
        self._timer: asyncio.TimerHandle | None = None

    @property
    def has_worker(self) -> bool:
        return self._worker is not None

    @property
    def warm_runners(self) -> int:
        return len(self._idle) + self._leased["warm"]

    @property
    def has_spare(self) -> bool:
        return not self._slots["spare"].locked()

    async def sandbox(self, progress: Progress = no_progress) -> tuple[Needs, Sandbox]:
        last = self._preparing
        if last is None or (last.done() and (last.cancelled() or last.exception())):
            last = self._preparing = self.keep(self._prepare(progress))
        return await asyncio.shield(last)

    async def with_worker(
        self, work: Callable[[Jvm], Awaitable[T]], progress: Progress = no_progress
    ) -> T:
        """Work that has begun is finished even if the caller is cancelled: the JVM stays warm."""
        await self.sandbox(progress)
        return await self.in_turn(self._worker_lock, lambda: self._work(work))

    async def in_turn(self, lock: asyncio.Lock, work: Callable[[], Coroutine[Any, Any, T]]) -> T:
        """Cancelling ends the wait for `lock`, but not work that has begun under it."""
        await lock.acquire()
        task = self.keep(work())
        task.add_done_callback(lambda _: lock.release())
        return await asyncio.shield(task)

    @contextlib.asynccontextmanager
    async def runner(
        self,
        setup: TestSetup,
        files: Mapping[str, Blob],
        kind: RunnerKind = "warm",
        may_reuse: bool = True,
    ) -> AsyncIterator[Jvm]:
        """A runner that holds `files`."""
        async with self.runners_in_turn(setup, files, kind) as next_runner:
            yield await next_runner(may_reuse)

    @contextlib.asynccontextmanager
    async def runners_in_turn(
        self, setup: TestSetup, files: Mapping[str, Blob], kind: RunnerKind
    ) -> AsyncIterator[NextRunner]:
        """Each call gives a runner that holds `files`: the same one again, if that can serve."""
        slots = self._slots[kind]
        # A plain one's slot is nothing that mutants could give up.
        is_apart = slots is self._slots["plain"]
        with contextlib.nullcontext() if is_apart else self.priorities.claim(slots.locked()):
            async with self._lease(setup, files, kind) as next_runner:
                yield next_runner

    @contextlib.asynccontextmanager
    async def _lease(
        self, setup: TestSetup, files: Mapping[str, Blob], kind: RunnerKind
    ) -> AsyncIterator[NextRunner]:
        await self._slots[kind].acquire()
        self._leased[kind] += 1
        jvm: Jvm | None = None
        folders = [setup.working_directory, *launches.class_folders(setup)]

        async def next_runner(may_reuse: bool) -> Jvm:
            nonlocal jvm
            jvm = jvm or (self._take_idle(setup) if kind == "warm" else None)
            if jvm and kind == "warm" and jvm.usable and (may_reuse or self.can_reload):
                with contextlib.suppress(JvmDied):
                    await jvm.sync(files, folders)
                    return jvm
            if jvm:
                self.keep(self._stop(jvm))
                jvm = None
            jvm = await self._start_runner(setup, kind)
            await jvm.sync(files, folders)
            return jvm

        try:
            yield next_runner
        finally:
            if jvm and kind == "warm" and jvm.is_busy:
                settling = self.keep(jvm.settle(_seconds_to_settle(setup)))
                # A task that is cancelled before its first step runs no `finally`.
                settling.add_done_callback(lambda _: self._give_back(setup, kind, jvm))
            else:
                # At once, or the caller's next run would find none idle, and start a new JVM.
                self._give_back(setup, kind, jvm)

    def keep(self, work: Coroutine[Any, Any, T]) -> asyncio.Task[T]:
        """A task that outlives its caller, but not `close`."""
        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._finished)
        return task

    async def close(self) -> None:
        """They start again if they are needed."""
        while self._tasks:
            for task in self._tasks:
                task.cancel()
            await asyncio.wait(self._tasks)
        if self._timer:
            self._timer.cancel()
        await self._stop_all()

    def _finished(self, task: asyncio.Task[Any]) -> None:
        self._tasks.discard(task)
        if not task.cancelled():
            # Its caller has it, or has been cancelled and meets the fault on the next try.
            task.exception()

    async def _prepare(self, progress: Progress) -> tuple[Needs, Sandbox]:
        needs = launches.needs_of(self._model, await fetch_tools(self._root, progress))
        return needs, await self._engine.prepare(needs, progress)

    async def _work(self, work: Callable[[Jvm], Awaitable[T]]) -> T:
        try:
            try:
                return await work(await self._living_worker())
            except JvmDied as death:
                if death.why != "exit":
                    raise
                return await work(await self._living_worker())
        finally:
            self._note_work()

    async def _living_worker(self) -> Jvm:
        if self._worker and not self._worker.usable:
            await self._stop(self._worker)
        if not self._worker or not self._worker.usable:
            self._worker = await self._spawn(launches.worker_launch(self._settings.memory_mb))
        return self._worker

    def _take_idle(self, setup: TestSetup) -> Jvm | None:
        fitting = [i for i, (other, _) in enumerate(self._idle) if other is setup or other == setup]
        return self._idle.pop(fitting[-1])[1] if fitting else None

    async def _start_runner(self, setup: TestSetup, kind: RunnerKind) -> Jvm:
        while kind == "warm" and self._idle and self.warm_runners > self.runners:
            self.keep(self._stop(self._idle.pop(0)[1]))
        needs, _ = await self.sandbox()
        return await self._spawn(
            _LAUNCHES[kind](self._model, setup, needs, self._settings.memory_mb)
        )

    async def _spawn(self, launch: Launch) -> Jvm:
        async def spawn() -> Jvm:
            _, sandbox = await self.sandbox()
            jvm = Jvm(await sandbox.spawn(launch))
            self._living.add(jvm)
            return jvm

        starting = asyncio.create_task(spawn())
        try:
            return await asyncio.shield(starting)
        except asyncio.CancelledError:
            # Wait for it, or nobody would stop it.
            with contextlib.suppress(Exception):
                await self._stop(await starting)
            raise

    def _give_back(self, setup: TestSetup, kind: RunnerKind, jvm: Jvm | None) -> None:
        if jvm and kind == "warm" and jvm.usable and not jvm.is_busy:
            self._idle.append((setup, jvm))
        elif jvm:
            self.keep(self._stop(jvm))
        self._leased[kind] -= 1
        self._slots[kind].release()
        self._note_work()

    def _note_work(self) -> None:
        self.on_work()
        if self._timer:
            self._timer.cancel()
        seconds = self._settings.idle_minutes * 60
        self._timer = asyncio.get_running_loop().call_later(seconds, self._release_if_idle)

    def _release_if_idle(self) -> None:
        if not self._leased.total() and not self._worker_lock.locked():
            self.keep(self._stop_all())

    def _stop_all(self) -> Coroutine[Any, Any, None]:
        """Lets go of them at once, so that a call during the stop starts its own."""
        stopping = list(self._living)
        self._worker = None
        self._idle.clear()

        async def stop() -> None:
            await asyncio.gather(*map(self._stop, stopping))

        return stop()

    async def _stop(self, jvm: Jvm) -> None:
        await jvm.close()
        self._living.discard(jvm)


def _seconds_to_settle(setup: TestSetup) -> float:
    return _SETTLE_CONTEXT_SECONDS if launches.has_contexts(setup) else _SETTLE_SECONDS
