"""What a review could not compare, and what nothing ran. Silence must not mean "the same"."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from burnish._actions.review.behaviour import Searched
from burnish._checks.checker import TestRun
from burnish._checks.testing.queries import lines_run
from burnish._core.wording import counted, file_name, listed
from burnish._search.comparison import ChangedMember

_MOST_OBSTACLES = 5


def gaps_of(searches: Sequence[Searched], run: TestRun | None) -> Iterator[str]:
    """`run` is of the new tests, if they ran."""
    found = [each.comparison for each in searches]
    members = [member for each in found for member in each.changed]
    differing = {name for each in found for one in each.differences for name in one.members}
    kept = [member for member in members if member.edit == "changed"]
    if alike := [m for m in kept if m.was_compared and m.name not in differing]:
        calls = counted(sum(each.evaluations for each in found), "call")
        yield f"No difference was found in {_names(alike)}, in {calls}. That is no proof."
    unnamed = [m for m in members if m.name in differing or (m.edit == "added" and m.was_compared)]
    if beside := _unexplained(searches, unnamed):
        yield f"No difference was traced to the edits on {listed(beside)}. That is no proof."
    uncompared = [member for member in members if not member.was_compared]
    if uncompared:
        yield f"Old and new could not be compared for {_names(uncompared)}."
    if cut := [path for each in searches if not each.comparison.is_complete for path in each.paths]:
        yield f"Behaviour was not compared in {listed(map(file_name, cut))}."
    if uncompared or cut:
        obstacles = dict.fromkeys(sentence for each in found for sentence in each.obstacles)
        yield from [*obstacles][:_MOST_OBSTACLES]
    for one in (one for each in found for one in each.modifiers):
        for word in one.lost_unseen:
            yield f"`{_short(one.member)}` is no longer `{word}`, which no single call can show."
    if unrun := _unrun(members, run):
        who = "Neither a test nor the search ran" if run else "The search did not run"
        yield f"{who} these changed lines: {listed(unrun)}."


def _unexplained(searches: Sequence[Searched], members: Sequence[ChangedMember]) -> list[str]:
    """A member that differs through one edit, or has a new name, says nothing of its others."""
    edits = {(edit.path, edit.line) for each in searches for edit in each.unexplained}
    edits -= {(change.path, change.line) for each in searches for change in each.changes}
    return [
        f"{file_name(path)}:{line}"
        for path, line in sorted(edits)
        if any(member.has_line(path, line) for member in members)
    ]


def _unrun(members: Sequence[ChangedMember], run: TestRun | None) -> list[str]:
    lines: dict[str, set[int]] = {}
    for member in members:
        if member.path:
            own = member.lines_after.get(member.path, ()) if member.is_unused else ()
            # The constructor that the compiler adds has the line of its class.
            own = () if member.name.endswith(".<init>()") and len(own) == 1 else own
            lines.setdefault(member.path, set()).update(member.unrun_after, own)
    left = {
        path: own - (lines_run(run, path, run.tests) if run and own else set())
        for path, own in lines.items()
    }
    return [f"{file_name(path)}:{_ranges(own)}" for path, own in sorted(left.items()) if own]


def _ranges(lines: set[int]) -> str:
    runs = groupby(enumerate(sorted(lines)), key=lambda pair: pair[1] - pair[0])
    spans = ([line for _, line in run] for _, run in runs)
    return ",".join(f"{one[0]}-{one[-1]}" if len(one) > 1 else str(one[0]) for one in spans)


def _names(members: Sequence[ChangedMember]) -> str:
    return listed(f"`{m.name if m.kind == 'resource' else _short(m.name)}`" for m in members)


def _short(member: str) -> str:
    """Without its package."""
    name, bracket, parameters = member.partition("(")
    return ".".join(name.split(".")[-2:]) + bracket + parameters
