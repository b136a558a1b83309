"""A build tool on the host does not outlive the Burnish that started it."""

import asyncio
import contextlib
import signal
import sys

import psutil
import pytest

from burnish._build import guard, processes
from tests.support.polling import eventually

# As Gradle does, it starts a daemon that leaves its session. With an argument, it ignores SIGTERM.
TOOL = """
import os, signal, sys, time
tool = os.getpid()
if os.fork() == 0:
    os.setsid()
    if sys.argv[1:]:
        signal.signal(signal.SIGTERM, signal.SIG_IGN)
    print(tool, os.getpid(), flush=True)
time.sleep(600)
"""
OWNER = """
import asyncio, pathlib, sys
from burnish._build.processes import run
asyncio.run(run(sys.argv[1:], pathlib.Path(), "", lambda line: print(line, flush=True)))
"""


@pytest.fixture
def started():
    found = []
    yield found
    for process in found:
        with contextlib.suppress(psutil.Error):
            process.kill()


async def until_ended(started):
    for process in started:
        with contextlib.suppress(psutil.NoSuchProcess):
            await eventually(
                lambda p=process: not p.is_running() or p.status() == psutil.STATUS_ZOMBIE
            )


async def test_the_tool_and_its_daemon_end_when_burnish_is_killed(started):
    command = [sys.executable, "-c", OWNER, sys.executable, "-c", TOOL]
    owner = await asyncio.create_subprocess_exec(*command, stdout=asyncio.subprocess.PIPE)
    await owner.stdout.readline()
    started += psutil.Process(owner.pid).children(recursive=True)
    owner.send_signal(signal.SIGKILL)
    await owner.wait()
    # The guard, the tool and the daemon.
    assert len(started) == 3
    await until_ended(started)


async def test_they_end_when_the_run_is_cancelled(started, tmp_path, monkeypatch):
    monkeypatch.setattr(guard, "_GRACE_SECONDS", 0)

    def cancel(line):
        started.extend(psutil.Process(int(pid)) for pid in line.split())
        running.cancel()

    command = [sys.executable, "-c", TOOL, "stubborn"]
    running = asyncio.create_task(processes.run(command, tmp_path, "", cancel))
    with pytest.raises(asyncio.CancelledError):
        await running
    assert len(started) == 2
    await until_ended(started)


async def test_a_run_that_ends_leaves_no_guard(tmp_path):
    before = set(psutil.Process().children())
    finished = await processes.run(["sh", "-c", "echo said; exit 3"], tmp_path, "")
    assert finished == processes.Finished(3, "said")
    assert set(psutil.Process().children()) <= before
