"""Fixes a test that calls the class's methods on no object, as small models write them."""

from burnish._syntax.source import JavaFile, Member
from burnish._syntax.testing.cases import TestCase
from burnish._syntax.testing.imports import imported_name
from burnish._syntax.testing.words import rename


def with_receivers(case: TestCase, subject: JavaFile) -> TestCase:
    owner = subject.main_type
    if owner is None:
        return case
    members = subject.members_of(owner)
    methods = [m for m in members if m.kind == "method" and "private" not in m.modifiers]
    need_object = {m.name for m in methods if "static" not in m.modifiers}
    receivers = {m.name: owner.name for m in methods if m.name not in need_object}
    if _any_object_will_do(owner, members):
        receivers |= dict.fromkeys(need_object, f"new {owner.name}()")
    own = {f"{case.name}(", "fail(", *(word for piece in case.support for word in piece.words)}
    own |= {f"{imported_name(each)}(" for each in case.imports}

    def repaired(text: str) -> str:
        for name, receiver in receivers.items():
            text = rename(text, owner.name, receiver, before=f".{name}(")
            if f"{name}(" not in own:
                text = rename(text, f"{name}(", f"{receiver}.{name}")
        return text

    return case if repaired(case.whole_text) == case.whole_text else case.rewritten(repaired)


def _any_object_will_do(owner: Member, members: list[Member]) -> bool:
    """With state, a new object for each call would change what the test means."""
    constructors = [m for m in members if m.kind == "constructor"]
    return (
        owner.node.type == "class_declaration"
        and owner.node.child_by_field_name("superclass") is None
        and "abstract" not in owner.modifiers
        and all("static" in m.modifiers for m in members if m.kind == "field")
        and (not constructors or any(not m.parameters for m in constructors))
    )
