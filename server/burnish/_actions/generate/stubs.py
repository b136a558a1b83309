"""Methods that are documented and not yet written."""

import re
from typing import TYPE_CHECKING

from burnish._llm.errors import ReplyError
from burnish._syntax.editing import add_imports, add_members
from burnish._syntax.outline import signature
from burnish._syntax.source import COMMENTS, JavaFile, Member, parse, parts_of, walk
from burnish._syntax.tokens import token_texts

if TYPE_CHECKING:
    from tree_sitter import Node

_UNWRITTEN = re.compile(r"todo|fixme|unimplemented|not\W*(yet\W*)?implemented|implement me", re.I)
_NO_VALUE = re.compile(r'return\s*(null|false|true|-?[01](\.0)?[LlFfDd]?|"")?\s*;')
_REFUSAL = re.compile(r"throw\s+new\s+[\w.]*UnsupportedOperationException\s*\(\s*\)\s*;")


def stubs_in(text: str) -> list[Member]:
    """The methods on which "Implement this method" is offered."""
    file = parse(text)
    return [
        member
        for member in file.methods
        if member.kind == "method" and _is_documented(member) and _is_unwritten(file, member)
    ]


def stub_at(text: str, line: int) -> Member | None:
    """`line`, from 1, may be in the method or in its Javadoc."""
    return next((member for member in stubs_in(text) if line in member.lines), None)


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
        m for m in alike if not _is_unwritten(new, m) and (m.key == key or not old.member(m.key))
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


def _is_documented(member: Member) -> bool:
    words = re.findall(r"[^\W\d]+", re.sub(r"\{@inheritDoc\}|@\w+", "", member.javadoc))
    return bool(words) and "deprecated" not in map(str.lower, member.annotations)


def _is_unwritten(file: JavaFile, member: Member) -> bool:
    """An empty `void` method or `return 0;` may be meant, so those need a TODO."""
    if member.body is None:
        return False
    statements = [file.text_of(node) for node in parts_of(member.body)]
    is_marked = _has_mark(file, member.body)
    if not statements:
        return is_marked or file.field_of(member.node, "type") != "void"
    if len(statements) > 1:
        return False
    if statements[0].startswith("throw"):
        return is_marked or bool(_REFUSAL.fullmatch(statements[0]))
    return is_marked and bool(_NO_VALUE.fullmatch(statements[0]))


def _has_mark(file: JavaFile, body: "Node") -> bool:
    places = walk(body, *COMMENTS, "throw_statement")
    return any(_UNWRITTEN.search(file.text_of(node)) for node in places)
