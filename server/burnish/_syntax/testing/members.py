"""The classes of a test file and their members, as pieces of text that can be moved."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal

from tree_sitter import Node

from burnish._syntax.source import parse
from burnish._syntax.testing.words import normalised

Kind = Literal["field", "method", "type"]

TEST_ANNOTATIONS = frozenset(
    {"Test", "ParameterizedTest", "RepeatedTest", "TestFactory", "TestTemplate"}
)
SET_UP = frozenset({"Before", "BeforeEach", "BeforeMethod"})
LIFECYCLE = SET_UP | {
    *("After", "AfterEach", "AfterMethod"),
    *("BeforeAll", "BeforeClass", "AfterAll", "AfterClass"),
}

_KINDS: dict[str, Kind] = {
    "field_declaration": "field",
    # What a field is parsed as when a reply has no class around it.
    "local_variable_declaration": "field",
    "method_declaration": "method",
    "class_declaration": "type",
    "interface_declaration": "type",
    "enum_declaration": "type",
    "record_declaration": "type",
}


@dataclass(frozen=True)
class Piece:
    """One member, with the comments above it, at column 0."""

    kind: Kind
    # As `words` spells them, so a method's ends in `(`. A field may declare several.
    words: tuple[str, ...]
    text: str
    # Each annotation's simple name, and its text.
    annotations: tuple[tuple[str, str], ...] = ()
    # Where it stands in its file, from the start of its first line.
    start: int = field(default=0, compare=False)
    end: int = field(default=0, compare=False)
    # Of a type: its members, and where its braces are.
    members: tuple["Piece", ...] = field(default=(), compare=False)
    body: tuple[int, int] = field(default=(0, 0), compare=False)

    @property
    def name(self) -> str:
        return self.words[0].removesuffix("(")

    def has(self, annotations: frozenset[str]) -> bool:
        return any(name in annotations for name, _ in self.annotations)

    @property
    def is_test(self) -> bool:
        return self.kind == "method" and self.has(TEST_ANNOTATIONS)

    @property
    def holds_tests(self) -> bool:
        return self.is_test or any(member.holds_tests for member in self.members)


def read_pieces(text: str) -> list[Piece]:
    """What stands at the top of `text`. Whole members of a file that is cut off are kept."""
    return list(_pieces(text, parse(text).root))


def main_class(text: str, name: str) -> Piece | None:
    return next((piece for piece in read_pieces(text) if piece.words == (name,)), None)


def _pieces(text: str, container: Node) -> Iterator[Piece]:
    for node in container.named_children:
        kind = _KINDS.get(node.type)
        if node.type == "ERROR":
            yield from _pieces(text, node)
        elif kind == "method" and not source_of(text, node).endswith(("}", ";")):
            continue
        elif kind and (names := _names(text, node)):
            start, end = _extent(text, node)
            body = node.child_by_field_name("body") if kind == "type" else None
            yield Piece(
                kind=kind,
                words=tuple(name + "(" * (kind == "method") for name in names),
                text=normalised(text[start:end]),
                annotations=tuple(_annotations(text, node)),
                start=start,
                end=end,
                members=tuple(_pieces(text, body)) if body else (),
                body=(body.start_byte, body.end_byte - 1) if body else (0, 0),
            )


def source_of(text: str, node: Node) -> str:
    return text[node.start_byte : node.end_byte]


def _names(text: str, node: Node) -> list[str]:
    owners = node.children_by_field_name("declarator") or [node]
    return [source_of(text, name) for each in owners if (name := each.child_by_field_name("name"))]


def _annotations(text: str, node: Node) -> Iterator[tuple[str, str]]:
    for modifiers in (child for child in node.children if child.type == "modifiers"):
        for annotation in modifiers.named_children:
            if name := annotation.child_by_field_name("name"):
                yield source_of(text, name).rpartition(".")[2], source_of(text, annotation)


def _extent(text: str, node: Node) -> tuple[int, int]:
    """With the comments directly above the member, and one that ends its last line."""
    first = node
    while (
        (above := first.prev_sibling)
        and above.type.endswith("comment")
        and first.start_point.row - above.end_point.row <= 1
        and _line_start(text, above.start_byte) is not None
    ):
        first = above
    after = node.next_sibling
    trails = after and after.type == "line_comment" and after.start_point.row == node.end_point.row
    end = after.end_byte if after and trails else node.end_byte
    start = _line_start(text, first.start_byte)
    return first.start_byte if start is None else start, len(text[:end].rstrip())


def _line_start(text: str, offset: int) -> int | None:
    """Where the line starts, if only white space precedes `offset` on it."""
    start = offset
    while start and text[start - 1] in " \t":
        start -= 1
    return start if not start or text[start - 1] in "\r\n" else None
