"""Adding, replacing and removing members and imports, in the file's own layout."""

import re
from collections.abc import Iterable

from burnish._core.text import SourceText
from burnish._syntax.layout import fit, indent_unit, indentation
from burnish._syntax.source import Import, JavaFile, Member, parse
from burnish._syntax.tokens import token_texts

_HOLDER = "Holder$"


def members_in(code: str) -> tuple[JavaFile, list[Member]]:
    """Members written without a class around them, perhaps after imports."""
    split = parse(code).imports_end
    file = parse(f"{code[:split]}\nclass {_HOLDER} {{\n{code[split:]}\n}}")
    return file, [member for member in file.members if member.owner == _HOLDER]


def add_members(text: str, members: Iterable[str], owner: str | None = None) -> str:
    """Appends to the type `owner` (`Outer.Inner`), by default the file's main type.

    A field goes after the last field instead. Raises `ValueError` if there is no such type.
    """
    for code in members:
        file = parse(text)
        holder = file.member(owner) if owner else file.main_type
        if holder is None or holder.body is None:
            raise ValueError(f"The file has no type {owner or ''}".strip())
        text = _add_member(file, holder, code)
    return text


def replace_member(text: str, member: Member, code: str) -> str:
    """The member's comments stay, unless `code` starts with its own."""
    start = member.start if code.lstrip().startswith("/") else member.node.start_byte
    fitted = fit(code, text, _indentation_at(text, start))
    return text[:start] + fitted.lstrip(" \t") + text[member.end :]


def remove_text(text: str, start: int, end: int) -> str:
    """Also removes the lines if nothing else is on them, and a blank line that would be spare."""
    line_start = _line_start(text, start)
    rest = re.compile(r"[ \t]*(//[^\r\n]*)?(\r\n|\r|\n|\Z)").match(text, end)
    if text[line_start:start].strip():
        return text[:start].rstrip(" \t") + text[end:]
    if rest is None:
        return text[:start] + text[end:].lstrip(" \t")
    before, after = text[:line_start], text[rest.end() :]
    newline = SourceText(text).newline
    blank_above = before.endswith(newline * 2)
    if after.startswith(newline) and (blank_above or not before or before.rstrip().endswith("{")):
        return before + after.removeprefix(newline)
    if blank_above and after.lstrip(" \t").startswith("}"):
        return before.removesuffix(newline) + after
    return before + after


def add_imports(text: str, imports: Iterable[Import]) -> str:
    """Adds those that the file lacks, each beside its nearest kin."""
    for entry in imports:
        file = parse(text)
        if not _is_visible(file, entry):
            text = _add_import(file, entry)
    return text


def _add_member(file: JavaFile, holder: Member, code: str) -> str:
    text, newline = file.text, SourceText(file.text).newline
    siblings = file.members_of(holder)
    outer = _indentation_at(text, holder.node.start_byte)
    inner = [_indentation_at(text, m.start) for m in siblings if m.line > holder.line]
    indent = inner[0] if inner and inner[0] != outer else outer + indent_unit(text)
    fitted = fit(code, text, indent)
    assert holder.body is not None
    closing = holder.body.end_byte - 1
    is_enum = holder.node.type == "enum_declaration"
    if not is_enum and [member.kind for member in members_in(code)[1]] == ["field"] and siblings:
        fields = [member for member in siblings if member.kind == "field"]
        at = _line_end(text, fields[-1].end if fields else holder.body.start_byte)
        if at < closing:
            gap = "" if fields or text.startswith(newline * 2, at) else newline
            return text[:at] + newline + fitted + gap + text[at:]
    before = text[:closing].rstrip()
    if is_enum and not any(n.type == "enum_body_declarations" for n in holder.body.children):
        last = holder.body.children[-2]
        before += newline + indent + ";" if last.type == "line_comment" else ";"
    gap = newline * 2 if siblings else newline
    keeps_blank = siblings and text[len(before) : closing].count(newline) > 1
    return before + gap + fitted + newline * (2 if keeps_blank else 1) + outer + text[closing:]


def _is_visible(file: JavaFile, entry: Import) -> bool:
    container = entry.name.rpartition(".")[0]
    if not entry.is_static and container in (file.package, "java.lang", ""):
        return True
    return entry in file.imports or Import(f"{container}.*", entry.is_static) in file.imports


def _add_import(file: JavaFile, entry: Import) -> str:
    text, newline = file.text, SourceText(file.text).newline
    if kin := [other for other in file.imports if other.is_static == entry.is_static]:
        family = [other for other in kin if _same_root(other, entry)] or kin
        if earlier := [other for other in family if other.name < entry.name]:
            at = _line_end(text, earlier[-1].end)
            return f"{text[:at]}{newline}{entry}{text[at:]}"
        at = family[0].start
        return f"{text[:at]}{entry}{newline}{text[at:]}"
    if file.imports and entry.is_static:
        at = file.imports[0].start
    elif file.imports or file.package_node:
        at = _line_end(text, file.imports_end)
        return f"{text[:at]}{newline * 2}{entry}{text[at:]}"
    else:
        at = file.members[0].start if file.members else 0
    return f"{text[:at]}{entry}{newline * 2}{text[at:]}"


def _same_root(one: Import, other: Import) -> bool:
    return one.name.partition(".")[0] == other.name.partition(".")[0]


def _line_start(text: str, offset: int) -> int:
    return max(text.rfind("\n", 0, offset), text.rfind("\r", 0, offset)) + 1


def _line_end(text: str, offset: int) -> int:
    """The end of the line, or `offset` itself if more code follows on that line."""
    found = re.compile(r"[^\r\n]*").match(text, offset)
    assert found is not None
    rest = found.group()
    if token_texts(rest) not in ((), ("{",)) or rest.count("/*") > rest.count("*/"):
        return offset + text.startswith("{", offset)
    return found.end()


def _indentation_at(text: str, offset: int) -> str:
    return indentation(text[_line_start(text, offset) : offset])
