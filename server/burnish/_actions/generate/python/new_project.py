"""A new Python project from a description."""

import keyword
import re
from collections.abc import Mapping
from pathlib import PurePath

from burnish._actions.generate.options import Options
from burnish._actions.generate.proposing import propose
from burnish._actions.generate.python.language import Python
from burnish._actions.generate.python.work import PythonAssignment, PythonWork
from burnish._checks.python.checker import python_checker
from burnish._core.errors import UsageError
from burnish._core.progress import Progress
from burnish._core.proposals import Outcome
from burnish._core.settings.schema import Settings
from burnish._core.snapshot import Snapshot
from burnish._core.wording import listed
from burnish._llm.model import Model
from burnish._syntax.python.cases import is_test
from burnish._syntax.python.imports import is_standard
from burnish._syntax.python.source import imported_modules, parse

_PYPROJECT = """\
[build-system]
requires = ["setuptools>=68"]
build-backend = "setuptools.build_meta"

[project]
name = "{name}"
version = "0.1.0"
requires-python = ">=3.11"

[dependency-groups]
dev = ["pytest>=7", "ruff"]

[tool.setuptools]
py-modules = ["{module}"]

[tool.pytest.ini_options]
pythonpath = ["."]
testpaths = ["tests"]

[tool.ruff.lint]
select = ["B", "C4", "F", "I", "SIM", "UP"]
"""
_IGNORED = "__pycache__/\n.pytest_cache/\n.ruff_cache/\n.venv/\n*.egg-info/\n"
# A module of such a name would be taken for pytest, for what it imports, or for a test.
_RESERVED = re.compile(
    r"_?pytest|py|pluggy|iniconfig|packaging|pygments|coverage|conftest|setup|tests?(_.*)?|.*_test"
    r"|sitecustomize|burnish_runner"
)
_NAMED = re.compile(r"\b([a-z]\w*)\.py\b|\bmodule (?:called |named )?[`'\"]([a-z]\w*)", re.ASCII)


def empty_project(name: str, module: str) -> Snapshot:
    pyproject = _PYPROJECT.format(name=name, module=module)
    return Snapshot({}).with_texts({"pyproject.toml": pyproject, ".gitignore": _IGNORED})


def require_usable_tests(tests: Mapping[str, bytes]) -> None:
    if tests:
        _module_under_test(_placed(tests))


async def propose_project(
    name: str,
    description: str,
    tests: Mapping[str, bytes],
    options: Options,
    model: Model,
    settings: Settings,
    progress: Progress,
) -> tuple[Snapshot, Outcome]:
    """The empty project, and what is proposed for it."""
    empty, assignment = assignment_for(name, description, tests)
    async with python_checker(settings, progress) as checker:
        work = PythonWork(
            assignment=assignment,
            options=options,
            model=model,
            loops=settings.loops,
            progress=progress,
            checker=checker,
        )
        return empty, await propose(Python(work), empty)


def assignment_for(
    name: str, description: str, tests: Mapping[str, bytes]
) -> tuple[Snapshot, PythonAssignment]:
    placed = _placed(tests)
    module = _module_under_test(placed) if placed else _module_for(name, description)
    empty = empty_project(name, module)
    return empty, PythonAssignment(
        start=empty.with_files(placed),
        description=description,
        trusted=tuple(placed),
        module=module,
    )


def _module_for(project: str, description: str) -> str:
    named = [one or other for one, other in _NAMED.findall(description)]
    return next(filter(_is_free, [*named, project.replace("-", "_")]), "solution")


def _is_free(module: str) -> bool:
    top = module.partition(".")[0]
    is_taken = keyword.iskeyword(top) or is_standard(top) or _RESERVED.fullmatch(top)
    return top.isidentifier() and not is_taken


def _placed(tests: Mapping[str, bytes]) -> dict[str, bytes]:
    """In `tests/`, byte for byte. A file with tests gets a name that pytest collects."""
    placed = {}
    for given, data in tests.items():
        try:
            has_tests = any(map(is_test, parse(data).body))
        except SyntaxError as error:
            raise UsageError(
                f"{given}, line {error.lineno or 1} is not Python 3.11: {error.msg}.",
                "Give --tests pytest files.",
            ) from None
        stem = re.sub(r"\W+", "_", PurePath(given).stem)
        if has_tests and stem != "conftest" and not stem.startswith("test_"):
            stem = f"test_{stem.removesuffix('_test')}"
        if f"tests/{stem}.py" in placed and stem != "__init__":
            raise UsageError(f"Two of the test files would be {stem}.py.", f"Rename {given}.")
        placed[f"tests/{stem}.py"] = data
    return placed


def _module_under_test(placed: Mapping[str, bytes]) -> str:
    trees = {PurePath(path).stem: parse(data) for path, data in placed.items()}
    if not any(is_test(each) for tree in trees.values() for each in tree.body):
        raise UsageError("The given files hold no test.", "Give functions named `test_…`.")
    imported = {name for tree in trees.values() for name, _ in imported_modules(tree)}
    unknown = sorted(name for name in imported if _is_free(name) and name not in trees)
    if not unknown:
        raise UsageError(
            "The tests import no module that could be written.",
            "Import the new module in them, by a name that Python and pytest do not have.",
        )
    if len(unknown) > 1:
        raise UsageError(
            f"The tests import {listed(unknown)}, and a new project has one module.",
            "Let them import only that, pytest and the standard library.",
        )
    return unknown[0]
