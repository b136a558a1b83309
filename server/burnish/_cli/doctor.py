"""`burnish doctor`."""

from typing import Annotated, Any

import typer

from burnish._cli.options import Format, FormatOption, ProjectOption
from burnish._cli.output.terminal import print_json, say
from burnish._cli.running import Exit, command, serving
from burnish._service.outcomes import JSON_VERSION

_STYLES = {"ok": "green", "warning": "yellow", "failed": "bold red", "skipped": "dim"}
# The checks work all the same when one of these fails.
_EXITS = {"settings": Exit.USAGE, "model": Exit.FINDINGS, "compare": Exit.FINDINGS}


def _failure_json(message: str) -> dict[str, Any]:
    return {"version": JSON_VERSION, "parts": [], "reason": message}


@command(json=_failure_json)
async def doctor(
    compare: Annotated[
        bool,
        typer.Option(
            "--compare",
            help="Run the tests with the project's own build too, and list each difference.",
        ),
    ] = False,
    output: FormatOption = Format.TEXT,
    project: ProjectOption = None,
) -> Exit:
    """Say what works, what does not, and the next step."""
    async with serving(project) as (service, progress):
        parts = await service.doctor(compare, progress)
    if output == Format.JSON:
        print_json({"version": JSON_VERSION, "parts": [part.model_dump() for part in parts]})
    else:
        for part in parts:
            status = (f"{part.status:<9}", _STYLES[part.status])
            say((f"{part.name:<10}", "bold"), status, part.detail)
            if part.next_step:
                say(f"{'':<19}{part.next_step}")
    failed = [part.name for part in parts if part.status == "failed"]
    return max((_EXITS.get(name, Exit.NOT_ANALYSED) for name in failed), default=Exit.OK)
