"""All that the strategies need of a programming language."""

from abc import ABC, abstractmethod
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Generic, Literal, NamedTuple, Protocol, Self, TypeVar

from burnish._actions.generate.version import Version
from burnish._actions.generate.work import Work
from burnish._core.findings import Finding
from burnish._core.snapshot import Snapshot
from burnish._llm.errors import ModelError
from burnish._llm.model import Reply
from burnish._verify.claim import Verdict


class Case(Protocol):
    """One test, with all that it needs to run."""

    @property
    def name(self) -> str: ...

    @property
    def text(self) -> str: ...

    def renamed(self, name: str) -> Self: ...


C = TypeVar("C", bound=Case)


@dataclass(frozen=True)
class Checked:
    version: Version
    # Its tests could begin.
    compiles: bool
    # Of the first problem: `compile-error`, a kind of test failure, or `refused`.
    kind: str | None = None
    problems: tuple[Finding, ...] = ()
    # What is wrong, for the model and in one sentence for the user.
    feedback: str = ""
    reason: str = ""
    # New tests that the verifier objects to, as in a `Verdict`.
    rejected_tests: Mapping[str, str] = field(default_factory=dict)

    @property
    def ok(self) -> bool:
        return self.kind is None

    @property
    def rank(self) -> tuple[bool, bool, int, bool]:
        """Higher is better. Compile errors are not counted, as one hides others."""
        failures = len(self.problems) if self.compiles else 0
        return self.ok, self.compiles, -failures, self.kind != "runtime-error"


class CleanedUp(NamedTuple):
    version: Version
    # What ended the clean-up early.
    error: ModelError | None = None


@dataclass(frozen=True)
class Blanked:
    """A test's statements, with `ask(NUMBER, EXPRESSION)` in place of each assertion."""

    code: str
    expected: dict[int, str]


@dataclass(frozen=True)
class Disagreement(Generic[C]):
    # In backticks, with its set-up.
    call: str
    # For each version, what it does, as in "returns 3", and a test that pins that.
    behaviours: Sequence[tuple[str, C | None]]


class Suite(ABC, Generic[C]):
    """The file that a model's tests of `subject`, and of versions like it, go into."""

    work: Work
    subject: Version

    @abstractmethod
    def prompt(self, template: str, **values: object) -> str:
        """It shows the declarations of `subject`, and none of its code."""

    @abstractmethod
    def read(self, reply: str) -> list[C]: ...

    @abstractmethod
    def taken_names(self) -> set[str]: ...

    @abstractmethod
    def essence(self, case: C) -> Hashable:
        """The same for two tests that differ only in name and layout."""

    @abstractmethod
    def holding(self, cases: Sequence[C], ground: Snapshot) -> Snapshot: ...

    def in_style(self, case: C) -> C:
        """As the project's own tests are written."""
        return case

    @abstractmethod
    async def usable(self, cases: Sequence[C]) -> list[C]:
        """Those that compile, assert something of `subject`, and are not flaky. They may fail."""

    @abstractmethod
    async def passed_by(self, version: Version, cases: Sequence[C]) -> set[C]: ...

    @abstractmethod
    def blanked(self, case: C, first_number: int) -> Blanked | None:
        """`None` if some expected value cannot be told from the input."""

    @abstractmethod
    def support(self, case: C) -> Sequence[str]:
        """The set-up and the helpers that the test uses."""

    @abstractmethod
    def same_value(self, expected: str, answer: str) -> bool: ...

    @abstractmethod
    async def disagreement(
        self, versions: Sequence[Version], examples: str
    ) -> Disagreement[C] | None:
        """Searches for a call that tells the versions apart. `examples` seed the search."""


class Additions(ABC, Generic[C]):
    """The tests that are being added to one version. An error loses none that were kept."""

    @abstractmethod
    async def write_intended(self) -> None:
        """From a model that sees the description, and none of the code."""

    @abstractmethod
    async def search(self) -> None:
        """Tests that kill mutants by recording present behaviour. It needs no model."""

    @abstractmethod
    async def ask_for_kills(self) -> None: ...

    @abstractmethod
    def holding(self, more: Sequence[C], ground: Snapshot) -> Snapshot:
        """With the tests that were kept, and `more`."""

    @abstractmethod
    def outcome(self) -> "Added[C]": ...


@dataclass(frozen=True)
class Added(Generic[C]):
    # The version, with the tests that were kept.
    snapshot: Snapshot
    origins: set[Literal["model", "search"]]
    # Tests that fail, and that the model holds to.
    suspects: Sequence[tuple[C, Finding]]
    # For the evidence: what was left out, and why.
    remarks: Sequence[str]


class Language(ABC, Generic[C]):
    """For one piece of `work`. Checks raise `AnalysisError` if the sandbox fails."""

    work: Work

    @property
    @abstractmethod
    def takes_one_block(self) -> bool:
        """Whether all the code of a reply is in a single block."""

    @abstractmethod
    def prompt(
        self,
        template: str,
        *,
        interface: Version | None = None,
        tests: Sequence[str] = (),
        **values: object,
    ) -> str:
        """`interface` is a version whose declarations, and nothing else, are shown."""

    @abstractmethod
    def code_of(self, version: Version) -> list[str]:
        """What was written, as the model is shown it."""

    @abstractmethod
    async def read(self, reply: Reply, previous: Version | None, like: Version | None) -> Version:
        """A change of `previous`, or new code in the files of `like`. Raises `ReplyError`."""

    @abstractmethod
    def essence(self, version: Version) -> Hashable:
        """The same for two versions that differ only in layout and comments."""

    @abstractmethod
    async def check(self, version: Version, ground: Snapshot) -> Checked:
        """All tests in `ground` count."""

    @abstractmethod
    async def clean_up(self, version: Version) -> CleanedUp | None:
        """With the static analyser's findings. `None` if there is nothing to do."""

    @abstractmethod
    def suite(self, subject: Version) -> Suite[C]:
        """Raises `NothingToDoError` if there is no place for tests."""

    @abstractmethod
    async def additions(self, version: Version) -> Additions[C]:
        """Raises `NothingToDoError` if there is no place for tests."""

    @abstractmethod
    async def verdict(self, answer: Version) -> Verdict:
        """The last word. Code that has no test gets some from the search."""

    @abstractmethod
    def title(self, answer: Version) -> str: ...

    async def aclose(self) -> None:
        """Ends what was started for this work alone."""
