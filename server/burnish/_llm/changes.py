"""From a reply to new texts: structured edits, a diff, a whole file, members or a few lines."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import product

from pydantic import AliasChoices, BaseModel, Field, ValidationError

from burnish._core.snapshot import Snapshot
from burnish._core.text import SourceText, with_line_ends
from burnish._core.wording import shortened
from burnish._llm.code_blocks import place_block
from burnish._llm.errors import CopyError, NoChangeError, ReplyError
from burnish._llm.model import Reply
from burnish._llm.replies import Block, blocks_in, java_blocks, json_in, object_schema
from burnish._llm.views import EditedFiles, View
from burnish._syntax.minimal import minimal
from burnish._syntax.source import parse
from burnish._syntax.splicing import places_of, replace_at

_MAX_EDITS = 200
_LONGEST_NAME = 300


_TEXT = {"type": "string"}
EDITS_SCHEMA = object_schema(
    edits={"type": "array", "items": object_schema(path=_TEXT, old=_TEXT, new=_TEXT)},
    dependencies={"type": "array", "items": _TEXT},
    read={"type": "array", "items": _TEXT},
)
_IN_A_POM = re.compile(
    r"<dependency>\s*<groupId>([^<]+)</groupId>\s*<artifactId>([^<]+)</artifactId>\s*<version>([^<]+)<"
)
_IN_A_SCRIPT = re.compile(r"^\s*(?:implementation|testImplementation)[ (]+['\"]([^'\"]+)", re.M)


class _Edit(BaseModel):
    path: str = Field(default="", validation_alias=AliasChoices("path", "file"))
    old: str | None = Field(default="", validation_alias=AliasChoices("old", "search"))
    new: str = Field(validation_alias=AliasChoices("new", "replace", "content", "code"))


class _Edits(BaseModel):
    edits: list[_Edit] = Field(default=[], validation_alias=AliasChoices("edits", "files"))
    dependencies: list[str] | None = None


@dataclass(frozen=True)
class Proposed:
    # Of the files that change.
    texts: dict[str, str] = field(default_factory=dict)
    # As the model named them.
    dependencies: tuple[str, ...] = ()


def read_change(reply: Reply, snapshot: Snapshot, views: Sequence[View]) -> Proposed:
    """Raises `ReplyError`. Whether the paths may be written is for the caller to say."""
    text = reply.text.encode(errors="replace").decode()
    broken = [block for block in blocks_in(text) if _is_cut_off(block, reply)]
    blocks = [block for block in blocks_in(text) if block not in broken]
    if (reply.cut_off or broken) and not blocks:
        raise ReplyError("Your reply was cut off. Answer with the changed part alone.")
    files = EditedFiles(snapshot, views)
    structured = _structured(text, blocks)
    for edit in structured.edits or [edit for block in blocks for edit in _edits_in_diff(block)]:
        _apply(edit, files)
    if not files.texts:
        _place_all([block for block in java_blocks(text) if block not in broken], files)
        _place_other_files(blocks, files)
    others = [block for block in blocks if block.text not in files.texts.values()]
    named = [*(structured.dependencies or ()), *_dependencies_in(others)]
    texts = {path: _laid_out(path, files.original(path), new) for path, new in files.texts.items()}
    texts = {path: new for path, new in texts.items() if new != files.original(path)}
    if not texts and not named:
        if files.texts:
            raise CopyError("Your reply left the code as it was. Something in it has to change.")
        raise NoChangeError("Your reply held no code.")
    return Proposed(texts, tuple(dict.fromkeys(name.strip() for name in named)))


def reads_in(reply: Reply) -> list[str]:
    """What a reply with no edits asks to see first."""
    found = json_in(reply.text, "read") or {}
    named = found.get("read") if not found.get("edits") else None
    names = named if isinstance(named, list) else [named]
    texts = (shortened(name, _LONGEST_NAME) for name in names if isinstance(name, str))
    return [*filter(None, dict.fromkeys(texts))]


def _laid_out(path: str, old: str, new: str) -> str:
    """Outside Java, white space may be the very change."""
    if path.endswith(".java"):
        return minimal(old, new)
    return with_line_ends(new, SourceText(old).newline)


def _is_cut_off(block: Block, reply: Reply) -> bool:
    """Not every server says so when it ends a reply early."""
    return not block.closed and (reply.cut_off or not parse(block.text).has_paired_braces)


def _structured(text: str, blocks: list[Block]) -> _Edits:
    # Java may hold JSON of its own, in a text block.
    for block in blocks:
        if block.language == "java" and not block.text.lstrip().startswith("{"):
            text = text.replace(block.text.strip(), "")
    found = json_in(text, "edits", "files", "dependencies", "new", "code")
    if found is None:
        if re.search(r'"edits"\s*:', text):
            raise ReplyError("Your reply was not valid JSON. Escape each quote inside a string.")
        return _Edits()
    if "new" in found or "code" in found:
        found = {"edits": [found], **found}
    try:
        parsed = _Edits.model_validate(found)
    except ValidationError:
        raise ReplyError('Each edit needs the strings "path", "old" and "new".') from None
    if len(parsed.edits) > _MAX_EDITS:
        raise ReplyError(
            f"Your reply has more than {_MAX_EDITS} edits. Change only what is needed."
        )
    return parsed


def _edits_in_diff(block: Block) -> list[_Edit]:
    if block.language not in ("diff", "patch"):
        return []
    edits, path = [], ""
    for part in re.split(r"^@@.*\n|^(?=(?:diff --git|--- \S))", block.text, flags=re.M):
        if named := re.match(r"--- .*\n\+\+\+ ([^\t\n]+).*\n", part):
            path, part = named[1], part[named.end() :]
        lines = part.split("\n")
        if any(line.startswith(("+", "-")) for line in lines):
            old, new = (
                "\n".join(
                    re.sub(r"^[-+ ]", "", line)
                    for line in lines
                    if not line.startswith((sign, "\\"))
                )
                for sign in "+-"
            )
            edits.append(_Edit(path=path, old=old, new=new))
    return edits


def _apply(edit: _Edit, files: EditedFiles) -> None:
    old, new = ((part or "").encode(errors="replace").decode() for part in (edit.old, edit.new))
    if not old.strip():
        place_block(new, files, edit.path)
        return
    paths = [files.resolve(edit.path)] if edit.path else [view.path for view in files.views]
    for path in paths:
        text = files.text(path)
        if not path.endswith(".java") and (places := _exact_places(old, text)):
            place = _only(places, old, files, path)
            files.texts[path] = text[: place.start] + new + text[place.stop :]
            return
        if places := places_of(old, text):
            files.texts[path] = replace_at(text, _only(places, old, files, path), old, new)
            return
    raise ReplyError(f"The file does not contain `{shortened(old)}`. Copy `old` from it exactly.")


def _exact_places(quoted: str, text: str) -> list[range]:
    exact = re.escape(with_line_ends(quoted, SourceText(text).newline))
    return [range(*found.span()) for found in re.finditer(exact, text)]


def _only(places: list[range], quoted: str, files: EditedFiles, path: str) -> range:
    """Of several places, the one where the problem is."""
    source = SourceText(files.text(path))
    focus = files.focus(path)
    spans = [(place, source.span(place.start, place.stop)) for place in places]
    near = [p for p, span in spans if any(span.line <= line <= span.end_line for line in focus)]
    if len(near or places) > 1:
        raise ReplyError(
            f"`{shortened(quoted)}` occurs more than once. Quote more lines around it."
        )
    return (near or places)[0]


def _place_all(blocks: list[Block], files: EditedFiles) -> None:
    """Models quote the old code before the new, and show a usage after it. Neither may sink it."""
    errors = []
    for block in blocks:
        try:
            place_block(block.text, files)
        except ReplyError as error:
            errors.append(error)
    if errors and not files.texts:
        raise errors[0]


def _place_other_files(blocks: list[Block], files: EditedFiles) -> None:
    """A block is a resource or a build file if it has most of the lines of one that was shown."""
    paths = [view.path for view in files.views if view.is_whole and not view.path.endswith(".java")]
    for block, path in product(blocks, paths):
        old, new = (_keys_of(text) for text in (files.original(path), block.text))
        if block.language not in ("java", "json", "diff") and 2 * len(old & new) > len(old):
            files.texts[path] = block.text


def _keys_of(text: str) -> set[str]:
    return {line.partition("=")[0].strip() for line in text.splitlines()} - {""}


def _dependencies_in(blocks: list[Block]) -> list[str]:
    named = []
    for block in blocks:
        if block.language == "xml" and "<project" not in block.text:
            named += [":".join(map(str.strip, parts)) for parts in _IN_A_POM.findall(block.text)]
        elif block.language in ("gradle", "groovy", "kotlin"):
            named += _IN_A_SCRIPT.findall(block.text)
    return named
