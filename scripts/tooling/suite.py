"""Runs every linter and every test. Other arguments go to pytest, and leave the linters out."""

import argparse
import os
import subprocess
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path
from typing import NamedTuple

from tooling.bootstrap import CHECKOUT, UV, VENV, uv_environment
from tooling.browser import provide_browser
from tooling.console import console, heading, run_script
from tooling.docker_engine import docker_engine
from tooling.extension import EXTENSION, install_extension_tools, provide_editor
from tooling.programs import (
    ACTIONLINT,
    GRADLE,
    NEOVIM,
    OTHER_JDKS,
    add_to_path,
    provide,
    provide_basics,
)

_PYTHON_LINTERS: dict[str, Sequence[str | Path]] = {
    "lock file": (UV, "lock", "--check"),
    "ruff": ("ruff", "check"),
    "ruff format": ("ruff", "format", "--check"),
    "mypy": ("mypy",),
    "import-linter": ("lint-imports",),
}
_LINTERS = _PYTHON_LINTERS | {
    # It finds the calls that only Unix has.
    "mypy, Windows": ("mypy", "--platform=win32", "--cache-dir=.mypy_cache/win32", "server"),
    # The formatter, Error Prone and the JUnit tests.
    "java": ("mvn", "--batch-mode", "-ntp", "-f", "sandbox", "-Plint", "spotless:check", "test"),
    "tsc and biome": ("npm", "--prefix", EXTENSION, "run", "lint"),
    # It reads action.yml through the workflow that uses it.
    "actionlint": ("actionlint",),
}
# Each worker runs JVMs of its own.
_MOST_WORKERS = 4
# Ends a test that waits for a program which was not started.
_QUICK_TEST_SECONDS = 60


class _Result(NamedTuple):
    name: str
    passed: bool
    seconds: float
    output: str = ""


def main() -> int:
    parser = argparse.ArgumentParser("scripts/test", description=__doc__, allow_abbrev=False)
    parser.add_argument("--lint", action="store_true", help="run the linters alone")
    parser.add_argument(
        "--quick", action="store_true", help="leave out all that needs a JVM, Node or an editor"
    )
    options, for_pytest = parser.parse_known_args()

    if options.quick:
        add_to_path(VENV / "bin")
    else:
        _set_up()
    linters, test = (_PYTHON_LINTERS, _test_quickly) if options.quick else (_LINTERS, _test)
    wanted = linters if options.lint or not for_pytest else {}
    # The linters run while the tests' tools are downloaded.
    pool = ThreadPoolExecutor(max_workers=2)
    try:
        linting = [pool.submit(_lint, name, command) for name, command in wanted.items()]
        tests = [] if options.lint else [test(for_pytest)]
        results = [linter.result() for linter in linting] + tests
    finally:
        # After Ctrl-C or a failed set-up, those that have not started never do.
        pool.shutdown(cancel_futures=True)

    for result in results:
        if result.output and not result.passed:
            heading(result.name)
            console.print(result.output)
    heading("Summary")
    for name, passed, seconds, _ in results:
        verdict = "passed" if passed else "FAILED"
        console.print(f"{name:<15}{verdict}{seconds:>6.0f} s", style="green" if passed else "red")
    return 0 if all(result.passed for result in results) else 1


def _set_up() -> None:
    heading("Setting up")
    provide_basics()
    provide(ACTIONLINT)
    # Maven is started many times, for runs too short to repay the optimising compiler.
    os.environ["MAVEN_OPTS"] = f"-XX:TieredStopAtLevel=1 {os.environ.get('MAVEN_OPTS', '')}"
    # Many CI images set it. Each of the tests' `burnish` would then compile its libraries again.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    install_extension_tools()


def _test(arguments: Sequence[str]) -> _Result:
    heading("Setting up the tests")
    provide(GRADLE, NEOVIM, *OTHER_JDKS.values())
    for release, jdk in OTHER_JDKS.items():
        os.environ[f"JAVA_HOME_{release}"] = str(jdk.prefix)
    provide_editor()
    provide_browser()
    with ExitStack() as stack:
        if os.environ.get("CI"):
            stack.enter_context(docker_engine())
        return _pytest(["-ra", "--durations=15", *arguments])


def _test_quickly(arguments: Sequence[str]) -> _Result:
    return _pytest(["--quick", "--quiet", f"--timeout={_QUICK_TEST_SECONDS}", *arguments])


def _pytest(arguments: Sequence[str]) -> _Result:
    workers = min(os.cpu_count() or 1, _MOST_WORKERS)
    # The tests of one file share a warm JVM. Reordered, the few long editor tests would run last.
    spread = [f"--numprocesses={workers}", "--dist=loadfile", "--no-loadscope-reorder"]
    heading("pytest")
    started = time.monotonic()
    command = ["pytest", *spread, *arguments]
    passed = subprocess.call(command, cwd=CHECKOUT) == 0
    return _Result("pytest", passed, time.monotonic() - started)


def _lint(name: str, command: Sequence[str | Path]) -> _Result:
    started = time.monotonic()
    done = subprocess.run(
        command,
        cwd=CHECKOUT,
        env=uv_environment(),
        capture_output=True,
        text=True,
        errors="replace",
    )
    seconds = time.monotonic() - started
    return _Result(name, done.returncode == 0, seconds, done.stdout + done.stderr)


if __name__ == "__main__":
    run_script(main)
