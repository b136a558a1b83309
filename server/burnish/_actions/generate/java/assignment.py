"""The class or method that is to be written."""

from dataclasses import dataclass

from burnish._actions.generate.assignment import Assignment
from burnish._actions.generate.java.place import Place
from burnish._actions.generate.version import Version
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


@dataclass(frozen=True, kw_only=True)
class JavaAssignment(Assignment):
    """Either a description of a new class, or a stub."""

    place: Place
    stub: Stub | None = None
    # The ids of tests that fail already, for reasons of their own.
    excused: frozenset[str] = frozenset()

    @property
    def intent(self) -> str:
        return self.stub.find(self.start)[1].javadoc if self.stub else self.description

    @property
    def closed_tests(self) -> tuple[str, ...]:
        """Files that gain no test. A stub's own test class is the place for more."""
        return () if self.stub else self.trusted

    def written_lines(self, version: Version) -> range | None:
        """Those of the stub's method. `None` is the whole of a new file."""
        if self.stub is None:
            return None
        member = parse(version.on(self.start).source(self.stub.path).text).member(self.stub.key)
        return member.lines if member else None
