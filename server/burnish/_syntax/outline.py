"""Shorter views of a file, for prompts."""

from collections.abc import Collection
from itertools import pairwise

from burnish._syntax.source import JavaFile, Member, line_of
from burnish._syntax.tokens import code_tokens, token_texts

HIDDEN_BODY = "{ /* ... */ }"
_HIDDEN_MEMBERS = "// ... other members"
_LONGEST_FIELD = 160


def signature(file: JavaFile, member: Member) -> str:
    """The declaration on one line, without its body."""
    end = member.body.start_byte if member.body else member.end
    written = _on_one_line(file.text[member.node.start_byte : end])
    return written.rstrip(";") if member.kind != "field" else _short_field(file, member)


def outline(file: JavaFile, *, javadoc: bool = False) -> str:
    """What other classes can use: the declarations that are not private, without their bodies."""
    lines = [f"package {file.package};"] if file.package else []
    for top in file.types:
        if not top.owner:
            lines += _outline(file, top, javadoc, "")
    return "\n".join(lines) + "\n"


def excerpt(file: JavaFile, lines: Collection[int], named: Collection[str] | None = None) -> str:
    """The file with only the members on `lines` in full, exactly as they are written.

    The others lose their comments and bodies. With `named`, only those of these names stay at all.
    """
    text = file.text
    at = file.package_node.start_byte if file.package_node else 0
    parts: list[str] = []
    for member in file.members:
        if member.kind in ("type", "constant") or any(line in member.lines for line in lines):
            continue
        gap = text[at : member.start]
        at = member.end
        if named is None or member.name in named:
            parts += [gap, _hidden(file, member)]
        elif token_texts(gap) or parts[-1:] != [_HIDDEN_MEMBERS]:
            parts += [gap, _HIDDEN_MEMBERS]
        # Code that follows on the same line must not end up in the comment.
        if parts[-1] == _HIDDEN_MEMBERS and token_texts(text[at:].partition("\n")[0]):
            parts.append("\n")
    return "".join(parts) + text[at:]


def _hidden(file: JavaFile, member: Member) -> str:
    if member.kind == "field":
        return f"{_short_field(file, member)};"
    if member.kind == "initializer":
        return _HIDDEN_MEMBERS
    return signature(file, member) + (f" {HIDDEN_BODY}" if member.body else ";")


def _short_field(file: JavaFile, member: Member) -> str:
    written = file.text_of(member.node).rstrip(";")
    declarator = member.node.child_by_field_name("declarator")
    value = declarator and declarator.child_by_field_name("value")
    if value and (len(written) > _LONGEST_FIELD or member.end_line > line_of(value)):
        written = file.text[member.node.start_byte : value.start_byte].rstrip("= \t\r\n")
        return f"{_on_one_line(written)} /* = ... */"
    return _on_one_line(written)


def _on_one_line(code: str) -> str:
    """Without comments. White space inside a string stays."""
    tokens = code_tokens(code)
    spaced = (" " * (last.end < token.start) + token.text for last, token in pairwise(tokens))
    return "".join([*(token.text for token in tokens[:1]), *spaced])


def _outline(file: JavaFile, member: Member, javadoc: bool, indent: str) -> list[str]:
    comment = member.javadoc.splitlines() if javadoc else []
    lines = [indent + (" " if i else "") + line.strip() for i, line in enumerate(comment)]
    if member.kind != "type":
        return [*lines, f"{indent}{signature(file, member)};"]
    lines.append(f"{indent}{signature(file, member)} {{")
    inside = file.members_of(member)
    if constants := [inner.name for inner in inside if inner.kind == "constant"]:
        lines.append(f"{indent}  {', '.join(constants)};")
    for inner in inside:
        if inner.kind not in ("constant", "initializer") and "private" not in inner.modifiers:
            lines += _outline(file, inner, javadoc, indent + "  ")
    return [*lines, f"{indent}}}"]
