"""Runs a Python project's tests, ruff and mutmut. The tests are in `tests/`."""

import asyncio
import os
import secrets
from base64 import b64encode
from collections.abc import AsyncIterator, Mapping, Sequence
from contextlib import asynccontextmanager
from typing import Any

from burnish._checks.python.requests import Answer, ask
from burnish._checks.python.results import Linted, Result, Run
from burnish._checks.python.tools import python_needs
from burnish._core.cache_limit import bounded_cache
from burnish._core.errors import AnalysisError
from burnish._core.progress import Progress, no_progress
from burnish._core.settings.schema import Settings
from burnish._core.snapshot import Snapshot
from burnish._sandbox.engines import choose_engine
from burnish._sandbox.interface import Sandbox

# For a tool to answer, and for the runner beyond a test's own time.
_TOOL_SECONDS = 120
# As for Java, a test that spins gets this share of its time.
_SPINNING = 1 / 6
# The rest is for the runner, so that code which fills the memory gets an error that has a place.
_MEMORY_SHARE = 0.75
_MUST_FAIL = "def test_it():\n    assert 1 == 2\n"
_CUT = {
    "exit": ("runtime-error", "It ended the process."),
    "time": ("time-limit", ""),
    "limits": ("memory-limit", ""),
}


class PythonChecker:
    """It holds no process: each call gets a new sandbox, so no run can influence another."""

    def __init__(self, sandbox: Sandbox, settings: Settings) -> None:
        self._sandbox = sandbox
        self._seconds = settings.tests.timeout
        self._memory = int((settings.sandbox.memory_mb << 20) * _MEMORY_SHARE)
        self._slots = asyncio.Semaphore(os.cpu_count() or 1)

    async def tests(
        self,
        snapshot: Snapshot,
        subject: str,
        *,
        is_plain: bool = False,
        is_reversed: bool = False,
        hash_seed: int = 0,
    ) -> Run:
        """`subject` is the path of the module under test.

        A plain run leaves the tests as they are written, and measures coverage. `hash_seed`
        decides the order in sets.
        """
        control = f"tests/test_{secrets.token_hex(6)}.py"
        [run] = await self._runs(
            snapshot.with_texts({control: _MUST_FAIL}),
            subject,
            [{}],
            is_plain=is_plain,
            is_reversed=is_reversed,
            hash_seed=hash_seed,
        )
        outcomes = [result.status for result in run.results if result.path == control]
        run.results = [result for result in run.results if result.path != control]
        if outcomes != ["failed"] and not run.failed:
            said = "It changes what pytest reports: a test that has to fail did not."
            run.results.append(Result(test="", status="failed", kind="runtime-error", message=said))
        return run

    async def variants(
        self,
        snapshot: Snapshot,
        subject: str,
        texts: Sequence[str],
        *,
        cpu_seconds: float | None = None,
        stops_at_failure: bool = False,
    ) -> list[Run]:
        """A run with each text in place of the module's, all in one sandbox."""
        changes = [{subject: text.encode()} for text in texts]
        return await self._runs(
            snapshot, subject, changes, cpu_seconds=cpu_seconds, stops_at_failure=stops_at_failure
        )

    async def lint(self, snapshot: Snapshot, path: str) -> Linted:
        text, settings = (snapshot.source(each).text for each in (path, "pyproject.toml"))
        [message] = await self._tool("lint", path=path, text=text, settings=settings)
        return Linted.model_validate(message)

    async def mutants(self, text: str, most: int, seed: int) -> list[str]:
        messages = await self._tool("mutate", text=text, most=most, seed=seed)
        return [each for each in dict.fromkeys(m["text"] for m in messages) if each != text]

    async def _runs(
        self,
        snapshot: Snapshot,
        subject: str,
        variants: Sequence[Mapping[str, bytes]],
        *,
        cpu_seconds: float | None = None,
        stops_at_failure: bool = False,
        is_plain: bool = False,
        is_reversed: bool = False,
        hash_seed: int = 0,
    ) -> list[Run]:
        plan = {
            "subject": subject,
            "seconds": self._seconds,
            "cpu_seconds": cpu_seconds or self._seconds * _SPINNING,
            "memory": self._memory,
            "stops_at_failure": stops_at_failure,
            "is_plain": is_plain,
            "is_reversed": is_reversed,
        }
        files = _encoded({path: blob.data for path, blob in snapshot.files.items()})
        runs: list[Run] = []
        while left := variants[len(runs) :]:
            request = {"files": files, "variants": list(map(_encoded, left)), "plan": plan}
            async with self._slots:
                answer = await ask(
                    self._sandbox,
                    {"operation": "supervise", **request},
                    silence=self._seconds + _TOOL_SECONDS,
                    hash_seed=hash_seed,
                )
            runs += _runs_in(answer)
        return runs

    async def _tool(self, operation: str, **request: object) -> list[dict[str, Any]]:
        async with self._slots:
            answer = await ask(
                self._sandbox, {"operation": operation, **request}, silence=_TOOL_SECONDS
            )
        if answer.cut_by:
            raise _broke_down(answer)
        return answer.messages


@asynccontextmanager
async def python_checker(
    settings: Settings, progress: Progress = no_progress
) -> AsyncIterator[PythonChecker]:
    """It takes the settings for the cache, the sandbox and tests."""
    async with bounded_cache(settings.cache):
        engine = await choose_engine(settings.sandbox)
        sandbox = await engine.prepare(await python_needs(progress), progress)
        yield PythonChecker(sandbox, settings)


def _encoded(files: Mapping[str, bytes]) -> dict[str, str]:
    return {path: b64encode(data).decode() for path, data in files.items()}


def _runs_in(answer: Answer) -> list[Run]:
    """Of the variants that began. A sandbox that ends once code has run is that code's failure."""
    if not answer.messages:
        raise _broke_down(answer)
    runs = [Run() for _ in range(answer.messages[-1]["variant"] + 1)]
    running = ""
    for message in answer.messages:
        run, running = runs[message.pop("variant")], message.get("started", running)
        if "status" in message:
            message.pop("is_last", None)
            run.results.append(Result.model_validate(message))
        elif "line_coverage" in message:
            run.line_coverage = message["line_coverage"]
            run.branch_coverage = message["branch_coverage"]
    if answer.cut_by:
        kind, said = _CUT[answer.cut_by]
        failure = {"test": running, "status": "failed", "kind": kind, "message": said}
        runs[-1].results.append(Result.model_validate(failure))
    return runs


def _broke_down(answer: Answer) -> AnalysisError:
    return AnalysisError(
        f"Python's tools broke down in the sandbox: {answer.errors[-600:] or answer.cut_by}",
        "Try again. If they need more memory, raise `sandbox.memory_mb`.",
    )
