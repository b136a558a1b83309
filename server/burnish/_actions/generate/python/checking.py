"""What is wrong with a module: it does not compile, fails a test, or is refused."""

import ast
from collections.abc import Iterator

from burnish._actions.generate.language import Checked
from burnish._actions.generate.python.objections import (
    reaching_for_the_runner,
    special_cases,
    unwritten,
)
from burnish._actions.generate.python.work import PythonWork, code_in
from burnish._actions.generate.refusing import failed, refused
from burnish._actions.generate.version import Version
from burnish._checks.python.results import Result, Run
from burnish._core.findings import Check, Finding, Related
from burnish._core.snapshot import Snapshot
from burnish._core.text import Span
from burnish._syntax.python.cases import names_of_tests
from burnish._syntax.python.imports import is_standard
from burnish._syntax.python.source import imported_modules, parse, parsed, undefined_names

_LIMITS = {"time-limit": "It does not end in time.", "memory-limit": "It runs out of memory."}


async def check(work: PythonWork, version: Version, ground: Snapshot) -> Checked:
    snapshot, path = version.on(ground), version.path
    if errors := [_compile_error(snapshot, path, *each) for each in _errors_in(code_in(version))]:
        return failed(work, version, snapshot, errors)
    run = await work.checker.tests(snapshot, path)
    if run.failed:
        problems = [finding_of(result, snapshot, path) for result in run.failed]
        return failed(work, version, snapshot, problems if run.began else problems[-1:])
    tree = parse(code_in(version))
    tests = {
        each: parse(blob.data)
        for each, blob in snapshot.files.items()
        if each.startswith("tests/test_")
    }
    trusted = [tests[each] for each in work.assignment.trusted if each in tests]
    reasons = [
        *reaching_for_the_runner(tree),
        *unwritten(tree),
        *special_cases(tree, trusted, work.assignment.intent),
        *_not_run(tests, run),
    ]
    return refused(version, reasons) if reasons else Checked(version, compiles=True)


def finding_of(result: Result, snapshot: Snapshot, subject: str) -> Finding:
    """A module that cannot be imported is like one that does not compile."""
    frames = [(path, line) for path, line in result.frames if path in snapshot.files]
    inner = next((line for path, line in frames if path == subject), None)
    what = what_happened(result)
    if not result.test:
        return _compile_error(snapshot, subject, inner or 1, f"No test could run. {what}")
    path = result.path if result.path in snapshot.files else subject
    own = next((line for each, line in frames if each == path), None)
    span = snapshot.source(subject).line_span(inner or 1)
    name = result.test.partition("::")[2] or result.test
    data = {"test": name, "kind": result.kind, "expected": result.expected, "actual": result.actual}
    return Finding(
        check=Check.TESTS,
        code=result.kind or "",
        severity="error",
        path=path,
        span=_statement_at(snapshot, path, own, result.name),
        message=f"{name} fails. {result.message}".strip(),
        related=(Related(path=subject, span=span, message="Raised here"),) if inner else (),
        data={key: value for key, value in data.items() if value is not None},
    )


def what_happened(result: Result) -> str:
    if result.expected is not None:
        return f"It expected {result.expected} and got {result.actual}."
    return _LIMITS.get(result.kind or "", result.message)


def _errors_in(text: str) -> Iterator[tuple[int, str]]:
    try:
        tree = parse(text)
    except SyntaxError as error:
        yield error.lineno or 1, error.msg
        return
    for module, line in imported_modules(tree):
        if not is_standard(module):
            yield line, f"`{module}` is not in the standard library. Do without it."
    for name in undefined_names(tree):
        yield name.lineno, f"`{name.id}` is not defined."


def _compile_error(snapshot: Snapshot, path: str, line: int, message: str) -> Finding:
    span = snapshot.source(path).line_span(line)
    return Finding(
        check=Check.COMPILE, code="python", severity="error", path=path, span=span, message=message
    )


def _statement_at(snapshot: Snapshot, path: str, line: int | None, test: str) -> Span:
    """With no line, the last statement of the test, which is mostly its assertion."""
    tree = parsed(snapshot.files[path].data) or ast.Module([], [])
    statements = [node for node in ast.walk(tree) if isinstance(node, ast.stmt)]
    if line is None:
        named = (each for each in statements if getattr(each, "name", "") == test.split("::")[-1])
        line = next((each.end_lineno for each in named), None) or 1
    around = [each for each in statements if each.lineno <= line <= (each.end_lineno or 0)]
    first, last = (around[-1].lineno, around[-1].end_lineno or line) if around else (line, line)
    source = snapshot.source(path)
    end = source.line_span(last)
    return source.line_span(first).model_copy(update=end.model_dump(exclude={"line", "column"}))


def _not_run(tests: dict[str, ast.Module], run: Run) -> Iterator[str]:
    ran = {(result.path, result.name) for result in run.results}
    for path, tree in tests.items():
        if missing := [name for name in names_of_tests(tree.body) if (path, name) not in ran]:
            yield f"The test {missing[0]} did not run."
