"""What the tests and the mutants of a snapshot came to."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Literal

from burnish._sandbox.messages import Name

FailureKind = Literal["wrong-answer", "runtime-error", "time-limit", "memory-limit"]
MutantStatus = Literal["killed", "timed_out", "survived", "uncovered", "pending"]

# Stands for the method where a class fails outside its tests. Surefire counts that as one test.
CLASS_SETUP = "(class set-up)"


@dataclass(frozen=True, slots=True)
class Frame:
    """A stack frame in the project's own code."""

    path: str
    line: int
    method: str
    in_test: bool


@dataclass(frozen=True, slots=True)
class Failure:
    kind: FailureKind
    exception: str
    message: str
    expected: str | None = None
    actual: str | None = None
    # Innermost first.
    frames: tuple[Frame, ...] = ()
    # Which run of a parameterized or dynamic test failed.
    case: str | None = None
    # The exceptions that caused it, outermost first, each as `type: message`.
    causes: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class StaticUse:
    """What a test did with static fields, as `package.Class.field`, and with system properties."""

    used: frozenset[Name] = frozenset()
    # Those that it left different, each with a fingerprint of all that it then held.
    changed: Mapping[str, int] = field(default_factory=dict)

    def then(self, later: "StaticUse") -> "StaticUse":
        return StaticUse(self.used | later.used, {**self.changed, **later.changed})


@dataclass(frozen=True, slots=True)
class TestResult:
    """One test method, with all its runs if it is parameterized."""

    # Unique in the project, and the same from one snapshot to the next.
    id: str
    module: str
    # The binary name, so with `$` for a nested class.
    class_name: str
    method: str
    path: str
    # `unavailable`: it needs what the sandbox lacks, such as a network. That is no failure.
    status: Literal["passed", "failed", "skipped", "unavailable"]
    seconds: float = 0.0
    # Counted as Surefire does: `runs` includes `skips`.
    runs: int = 1
    skips: int = 0
    failed: int = 0
    failures: tuple[Failure, ...] = ()
    reason: str | None = None
    # For each class that it ran, a bit for each probe that it hit.
    hits: Mapping[str, int] = field(default_factory=dict, repr=False)
    # Turns of the project's loops, by which a mutant's endless one is recognised.
    steps: int = 0
    # The outermost class, which is the one that the build selects.
    suite: str = ""
    # What its class took outside its tests, such as starting a Spring context.
    setup_seconds: float = 0.0
    statics: StaticUse = field(default=StaticUse(), repr=False)
    # Our class loader changes its result, as for a framework that scans the classpath itself.
    needs_own_jvm: bool = False
    # False if it does not pass with probes. It then has no coverage, and kills no mutant.
    is_measured: bool = True

    @property
    def name(self) -> str:
        return f"{self.class_name}#{self.method}"

    @property
    def cost(self) -> float:
        """Its seconds, with what JUnit and the runner take around it."""
        return self.seconds + 0.002

    @property
    def selector(self) -> str:
        """Its id on the JUnit Platform."""
        return self.id[len(self.module) + 1 :]

    @property
    def can_be_repeated(self) -> bool:
        """Not if it hung or ended the JVM, or stands for a class that did not get to its tests."""
        if self.failures and not all(failure.exception for failure in self.failures):
            return False
        return self.is_measured and self.method != CLASS_SETUP

    def ends_like(self, other: "TestResult") -> bool:
        thrown = [[failure.exception for failure in test.failures] for test in (self, other)]
        return self.status == other.status and thrown[0] == thrown[1]

    def with_coverage_of(self, measured: "TestResult") -> "TestResult":
        return replace(
            measured,
            status=self.status,
            runs=self.runs,
            skips=self.skips,
            failed=self.failed,
            failures=self.failures,
            reason=self.reason,
        )

    def without_statics(self) -> "TestResult":
        return replace(self, statics=StaticUse())


@dataclass(frozen=True)
class Coverage:
    """Of one source file."""

    # Every line that has code, and whether it ran.
    lines: Mapping[int, bool]
    # For each line that branches, whether each way was taken.
    branches: Mapping[int, tuple[bool, ...]]


@dataclass(frozen=True, slots=True)
class Mutant:
    """One of PIT's mutants."""

    # Names the change within its method. It survives edits elsewhere, and shifting lines.
    key: str
    path: str
    class_name: str
    method: str
    descriptor: str
    line: int
    # PIT's name of the mutator, and its indexes of the instructions.
    mutator_id: str
    indexes: tuple[int, ...]
    # The change in source terms: "`<=` becomes `<`".
    change: str
    # Offsets in the source text, and what would stand between them, where that can be said.
    start: int
    end: int
    replacement: str | None
    # Masks of probes: a test hits one of the first if it reaches the mutant, and one of the second
    # if the mutant would compute another value.
    reach: int
    infection: int
    # The class, name and descriptor of the static method whose call it removes, if it does.
    callee: tuple[str, ...] = ()
    # New tests aim at it, but it is not of the chosen mutators, and counts in no score.
    is_extra: bool = False

    @property
    def mutator(self) -> str:
        """The short name, such as `ConditionalsBoundaryMutator`."""
        return self.mutator_id.rpartition(".")[2]

    @property
    def index(self) -> int:
        return self.indexes[0]


@dataclass(frozen=True, slots=True)
class MutantResult:
    """`killed` means that a test failed. One that hung or ended the JVM makes it `timed_out`."""

    mutant: Mutant
    verdict: MutantStatus
    killer: str | None = None
    # The ids of the passing tests that reach it.
    covering: tuple[str, ...] = ()
    # It is pending, and the tests that have run have not noticed it.
    survives_so_far: bool = False

    def noticed(self, verdict: MutantStatus, killer: str) -> "MutantResult":
        return replace(self, verdict=verdict, killer=killer, survives_so_far=False)

    def so_far(self) -> "MutantResult":
        return replace(self, verdict="pending", survives_so_far=bool(self.covering))

    @property
    def is_alive(self) -> bool:
        return self.verdict in ("survived", "uncovered")
