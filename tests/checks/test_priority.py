import asyncio

from burnish._checks.priority import Priorities


async def test_background_work_gives_way_and_is_started_again():
    priorities, runner = Priorities(), asyncio.Lock()
    has_begun, events = asyncio.Event(), []

    async def use(name, until):
        with priorities.claim(runner.locked()):
            async with runner:
                events.append(name)
                has_begun.set()
                await until.wait()
        return name

    never, now = asyncio.Event(), asyncio.Event()
    now.set()
    ends = iter([never, now])
    background = asyncio.create_task(priorities.in_background(lambda: use("mutants", next(ends))))
    await has_begun.wait()
    assert await use("action", now) == "action"
    assert await background == "mutants"
    assert events == ["mutants", "action", "mutants"]
