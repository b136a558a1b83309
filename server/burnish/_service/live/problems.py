"""What keeps a check or an action from running, in a form that the user can be shown."""

import asyncio
import logging

from burnish._build.errors import BuildFileError
from burnish._core.errors import AnalysisError, BurnishError
from burnish._core.findings import Check, Finding
from burnish._core.settings.layers import SettingsError
from burnish._core.snapshot import Snapshot
from burnish._core.wording import shortened

_log = logging.getLogger(__name__)


def explained(error: Exception) -> BurnishError:
    """A fault of our own becomes a sentence, and its traceback goes to the log.

    In work that is being cancelled, an error is only a side effect, and the cancellation goes on.
    """
    if (task := asyncio.current_task()) and task.cancelling():
        raise asyncio.CancelledError from error
    if isinstance(error, BurnishError):
        return error
    _log.error("Burnish failed.", exc_info=error)
    cause = f"Burnish failed with {type(error).__name__}: {shortened(str(error))}."
    return AnalysisError(cause, "The server's log has the details.")


def finding_of(problem: BurnishError | None, snapshot: Snapshot) -> Finding | None:
    """`None` unless the problem is in a file of the project."""
    if (
        not isinstance(problem, BuildFileError | SettingsError)
        or problem.path not in snapshot.files
    ):
        return None
    return Finding(
        check=Check.COMPILE,
        code="build-file" if isinstance(problem, BuildFileError) else "settings",
        severity="error",
        path=problem.path,
        span=snapshot.source(problem.path).line_span(problem.line),
        message=str(problem),
    )
