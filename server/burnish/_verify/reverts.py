"""Saying so when a repair only undoes what the user changed since the tests last passed."""

from burnish._core.findings import Check
from burnish._syntax.changes import Change, change_between
from burnish._verify.case import Case

REVERTS = (
    "It merely reverts a change made since the tests last passed. If that change was meant, "
    'choose "Update this test" instead.'
)


def note_revert(case: Case) -> None:
    green = case.context.last_green
    if green is None or case.claim.kind != "repair" or not case.problems(Check.TESTS):
        return
    if case.main_changes and all(
        path in green.files and _leads_back(change, green.source(path).text)
        for path, change in case.main_changes.items()
    ):
        case.shown.insert(0, REVERTS)


def _leads_back(change: Change, green: str) -> bool:
    """Every token that it touches brings the file one token nearer to the green one."""
    before, after = (_size(change_between(file.text, green)) for file in (change.old, change.new))
    return 0 < _size(change) <= before - after


def _size(change: Change) -> int:
    return len(change.removed) + len(change.added)
