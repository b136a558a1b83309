"""Takes one edit back, with those that it needs, so that running shows what that edit does."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby
from operator import attrgetter
from pathlib import PurePosixPath
from typing import NamedTuple

from burnish._actions.review.edits import TextEdit, java_edits, resource_edits, undone
from burnish._actions.review.versions import main_compiles
from burnish._checks.checker import Checker, Compilation
from burnish._checks.since.change import Change
from burnish._core.diffs import text_in
from burnish._core.snapshot import Snapshot, changed_paths
from burnish._syntax.source import JavaFile, Member, parse, walk
from burnish._syntax.tokens import Token, token_texts

_LOCALS = ("variable_declarator", "formal_parameter", "enhanced_for_statement", "resource")
# A method with one of these words may be called by code that has not changed.
_OVERRIDING = {"Override", "equals", "hashCode", "toString", "compareTo"}
# Taking more than these back says little about any one of them.
_MOST_EDITS = 60


@dataclass(frozen=True, eq=False)
class Revert:
    """The new code without `edit`. It compiles, if need be without its tests."""

    edit: TextEdit
    # All that it takes back.
    edits: Sequence[TextEdit]
    compilation: Compilation

    def holds_any(self, others: Iterable["Revert"]) -> bool:
        return any(set(other.edits) < set(self.edits) for other in others)


class _Declaration(NamedTuple):
    name: str
    # What its users depend on.
    form: tuple[str, ...]
    # For a local variable, the name of its member.
    scope: str | None


class _Names(NamedTuple):
    """Of one side of an edit."""

    member: str | None
    used: frozenset[str]
    # Those that the other version of the file does not declare alike.
    declared: frozenset[_Declaration]
    is_whole_members: bool


class Reverter:
    def __init__(self, change: Change, paths: Iterable[str]) -> None:
        """`paths` are all the main sources and resources that have changed."""
        self._change = change
        self._paths = sorted(paths)
        self._edits: dict[str, list[TextEdit]] = {}
        self._names: dict[TextEdit, tuple[_Names, _Names]] = {}

    def edits_of(self, path: str) -> list[TextEdit]:
        if path not in self._edits:
            old, new = text_in(self._change.base, self._change.origin(path)), self._text(path)
            split = java_edits if path.endswith(".java") else resource_edits
            self._edits[path] = [*split(path, old, new)]
            if path.endswith(".java"):
                self._read_names(self._edits[path], parse(old), parse(new))
        return self._edits[path]

    def suspects(self, paths: Iterable[str]) -> list[TextEdit]:
        """The edits that can change behaviour by themselves."""
        base, now = self._change.base.files, self._change.now.files
        kept = [path for path in paths if path in now and self._change.origin(path) in base]
        return [edit for path in kept for edit in self.edits_of(path) if self._may_act(edit)]

    async def reverts(
        self, checker: Checker, new: Compilation, suspects: Iterable[TextEdit]
    ) -> list[Revert]:
        """The smallest first. Each differs from `new` and from the others."""
        tried: dict[frozenset[TextEdit], Revert | None] = {}
        for edit in suspects:
            for edits in self._attempts(edit):
                if len(edits) > _MOST_EDITS:
                    break
                if edits not in tried:
                    compilation = await checker.compile(self._without(edits))
                    revert = Revert(edit, sorted(edits, key=_place), compilation)
                    tried[edits] = revert if main_compiles(compilation) else None
                if tried[edits]:
                    break
        reverts = sorted(filter(None, tried.values()), key=lambda revert: len(revert.edits))
        return [each for each in reverts if changed_paths(new.outputs, each.compilation.outputs)]

    def _attempts(self, edit: TextEdit) -> Iterator[frozenset[TextEdit]]:
        """Names are matched by their spelling, so the compiler has the last word."""
        own = self.edits_of(edit.path)
        yield self._with_needs({edit}, own)
        yield self._with_needs({edit}, self._all_edits)
        in_member = {each for each in own if self._member_of(each) == self._member_of(edit)}
        yield self._with_needs(in_member, self._all_edits)
        yield self._with_needs(set(own), self._all_edits)

    def _member_of(self, edit: TextEdit) -> Member | None:
        return parse(self._text(edit.path)).member_at(edit.line) if edit in self._names else None

    @cached_property
    def _all_edits(self) -> list[TextEdit]:
        moved = set(self._change.renames.values())
        return [edit for path in self._paths if path not in moved for edit in self.edits_of(path)]

    def _with_needs(self, edits: set[TextEdit], among: Sequence[TextEdit]) -> frozenset[TextEdit]:
        waiting = list(edits)
        while waiting and len(edits) <= _MOST_EDITS:
            edit = waiting.pop()
            needed = {other for other in among if other not in edits and self._needs(edit, other)}
            needed |= _closing(edit, self.edits_of(edit.path)) - edits
            edits |= needed
            waiting += needed
        return frozenset(edits)

    def _needs(self, edit: TextEdit, other: TextEdit) -> bool:
        """Its old text uses a name that `other` took away, or `other` uses one that it brought.

        The two halves of a move need each other too.
        """
        if edit not in self._names or other not in self._names:
            return False
        (went, came), (other_went, other_came) = self._names[edit], self._names[other]
        is_near = edit.path == other.path
        if is_near and (_is_same(edit.went, other.came) or _is_same(edit.came, other.went)):
            return True
        return _uses(went, other_went, is_near) or _uses(other_came, came, is_near)

    def _may_act(self, edit: TextEdit) -> bool:
        """A new member or import acts through the edits that use it, and a new name not at all."""
        if edit not in self._names or not (edit.went or edit.came):
            return True
        went, came = self._names[edit]
        if [self._new_names.get(t.text, t.text) for t in edit.went] == [t.text for t in edit.came]:
            return False
        if edit.went and edit.came:
            is_import = edit.went[0].text == edit.came[0].text == "import"
            return not is_import or bool(_names_in(went.declared) & _names_in(came.declared))
        side = went if edit.went else came
        return not side.is_whole_members or not _OVERRIDING.isdisjoint(side.used)

    @cached_property
    def _new_names(self) -> dict[str, str]:
        """Of the classes whose files were renamed."""
        pairs = self._change.renames.items()
        return {PurePosixPath(old).stem: PurePosixPath(new).stem for new, old in pairs}

    def _read_names(self, edits: Sequence[TextEdit], old: JavaFile, new: JavaFile) -> None:
        before, after = _declarations(old), _declarations(new)
        kept = {*before.values()} & {*after.values()}
        gone = {at: each for at, each in before.items() if each not in kept}
        added = {at: each for at, each in after.items() if each not in kept}
        for edit in edits:
            self._names[edit] = _names(old, edit.went, gone), _names(new, edit.came, added)

    def _without(self, edits: Iterable[TextEdit]) -> Snapshot:
        by_path = groupby(sorted(edits, key=_place), key=attrgetter("path"))
        texts = {path: undone(self._text(path), [*own]) for path, own in by_path}
        return self._change.now.with_texts(texts)

    def _text(self, path: str) -> str:
        return text_in(self._change.now, path)


def _place(edit: TextEdit) -> tuple[str, int, int]:
    return edit.path, edit.new.start, edit.old.start


def _closing(edit: TextEdit, edits: Sequence[TextEdit]) -> set[TextEdit]:
    """The edits with which its brackets pair up."""
    group: set[TextEdit] = set()
    for each in edits if edit.opened else ():
        group |= {each} if each.opened else set()
        if not sum(one.opened for one in group):
            if edit in group:
                break
            group = set()
    return group


def _is_same(went: Sequence[Token], came: Sequence[Token]) -> bool:
    return bool(went) and [each.text for each in went] == [each.text for each in came]


def _uses(user: _Names, declarer: _Names, is_near: bool) -> bool:
    return any(
        each.name in user.used and (each.scope is None or (is_near and each.scope == user.member))
        for each in declarer.declared
    )


def _names_in(declarations: Iterable[_Declaration]) -> set[str]:
    return {each.name for each in declarations}


def _names(file: JavaFile, tokens: Sequence[Token], own: Mapping[range, _Declaration]) -> _Names:
    if not tokens:
        return _Names(None, frozenset(), frozenset(), False)
    start, end = tokens[0].start, tokens[-1].end
    member = file.member_at(tokens[0].line)
    starts = {each.node.start_byte for each in file.members} | {i.start for i in file.imports}
    ends = {each.end for each in file.members} | {each.end for each in file.imports}
    return _Names(
        member.name if member else None,
        frozenset(token.text for token in tokens if token.kind == "word"),
        frozenset(each for at, each in own.items() if at.start < end and start < at.stop),
        start in starts and end in ends,
    )


def _declarations(file: JavaFile) -> dict[range, _Declaration]:
    """By the offsets of their headers."""
    found = {
        range(each.start, each.end): _Declaration(each.simple_name, (each.name,), None)
        for each in file.imports
    }
    for member in file.members:
        name = member.node.child_by_field_name("declarator") or member.body
        header = range(member.node.start_byte, name.start_byte + 1 if name else member.end)
        form = (member.key, *token_texts(file.field_of(member.node, "type")))
        found[header] = _Declaration(member.name, form, None)
        for node in walk(member.node, *_LOCALS) if member.kind not in ("type", "field") else ():
            if local := node.child_by_field_name("name"):
                declaration = _Declaration(file.text_of(local), (), member.name)
                found[range(local.start_byte, local.end_byte)] = declaration
    return found
