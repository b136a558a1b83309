"""A review's own findings."""

from collections.abc import Iterator
from typing import Any

from burnish._actions.review import wording
from burnish._actions.review.behaviour import BehaviourChange
from burnish._actions.review.calls import java_of
from burnish._actions.review.changed_tests import TestChange, declaration_of
from burnish._checks.since.change import Change
from burnish._core.diffs import line_hunks, moved_line, text_in
from burnish._core.findings import REVIEW, Finding, Severity
from burnish._core.text import SourceText
from burnish._syntax.source import JavaFile, Member, parse
from burnish._syntax.tokens import code_tokens, token_texts
from burnish._verify.observations import Observation

BEHAVIOUR_CHANGED = "behaviour-changed"


def behaviour_finding(found: BehaviourChange, change: Change) -> Finding:
    difference, (old, new) = found.difference, found.difference.behaviours
    data: dict[str, Any] = {
        "call": "\n".join(java_of(difference)),
        "compiles": found.compiles,
        "package": difference.subject.rpartition(".")[0],
        "imports": list(difference.imports),
        "before": wording.value_of(old),
        "after": wording.value_of(new),
        "kind": difference.kind,
        "tested": None if found.noticed_by is None else bool(found.noticed_by),
        "tests": [test.name for test in found.noticed_by or ()],
        "can_pin": found.compiles and new.test is not None,
    }
    if found.revert and all(edit.path in change.now.files for edit in found.revert.edits):
        data["restore"] = [
            {
                "path": edit.path,
                **change.now.source(edit.path).span(edit.new.start, edit.new.stop).model_dump(),
                "text": edit.old_text,
            }
            for edit in found.revert.edits
        ]
    severity: Severity = "info" if found.noticed_by else "warning"
    message = wording.behaviour_message(found)
    return _finding(BEHAVIOUR_CHANGED, severity, change, found.path, found.line, message, data)


def test_finding(test: TestChange, change: Change) -> Finding:
    shown = test.new or test.old
    if member := declaration_of(shown, change.now):
        path, line = shown.path, member.name_line
    else:
        old = declaration_of(test.old, change.base)
        path, line = _where_it_was(change, test.old.path, old.name_line if old else 1)
    data = {"test": shown.name, **({"mutant": test.mutant.key} if test.mutant else {})}
    message = wording.test_message(test)
    return _finding(f"test-{test.fate}", "warning", change, path, line, message, data)


def api_findings(broken: list[Observation], change: Change) -> Iterator[Finding]:
    """From what the verifier saw of signatures. A type that is gone stands for its members."""
    for path in dict.fromkeys(each.path for each in broken):
        old, new = (
            parse(text_in(change.base, change.origin(path))),
            parse(text_in(change.now, path)),
        )
        members = [m for each in broken if each.path == path if (m := old.member(each.code))]
        gone = [m.full_name for m in members if m.kind == "type" and not new.member(m.key)]
        for member in members:
            if not any(f"{member.owner}.".startswith(f"{name}.") for name in gone):
                yield _api_finding(change, path, member, old, new)


def _api_finding(
    change: Change, path: str, member: Member, old: JavaFile, new: JavaFile
) -> Finding:
    others = [m for m in new.members if m.full_name == member.full_name and not old.member(m.key)]
    now, was = new.member(member.key) or next(iter(others), None), _header(old, member)
    if now:
        message, line = f"`{was}` is now `{_header(new, now)}`.", now.name_line
    else:
        message = f"`{was}` is gone from {member.owner or old.package or 'the project'}."
        path, line = _where_it_was(change, change.origin(path), member.name_line)
    data = {"before": was, "after": now and _header(new, now)}
    return _finding("api-changed", "info", change, path, line, message, data)


def _header(file: JavaFile, member: Member) -> str:
    """Without annotations, and a field's value."""
    declarator = member.node.child_by_field_name("declarator")
    name = declarator.child_by_field_name("name") if declarator else None
    end = name.end_byte if name else member.body.start_byte if member.body else member.end
    parts = [part for part in member.node.children if part.type != "modifiers"]
    start = parts[0].start_byte
    words = token_texts(file.text[member.node.start_byte : start])
    modifiers = [word for word in words if word in member.modifiers]
    return " ".join([*modifiers, *file.text[start:end].split()]).removesuffix(";")


def _where_it_was(change: Change, path: str, line: int) -> tuple[str, int]:
    """In the new file, if there is one: at the declaration that has moved up."""
    now = next((new for new, old in change.renames.items() if old == path), path)
    if now not in change.now.files:
        return path, line
    text = text_in(change.now, now)
    line = moved_line(line_hunks(text_in(change.base, path), text), line).start
    words = (token.line for token in code_tokens(text) if token.kind == "word")
    return now, next((each for each in words if each >= line), line)


def _finding(
    code: str,
    severity: Severity,
    change: Change,
    path: str,
    line: int,
    message: str,
    data: dict[str, Any],
) -> Finding:
    source = SourceText(text_in(change.now if path in change.now.files else change.base, path))
    return Finding(
        check=REVIEW,
        code=code,
        severity=severity,
        path=path,
        span=source.line_span(line),
        message=message,
        data=data,
    )
