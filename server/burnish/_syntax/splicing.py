"""Finding the place in a file where a piece of code belongs, and putting it there."""

import re
from collections.abc import Collection, Iterable, Sequence
from difflib import SequenceMatcher
from itertools import groupby, product

from burnish._core.text import SourceText, split_lines
from burnish._syntax.editing import add_imports, add_members, replace_member
from burnish._syntax.layout import indentation
from burnish._syntax.source import ANNOTATIONS, JavaFile, Member, parse
from burnish._syntax.tokens import code_tokens, token_texts

_ALIKE = 0.6
_LINES_MORE_OR_FEWER = 3
_NEAR_FOCUS = 40
_LONGEST_PIECE = 80


def places_of(quoted: str, text: str) -> list[range]:
    """Where `text` has the quoted code: exactly, else with other white space and comments."""
    wanted = token_texts(quoted)
    tokens = code_tokens(text)
    starts = {token.start for token in tokens}
    exact = re.escape(quoted.strip()).replace("\\\n", r"(?:\r\n|\r|\n)")
    found = [range(*each.span()) for each in re.finditer(exact, text)]
    # `total` is not meant where it is the end of `subtotal`.
    if found := [place for place in found if place.start in starts] or found:
        return found
    words = tuple(token.text for token in tokens)
    return [
        range(token.start, tokens[at + len(wanted) - 1].end)
        for at, token in enumerate(tokens)
        if wanted and token.text == wanted[0] and words[at : at + len(wanted)] == wanted
    ]


def replace_at(text: str, place: range, quoted: str, code: str) -> str:
    """`code` in place of what was `quoted`, indented like the line on which that starts."""
    source = SourceText(text)
    ours = indentation(source.line(source.span(place.start, place.start).line))
    first, *rest = split_lines(code.strip("\r\n").rstrip()) or [""]
    theirs = indentation(first)
    # Models often copy the file's indentation for every line but the first.
    is_exact = "\n" not in quoted.strip() or quoted.strip() in text.replace("\r\n", "\n")
    if not theirs and is_exact and all(line.startswith(ours) for line in rest if line.strip()):
        theirs = ours
    if '"""' not in code:
        rest = [ours + line.removeprefix(theirs) if line.strip() else line for line in rest]
    new = "".join([first, *rest]).strip()
    after = text[place.stop :]
    # What follows on the line must not end up in a comment.
    if "//" in new.rpartition("\n")[2] and token_texts(after.partition("\n")[0]):
        new += "\n" + ours
    return text[: place.start] + new + after


def with_members(
    text: str, source: JavaFile, members: Iterable[Member], focus: Collection[int]
) -> str:
    """Each member takes the place of its namesake, or is added. So are the imports of `source`."""
    members = list(members)
    focused = {m.key for m in parse(text).members if any(line in m.lines for line in focus)}
    for member in members:
        file = parse(text)
        code = _with_own_indentation(source, member)
        if old := _namesake(file, member, members, focused):
            text = replace_member(text, old, _annotated_like(file, old, member, code))
        else:
            owners = [each.key for each in file.types if each.key == member.owner]
            text = add_members(text, [code], next(iter(owners), None))
    return add_imports(text, source.imports)


def _with_own_indentation(file: JavaFile, member: Member) -> str:
    start = member.node.start_byte
    return (
        indentation(SourceText(file.text).line(member.node.start_point.row + 1))
        + file.text[start : member.end]
    )


def _annotated_like(file: JavaFile, old: Member, new: Member, code: str) -> str:
    """Models drop annotations in passing. If that is their only change, it was meant."""
    groups = (node for node in old.node.children if node.type == "modifiers")
    annotations = [
        file.text_of(n) for group in groups for n in group.children if n.type in ANNOTATIONS
    ]
    annotated = "".join(f"{indentation(code)}{annotation}\n" for annotation in annotations) + code
    is_the_change = token_texts(annotated) == token_texts(old.text)
    return code if new.annotations or is_the_change else annotated


def _namesake(
    file: JavaFile, member: Member, given: Sequence[Member], focused: Collection[str]
) -> Member | None:
    kin = [old for old in file.members if (old.name, old.kind) == (member.name, member.kind)]
    kin = [old for old in kin if old.owner == member.owner] or kin
    same = [old for old in kin if old.parameters == member.parameters]
    # The member in question may have had its parameters corrected.
    taken = {each.parameters for each in given if each.name == member.name}
    changed = [old for old in kin if old.key in focused and old.parameters not in taken]
    return min(same or changed, key=lambda old: old.key not in focused, default=None)


def most_alike(code: str, text: str, focus: Collection[int]) -> range | None:
    """The run of whole lines near `focus` of which `code` looks like a corrected copy."""
    size = len(_words_by_line(code))
    words = _words_by_line(text)
    near = {line + step for line in focus for step in range(-_NEAR_FOCUS, _NEAR_FOCUS + 1)}
    numbers = [number for number in words if not focus or number in near]
    if size > _LONGEST_PIECE:
        return None
    counts = range(max(size - _LINES_MORE_OR_FEWER, 1), size + _LINES_MORE_OR_FEWER + 1)
    matcher: SequenceMatcher[str] = SequenceMatcher(None, (), token_texts(code), autojunk=False)
    best, found = _ALIKE, None
    for at, count in product(range(len(numbers)), counts):
        first, last = numbers[at], numbers[at : at + count][-1]
        matcher.set_seq1([word for n in range(first, last + 1) for word in words.get(n, ())])
        if matcher.quick_ratio() > best and matcher.ratio() > best:
            best, found = matcher.ratio(), (first, last)
    return _offsets(SourceText(text), *found) if found else None


def _words_by_line(text: str) -> dict[int, list[str]]:
    lines = groupby(code_tokens(text), key=lambda token: token.line)
    return {number: [token.text for token in tokens] for number, tokens in lines}


def _offsets(source: SourceText, first: int, last: int) -> range:
    start = source.offset(first, source.line_span(first).column)
    return range(start, source.offset(last, source.line_span(last).end_column))
