"""What a runner is asked to test, and what it reports. The Java classes explain the fields."""

import sys
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Annotated, Literal

from pydantic import BeforeValidator
from pydantic.json_schema import SkipJsonSchema

from burnish._checks.results import CLASS_SETUP, Failure, StaticUse
from burnish._checks.testing.module_view import Hits
from burnish._core.values import Value
from burnish._sandbox.messages import Request

Mode = Literal["COVERAGE", "MUTANT", "PLAIN"]


def _hits(masks: Mapping[str, str]) -> Hits:
    return {sys.intern(name): int(mask, 16) for name, mask in masks.items()}


_Masks = Annotated[Hits, BeforeValidator(_hits, json_schema_input_type=dict[str, str])]


@dataclass(frozen=True)
class Batch:
    """Tests, by class or by the JUnit Platform's id, with the limits of each."""

    seconds: float
    setup_seconds: float
    spin_seconds: float
    steps: int = 2**62
    selectors: tuple[str, ...] = ()
    initialiser_steps: int = 2**62
    excluded: tuple[str, ...] = ()

    @classmethod
    def limited_to(cls, seconds: float) -> "Batch":
        """With the limits that follow from the time that one test may take."""
        return cls(seconds=seconds, setup_seconds=3 * seconds, spin_seconds=seconds / 6)


@dataclass
class Reached:
    hits: _Masks
    initialisers: _Masks


@dataclass
class Unclaimed(Reached):
    was_reused: bool
    met_leftover: bool
    initialiser_steps: int


@dataclass
class RunTests(Request[Unclaimed]):
    mode: Mode
    batches: Sequence[Batch]
    test_folders: Sequence[str]
    include_tags: Sequence[str]
    exclude_tags: Sequence[str]
    tolerated: Sequence[str]
    mutated: Mapping[str, bytes]
    switched_on: Sequence[int]
    epoch: str
    may_reuse: bool
    used_fields: Sequence[str]
    tolerated_fields: Sequence[str]


@dataclass
class StackFrame:
    class_name: str
    method: str
    line: int


@dataclass
class Cause:
    type: str
    frames: list[StackFrame]
    message: str = ""


@dataclass
class Thrown:
    causes: list[Cause]
    is_assertion: bool
    expected: str | None = None
    actual: str | None = None
    limit: str | None = None
    case_name: str | None = None


@dataclass
class Node:
    """A unit, which is a test method with all its runs, or a class or an engine around units."""

    id: str
    is_unit: bool = False
    suite: str = ""
    class_name: str = ""
    method: str = CLASS_SETUP


@dataclass
class End:
    node: Node
    runs: int = 0
    skips: int = 0
    failed: int = 0
    reason: str | None = None
    aborted: bool = False
    is_last: bool = False
    steps: int = 0
    seconds: float = 0
    failures: tuple[Thrown, ...] = ()
    hits: _Masks = field(default_factory=dict)
    statics: StaticUse | None = None
    switches: tuple[int, ...] = ()
    # Ours, for one that the JVM did not live to report.
    death: SkipJsonSchema[Failure | None] = None


@dataclass
class Between(Reached):
    id: str
    steps: int
    seconds: float


class TestEvent(Value):
    plan: tuple[Node, ...] = ()
    start: Node | None = None
    end: End | None = None
    between: Between | None = None
    exit: bool = False
