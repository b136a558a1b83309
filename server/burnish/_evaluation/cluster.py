"""Sends samples to a Dask cluster. Each worker keeps a bench, and results are saved here."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import replace
from functools import partial
from typing import Any

import distributed

from burnish._core.errors import AnalysisError, UsageError
from burnish._core.settings.checks import SandboxSettings
from burnish._core.settings.layers import SettingsError
from burnish._core.settings.loading import load_settings
from burnish._core.settings.model import OPENAI_URL
from burnish._evaluation.bench import Bench
from burnish._evaluation.benches import open_bench
from burnish._evaluation.datasets import Task
from burnish._evaluation.recipes import Recipe
from burnish._evaluation.results import Sample
from burnish._evaluation.running import Executor
from burnish._llm.endpoint import Endpoint

_CONNECT_SECONDS = 10
# How long a cluster may have no worker, such as while one is restarted.
_EMPTY_SECONDS = 60
_AGAIN = "Results so far are kept. Check the cluster, and run the command again."


class _Benches(distributed.WorkerPlugin):
    """Opens a worker's bench for its first sample, and closes it when the run ends."""

    def __init__(self, sandbox: SandboxSettings) -> None:
        self._sandbox = sandbox

    def setup(self, worker: Any) -> None:
        self._stack = AsyncExitStack()
        self._opening = asyncio.Lock()
        self._bench: Bench | None = None

    async def teardown(self, worker: Any) -> None:
        await self._stack.aclose()

    async def bench(self, recipe: Recipe) -> Bench:
        async with self._opening:
            if self._bench is None:
                opening = open_bench(recipe.language, self._sandbox)
                self._bench = await self._stack.enter_async_context(opening)
            return self._bench


@asynccontextmanager
async def open_cluster(
    address: str, recipe: Recipe, sandbox: SandboxSettings, jobs: int | None
) -> AsyncIterator[Executor]:
    # Dask's connections are not encrypted by default, so each worker uses a key of its own.
    keyless = replace(recipe, endpoint=replace(recipe.endpoint, key=None))
    client = await _connect(address)
    async with AsyncExitStack() as stack:
        stack.push_async_callback(client.close)
        threads = await _threads(client)
        await client.register_plugin(_Benches(sandbox), name=client.id)
        stack.push_async_callback(_close_benches, client)
        yield Executor(partial(_submit, client, keyless), jobs or threads)


async def _close_benches(client: Any) -> None:
    if client.status == "running":
        await client.unregister_worker_plugin(client.id)


async def _connect(address: str) -> Any:
    try:
        return await distributed.Client(  # type: ignore[no-untyped-call]
            address, asynchronous=True, timeout=_CONNECT_SECONDS, set_as_default=False
        )
    except ValueError:
        raise UsageError(
            f"{address} is not a scheduler's address.", "Give one such as tcp://10.0.0.5:8786."
        ) from None
    except OSError:
        raise AnalysisError(
            f"No Dask scheduler answers at {address}.", "Start one with `dask scheduler`."
        ) from None


async def _threads(client: Any) -> int:
    """Of all workers, once there is one."""
    for _ in range(_EMPTY_SECONDS):
        if threads := await client.nthreads():
            return int(sum(threads.values()))
        await asyncio.sleep(1)
    raise AnalysisError("The cluster has no worker.", _AGAIN)


async def _submit(client: Any, recipe: Recipe, task: Task, index: int) -> Sample:
    """The scheduler gives a dead worker's samples to the others."""
    try:
        future = client.submit(_run_on_worker, client.id, recipe, task, index, pure=False)
        while not future.done():
            await _threads(client)
            await asyncio.sleep(0.2)
        return Sample.model_validate(await future)
    except distributed.KilledWorker:
        raise AnalysisError(f"Several workers died on {task.task_id}.", _AGAIN) from None
    except (OSError, distributed.CancelledError, distributed.client.ClosedClientError):
        raise AnalysisError("The connection to the scheduler was lost.", _AGAIN) from None


async def _run_on_worker(plugin: str, recipe: Recipe, task: Task, index: int) -> Sample:
    benches = distributed.get_worker().plugins[plugin]
    assert isinstance(benches, _Benches)
    endpoint = _with_own_key(recipe.endpoint)
    bench = await benches.bench(recipe)
    return await bench.run(replace(recipe, endpoint=endpoint), task, index)


def _with_own_key(endpoint: Endpoint) -> Endpoint:
    """The client names the endpoint, so the worker's key goes along only if it belongs there."""
    try:
        own = load_settings(None).model
    except SettingsError as error:
        # That class does not survive being pickled for the client.
        raise UsageError(f"On a worker: {error.cause}", error.next_step) from None
    # Ollama's address may have been given without its `/v1`.
    is_own = (own.endpoint or OPENAI_URL).removesuffix("/v1") == endpoint.url.removesuffix("/v1")
    return replace(endpoint, key=own.key if is_own else None)
