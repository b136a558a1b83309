"""What works on this machine and in this project, each part tried for real."""

import asyncio
import os
import shutil
from collections.abc import Awaitable, Iterator
from pathlib import Path
from typing import Literal

from burnish._build.jdks import OLDEST_COMPILER, default_jdk, fitting_jdk
from burnish._build.model import BuildModel
from burnish._checks.checker import Checker, Compilation
from burnish._checks.own_build.compare import compare as compare_builds
from burnish._core.errors import AnalysisError, BurnishError
from burnish._core.files import write_atomically
from burnish._core.findings import CheckResult
from burnish._core.folders import cache_folder, state_folder
from burnish._core.progress import Progress, Step
from burnish._core.settings.loading import PROJECT_FILE, load_settings, user_file
from burnish._core.settings.schema import Settings
from burnish._core.values import Value
from burnish._core.wording import counted
from burnish._llm.endpoint import NO_MODEL, find_endpoint
from burnish._llm.model import try_connection
from burnish._sandbox.engines import choose_engine
from burnish._service.workspace import Workspace

_MODEL_SECONDS = 60
_TOOLS = {"maven": "Maven", "gradle": "Gradle", "none": "No build file"}


class Part(Value):
    """With a `warning`, the checks work but something else does not."""

    name: str
    status: Literal["ok", "warning", "failed", "skipped"]
    detail: str
    next_step: str = ""


async def examine(root: Path, compare: bool, progress: Progress) -> list[Part]:
    try:
        settings = load_settings(root)
    except BurnishError as error:
        return [_failed("settings", error)]
    files = [str(file) for file in (user_file(), root / PROJECT_FILE) if file.is_file()]
    origin = ", ".join(files) or f"The defaults. Your own go in {user_file()}"
    parts = [
        Part(name="settings", status="ok", detail=origin),
        await _try("folders", _folders()),
        await _try("jdk", _jdk()),
        await _try("sandbox", _sandbox(settings)),
    ]
    if any(part.status == "failed" for part in parts):
        parts.append(Part(name="project", status="skipped", detail="It needs the parts above."))
    else:
        parts += await _project(root, compare, progress)
    progress(Step("Trying the model"))
    parts.append(await _model(settings))
    if not shutil.which("git"):
        detail = "--since needs git."
        parts.append(Part(name="git", status="warning", detail=detail, next_step="Install it."))
    return parts


async def _try(name: str, attempt: Awaitable[str]) -> Part:
    try:
        return Part(name=name, status="ok", detail=await attempt)
    except BurnishError as error:
        return _failed(name, error)


def _failed(name: str, error: BurnishError) -> Part:
    return Part(name=name, status="failed", detail=error.cause, next_step=error.next_step)


async def _folders() -> str:
    folders = {"XDG_CACHE_HOME": cache_folder(), "XDG_STATE_HOME": state_folder()}
    for variable, folder in folders.items():
        probe = folder / f"probe-{os.getpid()}"
        try:
            write_atomically(probe, b"probe")
            probe.unlink()
        except OSError as error:
            raise AnalysisError(
                f"{folder} cannot be written to: {error.strerror}.",
                f"Fix that, or set {variable} to another folder.",
            ) from error
    return f"Cache in {cache_folder()}, proposals in {state_folder()}"


async def _jdk() -> str:
    jdk = default_jdk()
    fitting_jdk(jdk, OLDEST_COMPILER)
    return f"JDK {jdk.version} at {jdk.home}"


async def _sandbox(settings: Settings) -> str:
    return (await choose_engine(settings.sandbox)).name


async def _project(root: Path, compare: bool, progress: Progress) -> list[Part]:
    """No cached result is used, so that the worker really has to start."""
    parts: list[Part] = []
    try:
        async with Workspace(root) as workspace:
            checker = await workspace.checker(progress)
            parts += _build(checker.model)
            compilation = await checker.compile(workspace.saved, progress=progress)
            parts.append(_compiler(compilation.result))
            parts += await _compare(checker, compilation, progress) if compare else []
    except BurnishError as error:
        parts.append(_failed("project", error))
    return parts


def _build(model: BuildModel) -> Iterator[Part]:
    count = counted(len(model.modules), "module")
    yield Part(name="build", status="ok", detail=f"{_TOOLS[model.tool]}, {count}")
    for module in model.modules:
        if module.problem:
            yield Part(name="module", status="failed", detail=f"{module.name}: {module.problem}")
        elif module.differs:
            detail = f"{module.name}: {module.differs}"
            advice = "`burnish doctor --compare` shows whether that matters."
            yield Part(name="module", status="warning", detail=detail, next_step=advice)
        elif module.no_tests_reason and module.source_sets:
            detail = f"{module.name}: {module.no_tests_reason}"
            yield Part(name="module", status="warning", detail=detail)


def _compiler(result: CheckResult) -> Part:
    if result.status in ("error", "skipped"):
        return Part(name="compiler", status="failed", detail=result.reason or "")
    found = "It finds errors" if result.status == "failed" else "The project compiles"
    return Part(name="compiler", status="ok", detail=f"Runs in the sandbox. {found}")


async def _compare(checker: Checker, compilation: Compilation, progress: Progress) -> list[Part]:
    if not compilation.ok:
        raise AnalysisError("Only a project that compiles can be compared.", "See `burnish check`.")
    run = await checker.tests(compilation, progress=progress)
    parts = []
    for each in await compare_builds(
        checker.own_build, checker.model, compilation.snapshot, run.tests, progress
    ):
        totals = f"{each.module}: Burnish {each.ours}. The build {each.theirs or 'did not run'}"
        parts.append(
            Part(name="compare", status="failed" if each.differences else "ok", detail=totals)
        )
        parts += [Part(name="compare", status="failed", detail=line) for line in each.differences]
    return parts


async def _model(settings: Settings) -> Part:
    try:
        if await find_endpoint(settings.model) is None:
            detail = "None is set up. The checks, and fixes that need no model, work without one."
            advice = NO_MODEL.partition(". ")[2]
            return Part(name="model", status="warning", detail=detail, next_step=advice)
        endpoint = await asyncio.wait_for(try_connection(settings.model), _MODEL_SECONDS)
    except TimeoutError:
        detail = f"It gave no answer within {_MODEL_SECONDS} s."
        advice = "It may be loading or busy. Try again."
        return Part(name="model", status="failed", detail=detail, next_step=advice)
    except BurnishError as error:
        advice = error.next_step
        if os.environ.get("OPENAI_API_KEY") and settings.model.key is None:
            advice += (
                " OPENAI_API_KEY was not sent, as OPENAI_BASE_URL does not name this endpoint."
            )
        return Part(name="model", status="failed", detail=error.cause, next_step=advice.strip())
    where = "Code that you send leaves" if endpoint.is_remote else "Nothing leaves"
    return Part(name="model", status="ok", detail=f"{endpoint} answers. {where} this machine")
