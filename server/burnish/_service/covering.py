"""Tests for many classes, with one proposal for each."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from burnish._actions.context import Context
from burnish._actions.cover.action import propose_tests
from burnish._actions.cover.ranking import neediest_first
from burnish._actions.cover.target import NothingToDoError, Target, changed_target
from burnish._actions.review.pinning import pins_of, untested_changes
from burnish._build.patterns import is_under
from burnish._core.diffs import text_in
from burnish._core.errors import AnalysisError
from burnish._core.progress import Step
from burnish._core.proposals import Outcome
from burnish._core.settings.reporting import matcher
from burnish._core.snapshot import Snapshot
from burnish._search.results import FoundTest
from burnish._service import models
from burnish._service.git import Ancestor, ancestor_of
from burnish._service.outcomes import combined
from burnish._service.paths import require_sources_at
from burnish._service.requests import CoverClassesRequest, Listener
from burnish._service.store import MAX_PENDING
from burnish._service.workspace import Workspace


async def cover_classes(
    workspace: Workspace, request: CoverClassesRequest, listener: Listener
) -> Outcome:
    """Each proposal is stored as soon as it is verified, and stands without the others."""
    require_sources_at(request.paths, await workspace.refresh())
    ancestor = None
    if request.since is not None:
        wants = workspace.scanner.wants
        ancestor = await ancestor_of(workspace.root, request.since, workspace.saved, wants)
    model, reason = await models.model_for(request, workspace.settings, listener)
    outcomes = []
    async with workspace.context(None, listener.progress) as context:
        context, snapshot = replace(context, model=model, no_model_reason=reason), workspace.saved
        try:
            pins = await _pins(context, workspace, request, ancestor) if ancestor else {}
            chosen = await _targets(context, workspace, request, ancestor, pins)
            targets = await neediest_first(context, snapshot, chosen)
            targets += [each for each in chosen if each.path in pins and each not in targets]
        except NothingToDoError as nothing:
            return Outcome(reason=str(nothing))
        if not targets:
            code = "changed code" if ancestor else "classes"
            return Outcome(reason=f"The tests already cover these {code} and detect each mutant.")
        for done, target in enumerate(targets):
            if len(workspace.store.pending()) >= MAX_PENDING:
                outcomes.append(Outcome(reason=_no_room(len(targets) - done)))
                break
            part = context.part(Step(target.class_name, done, len(targets))).metered()
            outcome = await _tests_for(part, snapshot, target, pins.get(target.path, ()))
            for proposal in outcome.proposals:
                if proposal.can_be_accepted:
                    workspace.store.add(proposal)
            outcomes.append(outcome.model_copy(update={"model_calls": part.cost.calls}))
            if listener.on_outcome:
                listener.on_outcome(outcomes[-1])
    return combined(outcomes)


def _no_room(left: int) -> str:
    """One more proposal would push out the oldest, which is that of the weakest class."""
    return f"No more proposals can be pending. Accept some, and run it again for the other {left}."


async def _pins(
    context: Context, workspace: Workspace, request: CoverClassesRequest, ancestor: Ancestor
) -> dict[str, list[FoundTest]]:
    """For the changes of behaviour that no test notices. No mutant need stand for one."""
    change, settings = ancestor.change_to(workspace.saved), workspace.settings
    is_ignored = matcher(settings.check.ignore)

    def wants(path: str) -> bool:
        return any(is_under(path, p) for p in request.paths or [""]) and not is_ignored(path)

    found = await untested_changes(context, change, settings.review.seconds, wants)
    return await pins_of(context, change, found)


async def _targets(
    context: Context,
    workspace: Workspace,
    request: CoverClassesRequest,
    ancestor: Ancestor | None,
    pinned: Collection[str],
) -> list[Target]:
    """Shards divide the classes by their paths alone, so that all machines agree."""
    snapshot, is_ignored = workspace.saved, matcher(workspace.settings.check.ignore)
    compilation = await context.checker.compile(snapshot, progress=context.progress)
    targets = [
        Target(path)
        for path in compilation.source_paths(test=False)
        if any(is_under(path, place) for place in request.paths or [""])
        and (path in request.paths or not is_ignored(path))
    ]
    if ancestor:
        change = ancestor.change_to(snapshot)
        changed = (
            changed_target(snapshot, each.path, text_in(change.base, change.origin(each.path)))
            for each in targets
            if each.path in change.paths
        )
        targets = [target for target in changed if target.lines is None or target.lines]
        # Through these, a change elsewhere shows.
        others = sorted(set(pinned) - {target.path for target in targets})
        targets += [Target(path, (), f"what has changed for {Target(path)}") for path in others]
    index, count = request.shard or (1, 1)
    if compilation.ok and not targets[index - 1 :]:
        what = f"has changed since {request.since}" if ancestor else "is there"
        where = f" for shard {index}/{count}" if targets else ""
        raise NothingToDoError(f"No main class {what}{where}.")
    return targets[index - 1 :: count]


async def _tests_for(
    context: Context, snapshot: Snapshot, target: Target, pins: Sequence[FoundTest]
) -> Outcome:
    """What breaks down on one class does not stop the others."""
    try:
        return await propose_tests(context, snapshot, target, pins=pins)
    except AnalysisError as error:
        return Outcome(reason=f"{target.class_name} was left out. {error}")
