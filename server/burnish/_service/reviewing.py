"""A review of the files against a commit."""

from collections.abc import Callable

from burnish._actions.context import Context
from burnish._actions.review.action import Options, Reviewed, review
from burnish._actions.review.pinning import pin
from burnish._build.patterns import is_under
from burnish._checks.since.change import Change
from burnish._core.findings import Check, CheckResult
from burnish._core.progress import Progress
from burnish._core.proposals import Outcome
from burnish._core.settings.schema import Settings
from burnish._core.snapshot import Snapshot
from burnish._service.filters import Filter
from burnish._service.git import ancestor_of
from burnish._service.report import NOT_ASKED
from burnish._service.requests import PinRequest, ReviewRequest
from burnish._service.review_report import ReviewReport
from burnish._service.scanning import Scanner
from burnish._service.workspace import Workspace


async def run_review(
    workspace: Workspace,
    request: ReviewRequest,
    progress: Progress,
    unsaved: Snapshot | None,
    on_update: Callable[[ReviewReport], None] | None,
) -> ReviewReport:
    saved, wants = workspace.saved, workspace.scanner.wants
    ancestor = await ancestor_of(workspace.root, request.base, saved, wants)
    shown = Filter(workspace.settings.check, saved)

    def counts(path: str) -> bool:
        is_asked = any(is_under(path, place) for place in request.paths or [""])
        return is_asked and not shown.ignores(path)

    def report(reviewed: Reviewed) -> ReviewReport:
        checks = dict.fromkeys(Check, CheckResult.skipped(NOT_ASKED))
        checks |= {check: shown.apply(result) for check, result in reviewed.checks.items()}
        return ReviewReport(checks=checks, base=ancestor.commit, review=reviewed.own)

    # This needs neither the build tool nor a JVM.
    if not (unsaved or saved).changed_from(saved.with_files(ancestor.files)):
        return report(Reviewed({}, CheckResult(status="passed", notes=("Nothing has changed.",))))
    seconds = request.seconds or workspace.settings.review.seconds
    async with workspace.context(unsaved, progress) as context:
        # Only now has the build said which encoding the files have.
        saved = Snapshot(saved.files, workspace.saved.encoding)
        change = Change(saved.with_files(ancestor.files), unsaved or saved, ancestor.renames)
        options = Options(seconds, counts, request.behaviour_only)
        told = (lambda so_far: on_update(report(so_far))) if on_update else None
        return report(await review(context, change, options, told))


async def pin_change(
    request: PinRequest, settings: Settings, context: Context, snapshot: Snapshot
) -> Outcome:
    wants = Scanner(context.root, settings.check.exclude).wants
    change = (await ancestor_of(context.root, request.base, snapshot, wants)).change_to(snapshot)
    return await pin(context, change, request.path, request.line, settings.review.seconds)
