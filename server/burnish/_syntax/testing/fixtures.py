"""Moves a test's fields and set-up into the test, so that they cannot touch its new neighbours."""

import re
from collections.abc import Collection
from dataclasses import replace

from tree_sitter import Node

from burnish._syntax.source import parse, parts_of
from burnish._syntax.testing.cases import TestCase
from burnish._syntax.testing.members import LIFECYCLE, SET_UP, Piece, source_of
from burnish._syntax.testing.words import UNIT, words

_FIELD = re.compile(r"(?:(?:private|protected|public|final) )*([\w.<>\[\], ?]+ \w+)( = .*)?;", re.S)


def self_contained(case: TestCase, shared: Collection[Piece]) -> TestCase:
    """`shared` is support that the class has already. A fixture that cannot move is left."""
    own = [piece for piece in case.support if piece not in shared]
    set_ups = [piece for piece in own if piece.has(SET_UP)]
    fields = [p for p in own if p.kind == "field" and "static" not in words(p.text)]
    moving = {word for piece in fields for word in piece.words}
    staying = [piece for piece in case.support if piece not in (*set_ups, *fields)]
    declared = [found for piece in fields if (found := _FIELD.fullmatch(piece.text))]
    bodies = [body for piece in set_ups if (body := _body(piece.text))]
    test = _body(case.text)
    if (
        not test
        or len(declared) + len(bodies) < len(fields) + len(set_ups)
        or any(moving & words(piece.text) or piece.has(LIFECYCLE) for piece in staying)
        or any(
            re.search(rf"\b{re.escape(name)}\s*(=[^=]|\+\+|--|\S=)", case.text) for name in moving
        )
        or any(_locals(piece.text) & words(case.text) for piece in set_ups)
    ):
        return case
    statements = [
        source_of(piece.text, statement)
        for piece, body in zip(set_ups, bodies, strict=True)
        for statement in parts_of(body)
    ]
    for found in reversed(declared):
        if not _declare(found, statements):
            return case
    opening = test.start_byte + 1
    header = case.text[: test.start_byte]
    if "throws" not in words(header) and any("throws" in words(each.text) for each in set_ups):
        header += "throws Exception "
    code = "".join(f"\n{UNIT}{statement}" for statement in statements) + case.text[opening:]
    for name in moving:
        code = re.sub(rf"\bthis\.(?={re.escape(name)}\b)", "", code)
    return replace(case, text=f"{header}{{{code}", support=tuple(staying))


def _declare(field: re.Match[str], statements: list[str]) -> bool:
    """Declares the field as a local where it first gets a value. False if it never does."""
    declaration, value = field[1], field[2]
    if value:
        statements.insert(0, f"{declaration}{value};".replace("\n", f"\n{UNIT}"))
        return True
    assignment = re.compile(rf"(?:this\.)?{re.escape(declaration.split()[-1])}\s*=\s*")
    for index, statement in enumerate(statements):
        if found := assignment.match(statement):
            statements[index] = f"{declaration} = {statement[found.end() :]}"
            return True
    return False


def _body(method: str) -> Node | None:
    declarations = parts_of(parse(method).root)
    return declarations[0].child_by_field_name("body") if declarations else None


def _locals(method: str) -> set[str]:
    body = _body(method)
    return {
        source_of(method, name)
        for statement in (body.named_children if body else ())
        for declarator in statement.children_by_field_name("declarator")
        if (name := declarator.child_by_field_name("name"))
    }
