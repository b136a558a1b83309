"""`burnish generate` and `implement`. Each imports its loops only when it runs."""

import asyncio
import os
import sys
from concurrent.futures import Future
from contextlib import suppress
from itertools import islice
from pathlib import Path
from threading import Thread
from typing import Annotated

import typer

from burnish._actions.generate.request import Options, Question, Strategy, checked_description
from burnish._cli.acting import ActionOptions, failure_json, print_outcome, run_action
from burnish._cli.options import (
    ApplyOption,
    Format,
    FormatOption,
    MaxCallsOption,
    ProjectOption,
    ShowPromptsOption,
    project_path,
    project_root,
    split_place,
)
from burnish._cli.output.progress import showing_progress
from burnish._cli.output.terminal import print_json, say
from burnish._cli.running import Exit, run
from burnish._core.encodings import unicode_text
from burnish._core.errors import UsageError
from burnish._core.proposals import Outcome
from burnish._core.settings.generate import GenerateSettings
from burnish._core.settings.loading import load_settings
from burnish._core.snapshot import Snapshot
from burnish._llm.endpoint import NO_MODEL
from burnish._llm.model import open_model
from burnish._service.outcomes import outcome_json
from burnish._service.workspace import MODEL_NOT_ALLOWED, Action, Workspace

_MOST_TEST_FILES = 20
_MOST_TEST_BYTES = 200_000

_StrategyOption = Annotated[
    Strategy | None, typer.Option(help="By default `loops` with trusted tests, else `mutual`.")
]
_AskOption = Annotated[
    bool | None,
    typer.Option(
        "--ask/--no-ask",
        help="Whether to ask me, and not the model, where the best candidates differ. "
        "On in a terminal.",
    ),
]


def generate(
    description: Annotated[
        str, typer.Argument(metavar="DESCRIPTION", help="What the class does. `-` reads stdin.")
    ],
    tests: Annotated[
        Path | None, typer.Option(metavar="PATH", help="Trusted JUnit tests: a file or a folder.")
    ] = None,
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Write a new Maven project here.")
    ] = None,
    near: Annotated[
        str | None, typer.Option(metavar="PATH", help="Put the class in this file's package.")
    ] = None,
    strategy: _StrategyOption = None,
    ask: _AskOption = None,
    apply: ApplyOption = False,
    no_model: Annotated[
        bool, typer.Option("--no-model", help="Call no model. Nothing is generated without one.")
    ] = False,
    max_calls: MaxCallsOption = None,
    show_prompts: ShowPromptsOption = False,
    output: FormatOption = Format.TEXT,
    project: ProjectOption = None,
) -> None:
    """Make a class and its tests from a description, in this project or in a new one."""
    acting = ActionOptions(project, output, apply, no_model, max_calls, show_prompts)
    if out is not None:
        body = _new_project(out, description, tests, strategy, ask, acting)
        run(body, failure_json if output == Format.JSON else None)

    def prepare(workspace: Workspace) -> Action:
        from burnish._actions.generate.actions import generate as generate_class

        text, given = _read_description(description), _read_tests(tests, workspace.root)
        place = None if near is None else project_path(workspace.root, near)
        options = _options(workspace.settings.generate, strategy, ask)
        return lambda context, now: generate_class(
            context, now, text, options, near=place, tests=given
        )

    run_action(acting, prepare)


def implement(
    place: Annotated[str, typer.Argument(metavar="PATH:LINE", help="A line of the stub.")],
    strategy: _StrategyOption = None,
    ask: _AskOption = None,
    apply: ApplyOption = False,
    max_calls: MaxCallsOption = None,
    show_prompts: ShowPromptsOption = False,
    output: FormatOption = Format.TEXT,
    project: ProjectOption = None,
) -> None:
    """Propose a body for a documented stub."""

    def prepare(workspace: Workspace) -> Action:
        from burnish._actions.generate.actions import implement as implement_stub

        given, line, _ = split_place(place)
        path = project_path(workspace.root, given)
        if line is None:
            raise UsageError("`implement` needs a line.", f"Give it as in {path}:12.")
        options = _options(workspace.settings.generate, strategy, ask)
        return lambda context, now: implement_stub(context, now, path, line, options)

    acting = ActionOptions(project, output, apply, max_calls=max_calls, show_prompts=show_prompts)
    run_action(acting, prepare)


async def _new_project(
    out: Path,
    description: str,
    tests: Path | None,
    strategy: Strategy | None,
    ask: bool | None,
    acting: ActionOptions,
) -> Exit:
    from burnish._actions.generate.new_project import (
        generate_project,
        require_plain_junit,
        require_room,
    )

    text, given = _read_description(description), _read_tests(tests, None)
    require_room(out)
    require_plain_junit(given)
    settings = load_settings(project_root(acting.project))
    options = _options(settings.generate, strategy, ask)
    use = acting.model_use
    max_calls = settings.loops.max_calls if use.max_calls is None else use.max_calls
    if not use.allowed:
        outcome = Outcome(reason=MODEL_NOT_ALLOWED)
    elif model := await open_model(settings.model, max_calls, use.hooks):
        with showing_progress() as progress:
            outcome = await generate_project(
                out, text, given, options, model=model, settings=settings, progress=progress
            )
    else:
        outcome = Outcome(reason=NO_MODEL)
    is_written = any(proposal.verified for proposal in outcome.proposals)
    if acting.output == Format.JSON:
        print_json({**outcome_json(outcome), "out": str(out) if is_written else None})
    else:
        files = {edit.path: edit.after for each in outcome.proposals for edit in each.edits}
        print_outcome(outcome, Snapshot({}).with_files(files))
        if is_written:
            say(("Wrote ", "bold green"), f"a Maven project to {out}. Run `mvn test` there.")
    return Exit.OK if is_written else Exit.FINDINGS


def _read_description(description: str) -> str:
    if description == "-":
        description = unicode_text(sys.stdin.buffer.read(_MOST_TEST_BYTES))
    return checked_description(description)


def _read_tests(tests: Path | None, root: Path | None) -> dict[str, bytes]:
    """Those in the project by their path there, and the others as they were named."""
    if tests is None:
        return {}
    if root and not tests.exists():
        tests = root / tests
    if not tests.exists():
        raise UsageError(f"{tests} does not exist.", "Give --tests a Java file, or a folder.")
    paths = list(islice(tests.rglob("*.java"), _MOST_TEST_FILES + 1)) if tests.is_dir() else [tests]
    if not paths:
        raise UsageError(f"{tests} holds no Java file.", "Give --tests the tests of the new class.")
    if len(paths) > _MOST_TEST_FILES or sum(p.stat().st_size for p in paths) > _MOST_TEST_BYTES:
        raise UsageError(
            f"{tests} holds more than {_MOST_TEST_FILES} files or {_MOST_TEST_BYTES // 1000} kB.",
            "Give --tests only the tests of the new class.",
        )
    return {_name_of(path, root): path.read_bytes() for path in sorted(paths)}


def _name_of(path: Path, root: Path | None) -> str:
    if root:
        with suppress(UsageError):
            return project_path(root, path)
    return str(path)


def _options(settings: GenerateSettings, strategy: Strategy | None, ask: bool | None) -> Options:
    if ask is None:
        ask = os.isatty(0) and os.isatty(2)
    return Options(settings, strategy, _ask_user if ask else None)


async def _ask_user(question: Question) -> int | None:
    first, second = question.answers
    say((question.text, "bold"), f"\n  1. It {first}.\n  2. It {second}.", stderr=True)
    say("Type 1 or 2 and Enter, or only Enter to leave it to the model.", stderr=True)
    typed: Future[str] = Future()
    typed.set_running_or_notify_cancel()
    # A daemon, so that Ctrl-C need not wait for the line.
    Thread(target=lambda: typed.set_result(_read_line()), daemon=True).start()
    return {"1": 0, "2": 1}.get((await asyncio.wrap_future(typed)).strip())


def _read_line() -> str:
    """Empty where the input cannot be read, as under `nohup`."""
    with suppress(OSError):
        return os.read(0, 256).decode("latin-1")
    return ""
