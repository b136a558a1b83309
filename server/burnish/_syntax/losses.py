"""The statements that a change deletes, as against those that it rewrites or moves."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import TYPE_CHECKING

from burnish._syntax.changes import Change
from burnish._syntax.source import line_of, parts_of, walk
from burnish._syntax.tokens import Token

if TYPE_CHECKING:
    from tree_sitter import Node

_ACTIONS = ("(", "=", "+=", "-=", "*=", "/=", "++", "--")
_STATEMENTS = (
    "expression_statement",
    "throw_statement",
    "return_statement",
    "local_variable_declaration",
)


def lost_statements(change: Change, *, parsed: bool) -> Iterator["Node"]:
    """Those that do something, in members that stay, and went without anything like them coming.

    If javac `parsed` the old text, an error within a statement is only our grammar's.
    """
    removed = {token.start for token in change.removed}
    unreplaced = {
        token.start for went, came in change.pieces if not has_names(came) for token in went
    }
    fewer = _fewer(change)
    for statement in walk(change.old.root, *_STATEMENTS):
        owner = change.old.member_at(line_of(statement))
        if (statement.has_error and not parsed) or owner in change.removed_members:
            continue
        if statement.type == "throw_statement":
            # It may have moved to a helper, or become `orElseThrow`.
            thrown = change.old.text_of(next(walk(statement, "type_identifier"), None)) or "throw"
            is_lost = statement.start_byte in removed and fewer["throw"] > 0 and fewer[thrown] > 0
        else:
            name = _what_it_does(statement)
            is_lost = bool(
                name and name.start_byte in unreplaced and fewer[change.old.text_of(name)] > 0
            )
        if is_lost:
            yield statement


def lost_without_syntax(change: Change) -> Iterator[str]:
    """Calls and assignments that went, told by their tokens: code with errors has no statements."""
    fewer = _fewer(change)
    for went, came in change.pieces:
        acts = any(
            name.kind == "word" and after.text in _ACTIONS and fewer[name.text] > 0
            for name, after in pairwise(went)
        )
        if acts and not has_names(came):
            yield change.old.text[went[0].start : went[-1].end]


def is_a_call(statement: "Node") -> bool:
    parts = [part.type for part in parts_of(statement)]
    return statement.type == "expression_statement" and parts == ["method_invocation"]


def successors(change: Change, statement: "Node") -> list[Token]:
    """The tokens that came where the statement went."""
    inside = range(statement.start_byte, statement.end_byte)
    return [
        token
        for went, came in change.pieces
        if any(t.start in inside for t in went)
        for token in came
    ]


def with_restored(change: Change, statement: "Node") -> str:
    """The new text, with a lost statement back in its place."""
    hunk = next(
        h for h in change.hunks if h.old and change.old_tokens[h.old[-1]].end > statement.start_byte
    )
    before = change.new_tokens[: hunk.new.start]
    at = next((token.end for token in reversed(before) if token.text in ";{}"), 0)
    return f"{change.new.text[:at]} {change.old.text_of(statement)}{change.new.text[at:]}"


def has_names(tokens: Sequence[Token]) -> bool:
    return any(token.kind == "word" and not token.is_literal for token in tokens)


def _fewer(change: Change) -> Counter[str]:
    """By how many each word has become rarer. Code that only moved makes none so."""
    fewer = Counter(token.text for token in change.old_tokens)
    fewer.subtract(token.text for token in change.new_tokens)
    return fewer


def _what_it_does(statement: "Node") -> "Node | None":
    """The name that a statement calls or assigns to, or its `return`."""
    if statement.type == "return_statement":
        return statement.children[0]
    if statement.type == "expression_statement" and not is_a_call(statement):
        return next(walk(statement, "identifier"), None)
    call = next(walk(statement, "method_invocation"), None)
    return call and call.child_by_field_name("name")
