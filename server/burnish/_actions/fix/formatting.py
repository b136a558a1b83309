"""Lets the build's own formatter have the last word, so that its format check still passes."""

from dataclasses import dataclass

from burnish._actions.context import Context
from burnish._build.source_sets import home_of
from burnish._core.diffs import line_hunks, text_in
from burnish._core.errors import AnalysisError
from burnish._core.snapshot import Snapshot
from burnish._core.wording import file_name, shortened
from burnish._syntax.source import parse

# A formatter may join a changed line with its neighbour, or reorder the imports around a new one.
_LINES_AROUND = 3


@dataclass(frozen=True)
class Formatted:
    snapshot: Snapshot
    shown: tuple[str, ...] = ()
    not_shown: tuple[str, ...] = ()


async def formatted(context: Context, base: Snapshot, candidate: Snapshot) -> Formatted:
    """Where the formatter cannot be used, the layout stays as it is, and the evidence says so."""
    homes = {path: home_of(context.checker.model, path) for path in candidate.changed_from(base)}
    paths = sorted(path for path, home in homes.items() if home and home[0].formatter)
    if not paths:
        return Formatted(candidate)
    try:
        result = await context.checker.own_build.formatted(candidate, paths, context.progress)
    except AnalysisError as error:
        return unformatted(candidate, f"it could not be run. {shortened(error.cause, 300)}")
    for path in paths:
        old, ours, theirs = (text_in(s, path) for s in (base, candidate, result))
        if not _touched(ours, theirs) <= _surroundings(old, ours):
            return unformatted(candidate, f"it would change other lines of {file_name(path)} too.")
    return Formatted(result, shown=("The build's own formatter laid it out.",))


def unformatted(candidate: Snapshot, why: str) -> Formatted:
    return Formatted(candidate, not_shown=(f"That the build's format check passes: {why}",))


def _touched(text: str, other: str) -> set[int]:
    """The lines of `text` that differ in `other`. An insertion counts for the line after it."""
    return {index + 1 for hunk in line_hunks(text, other) for index in hunk.old or [hunk.old.start]}


def _surroundings(old: str, new: str) -> set[int]:
    """The lines of `new` near a change, or in a member with one."""
    changed = _touched(new, old)
    members = parse(new).members_on(changed)
    near = {line + step for line in changed for step in range(-_LINES_AROUND, _LINES_AROUND + 1)}
    return near.union(*(member.lines for member in members))
