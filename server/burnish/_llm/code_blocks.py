"""Putting a block of Java from a reply where it belongs."""

import re
from collections import Counter
from collections.abc import Collection
from itertools import pairwise, product

from burnish._core.text import SourceText
from burnish._llm.classes import is_a_file, path_of, renamed_back
from burnish._llm.errors import ReplyError
from burnish._llm.views import EditedFiles
from burnish._syntax.editing import add_imports, members_in, remove_text
from burnish._syntax.source import Import, JavaFile, Member, parse, parts_of
from burnish._syntax.splicing import most_alike, replace_at, with_members
from burnish._syntax.tokens import comments_of, token_texts

_CODE = r"(?:code|file|class|body|logic|implementation|(?:method|member|field|import|test)s?)"
_ELISION = re.compile(
    r"^\W*(?:\.\.\.|…|unchanged\W*$|same as (?:before|above)|no changes?\b)"
    rf"|^\W*(?:the )?(?:existing|other|remaining|previous) {_CODE}\b"
    rf"|\b(?:rest|remainder) of (?:the |your )?{_CODE}\b"
    rf"|\b{_CODE}\b.{{0,20}}\b(?:unchanged|omitted|the same|as before)\b",
    re.IGNORECASE,
)
_BARE_DOTS = re.compile(r"^([ \t]*)(?:\.\.\.|…)[ \t]*$", re.MULTILINE)
_NEARLY_ALL = 0.9


def place_block(block: str, files: EditedFiles, given_path: str = "") -> None:
    """Without a path from the model, the code itself has to show where it belongs."""
    code = _BARE_DOTS.sub(r"\1// ...", block).lstrip("\ufeff")
    file = parse(code)
    named = files.resolve(given_path) if given_path else None
    if named and not named.endswith(".java"):
        files.texts[named] = code
    elif is_a_file(file, files):
        path = named or path_of(file, files)
        files.texts[path] = _as_file(file, path, files)
    else:
        _place_part(code, [named] if named else [view.path for view in files.views], files)


def _as_file(file: JavaFile, path: str, files: EditedFiles) -> str:
    old = parse(files.text(path))
    file = renamed_back(file, path, old)
    is_long_enough = len(token_texts(file.text)) >= _NEARLY_ALL * len(token_texts(old.text))
    is_complete = files.view(path).is_whole or (is_long_enough and not old.has_paired_braces)
    if not old.members or (is_complete and not _elides(file.text, old)):
        return add_imports(file.text, _taken_for_granted(old, file))
    focus = files.focus(path)
    known = {member.key for member in old.types}
    members = [
        member
        for member in file.members
        if member.owner in known and member.key not in known and member.kind != "constant"
    ]
    text = _with_heading(_merged(old, file, members, focus), old, file, focus)
    return _without_dropped(text, old, file, focus)


def _taken_for_granted(old: JavaFile, new: JavaFile) -> list[Import]:
    """The old imports that the new code needs and leaves out."""
    explained = {entry.simple_name for entry in new.imports} | {m.name for m in new.members}
    needed = set(token_texts(new.text[new.imports_end :])) - explained - {"*"}
    return [
        e
        for e in old.imports
        if e.simple_name in needed or (e.simple_name == "*" and not new.imports)
    ]


def _merged(old: JavaFile, source: JavaFile, members: list[Member], focus: Collection[int]) -> str:
    """`old` with those of `members` that are written out in full."""
    # A body that was not shown and comes back empty was not meant to be emptied.
    unseen = {m.name for m in old.methods if parts_of(m.body) and set(focus).isdisjoint(m.lines)}
    written = []
    for member in members:
        is_empty = not parts_of(member.body)
        elides = _elides(source.text_of(member.node), old)
        if elides and not is_empty:
            raise ReplyError(f"Your reply leaves out part of {member.name}. Write it in full.")
        if not (elides or (is_empty and member.kind != "field" and member.name in unseen)):
            written.append(member)
    return with_members(old.text, source, written, focus)


def _with_heading(text: str, old: JavaFile, new: JavaFile, focus: Collection[int]) -> str:
    """Takes the class's declaration too, if that is what the request was about."""
    file, was, now = parse(text), old.main_type, new.main_type
    ours = file.main_type
    if not (was and now and now.body and ours and ours.body) or set(focus).isdisjoint(
        was.header_lines
    ):
        return text
    heading = new.text[now.node.start_byte : now.body.start_byte]
    return text[: ours.node.start_byte] + heading + text[ours.body.start_byte :]


def _without_dropped(text: str, old: JavaFile, new: JavaFile, focus: Collection[int]) -> str:
    """What the request was about and the reply lacks is deleted, if it is an import or unused."""
    source = SourceText(old.text)
    imports = [
        e for e in old.imports if source.span(e.start, e.end).line in focus and e not in new.imports
    ]
    keys = {member.key for member in old.members if not set(focus).isdisjoint(member.lines)}
    file, mentions = parse(text), Counter(token_texts(text))
    members = [
        member
        for member in file.members
        if member.key in keys and "private" in member.modifiers
        if mentions[member.name] == 1 and member.name not in token_texts(new.text)
    ]
    places = [(each.start, each.end) for each in members]
    places += [(each.start, each.end) for each in file.imports if each in imports]
    for start, end in sorted(places, reverse=True):
        text = remove_text(text, start, end)
    return text


def _elides(code: str, old: JavaFile) -> bool:
    """Whether a comment that the file did not have stands for code that is left out."""
    own = {" ".join(comment.split()) for comment in comments_of(old.text)}
    comments = {" ".join(comment.split()) for comment in comments_of(code)} - own
    return any(_ELISION.search(each) for each in comments if not each.startswith("/**"))


def _place_part(code: str, paths: list[str], files: EditedFiles) -> None:
    """Members replace their namesakes, and other lines their like. The rest must be new."""
    for attempt, path in product((_as_old_members, _as_lines), paths):
        if text := attempt(code, parse(files.text(path)), files.focus(path)):
            files.texts[path] = text
            return
    source, members = members_in(code)
    home = _file_lacking(code, paths, files)
    if home is None:
        raise ReplyError("It is not clear where your code belongs. Write the whole method.")
    files.texts[home] = _merged(parse(files.text(home)), source, members, files.focus(home))


def _as_old_members(code: str, old: JavaFile, focus: Collection[int]) -> str | None:
    source, members = members_in(code)
    if source.imports and not token_texts(code[parse(code).imports_end :]):
        return add_imports(old.text, source.imports)
    if old.has_paired_braces and _callables(code) & {member.name for member in old.members}:
        return _merged(old, source, members, focus)
    return None


def _as_lines(code: str, old: JavaFile, focus: Collection[int]) -> str | None:
    file = parse(code)
    lines = code[file.imports_end :]
    place = None if _elides(code, old) else most_alike(lines, old.text, focus)
    return add_imports(replace_at(old.text, place, "", lines), file.imports) if place else None


def _file_lacking(code: str, paths: list[str], files: EditedFiles) -> str | None:
    """Where these new members go. If nothing calls them, they are a demonstration."""
    names = _callables(code)
    uses = {
        path: {before for before, word in pairwise(token_texts(files.text(path))) if word in names}
        for path in paths
        if parse(files.text(path)).main_type
    }
    if not any(uses.values()) and not (names and "@Override" in code):
        return None
    # A file that calls them only on another object is not their home.
    return next((path for path, before in uses.items() if before != {"."}), None)


def _callables(code: str) -> set[str]:
    """The names of its methods and types. A field alone could as well be a local variable."""
    source, members = members_in(code)
    names = {member.name for member in members if member.kind in ("method", "constructor", "type")}
    return set() if source.has_errors else names
