"""Requests to one sandboxed JVM, as JSON lines, and its copy of the project's files."""

import asyncio
import contextlib
import json
import secrets
from collections.abc import Callable, Collection, Iterator, Mapping
from typing import Any

from burnish._core.errors import AnalysisError
from burnish._core.snapshot import Blob, changed_paths, in_chunks
from burnish._sandbox.interface import Process, Tail
from burnish._sandbox.messages import Request, Result, Sync

OnEvent = Callable[[dict[str, Any]], None]

MAX_MESSAGE_BYTES = 256 << 20
_SYNC_BYTES = 4 << 20
_SYNC_SECONDS = 120
_WATCH_SECONDS = 0.5
_DEATHS = {
    "exit": "ended",
    "time": "stopped answering",
    "limits": "passed its limits",
    "error": "broke down",
}
# Stands for a file that the JVM itself wrote or changed.
_UNKNOWN = Blob("", b"")


class JvmDied(AnalysisError):  # noqa: N818
    """`why` is a key of `_DEATHS`."""

    def __init__(self, why: str, output: str = "", *, has_started: bool = True) -> None:
        what = _DEATHS[why] if has_started else "did not start"
        super().__init__(
            f"A JVM in the sandbox {what}{': ' + output[-600:] if output else '.'}",
            "Try again. If it needs more memory, raise `sandbox.memory_mb`."
            if has_started
            else "Check the JVM options in the build, and `sandbox.memory_mb`.",
        )
        self.why = why
        self.output = output


class JvmError(AnalysisError):
    """A request threw. The JVM lives on."""

    def __init__(self, trace: str) -> None:
        causes = [line for line in trace.splitlines() if line.startswith("Caused by: ")]
        first = " ".join([trace.partition("\n")[0], *causes[-1:]])
        super().__init__(f"A request to the sandbox failed: {first[:1000]}")
        self.trace = trace


class Messages:
    """Picks the JVM's messages out of all that is printed in its sandbox."""

    def __init__(self, marker: bytes) -> None:
        self.noise = Tail()
        self._marker = marker
        self._line = bytearray()
        self._skipping = False

    def feed(self, data: bytes) -> Iterator[Any]:
        """Raises `ValueError` for a message that is broken or too long."""
        *ended, rest = data.split(b"\n")
        for part in ended:
            self._extend(part)
            if self._line.startswith(self._marker):
                yield json.loads(self._line[len(self._marker) :])
            self._line = bytearray()
            self._skipping = False
        self._extend(rest)

    def _extend(self, part: bytes) -> None:
        if self._skipping:
            self.noise.add(part)
            return
        self._line += part
        if not self._marker.startswith(self._line[: len(self._marker)]):
            self.noise.add(b"\n" + self._line)
            self._line = bytearray()
            self._skipping = True
        elif len(self._line) > MAX_MESSAGE_BYTES:
            raise ValueError("The message is too long.")


class Jvm:
    """Takes one call at a time. A call that is cancelled goes on in the JVM: see `settle`."""

    def __init__(self, process: Process) -> None:
        self._process = process
        self._marker = secrets.token_hex(8).encode()
        self._greeting = self._marker + b"\n"
        self._messages = Messages(self._marker)
        self._files: dict[str, Blob] = {}
        self._synced: tuple[Mapping[str, Blob], Collection[str]] | None = None
        self._reply: asyncio.Future[dict[str, Any] | None] | None = None
        self._sending: asyncio.Future[None] | None = None
        self._on_event: OnEvent | None = None
        self._spoilt = False
        self._has_spoken = False
        self._reader = asyncio.create_task(self._read())

    @property
    def usable(self) -> bool:
        return not (self._spoilt or self._reader.done())

    @property
    def is_busy(self) -> bool:
        return self._reply is not None and not self._reply.done()

    async def call(
        self, request: Request[Result], *, timeout: float, on_event: OnEvent | None = None
    ) -> Result:
        """`timeout` is the longest silence: every event starts it again."""
        loop = asyncio.get_running_loop()
        heard = loop.time()

        def hear(event: dict[str, Any]) -> None:
            nonlocal heard
            heard = loop.time()
            if on_event:
                on_event(event)

        reply = self._reply = loop.create_future()
        self._on_event = hear
        self._sending = asyncio.create_task(self._send(request.to_line()))
        try:
            while not reply.done() and not self._reader.done():
                await asyncio.wait([reply], timeout=_WATCH_SECONDS)
                if not reply.done() and await self._process.exceeds_limits():
                    raise await self._died("limits")
                if not reply.done() and loop.time() - heard > timeout:
                    raise await self._died("time")
        finally:
            self._on_event = None
        message = reply.result() if reply.done() else None
        if message is None:
            raise await self._died("exit")
        if "error" in message:
            raise JvmError(message["error"])
        return request.result().validate_python(message.get("result"))

    async def sync(self, files: Mapping[str, Blob], folders: Collection[str] = ()) -> None:
        """Makes the JVM's copy equal to `files`, which must not change afterwards."""
        if self._synced and self._synced[0] is files and self._synced[1] == folders:
            return
        self._synced = None
        changed = changed_paths(self._files, files)
        remove = [path for path in changed if path not in files]
        chunks = list(in_chunks((path for path in changed if path in files), files, _SYNC_BYTES))
        # With nothing to put, there may still be files to remove or folders to make.
        for paths in chunks or [[]]:
            # The JVM applies a request even if we are cancelled while it does.
            self._files.update(dict.fromkeys([*paths, *remove], _UNKNOWN))
            changes = Sync({path: files[path].data for path in paths}, remove, folders)
            await self.call(changes, timeout=_SYNC_SECONDS)
            self._files.update({path: files[path] for path in paths})
            while remove:
                del self._files[remove.pop()]
        self._synced = (files, folders)

    def assume(self, files: Mapping[str, Blob]) -> None:
        """Records the content of files that the JVM wrote, so that they are not sent back."""
        self._files.update(files)

    async def settle(self, seconds: float) -> None:
        """Asks a cancelled call to end. If it does not in time, the JVM is no longer usable."""
        if self._reply and self.is_busy:
            if self._sending and self._sending.done():
                with contextlib.suppress(OSError):
                    await self._process.write(b"cancel\n")
            await asyncio.wait([self._reply], timeout=seconds)
            self._spoilt |= self.is_busy

    async def close(self) -> None:
        self._spoilt = True
        await self._process.kill()
        await asyncio.wait([self._reader])

    async def _died(self, why: str) -> JvmDied:
        await self.close()
        output = f"{self._messages.noise}\n{self._process.errors}".strip()
        return JvmDied(why, output, has_started=self._has_spoken)

    async def _send(self, line: bytes) -> None:
        greeting, self._greeting = self._greeting, b""
        # The reader notices a JVM that is gone.
        with contextlib.suppress(OSError):
            await self._process.write(greeting + line)

    async def _read(self) -> None:
        broken = False
        while data := await self._process.read():
            try:
                for message in () if broken else self._messages.feed(data):
                    self._receive(message)
            except (ValueError, TypeError, KeyError, RecursionError):
                broken = self._spoilt = True
                self._answer(None)
        self._answer(None)

    def _receive(self, message: dict[str, Any]) -> None:
        self._has_spoken = True
        if "event" in message:
            if self._on_event:
                self._on_event(message["event"])
            return
        if wrote := message.get("wrote"):
            self._files.update(dict.fromkeys(wrote, _UNKNOWN))
            self._synced = None
        self._spoilt |= message.get("retire", False)
        self._answer(message)

    def _answer(self, message: dict[str, Any] | None) -> None:
        if self._reply and not self._reply.done():
            self._reply.set_result(message)
