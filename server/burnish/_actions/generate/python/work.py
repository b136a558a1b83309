"""A run of a strategy on one Python module."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from burnish._actions.generate.assignment import Assignment
from burnish._actions.generate.prompting import fitted
from burnish._actions.generate.version import Version
from burnish._actions.generate.work import Work
from burnish._checks.python.checker import PythonChecker
from burnish._core.text import split_lines
from burnish._syntax.python.source import Function, outline, parsed, statements_of


@dataclass(frozen=True)
class Stub:
    """The last function of a file, which has only its docstring."""

    name: str
    # The whole file, and what comes before the function.
    text: str
    head: str
    # The file with a body that has a bug.
    faulty: str | None = None

    def own_part(self, code: str) -> str:
        """Without the head and the function's docstring, which a prompt has shown already."""
        tree = parsed(code)
        for each in tree.body if tree else ():
            if isinstance(each, Function) and each.name == self.name and statements_of(each):
                lines, end = split_lines(code), each.body[0].end_lineno or 0
                if statements_of(each) != each.body and each.body[0].lineno > each.lineno:
                    code = "".join(lines[: each.body[0].lineno - 1] + lines[end:])
                break
        return code.replace(self.head, "", 1) if self.head.strip() else code


@dataclass(frozen=True, kw_only=True)
class PythonAssignment(Assignment):
    """Either a description of a module, or a stub."""

    # As it is imported.
    module: str
    stub: Stub | None = None

    @property
    def path(self) -> str:
        return f"{self.module.replace('.', '/')}.py"

    @property
    def new_tests_path(self) -> str:
        path = f"tests/test_{self.module.replace('.', '_')}.py"
        while path in self.start.files:
            path = path.replace(".py", "_more.py")
        return path

    @property
    def intent(self) -> str:
        return self.stub.text if self.stub else self.description


@dataclass(kw_only=True)
class PythonWork(Work):
    assignment: PythonAssignment
    checker: PythonChecker
    # As the last loop left it.
    mutation_score: float | None = None

    def prompt(
        self,
        template: str,
        interface: Version | None,
        tests: Sequence[str],
        values: Mapping[str, object],
    ) -> str:
        assignment, stub = self.assignment, self.assignment.stub
        known = {
            "language": "python",
            "whole": "module",
            "part": "function",
            "description": assignment.description,
            "place": None,
            "module": assignment.module,
            "path": assignment.path,
            "stub": stub and stub.name,
            "specification": stub and stub.text,
            "faulty": stub and stub.faulty,
            "declarations": [outline(code_in(interface))] if interface and not stub else [],
        }
        return fitted(self.model, template, {**known, **values}, tests)


def code_in(version: Version) -> str:
    return version.files[version.path].decode()


def with_code(version: Version, text: str) -> Version:
    return Version({**version.files, version.path: text.encode()}, version.sources)
