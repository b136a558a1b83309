"""One request to the Python runner, in a new sandbox that ends with it."""

import asyncio
import json
import secrets
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, Literal

from burnish._sandbox import interface
from burnish._sandbox.channel import Messages
from burnish._sandbox.interface import Launch, Process, Sandbox

_COMMAND = (f"{interface.TOOLKIT}/out/python/bin/python", "-B", "-P", "-s", "-m", "burnish_runner")
_WATCH_SECONDS = 0.5


@dataclass
class Answer:
    messages: list[dict[str, Any]] = field(default_factory=list)
    # Why it is not whole, if it is not.
    cut_by: Literal["exit", "time", "limits"] | None = "exit"
    errors: str = ""


async def ask(
    sandbox: Sandbox, request: Mapping[str, object], *, silence: float, hash_seed: int = 0
) -> Answer:
    """`silence` is the longest wait for a message, in seconds."""
    environment = {
        "PYTHONPATH": interface.FILES,
        "PYTHONHASHSEED": str(hash_seed),
        "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1",
    }
    process = await sandbox.spawn(Launch(_COMMAND, environment=environment))
    answer = Answer()
    talking = asyncio.create_task(_talk(process, request, answer, silence))
    try:
        while not (await asyncio.wait([talking], timeout=_WATCH_SECONDS))[0]:
            if await process.exceeds_limits():
                answer.cut_by = "limits"
                break
        else:
            await talking
    finally:
        talking.cancel()
        await process.kill()
    answer.errors = process.errors
    return answer


async def _talk(
    process: Process, request: Mapping[str, object], answer: Answer, silence: float
) -> None:
    marker = secrets.token_hex(8).encode()
    lines = Messages(marker)
    try:
        async with asyncio.timeout(silence) as timeout:
            # Reading notices a process that is gone.
            with suppress(OSError):
                await process.write(marker + b"\n" + json.dumps(request).encode() + b"\n")
            while data := await process.read():
                for message in lines.feed(data):
                    if message is None:
                        answer.cut_by = None
                        return
                    answer.messages.append(message)
                    timeout.reschedule(asyncio.get_running_loop().time() + silence)
    except TimeoutError:
        answer.cut_by = "time"
    except ValueError:
        # The code has written into the middle of a message.
        return
