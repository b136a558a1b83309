"""One pytest session, in a process of its own, which runs the project's code."""

import importlib
import os
import resource
import signal
import sys
import traceback
from collections.abc import Generator, Iterable
from dataclasses import dataclass
from pathlib import Path
from types import FrameType
from typing import NoReturn

import pytest

from burnish_runner.protocol import Message, line_of
from burnish_runner.watching import Watcher, shown

_OPTIONS = ("-p", "no:cacheprovider", "-p", "no:faulthandler", "--capture=no", "--tb=native")
_RAN_TO_THE_END = (
    pytest.ExitCode.OK,
    pytest.ExitCode.TESTS_FAILED,
    pytest.ExitCode.NO_TESTS_COLLECTED,
)
_MOST_FRAMES = 20


@dataclass(frozen=True)
class Plan:
    # The path of the module under test.
    subject: str
    # For each test, and for importing the module.
    seconds: float
    cpu_seconds: float
    memory: int
    stops_at_failure: bool
    # The tests run as they are written, with no watcher, and coverage is measured.
    is_plain: bool
    is_reversed: bool


def failure(kind: str, message: str = "", **details: object) -> Message:
    return {"status": "failed", "kind": kind, "message": message, **details}


def run_session(root: Path, plan: Plan, done: set[str], pipe: int, marker: bytes) -> NoReturn:
    """Leaves out the tests in `done`. What the code prints goes nowhere."""
    nowhere = os.open(os.devnull, os.O_RDWR)
    for stream in (0, 1, 2):
        os.dup2(nowhere, stream)
    os.chdir(root)
    resource.setrlimit(resource.RLIMIT_AS, (plan.memory, plan.memory))
    _Session(root, plan, done, pipe, marker).run()


class _Session:
    """A pytest plugin that reports each test as it starts and ends."""

    def __init__(self, root: Path, plan: Plan, done: set[str], pipe: int, marker: bytes) -> None:
        self._root, self._plan, self._done = root, plan, done
        self._pipe, self._marker = pipe, marker
        self._watcher = Watcher(root / "tests", root / plan.subject)
        self._result: Message = {}
        self._ignored: set[str] = set()

    def run(self) -> NoReturn:
        signal.signal(signal.SIGPROF, self._out_of_time)
        self._start("")
        try:
            status = self._run_plain() if self._plan.is_plain else self._run_watched()
        except BaseException as error:
            self._end(self._failure_of(error))
        if status in _RAN_TO_THE_END:
            self._end({"finished": True})
        self._end(failure("runtime-error", f"It stopped pytest, with exit status {status:d}."))

    def _run_watched(self) -> int:
        self._watcher.install()
        sys.path.insert(0, str(self._root))
        importlib.import_module(self._plan.subject.removesuffix(".py").replace("/", "."))
        return self._pytest("--assert=plain")

    def _run_plain(self) -> int:
        import coverage

        measuring = coverage.Coverage(None, branch=True, include=self._plan.subject)
        measuring.clear_exclude()
        with measuring.collect():
            status = self._pytest()
        _, lines, _, missed, _ = measuring.analysis2(self._plan.subject)
        ways = measuring.branch_stats(self._plan.subject).values()
        total, taken = sum(way[0] for way in ways), sum(way[1] for way in ways)
        self._send(
            {
                "line_coverage": 1 - len(missed) / len(lines) if lines else None,
                "branch_coverage": taken / total if total else None,
            }
        )
        return status

    def _pytest(self, *more: str) -> int:
        limit = "--exitfirst" if self._plan.stops_at_failure else "--continue-on-collection-errors"
        return pytest.main([*_OPTIONS, limit, *more], plugins=[self])

    def pytest_collectreport(self, report: pytest.CollectReport) -> None:
        if not report.passed and report.nodeid not in self._done:
            said = "It was skipped." if report.skipped else report.longreprtext.splitlines()[-1]
            self._send(failure("runtime-error", said.removeprefix("E ")[:500], test=report.nodeid))

    def pytest_collection_modifyitems(self, items: list[pytest.Item]) -> None:
        items[:] = [item for item in items if item.nodeid not in self._done]
        self._ignored = {item.nodeid for item in items if _is_switched_off(item)}
        if self._plan.is_reversed:
            items.reverse()

    def pytest_runtest_logstart(self, nodeid: str) -> None:
        self._start(nodeid)

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_makereport(
        self, call: pytest.CallInfo[None]
    ) -> Generator[None, pytest.TestReport, pytest.TestReport]:
        report = yield
        if report.failed and call.excinfo and not self._result:
            self._result = self._failure_of(call.excinfo.value)
        return report

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        if not report.passed and not self._result:
            said = "It was skipped, so it did not pass." if report.skipped else "It failed."
            self._result = failure("runtime-error", said)

    def pytest_runtest_logfinish(self, nodeid: str) -> None:
        if nodeid in self._ignored:
            self._send({"status": "ignored"})
        elif self._watcher.objection:
            self._send(failure("wrong-answer", self._watcher.objection))
        else:
            self._send(self._result or {"status": "passed"})

    def _start(self, test: str) -> None:
        self._result = {}
        self._watcher.reset()
        self._send({"started": test})
        signal.setitimer(signal.ITIMER_PROF, self._plan.cpu_seconds)

    def _out_of_time(self, _: int, frame: FrameType | None) -> None:
        """An exception could be caught, so the process ends here."""
        self._end(failure("time-limit", frames=self._frames(traceback.walk_stack(frame))))

    def _failure_of(self, error: BaseException) -> Message:
        stack = list(traceback.walk_tb(error.__traceback__))
        frames = self._frames(reversed(stack))
        if isinstance(error, MemoryError):
            # The frames hold what has filled the memory.
            traceback.clear_frames(error.__traceback__)
            return failure("memory-limit", frames=frames)
        said = f"{type(error).__name__}: {shown(error, str)}".rstrip(": ")
        is_verdict = isinstance(error, AssertionError | pytest.fail.Exception)
        if not is_verdict or not frames or frames[0][0] == self._plan.subject:
            return failure("runtime-error", said, frames=frames)
        values = self._watcher.values_at(frames[0][1])
        return failure("wrong-answer", frames=frames, **{"message": said, **values})

    def _frames(self, stack: Iterable[tuple[FrameType, int]]) -> list[tuple[str, int]]:
        """Those in the project, the innermost first."""
        places = dict.fromkeys((frame.f_code.co_filename, line) for frame, line in stack)
        own = [(Path(file), line) for file, line in places if Path(file).is_relative_to(self._root)]
        return [(str(file.relative_to(self._root)), line or 1) for file, line in own][
            -_MOST_FRAMES:
        ]

    def _send(self, message: Message) -> None:
        os.write(self._pipe, line_of(self._marker, message))

    def _end(self, message: Message) -> NoReturn:
        self._send({**message, "is_last": True})
        os._exit(0)


def _is_switched_off(item: pytest.Item) -> bool:
    """By its author, whatever the code does. A condition could be one that the code decides."""
    expected = item.get_closest_marker("xfail")
    is_expected = expected is not None and not expected.args and "condition" not in expected.kwargs
    return is_expected or item.get_closest_marker("skip") is not None
