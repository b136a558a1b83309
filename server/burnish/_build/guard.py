"""Ends a build tool that Burnish started, even once Burnish has been killed.

As a script, it waits for the end of its input, which comes however Burnish ends. If the input was
a process id with no `DONE` after it, the tool is still at work. It imports nothing of Burnish's,
so that it starts at once.
"""

import os
import signal
import sys
import time
from contextlib import suppress

DONE = b" done"
_GRACE_SECONDS = 3


def end_tree(pid: int) -> None:
    """Its group and its descendants: Gradle's daemon for one build leaves the group."""
    import psutil

    def runs(process: psutil.Process) -> bool:
        try:
            return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
        except psutil.Error:
            return False

    family: list[psutil.Process] = []
    with suppress(psutil.Error):
        family.append(psutil.Process(pid))
        family += family[0].children(recursive=True)
    _signal_group(pid, "SIGTERM")
    for process in family:
        with suppress(psutil.Error):
            process.terminate()
    # Not `psutil.wait_procs`, which would take the exit status from asyncio.
    deadline = time.monotonic() + _GRACE_SECONDS
    while any(map(runs, family)) and time.monotonic() < deadline:
        time.sleep(0.02)
    _signal_group(pid, "SIGKILL")
    for process in family:
        with suppress(psutil.Error):
            process.kill()


def _signal_group(pid: int, name: str) -> None:
    if sys.platform != "win32":
        # macOS refuses a group of zombies with PermissionError.
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(pid, signal.Signals[name])


if __name__ == "__main__" and (told := sys.stdin.buffer.read()).isdigit():
    end_tree(int(told))
