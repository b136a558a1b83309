"""`burnish doctor`."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated, Any

import typer

from burnish._cli.options import Format, FormatOption, ProjectOption, project_root
from burnish._cli.output.progress import showing_progress
from burnish._cli.output.terminal import print_json, say
from burnish._cli.running import Exit, run
from burnish._service.outcomes import JSON_VERSION

if TYPE_CHECKING:
    from burnish._service.health import Part

_STYLES = {"ok": "green", "warning": "yellow", "failed": "bold red", "skipped": "dim"}
# The checks work all the same when one of these fails.
_EXITS = {"settings": Exit.USAGE, "model": Exit.FINDINGS, "compare": Exit.FINDINGS}


def doctor(
    compare: Annotated[
        bool,
        typer.Option(
            "--compare",
            help="Run the tests with the project's own build too, and list each difference.",
        ),
    ] = False,
    output: FormatOption = Format.TEXT,
    project: ProjectOption = None,
) -> None:
    """Say what works, what does not, and the next step."""

    async def body() -> Exit:
        from burnish._service.health import examine

        root = project_root(project)
        with showing_progress() as progress:
            parts = [part async for part in examine(root, compare, progress)]
        if output == Format.JSON:
            print_json({"version": JSON_VERSION, "parts": [part.model_dump() for part in parts]})
        else:
            _print(parts)
        failed = [part.name for part in parts if part.status == "failed"]
        return max((_EXITS.get(name, Exit.NOT_ANALYSED) for name in failed), default=Exit.OK)

    run(body(), _failure_json if output == Format.JSON else None)


def _print(parts: Sequence["Part"]) -> None:
    for part in parts:
        say((f"{part.name:<10}", "bold"), (f"{part.status:<9}", _STYLES[part.status]), part.detail)
        if part.next_step:
            say(f"{'':<19}{part.next_step}")


def _failure_json(message: str) -> dict[str, Any]:
    return {"version": JSON_VERSION, "parts": [], "reason": message}
