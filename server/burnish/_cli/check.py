"""`burnish check`, and `burnish merge` for its shards."""

import re
from collections.abc import Sequence
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any, TypeVar, get_args

import typer

from burnish._cli.options import ProjectOption, project_path, project_root
from burnish._cli.output.findings import print_report
from burnish._cli.output.progress import showing_progress
from burnish._cli.output.sarif import sarif
from burnish._cli.output.terminal import print_json
from burnish._cli.running import ErrorJson, Exit, run
from burnish._core.errors import UsageError
from burnish._core.findings import Check, CheckResult
from burnish._core.settings.reporting import FailOn
from burnish._core.snapshot import Snapshot
from burnish._service import shards
from burnish._service.checking import Request, run_checks
from burnish._service.report import Report
from burnish._service.workspace import Workspace

_MAX_SHARDS = 1000

_Name = TypeVar("_Name", bound=str)


class _ReportFormat(StrEnum):
    TEXT = "text"
    JSON = "json"
    SARIF = "sarif"


_FormatOption = Annotated[_ReportFormat, typer.Option("--format", help="What to print.")]
_FailOnOption = Annotated[
    str | None,
    typer.Option(
        "--fail-on",
        metavar="KINDS",
        help="The kinds of finding that give exit status 1, separated by commas: "
        f"{', '.join(get_args(FailOn))}. With `none`, no finding does.",
    ),
]


def check(
    paths: Annotated[
        list[str] | None,
        typer.Argument(metavar="PATH", help="Report warnings, PMD and mutants only here."),
    ] = None,
    only: Annotated[
        str | None,
        typer.Option(
            metavar="CHECKS", help=f"The checks to run, separated by commas: {', '.join(Check)}."
        ),
    ] = None,
    since: Annotated[
        str | None,
        typer.Option(metavar="REF", help="Report only what the changes since REF brought about."),
    ] = None,
    shard: Annotated[
        str | None, typer.Option(metavar="I/N", help="Run part I of N of the mutants.")
    ] = None,
    fail_on: _FailOnOption = None,
    output: _FormatOption = _ReportFormat.TEXT,
    project: ProjectOption = None,
) -> None:
    """Compile, run PMD and the tests, and find the mutants that the tests miss."""

    async def body() -> Exit:
        root = project_root(project)
        request = Request(
            only=frozenset(Check if only is None else _names("--only", only, list(Check))),
            paths=tuple(project_path(root, path) for path in paths or ()),
            since=since,
            shard=None if shard is None else _shard(shard),
        )
        workspace = Workspace(root, keep_results=True)
        failing = _failing_kinds(fail_on, workspace)
        with showing_progress() as progress:
            async with workspace:
                _check_sources_are_at(request.paths, workspace.saved)
                report = await run_checks(workspace, request, progress)
        return _finish(report, workspace, output, failing)

    run(body(), _error_json(output))


def merge(
    reports: Annotated[
        list[Path], typer.Argument(metavar="REPORT", help="The JSON report of each shard.")
    ],
    fail_on: _FailOnOption = None,
    output: _FormatOption = _ReportFormat.TEXT,
    project: ProjectOption = None,
) -> None:
    """Put the reports of `check --shard` together, as if one run had made them."""

    async def body() -> Exit:
        report = shards.merge([shards.read_report(file) for file in reports])
        async with Workspace(project_root(project)) as workspace:
            return _finish(report, workspace, output, _failing_kinds(fail_on, workspace))

    run(body(), _error_json(output))


def _finish(
    report: Report, workspace: Workspace, output: _ReportFormat, failing: Sequence[FailOn]
) -> Exit:
    if output == _ReportFormat.TEXT:
        print_report(report, workspace.saved)
    elif output == _ReportFormat.JSON:
        print_json(report.to_json())
    else:
        print_json(sarif(report, workspace.root, workspace.saved))
    if report.is_incomplete:
        return Exit.NOT_ANALYSED
    return Exit.FINDINGS if report.fails(failing) else Exit.OK


def _error_json(output: _ReportFormat) -> ErrorJson | None:
    def error_json(message: str) -> dict[str, Any]:
        report = Report(checks=dict.fromkeys(Check, CheckResult.error(message)))
        if output == _ReportFormat.SARIF:
            return sarif(report, Path.home(), Snapshot({}))
        return {**report.to_json(), "reason": message}

    return None if output == _ReportFormat.TEXT else error_json


def _failing_kinds(given: str | None, workspace: Workspace) -> Sequence[FailOn]:
    if given is None:
        return workspace.settings.check.fail_on
    return [] if given == "none" else _names("--fail-on", given, get_args(FailOn))


def _names(option: str, given: str, known: Sequence[_Name]) -> list[_Name]:
    names = [name.strip().lower() for name in given.split(",")]
    for name in names:
        if name not in known:
            raise UsageError(f"{option} does not know `{name}`.", f"It takes {', '.join(known)}.")
    return [name for name in known if name in names]


def _shard(given: str) -> tuple[int, int]:
    numbers = re.fullmatch(r"(\d{1,9})/(\d{1,9})", given)
    if not numbers or not 1 <= int(numbers[1]) <= int(numbers[2]) <= _MAX_SHARDS:
        raise UsageError(
            f"`--shard {given}` names no shard.",
            f"Give I/N, such as 2/4, with I from 1 to N and N up to {_MAX_SHARDS:,}.",
        )
    return int(numbers[1]), int(numbers[2])


def _check_sources_are_at(places: Sequence[str], snapshot: Snapshot) -> None:
    """A path with nothing to check would look clean."""
    sources = [f"{path}/" for path in snapshot.files if path.endswith(".java")]
    for place in filter(None, places):
        if not any(path.startswith(f"{place}/") for path in sources):
            raise UsageError(
                f"Burnish reads no Java file at {place}.",
                "Name a source file, or a folder of them.",
            )
