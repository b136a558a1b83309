"""What a prompt shows of a Java project."""

import re
from collections.abc import Mapping, Sequence
from pathlib import PurePosixPath
from textwrap import dedent

from burnish._actions.generate.java.assignment import JavaAssignment, Stub
from burnish._actions.generate.java.stubs import with_body
from burnish._actions.generate.java.work import JavaWork
from burnish._actions.generate.prompting import fitted
from burnish._actions.generate.version import Version
from burnish._core.snapshot import Snapshot
from burnish._syntax.outline import HIDDEN_BODY, excerpt, outline, signature
from burnish._syntax.source import JavaFile, Member, parse

# Of a longer file, only the stub and the other members' headings are shown.
_WHOLE_UP_TO = 6000
_MOST_RELATED = 6


def prompt(
    work: JavaWork,
    template: str,
    interface: Version | None,
    tests: Sequence[str],
    values: Mapping[str, object],
) -> str:
    assignment = work.assignment
    start, stub = assignment.start, assignment.stub
    known = {
        "language": "java",
        "whole": "class",
        "part": "method",
        "description": assignment.description,
        "place": assignment.place,
        "stub": stub and signature(*stub.find(start)),
        "specification": stub and _specification(stub, start),
        "faulty": start.source(stub.path).text if stub and stub.is_faulty else None,
        "declarations": _declarations(interface, start) if interface and not stub else [],
    }
    related = _related(assignment, [assignment.description, *tests])
    return fitted(work.model, template, {**known, **values}, tests, related)


def code_of(assignment: JavaAssignment, version: Version) -> list[str]:
    """Of a stub's file, only what is new. The prompt has shown the rest, and the Javadoc."""
    snapshot = version.on(assignment.start)
    if assignment.stub is None:
        return [snapshot.source(path).text for path in version.sources]
    old, stub = assignment.stub.find(assignment.start)
    file = parse(snapshot.source(version.path).text)
    if file.has_errors or assignment.stub.is_faulty:
        return [file.text.replace(stub.javadoc, "")]
    own = [m for m in file.members if m.owner == stub.owner]
    own = [each for each in own if each.key == stub.key or not old.member(each.key)]
    imports = [str(entry) for entry in file.imports if entry not in old.imports]
    members = [dedent(file.text[_line_start(file, each) : each.end]) for each in own]
    return ["\n".join([*imports, *members])]


def _line_start(file: JavaFile, member: Member) -> int:
    return len(file.text[: member.node.start_byte].rstrip(" \t"))


def _specification(stub: Stub, start: Snapshot) -> str:
    """The stub's file, without the stub's body."""
    file, member = stub.find(start)
    file = parse(with_body(file.text, member, HIDDEN_BODY))
    return file.text if len(file.text) <= _WHOLE_UP_TO else excerpt(file, [member.line])


def _declarations(version: Version, start: Snapshot) -> list[str]:
    snapshot = version.on(start)
    return [outline(parse(snapshot.source(path).text)) for path in version.sources]


def _related(assignment: JavaAssignment, texts: list[str]) -> list[str]:
    """Outlines of the project's own types that the assignment names, the earliest first."""
    start, stub = assignment.start, assignment.stub
    if stub:
        file, member = stub.find(start)
        fields = [each.text for each in file.members if each.kind == "field"]
        texts = [member.text, *fields]
    paths = {
        PurePosixPath(path).stem: path
        for path in start.files
        if path.endswith(".java") and path.startswith(assignment.place.main_root)
        if not stub or path != stub.path
    }
    named = dict.fromkeys(
        word for text in texts for word in re.findall(r"\w+", text) if word in paths
    )
    files = [parse(start.source(paths[name]).text) for name in list(named)[:_MOST_RELATED]]
    return [outline(file, javadoc=True) for file in files]
