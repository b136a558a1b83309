"""The prompts of generation, filled with no more than the model has room for."""

import re
from collections.abc import Sequence
from pathlib import PurePosixPath

from burnish._actions.generate.assignment import Assignment, Stub
from burnish._actions.generate.stubs import with_body
from burnish._actions.generate.version import Version
from burnish._core.snapshot import Snapshot
from burnish._llm.model import Model
from burnish._llm.templates import render
from burnish._syntax.outline import HIDDEN_BODY, excerpt, outline, signature
from burnish._syntax.source import parse

# Of a longer file, only the stub and the other members' headings are shown.
_WHOLE_UP_TO = 6000
_MOST_RELATED = 6


def prompt(
    model: Model,
    assignment: Assignment,
    template: str,
    *,
    interface: Version | None = None,
    tests: Sequence[str] = (),
    **values: object,
) -> str:
    """`interface` is a version whose declarations, and nothing else, are shown."""
    start, stub = assignment.start, assignment.stub
    tests = list(tests)
    related = _related(assignment, [assignment.description, *tests])
    values |= {
        "description": assignment.description,
        "place": assignment.place,
        "method": stub and signature(*stub.find(start)),
        "specification": stub and _specification(stub, start),
        "declarations": _declarations(interface, start) if interface and not stub else [],
    }
    while True:
        text = render(f"generate/{template}", related=related, tests=tests, **values)
        if model.fits(text) or not (related or tests):
            return text
        (related or tests).pop()


def code_of(assignment: Assignment, version: Version) -> list[str]:
    """What was written, as the model is shown it."""
    snapshot = version.on(assignment.start)
    if assignment.stub is None:
        return [snapshot.source(path).text for path in version.sources]
    old, stub = assignment.stub.find(assignment.start)
    file = parse(snapshot.source(version.path).text)
    if len(file.text) <= _WHOLE_UP_TO or file.has_errors:
        return [file.text]
    own = [each for each in file.members if each.key == stub.key or not old.member(each.key)]
    return [excerpt(file, {line for member in own for line in member.lines})]


def _specification(stub: Stub, start: Snapshot) -> str:
    """The stub's file, without the stub's body."""
    file, member = stub.find(start)
    file = parse(with_body(file.text, member, HIDDEN_BODY))
    return file.text if len(file.text) <= _WHOLE_UP_TO else excerpt(file, [member.line])


def _declarations(version: Version, start: Snapshot) -> list[str]:
    snapshot = version.on(start)
    return [outline(parse(snapshot.source(path).text)) for path in version.sources]


def _related(assignment: Assignment, texts: list[str]) -> list[str]:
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
