"""`burnish proposals`, `accept` and `reject`."""

from typing import Annotated

import typer

from burnish._cli.acting import failure_json
from burnish._cli.options import Format, FormatOption, ProjectOption, project_root
from burnish._cli.output.progress import showing_progress
from burnish._cli.output.proposals import print_applied, print_headline, print_proposal
from burnish._cli.output.terminal import print_json, say
from burnish._cli.running import Exit, run
from burnish._core.proposals import Outcome
from burnish._service import accepting
from burnish._service.outcomes import outcome_json
from burnish._service.workspace import Workspace

_Id = Annotated[str, typer.Argument(metavar="ID", help="A proposal's id, or the start of it.")]


def proposals(
    proposal_id: Annotated[
        str | None, typer.Argument(metavar="ID", help="Show this one's diff and evidence.")
    ] = None,
    output: FormatOption = Format.TEXT,
    project: ProjectOption = None,
) -> None:
    """List the pending proposals, those from the editor too."""

    async def body() -> Exit:
        workspace = Workspace(project_root(project))
        workspace.journal.recover()
        store = workspace.store
        pending = store.pending() if proposal_id is None else [store.get(proposal_id)]
        if output == Format.JSON:
            print_json(outcome_json(Outcome(proposals=tuple(pending))))
        elif proposal_id is not None:
            print_proposal(pending[0])
        elif not pending:
            say("No proposal is pending.")
        else:
            for proposal in pending:
                print_headline(proposal)
                for edit in proposal.edits:
                    say((f"    {edit.path}", "dim"))
        return Exit.OK

    run(body(), failure_json if output == Format.JSON else None)


def accept(
    proposal_id: _Id,
    tests: Annotated[
        list[str] | None,
        typer.Option("--test", metavar="NAME", help="Take only this new test. May be repeated."),
    ] = None,
    output: FormatOption = Format.TEXT,
    project: ProjectOption = None,
) -> None:
    """Apply a proposal. If files have changed since, it is merged and verified again first."""

    async def body() -> Exit:
        with showing_progress() as progress:
            async with Workspace(project_root(project), keep_results=True) as workspace:
                proposal = await accepting.accept(workspace, proposal_id, tests, progress)
        if output == Format.JSON:
            print_json({**outcome_json(Outcome(proposals=(proposal,))), "applied": [proposal.id]})
        else:
            print_applied(proposal)
        return Exit.OK

    run(body(), failure_json if output == Format.JSON else None)


def reject(
    proposal_id: _Id, output: FormatOption = Format.TEXT, project: ProjectOption = None
) -> None:
    """Discard a proposal, and those that build on it."""

    async def body() -> Exit:
        workspace = Workspace(project_root(project))
        workspace.journal.recover()
        rejected = accepting.reject(workspace, proposal_id)
        if output == Format.JSON:
            print_json({**outcome_json(Outcome()), "rejected": rejected})
        else:
            say(f"Rejected {' and '.join(rejected)}")
        return Exit.OK

    run(body(), failure_json if output == Format.JSON else None)
