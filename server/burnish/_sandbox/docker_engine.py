"""Sandboxes as Docker containers."""

import asyncio
import contextlib
import socket
import sys
import threading
from collections.abc import Callable
from concurrent.futures import CancelledError
from dataclasses import dataclass
from typing import Any, TypeVar

import docker
from docker.errors import DockerException, ImageNotFound
from docker.types import LogConfig
from docker.utils.socket import STDOUT, SocketError, frames_iter
from urllib3.exceptions import HTTPError

from burnish._core.errors import AnalysisError
from burnish._core.progress import Progress, Step, no_progress
from burnish._core.settings.checks import SandboxSettings
from burnish._sandbox import interface
from burnish._sandbox.docker_image import LABEL, ensure_image
from burnish._sandbox.interface import Launch, Needs, Tail

T = TypeVar("T")

_ANSWER_SECONDS = 5
_CALL_SECONDS = 120

# On Windows the client talks through a named pipe, whose errors are no `OSError`.
_IO_ERRORS: tuple[type[Exception], ...] = (OSError,)
if sys.platform == "win32":
    import pywintypes

    _IO_ERRORS += (pywintypes.error,)
# Once closed, such a pipe raises `RuntimeError`.
_STREAM_ERRORS: tuple[type[Exception], ...] = (*_IO_ERRORS, RuntimeError)
# The client reads a build's output straight from urllib3, and lets its errors through.
_CLIENT_ERRORS: tuple[type[Exception], ...] = (*_IO_ERRORS, DockerException, HTTPError)


@dataclass(frozen=True)
class Docker:
    api: docker.APIClient
    settings: SandboxSettings
    name = "docker"

    @classmethod
    async def find(cls, settings: SandboxSettings) -> "Docker":
        api = await _ask(lambda: docker.from_env(timeout=_ANSWER_SECONDS).api)
        api.timeout = _CALL_SECONDS
        return cls(api, settings)

    async def prepare(self, needs: Needs, progress: Progress) -> "_Sandbox":
        loop = asyncio.get_running_loop()

        def report(step: Step) -> None:
            loop.call_soon_threadsafe(progress, step)

        base = self.settings.base_image
        return _Sandbox(
            self, needs, await _ask(lambda: ensure_image(self.api, needs, base, report))
        )


@dataclass(frozen=True)
class _Sandbox:
    engine: Docker
    needs: Needs
    image: str

    async def spawn(self, launch: Launch) -> "_Container":
        loop = asyncio.get_running_loop()
        # If this is cancelled, the container's input closes with its socket, and that ends it.
        name, stream = await _ask(lambda: self._start(launch))
        return _Container(self.engine.api, name, stream, loop)

    def _start(self, launch: Launch) -> tuple[str, Any]:
        api = self.engine.api
        try:
            name = self._create(launch)
        except ImageNotFound:
            ensure_image(api, self.needs, self.engine.settings.base_image, no_progress)
            name = self._create(launch)
        try:
            stream = api.attach_socket(
                name, dict.fromkeys(("stdin", "stdout", "stderr", "stream"), 1)
            )
            api.start(name)
        except BaseException:
            with contextlib.suppress(*_CLIENT_ERRORS):
                api.remove_container(name, force=True)
            raise
        return name, stream

    def _create(self, launch: Launch) -> str:
        api = self.engine.api
        memory = self.engine.settings.memory_mb << 20
        scratch = f"rw,exec,nosuid,mode=1777,size={interface.SCRATCH_BYTES}"
        limits = api.create_host_config(
            network_mode="none",
            read_only=True,
            cap_drop=["ALL"],
            security_opt=["no-new-privileges"],
            pids_limit=interface.MAX_PROCESSES,
            # Files in the scratch folders count as memory.
            mem_limit=memory + interface.SCRATCH_BYTES,
            memswap_limit=memory + interface.SCRATCH_BYTES,
            tmpfs=dict.fromkeys(interface.SCRATCH, scratch),
            log_config=LogConfig(type="none"),
            auto_remove=True,
        )
        created = api.create_container(
            self.image,
            entrypoint=launch.arguments(),
            environment={**interface.ENVIRONMENT, **launch.environment},
            user=f"{interface.NOBODY}:{interface.NOBODY}",
            hostname="localhost",
            labels={LABEL: "jvm"},
            # Not detached, so that its input closes when we go, however we go.
            stdin_open=True,
            use_config_proxy=False,
            host_config=limits,
        )
        return str(created["Id"])


class _Container:
    def __init__(
        self, api: docker.APIClient, name: str, stream: Any, loop: asyncio.AbstractEventLoop
    ) -> None:
        self._api = api
        self._name = name
        self._stream = stream
        # On Unix the stream only reads, and wraps the socket.
        self._socket = getattr(stream, "_sock", stream)
        self._socket.settimeout(None)
        self._output: asyncio.Queue[bytes] = asyncio.Queue(16)
        self._errors = Tail()
        self._removing: asyncio.Future[None] | None = None
        threading.Thread(target=self._pump, args=[loop], daemon=True).start()

    @property
    def errors(self) -> str:
        return str(self._errors)

    async def read(self) -> bytes:
        return await self._output.get()

    async def write(self, data: bytes) -> None:
        try:
            await asyncio.to_thread(self._socket.sendall, data)
        except _STREAM_ERRORS as error:
            raise BrokenPipeError(str(error)) from error

    async def kill(self) -> None:
        loop = asyncio.get_running_loop()
        self._removing = self._removing or loop.run_in_executor(None, self._remove)
        # Cancelling would withdraw a job that no thread has taken yet.
        await asyncio.shield(self._removing)

    async def exceeds_limits(self) -> bool:
        return False

    def _remove(self) -> None:
        with contextlib.suppress(*_CLIENT_ERRORS):
            self._api.remove_container(self._name, force=True)
        with contextlib.suppress(*_STREAM_ERRORS):
            self._socket.shutdown(socket.SHUT_RDWR)

    def _pump(self, loop: asyncio.AbstractEventLoop) -> None:
        def deliver(data: bytes) -> None:
            asyncio.run_coroutine_threadsafe(self._output.put(data), loop).result()

        # The first two mean that the loop has ended.
        with contextlib.suppress(RuntimeError, CancelledError), contextlib.closing(self._stream):
            with contextlib.suppress(*_STREAM_ERRORS, SocketError, ValueError):
                frames = frames_iter(self._stream, tty=False)  # type: ignore[no-untyped-call]
                for kind, data in frames:
                    (deliver if kind == STDOUT else self._errors.add)(data)
            deliver(b"")


async def _ask(request: Callable[[], T]) -> T:
    try:
        return await asyncio.to_thread(request)
    except _CLIENT_ERRORS as error:
        if "paramiko" in str(error):
            raise AnalysisError(
                "Docker is to be reached over SSH, which needs the Python package paramiko.",
                "Install paramiko in Burnish's environment, or forward the engine's socket with "
                "`ssh -L` and point DOCKER_HOST at that.",
            ) from error
        if "Permission denied" in str(error):
            remedy = "Add your user to the group `docker`, or use rootless Docker."
        else:
            remedy = "Start Docker, or point DOCKER_HOST at an engine that runs."
        raise AnalysisError(f"Docker does not answer as it should ({error}).", remedy) from error
