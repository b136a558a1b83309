"""Runs pytest in a child process, and reports for a child that can no longer do so itself.

This process imports none of the project's code.
"""

import contextlib
import gc
import json
import os
import secrets
import select
import shutil
import signal
import sys
import tempfile
import time
from base64 import b64decode
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import pytest

from burnish_runner.protocol import Message
from burnish_runner.session import Plan, failure, run_session

_MOST_BYTES = 16 << 20
# After one test has used up its time, the run has failed, and the others get this share of theirs.
_HASTE = 0.1


def answer(
    files: dict[str, str], variants: list[dict[str, str]], plan: dict[str, Any]
) -> Iterator[Message]:
    """One run for each variant, whose files are laid over `files`. Contents are in base 64."""
    if len(variants) > 1:
        # On the empty folder. Each child then finds pytest's plugins loaded.
        pytest.main(["--collect-only", "-p", "no:cacheprovider"])
    # pytest collects garbage as it ends, which would copy all this memory into each child.
    gc.freeze()
    for number, variant in enumerate(variants):
        root = Path(tempfile.mkdtemp(dir=Path.cwd()))
        project = {root / path: b64decode(data) for path, data in (files | variant).items()}
        for file, content in project.items():
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_bytes(content)
        for message in _run(root, Plan(**plan)):
            yield {**message, "variant": number}
        if not all(file.is_file() and file.read_bytes() == project[file] for file in project):
            yield failure("runtime-error", "It changes the project.", test="", variant=number)
        shutil.rmtree(root, ignore_errors=True)


def _run(root: Path, plan: Plan) -> Iterator[Message]:
    """A child that a test has ended is followed by another, for the tests that are left."""
    hasty = max(plan.cpu_seconds * _HASTE, min(plan.cpu_seconds, 0.5))
    done: set[str] = set()
    while True:
        running, last = "", {}
        yield {"started": running}
        for last in _child(root, plan, done):
            running = last.get("started", running)
            if "finished" in last:
                return
            if "status" in last:
                last.setdefault("test", running)
                done.add(last["test"])
            yield last
        if not running or plan.stops_at_failure:
            return
        if last.get("kind") == "time-limit":
            plan = replace(plan, cpu_seconds=hasty)


def _child(root: Path, plan: Plan, done: set[str]) -> Iterator[Message]:
    """Ends with `finished`, or with the failure of what was running."""
    marker = secrets.token_hex(8).encode()
    reading, writing = os.pipe()
    child = os.fork()
    if child == 0:
        try:
            os.setsid()
            os.close(reading)
            run_session(root, plan, done, writing, marker)
        finally:
            os._exit(1)
    os.close(writing)
    try:
        yield from _messages(reading, marker, plan.seconds)
    finally:
        os.close(reading)
        os.kill(child, signal.SIGKILL)
        with contextlib.suppress(ProcessLookupError):
            os.killpg(child, signal.SIGKILL)
        os.waitpid(child, 0)


def _messages(pipe: int, marker: bytes, seconds: float) -> Iterator[Message]:
    deadline, rest, size = time.monotonic() + seconds, b"", 0
    while size < _MOST_BYTES:
        ready, _, _ = select.select([pipe, sys.stdin], [], [], max(deadline - time.monotonic(), 0))
        if sys.stdin in ready:
            sys.exit("Burnish is gone.")
        if time.monotonic() >= deadline:
            yield failure("time-limit")
            return
        if not (data := os.read(pipe, 1 << 16)):
            yield failure("runtime-error", "It ended the process.")
            return
        size += len(data)
        *lines, rest = (rest + data).split(b"\n")
        for line in (line for line in lines if line.startswith(marker)):
            message = json.loads(line.removeprefix(marker))
            deadline = time.monotonic() + seconds
            yield message
            if message.get("is_last"):
                return
    yield failure("runtime-error", "It wrote without end to a file that is not its own.")
