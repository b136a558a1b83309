"""The entry points: a new class and its tests, or the body of a documented stub."""

from collections.abc import Mapping
from dataclasses import replace

from burnish._actions.context import Context
from burnish._actions.cover.target import NothingToDoError
from burnish._actions.generate.java.language import Java
from burnish._actions.generate.java.preparing import for_description, for_stub
from burnish._actions.generate.java.work import JavaWork
from burnish._actions.generate.options import Options
from burnish._actions.generate.proposing import propose
from burnish._core.proposals import Outcome
from burnish._core.snapshot import Snapshot


async def generate(
    context: Context,
    snapshot: Snapshot,
    description: str,
    options: Options,
    *,
    near: str | None = None,
    tests: Mapping[str, bytes] | None = None,
) -> Outcome:
    """Proposes a class and its tests, in the module and package of the path `near`.

    `tests` are trusted test files, by their paths. Those that the project lacks become part of
    the proposal.
    """
    if context.model is None:
        return Outcome(reason=context.no_model_reason)
    try:
        assignment, compiled = await for_description(
            context, snapshot, description, near, tests or {}
        )
    except NothingToDoError as error:
        return Outcome(reason=str(error))
    work = JavaWork.of(replace(context, last_compiled=compiled), assignment, options)
    return await propose(Java(work), snapshot)


async def implement(
    context: Context, snapshot: Snapshot, path: str, line: int, options: Options
) -> Outcome:
    """Proposes a body for the stub on that line. Tests that call it are trusted."""
    if context.model is None:
        return Outcome(reason=context.no_model_reason)
    try:
        assignment = await for_stub(context, snapshot, path, line)
    except NothingToDoError as error:
        return Outcome(reason=str(error))
    return await propose(Java(JavaWork.of(context, assignment, options)), snapshot)
