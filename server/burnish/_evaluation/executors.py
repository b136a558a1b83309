"""Opens the place where samples run."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import partial
from importlib.util import find_spec

from burnish._core.errors import UsageError
from burnish._core.progress import Progress, no_progress
from burnish._core.settings.checks import SandboxSettings
from burnish._evaluation.benches import open_bench
from burnish._evaluation.recipes import Recipe
from burnish._evaluation.running import Executor

# A model on this machine answers one request at a time, and the others would time out waiting.
_JOBS_IF_LOCAL = 2
_JOBS_IF_REMOTE = 8


@asynccontextmanager
async def open_executor(
    recipe: Recipe,
    sandbox: SandboxSettings,
    *,
    scheduler: str | None = None,
    jobs: int | None = None,
    progress: Progress = no_progress,
) -> AsyncIterator[Executor]:
    if scheduler is None:
        usual = _JOBS_IF_REMOTE if recipe.endpoint.is_remote else _JOBS_IF_LOCAL
        async with open_bench(recipe.language, sandbox, progress) as bench:
            yield Executor(partial(bench.run, recipe), jobs or usual)
        return
    if find_spec("distributed") is None:
        raise UsageError("--scheduler needs Dask.", 'Run: pip install "burnish[cluster]"')
    from burnish._evaluation.cluster import open_cluster

    async with open_cluster(scheduler, recipe, sandbox, jobs) as executor:
        yield executor
