import sys

import pytest

from tests.support.cli import burnish

# A command with a child process, which gets a signal in its work and another while it unwinds.
COMMAND = """
import asyncio, signal, sys, typer
from burnish._cli import running

@running.command()
async def work(name: str, patience: float, output: str = "text"):
    running._UNWINDING_SECONDS = patience
    child = await asyncio.create_subprocess_exec("cat", stdin=-1, stdout=-1)
    try:
        signal.raise_signal(signal.Signals[name])
        await child.wait()
    finally:
        signal.raise_signal(signal.Signals[name])
        await child.communicate(b"last words")
        print("unwound")

signal.signal(signal.SIGINT, signal.default_int_handler)
typer.run(work)
"""


@pytest.mark.parametrize(
    ("name", "patience", "said"),
    [("SIGINT", 600, "unwound\n"), ("SIGTERM", 600, "unwound\n"), ("SIGINT", 0, "")],
)
def test_a_second_signal_lets_a_command_unwind_unless_that_has_taken_long(name, patience, said):
    done = burnish(name, patience, command=(sys.executable, "-c", COMMAND))
    assert (done.code, done.stdout, done.stderr) == (130, said, "")
