"""`burnish proposals`, `accept` and `reject`."""

from typing import Annotated

import typer

from burnish._cli.acting import failure_json, refusal_of
from burnish._cli.options import Format, FormatOption, ProjectOption, project_root
from burnish._cli.output.proposals import print_applied, print_headline, print_proposal
from burnish._cli.output.terminal import print_json, say
from burnish._cli.running import Exit, command, serving, status_of
from burnish._core.errors import UsageError
from burnish._core.proposals import Outcome
from burnish._service.outcomes import outcome_json, pending_json
from burnish._service.requests import AcceptRequest
from burnish._service.service import Applied, Service

_Id = Annotated[str, typer.Argument(metavar="ID", help="A proposal's id, or the start of it.")]


@command(json=failure_json)
async def proposals(
    proposal_id: Annotated[
        str | None, typer.Argument(metavar="ID", help="Show this one's diff and evidence.")
    ] = None,
    output: FormatOption = Format.TEXT,
    project: ProjectOption = None,
) -> Exit:
    """List the pending proposals, those from the editor too."""
    pending = await Service(project_root(project)).standings(proposal_id)
    if output == Format.JSON:
        print_json(pending_json(pending))
    elif not pending:
        say("No proposal is pending.")
    elif proposal_id is not None:
        print_proposal(pending[0].proposal, pending[0])
    else:
        for standing in pending:
            print_headline(standing.proposal, standing)
            for edit in standing.proposal.edits:
                say((f"    {edit.path}", "dim"))
    return Exit.OK


@command(json=failure_json)
async def accept(
    ids: Annotated[
        list[str] | None, typer.Argument(metavar="ID", help="Proposals' ids, or their starts.")
    ] = None,
    every: Annotated[bool, typer.Option("--all", help="Take every pending proposal.")] = False,
    tests: Annotated[
        list[str] | None,
        typer.Option("--test", metavar="NAME", help="Take only this new test. May be repeated."),
    ] = None,
    output: FormatOption = Format.TEXT,
    project: ProjectOption = None,
) -> Exit:
    """Apply proposals. If files have changed since, each is merged and verified again first."""
    if bool(ids) == every:
        raise UsageError("`accept` takes ids, or --all.", "`burnish proposals` lists them.")
    if tests and len(ids or ()) != 1:
        raise UsageError("--test goes with one proposal.", "Give its id alone.")
    async with serving(project) as (service, progress):
        if ids and len(ids) == 1:
            request = AcceptRequest(id=ids[0], tests=tests or None)
            applied = Applied([await service.accept(request, progress)], {})
        else:
            applied = await service.accept_each(ids or None, progress)
    outcome = Outcome(proposals=tuple(applied.proposals), reason=refusal_of(applied) or None)
    if output == Format.JSON:
        print_json({**outcome_json(outcome), "applied": [each.id for each in applied.proposals]})
    else:
        for proposal in applied.proposals:
            print_applied(proposal)
        if outcome.reason:
            say(("Not accepted: ", "bold red"), outcome.reason, stderr=True)
        elif not applied.proposals:
            say("No verified proposal is pending.")
    return max(map(status_of, applied.refusals.values()), default=Exit.OK)


@command(json=failure_json)
async def reject(
    proposal_id: _Id, output: FormatOption = Format.TEXT, project: ProjectOption = None
) -> Exit:
    """Discard a proposal, and those that build on it."""
    rejected = Service(project_root(project)).reject(proposal_id)
    if output == Format.JSON:
        print_json({**outcome_json(Outcome()), "rejected": rejected})
    else:
        say(f"Rejected {' and '.join(rejected)}")
    return Exit.OK
