"""Everything that a user can do with a project. A front end parses, calls this, and shows.

Heavy modules are imported where they are first needed, which keeps the command line's start short.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, Self

from burnish._core.errors import BurnishError
from burnish._core.progress import Progress, Step, no_progress, part_of
from burnish._core.proposals import Outcome, Proposal
from burnish._core.snapshot import Snapshot
from burnish._service import accepting, models, shards
from burnish._service.early_proposals import EarlyProposals
from burnish._service.report import Report
from burnish._service.requests import (
    AcceptRequest,
    ActionRequest,
    CheckRequest,
    CoverClassesRequest,
    Listener,
    NewProjectRequest,
    ReviewRequest,
)
from burnish._service.review_report import ReviewReport
from burnish._service.workspace import Workspace

if TYPE_CHECKING:
    from burnish._service.health import Part
    from burnish._service.standing import Standing


class Applied(NamedTuple):
    # As they were written.
    proposals: list[Proposal]
    # Why each of the rest was not, by its id. Those stay pending.
    refusals: dict[str, BurnishError]


class Service:
    """Each call reads the disk again, and the JVMs stay warm from one to the next.

    Whatever the user can act on is raised as a `BurnishError`.
    """

    def __init__(
        self,
        root: Path,
        overrides: Mapping[str, Any] | None = None,
        runners: int | None = None,
        strict: bool = False,
    ) -> None:
        self.root = root
        self._overrides = overrides
        self._runners = runners
        self._strict = strict

    @cached_property
    def workspace(self) -> Workspace:
        """Opened on first use, since `doctor` has to work where that fails."""
        return Workspace(
            self.root,
            self._overrides,
            keep_results=True,
            runners=self._runners,
            strict=self._strict,
        )

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        if "workspace" in vars(self):
            await self.workspace.close()

    async def check(self, request: CheckRequest, progress: Progress = no_progress) -> Report:
        from burnish._service.checking import run_checks

        await self.workspace.refresh()
        return await run_checks(self.workspace, request, progress)

    async def review(
        self,
        request: ReviewRequest,
        progress: Progress = no_progress,
        unsaved: Snapshot | None = None,
        on_update: Callable[[ReviewReport], None] | None = None,
    ) -> ReviewReport:
        """Of the disk's files or an editor's. `on_update` gets the report so far."""
        from burnish._service.reviewing import run_review

        if unsaved is None:
            await self.workspace.refresh()
        return await run_review(self.workspace, request, progress, unsaved, on_update)

    async def merge(self, reports: Sequence[Path]) -> Report:
        report = shards.merge([shards.read_report(file) for file in reports])
        await self.workspace.refresh()
        return report

    async def act(
        self, request: ActionRequest, listener: Listener, unsaved: Snapshot | None = None
    ) -> Outcome:
        """Runs an action on the disk's files or on an editor's, and stores its proposals."""
        from burnish._service.actions import action_for
        from burnish._service.covering import cover_classes

        if isinstance(request, CoverClassesRequest):
            return await cover_classes(self.workspace, request, listener)
        workspace = self.workspace
        files = unsaved or await workspace.refresh()
        action = action_for(request, files, workspace.settings, listener)
        model, reason = await models.model_for(request, workspace.settings, listener)
        async with workspace.context(unsaved, listener.progress) as context:
            # Only now has the build said which encoding the saved files have.
            start = unsaved or workspace.saved
            early = EarlyProposals(workspace.store, start, listener.on_early)
            context = replace(context, model=model, no_model_reason=reason, preview=early.show)
            outcome = await action(context, start)
        return await early.finish(outcome)

    async def new_project(self, request: NewProjectRequest, listener: Listener) -> Outcome:
        """Of this project it takes only the settings. Verified code is written to `request.out`."""
        from burnish._actions.generate import new_project
        from burnish._actions.generate.options import Options, checked_description

        out, tests, settings = request.out, request.tests, self.workspace.settings
        text = checked_description(request.description)
        new_project.require_room(out)
        new_project.require_usable_tests(tests, request.language)
        model, reason = await models.model_for(request, settings, listener)
        if model is None:
            return Outcome(reason=reason)
        options = Options(settings.generate, request.strategy, listener.ask)
        return await new_project.generate_project(
            out,
            text,
            tests,
            options,
            model=model,
            settings=settings,
            progress=listener.progress,
            language=request.language,
        )

    def proposals(self, proposal_id: str | None = None) -> list[Proposal]:
        """Those that are pending, oldest first, or the one whose id starts so."""
        self.workspace.journal.recover()
        store = self.workspace.store
        entries = store.entries() if proposal_id is None else [store.entry(proposal_id)]
        return [accepting.as_ticked(entry) for entry in entries]

    async def standings(self, proposal_id: str | None = None) -> list["Standing"]:
        """As `proposals`, each with whether it still holds for the files on the disk."""
        from burnish._service.standing import Situation

        if not (wanted := {proposal.id for proposal in self.proposals(proposal_id)}):
            return []
        store, files = self.workspace.store, await self.workspace.refresh()
        situation = Situation(tuple(store.entries()), store.being_accepted(), files, {}, {})
        return [each for each in situation.standings() if each.entry.proposal.id in wanted]

    async def accept(self, request: AcceptRequest, progress: Progress = no_progress) -> Proposal:
        """Writes a proposal to the disk, and gives it as it was written."""
        workspace = self.workspace
        async with workspace.store.accepting(request.id) as entry:
            await workspace.refresh()
            proposal = await accepting.prepare(workspace, entry, request.tests, None, progress)
            # Not in a thread, which would go on writing after a cancellation.
            workspace.journal.write(proposal)
        return proposal

    async def accept_verified(self, outcome: Outcome, progress: Progress = no_progress) -> Applied:
        return await self.accept_each([p.id for p in outcome.proposals if p.verified], progress)

    async def accept_each(
        self, ids: Sequence[str] | None, progress: Progress = no_progress
    ) -> Applied:
        """Oldest first, as one may build on another. A refusal does not stop the rest.

        `None` stands for all that are pending, but for early ones.
        """
        wanted = None if ids is None else {self.proposals(each)[0].id for each in ids}
        pending = self.proposals()
        chosen = [p for p in pending if (not p.early if wanted is None else p.id in wanted)]
        applied = Applied([], {})
        for done, proposal in enumerate(chosen):
            if any(each.id == proposal.instead_of for each in applied.proposals):
                continue
            whole = Step(f"Accepting {proposal.id}", done, len(chosen))
            try:
                request = AcceptRequest(id=proposal.id)
                applied.proposals.append(await self.accept(request, part_of(whole, progress)))
            except BurnishError as error:
                applied.refusals[proposal.id] = error
        return applied

    def reject(self, proposal_id: str) -> list[str]:
        """Gives the ids that went: its own, and those of the proposals that build on it."""
        self.workspace.journal.recover()
        return self.workspace.store.reject(proposal_id)

    async def doctor(self, compare: bool, progress: Progress = no_progress) -> list["Part"]:
        from burnish._service.health import examine

        return await examine(self.root, compare, progress)
