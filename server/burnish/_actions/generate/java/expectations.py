"""Takes the expected values out of a test, so that they can be derived again and compared."""

import re
from collections.abc import Set
from dataclasses import dataclass
from math import isclose

from tree_sitter import Node

from burnish._actions.generate.language import Blanked
from burnish._syntax.source import JavaFile, parse, parts_of, walk
from burnish._syntax.tokens import code_tokens, comments_of, literal_value, token_texts

_ASSERTION = re.compile(r"assert\w*|fail")
_CONSTANTS = {"assertTrue": "true", "assertFalse": "false", "assertNull": "null"}
_COMPARISONS = ("assertEquals", "assertArrayEquals", "assertIterableEquals", "assertSame")
# Words that build a value and are no part of it: `List.of(1)` and `[1]` say the same.
_SCAFFOLDING = re.compile(
    r"new|java|util|math|returns?|of|asList|valueOf|add|put|entry|empty\w*|singleton\w*"
    r"|int(eger)?|long|double|float|boolean|char(acter)?|string|object|big(integer|decimal)"
    r"|arrays|collections|optional|(array|linked|hash|tree)*(list|set|map)",
    re.IGNORECASE,
)


def blanked(test: str, subject: Set[str], first_number: int) -> Blanked | None:
    """`subject` holds the names of the class under test and of its methods.

    The test's name, comments and messages go too, as they give the answer away. `None` if some
    expected value cannot be told from the input.
    """
    file = parse(test)
    method = next(walk(file.root, "method_declaration"), None)
    if method is None or parts_of(method.child_by_field_name("parameters")):
        return None
    body = _Body(file, parts_of(method.child_by_field_name("body")), subject)
    lines: dict[Node, str] = {}
    expected: dict[int, str] = {}
    for statement in body.statements:
        if not any(map(_ASSERTION.fullmatch, token_texts(file.text_of(statement)))):
            lines[statement] = file.text_of(statement)
            continue
        claim = body.claim_of(statement)
        if claim is None:
            return None
        number = first_number + len(expected)
        expected[number] = body.value_of(claim[0])
        lines[statement] = f"ask({number}, {claim[1]});"
    for statement in body.unneeded(lines):
        del lines[statement]
    return Blanked(_without_comments("\n".join(lines.values())), expected) if expected else None


def same_value(expected: str, answer: str) -> bool:
    if expected == f'"{answer}"':
        return True
    ours, theirs = _atoms(expected), _atoms(answer)
    return len(ours) == len(theirs) and all(map(_same_atom, ours, theirs))


@dataclass(frozen=True)
class _Body:
    file: JavaFile
    statements: list[Node]
    subject: Set[str]

    def claim_of(self, statement: Node) -> tuple[str, str] | None:
        """What an assertion expects, and of which expression."""
        call = next(iter(parts_of(statement)), statement)
        name, arguments = self.file.field_of(call, "name"), _arguments(call)
        if statement.type != "expression_statement" or not arguments:
            return None
        # JUnit 4 has the message first.
        if arguments[0].type == "string_literal" and len(arguments) > 1 + (name in _COMPARISONS):
            arguments = arguments[1:] if arguments[-1].type != "string_literal" else arguments
        if name == "assertThrows" and len(arguments) > 1:
            thrown = self.file.text_of(arguments[0]).removesuffix(".class")
            return f"throws {thrown}", self.file.field_of(arguments[1], "body")
        if name in _COMPARISONS:
            return self._told_apart(arguments[:2])
        if name == "assertTrue" and (sides := self._sides(arguments[0])):
            return self._told_apart(sides)
        return (_CONSTANTS[name], self.file.text_of(arguments[0])) if name in _CONSTANTS else None

    def value_of(self, expression: str) -> str:
        """For a local variable, what the test puts into it."""
        parts = [self.file.text_of(node) for node in self._building(expression)]
        name = re.escape(expression)
        return " ".join(re.split(rf"\b{name}\b", x, maxsplit=1)[1] for x in parts) or expression

    def unneeded(self, lines: dict[Node, str]) -> list[Node]:
        """The statements that only build an expected value."""
        found = []
        for declarator in walk(self.file.root, "variable_declarator"):
            name = self.file.field_of(declarator, "name")
            building = self._building(name)
            used = any(name in token_texts(x) for node, x in lines.items() if node not in building)
            if not used and not self._is_computed(name):
                found += building
        return list(dict.fromkeys(found))

    def _building(self, name: str) -> list[Node]:
        return [
            statement
            for statement in self.statements
            for part in parts_of(statement)
            if (part.type == "variable_declarator" and self.file.field_of(part, "name") == name)
            or (part.type == "method_invocation" and self.file.field_of(part, "object") == name)
        ]

    def _is_computed(self, expression: str) -> bool:
        return not self.subject.isdisjoint(token_texts(self.value_of(expression)))

    def _told_apart(self, sides: list[Node]) -> tuple[str, str] | None:
        """Models, and TestNG, put the expected value on either side."""
        texts = sorted(map(self.file.text_of, sides), key=self._is_computed)
        if len(texts) != 2 or self._is_computed(texts[0]):
            return None
        is_swapped = not self._is_computed(texts[1]) and sides[1].type.endswith("_literal")
        return (texts[1], texts[0]) if is_swapped else (texts[0], texts[1])

    def _sides(self, condition: Node) -> list[Node]:
        if self.file.field_of(condition, "operator") == "==":
            return parts_of(condition)
        receiver = condition.child_by_field_name("object")
        if receiver and self.file.field_of(condition, "name") == "equals":
            return [receiver, *_arguments(condition)][-2:]
        return []


def _without_comments(code: str) -> str:
    for comment in comments_of(code):
        code = code.replace(comment, "", 1)
    return code


def _arguments(call: Node) -> list[Node]:
    return parts_of(call.child_by_field_name("arguments"))


def _atoms(value: str) -> list[float | str]:
    atoms: list[float | str] = []
    sign = ""
    for token in code_tokens(value):
        if token.kind == "number":
            atoms.append(literal_value(sign + token.text))
        elif token.kind == "string":
            atoms.append(f'"{token.text[1:-1]}')
        elif token.kind == "word" and not _SCAFFOLDING.fullmatch(token.text):
            atoms.append(token.text.lower())
        sign = "-" if token.text == "-" else ""
    return atoms


def _same_atom(one: float | str, other: float | str) -> bool:
    if isinstance(one, str) or isinstance(other, str):
        return one == other
    is_whole = isinstance(one, int) and isinstance(other, int)
    return one == other if is_whole else isclose(one, other, rel_tol=1e-6)
