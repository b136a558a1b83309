"""How the tests of a Python module ended."""

from dataclasses import dataclass, field
from typing import Literal

from burnish._core.values import Value


class Result(Value):
    # pytest's id. It is a path for a file that could not be collected, and empty if no test began.
    test: str
    # `ignored` is a test that its author marked `skip` or `xfail`. Any other skip is a failure.
    status: Literal["passed", "failed", "ignored"]
    kind: Literal["wrong-answer", "runtime-error", "time-limit", "memory-limit"] | None = None
    message: str = ""
    expected: str | None = None
    actual: str | None = None
    # Paths and lines in the project, the innermost first.
    frames: tuple[tuple[str, int], ...] = ()

    @property
    def path(self) -> str:
        return self.test.partition("::")[0]

    @property
    def name(self) -> str:
        """As in `TestCart::test_total`, without parameters."""
        return self.test.partition("::")[2].partition("[")[0]


@dataclass
class Run:
    results: list[Result] = field(default_factory=list)
    line_coverage: float | None = None
    branch_coverage: float | None = None

    @property
    def passed(self) -> list[Result]:
        return [result for result in self.results if result.status == "passed"]

    @property
    def failed(self) -> list[Result]:
        return [result for result in self.results if result.status == "failed"]

    @property
    def began(self) -> bool:
        """The module could be imported."""
        return all(result.test for result in self.results)


class RuffFinding(Value):
    code: str
    line: int
    message: str


class Linted(Value):
    # With ruff's safe fixes, and formatted.
    text: str
    findings: tuple[RuffFinding, ...]
