"""`burnish fix`, `refine`, `cover` and `dismiss`. Each imports its loops only when it runs."""

import sys
from typing import Annotated

import typer

from burnish._actions.context import Context
from burnish._cli.acting import ActionOptions, run_action
from burnish._cli.options import (
    ApplyOption,
    Format,
    FormatOption,
    MaxCallsOption,
    NoModelOption,
    ProjectOption,
    ShowPromptsOption,
    project_path,
    split_place,
)
from burnish._cli.output.terminal import say
from burnish._core.errors import UsageError
from burnish._core.proposals import Outcome
from burnish._core.snapshot import Snapshot
from burnish._core.text import split_lines
from burnish._service.workspace import Action, Workspace

_Place = Annotated[str, typer.Argument(metavar="PATH[:LINE]", help="A Java file, or a line of it.")]
_Selection = Annotated[
    str,
    typer.Argument(metavar="PATH[:LINE[-LINE]]", help="A Java file, or one or more of its lines."),
]


def fix(
    place: _Place,
    update_tests: Annotated[
        bool, typer.Option("--update-tests", help="The code is right: change the failing test.")
    ] = False,
    apply: ApplyOption = False,
    no_model: NoModelOption = False,
    max_calls: MaxCallsOption = None,
    show_prompts: ShowPromptsOption = False,
    output: FormatOption = Format.TEXT,
    project: ProjectOption = None,
) -> None:
    """Propose a fix for the compile errors, failing tests or PMD findings at a place."""

    def prepare(workspace: Workspace) -> Action:
        from burnish._actions.fix.action import fix as fix_code
        from burnish._actions.update_test import update_test

        path, line = _find_line(workspace, place)
        if update_tests:
            return lambda context, snapshot: update_test(context, snapshot, path, line)
        return lambda context, snapshot: fix_code(context, snapshot, path, line)

    run_action(ActionOptions(project, output, apply, no_model, max_calls, show_prompts), prepare)


def refine(
    place: _Selection,
    apply: ApplyOption = False,
    no_model: NoModelOption = False,
    max_calls: MaxCallsOption = None,
    show_prompts: ShowPromptsOption = False,
    output: FormatOption = Format.TEXT,
    project: ProjectOption = None,
) -> None:
    """Run all five loops on a class: repair it, clean it up, and strengthen its tests."""

    def prepare(workspace: Workspace) -> Action:
        from burnish._actions.refine.action import refine as refine_code
        from burnish._actions.refine.budget import call_budget

        path, line, end_line = _find(workspace, place)

        async def action(context: Context, snapshot: Snapshot) -> Outcome:
            # The loop says it as a step, which stays in a log but not on a terminal.
            if sys.stderr.isatty():
                say(call_budget(context), stderr=True)
            return await refine_code(context, snapshot, path, line, end_line)

        return action

    run_action(ActionOptions(project, output, apply, no_model, max_calls, show_prompts), prepare)


def cover(
    place: _Selection,
    apply: ApplyOption = False,
    no_model: NoModelOption = False,
    max_calls: MaxCallsOption = None,
    show_prompts: ShowPromptsOption = False,
    output: FormatOption = Format.TEXT,
    project: ProjectOption = None,
) -> None:
    """Propose tests for a class, or for the surviving mutants on a line."""

    def prepare(workspace: Workspace) -> Action:
        from burnish._actions.cover.action import cover as cover_code

        path, line, end_line = _find(workspace, place)
        return lambda context, snapshot: cover_code(context, snapshot, path, line, end_line)

    run_action(ActionOptions(project, output, apply, no_model, max_calls, show_prompts), prepare)


def dismiss(
    place: Annotated[str, typer.Argument(metavar="PATH:LINE", help="A line with mutants.")],
    reason: Annotated[str, typer.Option(metavar="TEXT", help="Why they need no test.")],
    mutant: Annotated[
        str | None, typer.Option(metavar="KEY", help="Only this one: `data.mutant` in the JSON.")
    ] = None,
    apply: ApplyOption = False,
    output: FormatOption = Format.TEXT,
    project: ProjectOption = None,
) -> None:
    """Propose to record that the surviving mutants on a line need no test."""

    def prepare(workspace: Workspace) -> Action:
        from burnish._actions.cover.dismiss import dismiss as dismiss_mutants

        path, line = _find_line(workspace, place)
        if line is None:
            raise UsageError("`dismiss` needs a line.", f"Give it as in {path}:12.")
        return lambda context, now: dismiss_mutants(context, now, path, line, reason, mutant)

    run_action(ActionOptions(project, output, apply, no_model=True), prepare)


def _find(workspace: Workspace, place: str) -> tuple[str, int | None, int | None]:
    given, line, end_line = split_place(place)
    path = project_path(workspace.root, given)
    if not path.endswith(".java") or path not in workspace.saved.files:
        raise UsageError(f"{given} is no Java file that Burnish reads.", "Name a source file.")
    last = len(split_lines(workspace.saved.source(path).text))
    if (end_line or line or 0) > last:
        raise UsageError(f"{path} has no line {end_line or line}.", f"Its last is {last}.")
    return path, line, end_line


def _find_line(workspace: Workspace, place: str) -> tuple[str, int | None]:
    path, line, end_line = _find(workspace, place)
    if end_line is not None:
        raise UsageError("This command takes one line, not a range.", f"Try {path}:{line}.")
    return path, line
