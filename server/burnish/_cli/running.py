"""How a command runs and ends: its exit status, signals, and errors without a traceback."""

import asyncio
import logging
import os
import signal
import time
import traceback
from collections.abc import AsyncIterator, Callable, Coroutine
from contextlib import asynccontextmanager, suppress
from enum import IntEnum
from functools import wraps
from pathlib import Path
from typing import Any, NoReturn, TypeVar

import typer

from burnish._cli.options import project_root
from burnish._cli.output.progress import showing_progress
from burnish._cli.output.terminal import console, print_json, say
from burnish._core.errors import AnalysisError, BurnishError, UsageError
from burnish._core.files import write_atomically
from burnish._core.folders import state_folder
from burnish._core.progress import Progress
from burnish._service.service import Service

# From an error's message, what a command prints in place of its JSON.
ErrorJson = Callable[[str], dict[str, Any]]

# After this, another interrupt ends the process at once. The sandbox ends with it.
_UNWINDING_SECONDS = 2


class Exit(IntEnum):
    OK = 0
    # Findings, or no verified proposal.
    FINDINGS = 1
    USAGE = 2
    NOT_ANALYSED = 3
    INTERRUPTED = 130


_T = TypeVar("_T")
_Body = Callable[..., Coroutine[Any, Any, Exit]]


def command(**on_error: ErrorJson) -> Callable[[_Body], Callable[..., None]]:
    """Makes a command of an async function. `on_error` is by the value of `--format`."""

    def decorate(body: _Body) -> Callable[..., None]:
        return wraps(body)(lambda **given: _run(body(**given), on_error.get(given["output"])))

    return decorate


@asynccontextmanager
async def serving(project: Path | None) -> AsyncIterator[tuple[Service, Progress]]:
    """Print after this block, when the progress bar is gone."""
    with showing_progress() as progress:
        async with Service(project_root(project)) as service:
            yield service, progress


def _run(command: Coroutine[Any, Any, Exit], error_json: ErrorJson | None) -> NoReturn:
    logging.basicConfig(level=logging.WARNING, handlers=[_Warnings()])
    try:
        status = asyncio.run(cancellable(command))
    except (KeyboardInterrupt, asyncio.CancelledError):
        status = Exit.INTERRUPTED
    except (BrokenPipeError, typer.Exit, typer.Abort):
        raise
    except Exception as raised:
        error = explained(raised)
        say(("error: ", "bold red"), error.cause, stderr=True)
        if error.next_step:
            say(error.next_step, stderr=True)
        if error_json:
            print_json(error_json(str(error)))
        status = status_of(error)
    raise typer.Exit(status)


def status_of(error: BurnishError) -> Exit:
    if isinstance(error, UsageError):
        return Exit.USAGE
    return Exit.NOT_ANALYSED if isinstance(error, AnalysisError) else Exit.FINDINGS


async def cancellable(command: Coroutine[Any, Any, _T]) -> _T:
    """Ctrl-C and SIGTERM unwind it, so that the sandbox is stopped.

    They often come twice, and asyncio's own handler would break off the unwinding at the second.
    """
    task, first = asyncio.current_task(), None

    def interrupt(*_: object) -> None:
        nonlocal first
        if first is None:
            first = time.monotonic()
            if task and not task.done():
                task.get_loop().call_soon_threadsafe(task.cancel)
        elif time.monotonic() - first > _UNWINDING_SECONDS:
            console(True).show_cursor()
            os._exit(Exit.INTERRUPTED)

    for number in (signal.SIGINT, signal.SIGTERM):
        if signal.getsignal(number) is not signal.SIG_IGN:
            signal.signal(number, interrupt)
    return await command


def explained(error: BaseException) -> BurnishError:
    while isinstance(error, BaseExceptionGroup):
        error = error.exceptions[0]
    if isinstance(error, BurnishError):
        return error
    if isinstance(error, OSError) and error.strerror:
        place = f"{error.filename}: " if error.filename else ""
        return AnalysisError(f"{place}{error.strerror}.", "`burnish doctor` checks the set-up.")
    return AnalysisError(f"Burnish has failed: {error!r:.500}", _keep_traceback(error))


def _keep_traceback(error: BaseException) -> str:
    file = state_folder() / "last-failure.txt"
    with suppress(OSError):
        write_atomically(file, "".join(traceback.format_exception(error)).encode(errors="replace"))
        return f"This is a fault of its own. Please report it, with {file}."
    return "This is a fault of its own. Please report it."


class _Warnings(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        say(("warning: ", "bold yellow"), record.getMessage(), stderr=True)
