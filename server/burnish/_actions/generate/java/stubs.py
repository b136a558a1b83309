"""Giving a stub its body."""

import re

from burnish._llm.errors import ReplyError
from burnish._syntax.editing import add_imports, add_members
from burnish._syntax.outline import signature
from burnish._syntax.source import JavaFile, Member, parse, parts_of
from burnish._syntax.stubs import is_unwritten
from burnish._syntax.tokens import token_texts


def with_body(text: str, stub: Member, body: str) -> str:
    assert stub.body is not None
    return text[: stub.body.start_byte] + body + text[stub.end :]


def filled(text: str, key: str, written: str) -> str:
    """`text` with the stub's body from the file `written`, and the helpers and imports it uses.

    The user's signature, Javadoc and other members stay, whatever the model did to them.
    """
    old, new = parse(text), parse(written)
    stub = old.member(key)
    assert stub is not None
    namesakes = [m for m in new.methods if m.name == stub.name and m.body]
    alike = [m for m in namesakes if _parameter_names(new, m) == _parameter_names(old, stub)]
    bodies = [
        m for m in alike if not is_unwritten(new, m) and (m.key == key or not old.member(m.key))
    ]
    if not bodies:
        raise ReplyError(f"Your reply has to implement `{signature(old, stub)}`, with those names.")
    body = new.text_of(bodies[0].body)
    helpers = _helpers(old, new, stub, body)
    text = add_members(with_body(text, stub, body), helpers, stub.owner)
    used = {"*", *token_texts("\n".join([body, *helpers]))}
    return add_imports(text, [entry for entry in new.imports if entry.simple_name in used])


def _parameter_names(file: JavaFile, method: Member) -> list[str]:
    parameters = parts_of(method.node.child_by_field_name("parameters"))
    return [re.findall(r"[\w$]+", file.text_of(node))[-1] for node in parameters]


def _helpers(old: JavaFile, new: JavaFile, stub: Member, body: str) -> list[str]:
    """The new members that the body needs, directly or through one another."""
    added = [m for m in new.members if m.owner == stub.owner and not old.member(m.key)]
    added = [member for member in added if member.name != stub.name or body not in member.text]
    used = set(token_texts(body))
    while more := {w for m in added if m.name in used for w in token_texts(m.text)} - used:
        used |= more
    return [member.text for member in added if member.name in used]
