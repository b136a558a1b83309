"""Starts programs on the host. Only build tools and javac come through here."""

import asyncio
import contextlib
import os
import re
import shutil
import subprocess
import sys
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from burnish._build import guard
from burnish._core.errors import AnalysisError

# A first run may download a whole framework.
_DEADLINE_SECONDS = 1800
_KEPT_LINES = 2000
_MODEL_SETTINGS = re.compile(r"BURNISH_|OPENAI_|AZURE_OPENAI_|OLLAMA_|ANTHROPIC_", re.IGNORECASE)
_COLOUR = re.compile(r"\x1b\[[\d;]*m")


@dataclass(frozen=True)
class Finished:
    status: int
    # The end of stdout and stderr together.
    output: str


def installed(program: str, *home_variables: str) -> str | None:
    """The program on the PATH, else in the `bin` of a folder that one of the variables names."""
    homes = filter(None, map(os.environ.get, home_variables))
    found = (shutil.which(program, path=Path(home, "bin")) for home in homes)
    return shutil.which(program) or next(filter(None, found), None)


async def run(
    command: Sequence[str | Path],
    folder: Path,
    java_home: str,
    on_line: Callable[[str], None] | None = None,
) -> Finished:
    """Runs to the end. On a time-out, a cancellation or our death, its children end with it."""
    with _guarding() as watch:
        process = await _start(command, folder, java_home)
        watch(process.pid)
        try:
            async with asyncio.timeout(_DEADLINE_SECONDS):
                output = await _read(process, on_line)
                return Finished(await process.wait(), output)
        except TimeoutError:
            raise AnalysisError(
                f"{Path(command[0]).name} did not finish in {_DEADLINE_SECONDS} seconds.",
                "Run the build in a terminal to see what it waits for.",
            ) from None
        finally:
            if process.returncode is None:
                await _end(process)


async def _start(
    command: Sequence[str | Path], folder: Path, java_home: str
) -> asyncio.subprocess.Process:
    try:
        return await asyncio.create_subprocess_exec(
            *command,
            cwd=folder,
            env=_environment(java_home),
            stdin=asyncio.subprocess.DEVNULL,
            stdout=asyncio.subprocess.PIPE,
            stderr=asyncio.subprocess.STDOUT,
            start_new_session=True,
        )
    except OSError as error:
        raise AnalysisError(
            f"{command[0]} could not be started: {error.strerror}.", "Install it again."
        ) from error


@contextlib.contextmanager
def _guarding() -> Iterator[Callable[[int], None]]:
    """Takes the id of a process to end if we die in here. A guard that has died stops no build."""
    with subprocess.Popen(
        [sys.executable, "-P", guard.__file__],
        bufsize=0,
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        # Out of reach of whatever ends our group, or on Windows our console.
        start_new_session=True,
        creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
    ) as guarding:

        def tell(words: bytes) -> None:
            assert guarding.stdin
            with contextlib.suppress(OSError):
                guarding.stdin.write(words)

        try:
            yield lambda pid: tell(b"%d" % pid)
        finally:
            # On Windows, killing may reach only the launcher of a virtual environment.
            tell(guard.DONE)
            guarding.kill()


def _environment(java_home: str) -> dict[str, str]:
    kept = {name: value for name, value in os.environ.items() if not _MODEL_SETTINGS.match(name)}
    # These JVMs end before the optimising compiler would pay for itself.
    options = f"-XX:TieredStopAtLevel=1 {kept.get('JAVA_TOOL_OPTIONS', '')}".strip()
    return kept | {"JAVA_HOME": java_home, "JAVA_TOOL_OPTIONS": options}


async def _read(process: asyncio.subprocess.Process, on_line: Callable[[str], None] | None) -> str:
    assert process.stdout
    lines: deque[str] = deque(maxlen=_KEPT_LINES)
    while not process.stdout.at_eof():
        try:
            data = await process.stdout.readline()
        except ValueError:
            continue  # A line longer than the buffer, which has now been dropped.
        if data.startswith(b"Picked up JAVA_TOOL_OPTIONS"):
            continue
        lines.append(_COLOUR.sub("", data.decode(errors="replace")).rstrip())
        if on_line:
            on_line(lines[-1])
    return "\n".join(lines).strip()


async def _end(process: asyncio.subprocess.Process) -> None:
    # Cancelling again would withdraw a job that no thread has taken yet.
    loop = asyncio.get_running_loop()
    await asyncio.shield(loop.run_in_executor(None, guard.end_tree, process.pid))
    await process.wait()
