"""What a version that does not pass is told, in every language alike."""

from collections.abc import Sequence

from burnish._actions.fix.feedback import feedback, feedback_kind
from burnish._actions.generate.language import Checked
from burnish._actions.generate.version import Version
from burnish._actions.generate.work import Work
from burnish._core.findings import Check, Finding, described
from burnish._core.snapshot import Snapshot
from burnish._core.wording import counted

_MOST_TOLD = 4
# It reads slowly, and mends one thing at a time.
_MOST_TOLD_IF_SMALL = 2


def failed(
    work: Work, version: Version, snapshot: Snapshot, problems: Sequence[Finding]
) -> Checked:
    """`problems` are compile errors, or else failing tests."""
    compiles = problems[0].check == Check.TESTS
    many = counted(len(problems), "failing test" if compiles else "compile error")
    most = _MOST_TOLD_IF_SMALL if work.model.endpoint.is_small else _MOST_TOLD
    # Tests that stop on the same line of the code say one thing.
    places = [each.related[:1] for each in problems]
    told = [
        each for at, each in enumerate(problems) if not places[at] or places[at] not in places[:at]
    ]
    return Checked(
        version,
        compiles,
        feedback_kind(problems[0]),
        tuple(problems),
        feedback(snapshot, told[:most]),
        f"It has {many}: {described(problems[0])}.",
    )


def refused(version: Version, reasons: Sequence[str]) -> Checked:
    """It passes its tests, and still will not do."""
    said = " ".join(reasons)
    return Checked(version, True, "refused", (), said, said)
