"""The commands that end in proposals. Each reads its arguments into a request."""

import sys
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import Annotated

import typer

from burnish._cli.acting import action
from burnish._cli.options import shard_in, split_place
from burnish._core.encodings import unicode_text
from burnish._core.errors import UsageError
from burnish._service import requests
from burnish._service.paths import project_path
from burnish._service.requests import ActionRequest, LanguageName, Strategy

_MOST_TEST_FILES = 20
_MOST_TEST_BYTES = 200_000
_SOURCE_FILES = {LanguageName.JAVA: "*.java", LanguageName.PYTHON: "*.py"}

_Selection = Annotated[
    str,
    typer.Argument(metavar="PATH[:LINE[-LINE]]", help="A Java file, or one or more of its lines."),
]
_StrategyOption = Annotated[
    Strategy | None, typer.Option(help="By default `loops` with trusted tests, else `mutual`.")
]


@action()
def fix(
    root: Path,
    place: Annotated[
        str, typer.Argument(metavar="PATH[:LINE]", help="A Java file, a line of it, or a folder.")
    ],
    update_tests: Annotated[
        bool, typer.Option("--update-tests", help="The code is right: change the failing test.")
    ] = False,
) -> ActionRequest:
    """Propose a fix for the compile errors, failing tests or PMD findings at a place."""
    given, line, end_line = split_place(place)
    path = project_path(root, given)
    if end_line is not None:
        raise UsageError("This command takes one line, not a range.", f"Try {path}:{line}.")
    kind = requests.UpdateTestRequest if update_tests else requests.FixRequest
    return kind(path=path, line=line)


@action("ask")
def refine(
    root: Path,
    place: _Selection,
    instruction: Annotated[
        str | None,
        typer.Option(metavar="TEXT", help='Do this instead, such as "use a switch".'),
    ] = None,
    change_behaviour: Annotated[
        bool,
        typer.Option(
            "--change-behaviour",
            help="Let the instruction change behaviour. A test pins each difference.",
        ),
    ] = False,
) -> ActionRequest:
    """Repair a class, clean it up, and strengthen its tests."""
    given, line, end_line = split_place(place)
    return requests.RefineRequest(
        path=project_path(root, given),
        line=line,
        end_line=end_line,
        instruction=instruction,
        change_behaviour=change_behaviour,
    )


@action("ask")
def cover(
    root: Path,
    places: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="PATH[:LINE[-LINE]]",
            help="Java files and folders, or one or more lines of a single file.",
        ),
    ] = None,
    since: Annotated[
        str | None, typer.Option(metavar="REF", help="Only for the code that changed since REF.")
    ] = None,
    shard: Annotated[
        str | None, typer.Option(metavar="I/N", help="Only for part I of N of the classes.")
    ] = None,
) -> ActionRequest:
    """Propose tests for classes, weakest first, or for the surviving mutants on a line."""
    if not places and since is None:
        raise UsageError(
            "`cover` needs a path, or --since.", "`burnish cover .` takes every class."
        )
    split = [split_place(place) for place in places or ()]
    paths = tuple(project_path(root, given) for given, _, _ in split)
    if len(paths) == 1 and since is None and shard is None:
        [(_, line, end_line)] = split
        if line or not (root / paths[0]).is_dir():
            return requests.CoverRequest(path=paths[0], line=line, end_line=end_line)
    if any(line for _, line, _ in split):
        raise UsageError("A line goes with one file alone.", "Leave out the line, or the rest.")
    return requests.CoverClassesRequest(paths=paths, since=since, shard=shard_in(shard))


@action("ask", "no_model", "max_calls", "show_prompts")
def dismiss(
    root: Path,
    place: Annotated[str, typer.Argument(metavar="PATH:LINE", help="A line with mutants.")],
    reason: Annotated[str, typer.Option(metavar="TEXT", help="Why they need no test.")],
    mutant: Annotated[
        str | None, typer.Option(metavar="KEY", help="Only this one: `data.mutant` in the JSON.")
    ] = None,
) -> ActionRequest:
    """Propose to record that the surviving mutants on a line need no test."""
    given, line, end_line = split_place(place)
    path = project_path(root, given)
    if line is None or end_line is not None:
        raise UsageError("`dismiss` needs one line.", f"Give it as in {path}:{line or 12}.")
    return requests.DismissRequest(path=path, line=line, reason=reason, mutant=mutant)


@action()
def generate(
    root: Path,
    description: Annotated[
        str, typer.Argument(metavar="DESCRIPTION", help="What the code does. `-` reads stdin.")
    ],
    tests: Annotated[
        Path | None,
        typer.Option(metavar="PATH", help="Trusted JUnit or pytest tests: a file or a folder."),
    ] = None,
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Write a new project here.")
    ] = None,
    near: Annotated[
        str | None, typer.Option(metavar="PATH", help="Put the class in this file's package.")
    ] = None,
    strategy: _StrategyOption = None,
    language: Annotated[
        LanguageName, typer.Option(help="Of a new project. `python` needs `--out`.")
    ] = LanguageName.JAVA,
) -> ActionRequest:
    """Make code and its tests from a description, in this project or in a new one."""
    if language != LanguageName.JAVA and not out:
        raise UsageError("Python code goes into a new project.", "Add --out DIR.")
    text = (
        unicode_text(sys.stdin.buffer.read(_MOST_TEST_BYTES)) if description == "-" else description
    )
    given = _read_tests(tests, None if out else root, language)
    if out:
        return requests.NewProjectRequest(
            out=out, description=text, tests=given, strategy=strategy, language=language
        )
    path = project_path(root, near) if near else ""
    return requests.GenerateRequest(path=path, description=text, tests=given, strategy=strategy)


@action("no_model")
def implement(
    root: Path,
    place: Annotated[str, typer.Argument(metavar="PATH:LINE", help="A line of the stub.")],
    strategy: _StrategyOption = None,
) -> ActionRequest:
    """Propose a body for a documented stub."""
    given, line, _ = split_place(place)
    path = project_path(root, given)
    if line is None:
        raise UsageError("`implement` needs a line.", f"Give it as in {path}:12.")
    return requests.ImplementRequest(path=path, line=line, strategy=strategy)


def _read_tests(tests: Path | None, root: Path | None, language: LanguageName) -> dict[str, bytes]:
    """Those in the project by their path there, and the others as they were named."""
    if tests is None:
        return {}
    if root and not tests.exists():
        tests = root / tests
    kind, pattern = f"{language.title()} file", _SOURCE_FILES[language]
    if not tests.exists():
        raise UsageError(f"{tests} does not exist.", f"Give --tests a {kind}, or a folder.")
    paths = list(islice(tests.rglob(pattern), _MOST_TEST_FILES + 1)) if tests.is_dir() else [tests]
    if not paths:
        raise UsageError(f"{tests} holds no {kind}.", "Give --tests the tests of the new code.")
    if len(paths) > _MOST_TEST_FILES or sum(p.stat().st_size for p in paths) > _MOST_TEST_BYTES:
        raise UsageError(
            f"{tests} holds more than {_MOST_TEST_FILES} files or {_MOST_TEST_BYTES // 1000} kB.",
            "Give --tests only the tests of the new code.",
        )
    return {_name_of(path, root): path.read_bytes() for path in sorted(paths)}


def _name_of(path: Path, root: Path | None) -> str:
    if root:
        with suppress(UsageError):
            return project_path(root, path)
    return str(path)
