"""Scores a Java answer with a test of its task, in the sandbox."""

from burnish._checks.checker import Checker
from burnish._core.errors import AnalysisError
from burnish._core.snapshot import Snapshot, digest_of
from burnish._evaluation.datasets import SOLUTION_PATH, Task
from burnish._evaluation.harness import EXAMPLES_PATH, calling_main, example_tests
from burnish._evaluation.results import PASSED


async def hidden_verdict(checker: Checker, task: Task, source: str) -> str:
    # A class of its own for each answer, so that no score is an earlier run's result.
    name = f"Hidden{digest_of(source)[:12]}Test"
    test = calling_main(task.prompt, task.test, name)
    return await _verdict(checker, source, f"src/test/java/{name}.java", test)


async def examples_verdict(checker: Checker, task: Task, source: str) -> str:
    tests = example_tests(task.prompt, task.example_test)
    return await _verdict(checker, source, EXAMPLES_PATH, tests)


async def _verdict(checker: Checker, source: str, path: str, tests: str) -> str:
    """Raises `AnalysisError` if the sandbox failed, which says nothing about the answer."""
    snapshot = Snapshot({}).with_texts({SOLUTION_PATH: source, path: tests})
    compilation = await checker.compile(snapshot)
    if compilation.result.status == "error":
        raise AnalysisError(f"An answer could not be compiled: {compilation.result.reason}")
    if not compilation.ok:
        return "compile-error"
    # The one class is the whole suite, and a loader of its own is all that it needs.
    run = await checker.early_tests(compilation)
    if not run.tests:
        raise AnalysisError(f"The task's test did not run: {run.result.reason}")
    unpassed = [test for test in run.tests if test.status != "passed"]
    if not unpassed:
        return PASSED
    # An answer that reaches for the network is `unavailable`, with no failure.
    return next((failure.kind for test in unpassed for failure in test.failures), "runtime-error")
