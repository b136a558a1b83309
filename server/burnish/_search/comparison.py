"""Runs two compiled snapshots side by side, and says where they behave differently."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, TypeVar

from pydantic.json_schema import SkipJsonSchema

from burnish._build.model import Module
from burnish._build.patterns import below
from burnish._checks.checker import Checker, Compilation
from burnish._checks.compiling.compilation import class_file, class_name
from burnish._core.snapshot import changed_paths
from burnish._core.values import Value
from burnish._search.messages import ChangedFiles, Search
from burnish._search.request import changed_files, options_for, search
from burnish._search.results import Witness
from burnish._syntax.testing.style import TestStyle

# Line numbers, by the path of their source file. The runner gives them by class.
Lines = Mapping[str, frozenset[int]]


class _InClass(Value):
    class_name: str
    # Its source file, which we add. A resource and generated code have none.
    path: SkipJsonSchema[str | None] = None


_Placed = TypeVar("_Placed", bound=_InClass)


class ChangedMember(_InClass):
    """What compiles to something else. Comments, layout and the names of locals do not count."""

    # `p.Bank.fee(int)`, `p.Bank.<init>()`, `p.Bank.<clinit>()`, `p.Bank.LIMIT`, or a resource's
    # name on the classpath. A lambda is part of its method, and a field stands for its initialiser.
    name: str
    kind: Literal["method", "field", "constant", "resource"]
    edit: Literal["added", "removed", "changed"]
    # Code uses it by running one of these: its own, or those of the methods that read it.
    lines_before: Lines
    lines_after: Lines
    # Only one version has it, and no main code there uses it.
    is_unused: bool
    # Whether a call used it on which the two versions were compared.
    was_compared: bool
    # The lines of `path` whose instructions changed, and that no such call ran.
    unrun_before: frozenset[int]
    unrun_after: frozenset[int]

    def has_line(self, path: str, line: int) -> bool:
        """In the new version."""
        return line in self.lines_after.get(path, ())


class ChangedModifiers(_InClass):
    """Of a member that both versions have. One that takes a lock counts as `synchronized`."""

    member: str
    added: frozenset[str]
    removed: frozenset[str]

    @property
    def lost_unseen(self) -> list[str]:
        """Those that went, and whose loss no single thread can tell."""
        return sorted(self.removed & {"synchronized", "volatile", "transient"})


class Difference(Witness):
    """A call that behaves differently. Its `behaviours` are the old one and the new one."""

    kind: Literal[
        "result", "constant", "exception", "state", "static-state", "calls", "modifiable", "alias",
        "failure", "null-pointer-gone",
    ]  # fmt: skip
    # The names of the changed members that it used.
    members: frozenset[str]
    # Those of them of which it ran a changed line.
    members_at_change: frozenset[str] = frozenset()
    # The index of the one of `Scope.reverts` that explains it.
    revert: int | None = None


class Comparison(Value):
    """Finding no difference does not prove two versions equal."""

    changed: tuple[ChangedMember, ...] = ()
    modifiers: tuple[ChangedModifiers, ...] = ()
    # One for each revert, and of the rest, for each kind and set of members.
    differences: tuple[Difference, ...] = ()
    # Sentences on what could not be built, called or compared, and why.
    obstacles: tuple[str, ...] = ()
    # How many sequences of calls used a changed member, and were compared.
    evaluations: int = 0
    # False if a search was cut short. Then even `changed` may lack something.
    is_complete: bool = True


@dataclass(frozen=True)
class Scope:
    """The part of a change that one search of a review is about."""

    # Names on the classpath, from `changed_outputs`.
    files: Collection[str]
    # The new version, with one edit taken back in each.
    reverts: Sequence[Compilation] = ()
    # The indexes of those that also take back another's edit.
    wide: Collection[int] = ()
    stops_at_first: bool = False


@dataclass
class Focus:
    files: Collection[str]
    reverts: Sequence[ChangedFiles]
    wide: Collection[int]
    changed_tests: Sequence[bytes]
    stops_at_first: bool


@dataclass
class Compare(Search[Comparison]):
    changed_files: ChangedFiles
    outside: Collection[str]
    other_than: Collection[str]
    focus: Focus | None


async def compare(
    checker: Checker,
    before: Compilation,
    after: Compilation,
    *,
    outside: Collection[str] = (),
    other_than: Collection[str] = (),
    scope: Scope | None = None,
    style: TestStyle | None = None,
    seconds: float = 4,
    seed: int = 1,
) -> Comparison:
    """Compares the main code and resources. With no `seconds`, it only says what changed.

    Calls do not count if they use a changed member that is named in `outside`, or are given a value
    in `other_than`: a number, the content of a string, or the name of a constant.
    """
    if not (before.ok and after.ok):
        return Comparison(obstacles=("One of the versions does not compile.",), is_complete=False)
    edited = sorted(after.snapshot.changed_from(before.snapshot) & {*before.source_paths(False)})
    if scope:
        edited = [path for path in edited if _classes_in(before, path) & {*scope.files}]
    results = []
    for module, files in _modules_to_search(before, after):
        if scope and files.keys().isdisjoint(scope.files):
            continue
        options = options_for(before, module, edited, seconds, seed, style)
        focus = _focus(before, after, module, scope) if scope else None
        request = Compare(options, files, outside, other_than, focus)
        results.append(await search(checker, before, module, request))

    def placed(item: _Placed, **lines: Lines) -> _Placed:
        path = after.source_of(item.class_name) or before.source_of(item.class_name)
        return item.model_copy(update={"path": path, **lines})

    def with_lines(member: ChangedMember) -> ChangedMember:
        old, new = _by_path(before, member.lines_before), _by_path(after, member.lines_after)
        return placed(member, lines_before=old, lines_after=new)

    return Comparison(
        changed=tuple(with_lines(item) for result in results for item in result.changed),
        modifiers=tuple(placed(item) for result in results for item in result.modifiers),
        differences=tuple(item for result in results for item in result.differences),
        obstacles=tuple(item for result in results for item in result.obstacles),
        evaluations=sum(result.evaluations for result in results),
        is_complete=all(result.is_complete for result in results),
    )


def changed_outputs(before: Compilation, after: Compilation) -> dict[str, set[str]]:
    """The main classes and resources that differ, by their sources. Generated ones have `""`."""
    folders = {one.source_set.output for one in before.sets if not one.source_set.is_test}
    edited = sorted(after.snapshot.changed_from(before.snapshot))
    found: dict[str, set[str]] = {}
    for output in changed_paths(before.outputs, after.outputs):
        for name in filter(None, (below(folder, output) for folder in folders)):
            if name.endswith(".class"):
                source = after.source_of(class_name("", name))
                source = source or before.source_of(class_name("", name))
            else:
                source = next((path for path in edited if path.endswith(f"/{name}")), None)
            found.setdefault(source or "", set()).add(name)
    return found


def _classes_in(compilation: Compilation, path: str) -> set[str]:
    return {class_file("", name) for name in compilation.classes_of(path)}


def _focus(before: Compilation, after: Compilation, module: Module, scope: Scope) -> Focus:
    edited = after.snapshot.changed_from(before.snapshot) & {*after.source_paths(test=True)}
    return Focus(
        scope.files,
        reverts=[changed_files(after, each, module) for each in scope.reverts],
        wide=scope.wide,
        changed_tests=[b.data for path in sorted(edited) for b in after.class_files(path).values()],
        stops_at_first=scope.stops_at_first,
    )


def _modules_to_search(
    before: Compilation, after: Compilation
) -> Iterator[tuple[Module, ChangedFiles]]:
    """The first to see each change, unless a later one sees that change along with its own."""
    changes = [(module, changed_files(before, after, module)) for module in before.model.modules]
    for index, (module, files) in enumerate(changes):
        seen_earlier = any(files == other for _, other in changes[:index])
        if files and not seen_earlier and not any({*files} < {*other} for _, other in changes):
            yield module, files


def _by_path(compilation: Compilation, by_class: Lines) -> Lines:
    lines: dict[str, frozenset[int]] = {}
    for name, numbers in by_class.items():
        if path := compilation.source_of(name):
            lines[path] = lines.get(path, frozenset()).union(numbers)
    return lines
