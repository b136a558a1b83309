"""A checker for code that belongs to no project yet."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from burnish._build.standalone import standalone_model, standalone_root
from burnish._checks.checker import Checker
from burnish._core.cache_limit import bounded_cache
from burnish._core.progress import Progress, no_progress
from burnish._core.settings.schema import Settings
from burnish._sandbox.engines import choose_engine


@asynccontextmanager
async def standalone_checker(
    settings: Settings, progress: Progress = no_progress, *, runners: int | None = None
) -> AsyncIterator[Checker]:
    """It takes the settings for the cache, the sandbox and tests. PMD has its default rules."""
    async with bounded_cache(settings.cache):
        engine = await choose_engine(settings.sandbox)
        async with Checker(
            standalone_root(),
            await standalone_model(progress),
            engine,
            tests=settings.tests,
            sandbox=settings.sandbox,
            runners=runners,
        ) as checker:
            yield checker
