"""What the worker is asked about mutants, and what it answers."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from pydantic import Base64Bytes

from burnish._sandbox.messages import Probes, Request


@dataclass
class Settings:
    mutators: Sequence[str]
    excluded_methods: Sequence[str]
    avoid_calls_to: Sequence[str]


@dataclass
class Subject:
    classes: Mapping[str, bytes]
    classpath: Sequence[str]
    settings: Settings


@dataclass
class MutantId:
    class_name: str
    method: str
    descriptor: str
    mutator: str
    indexes: tuple[int, ...]


@dataclass
class Site:
    id: MutantId
    description: str
    line: int
    reach: Probes
    infection: Probes
    callee: tuple[str, ...]
    family: str
    ordinal: int
    peers: int


@dataclass
class FindMutants(Request[list[Site]]):
    subject: Subject


@dataclass
class Mutate(Request[list[Base64Bytes]]):
    subject: Subject
    mutants: Sequence[MutantId]


@dataclass
class Holder:
    class_file: Base64Bytes
    numbers: list[int]
    is_switched: bool


@dataclass
class CompileIn(Request[list[Holder]]):
    subject: Subject
    mutants: Sequence[MutantId]
    first: int
