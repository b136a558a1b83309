"""How a strategy came to its answer, which is what an evaluation measures."""

from dataclasses import dataclass, field
from enum import StrEnum

from burnish._actions.generate.version import Version


class Stage(StrEnum):
    """In the order in which they first run."""

    FIRST = "first attempt"
    COMPILE = "compile"
    TESTS = "given tests"
    PMD = "static analysis"
    NEW_TESTS = "new tests"
    MUTATION = "mutation"
    SELECTION = "selection"
    QUESTION = "question"


@dataclass(frozen=True)
class Iteration:
    """`answer` is what the strategy would hand back if it were stopped here."""

    stage: Stage
    answer: Version | None


@dataclass
class History:
    iterations: list[Iteration] = field(default_factory=list)
    # For each repair call, the kind of error that was fed back, and whether it went away.
    repairs: list[tuple[str, bool]] = field(default_factory=list)

    @property
    def answer(self) -> Version | None:
        return self.iterations[-1].answer if self.iterations else None

    def add(self, stage: Stage, answer: Version | None) -> None:
        self.iterations.append(Iteration(stage, answer))
