"""Waiting for a state of which nothing gives notice, such as the end of a stranger's process."""

import asyncio
import inspect


async def eventually(condition, seconds=120):
    """`condition` may be async. The deadline only ends a test that has failed."""
    async with asyncio.timeout(seconds):
        while not (await met if inspect.isawaitable(met := condition()) else met):
            await asyncio.sleep(0.05)
