"""What is to be written. A strategy knows nothing but this."""

from dataclasses import dataclass

from burnish._actions.generate.place import Place
from burnish._core.snapshot import Snapshot
from burnish._syntax.source import JavaFile, Member, parse


@dataclass(frozen=True)
class Stub:
    path: str
    # The method's `Member.key`.
    key: str
    # It has a body already, with a bug.
    is_faulty: bool = False

    def find(self, snapshot: Snapshot) -> tuple[JavaFile, Member]:
        file = parse(snapshot.source(self.path).text)
        member = file.member(self.key)
        assert member is not None
        return file, member


@dataclass(frozen=True)
class Assignment:
    """Either a description of a new class, or a stub."""

    # The project, with the trusted tests. Until the class exists, they may not compile.
    start: Snapshot
    place: Place
    description: str = ""
    stub: Stub | None = None
    # The paths of the trusted tests.
    trusted: tuple[str, ...] = ()
    # The ids of tests that fail already, for reasons of their own.
    excused: frozenset[str] = frozenset()
    # Several runs are to differ, so even the first reply is sampled.
    is_sampled: bool = False

    @property
    def intent(self) -> str:
        return self.stub.find(self.start)[1].javadoc if self.stub else self.description

    @property
    def closed_tests(self) -> tuple[str, ...]:
        """Files that gain no test. A stub's own test class is the place for more."""
        return () if self.stub else self.trusted
