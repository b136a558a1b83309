"""`burnish proposals`, `accept` and `reject`."""

from typing import Annotated

import typer

from burnish._cli.acting import failure_json
from burnish._cli.options import Format, FormatOption, ProjectOption, project_root
from burnish._cli.output.proposals import print_applied, print_headline, print_proposal
from burnish._cli.output.terminal import print_json, say
from burnish._cli.running import Exit, command, serving
from burnish._core.proposals import Outcome
from burnish._service.outcomes import outcome_json
from burnish._service.requests import AcceptRequest
from burnish._service.service import Service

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
    pending = Service(project_root(project)).proposals(proposal_id)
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


@command(json=failure_json)
async def accept(
    proposal_id: _Id,
    tests: Annotated[
        list[str] | None,
        typer.Option("--test", metavar="NAME", help="Take only this new test. May be repeated."),
    ] = None,
    output: FormatOption = Format.TEXT,
    project: ProjectOption = None,
) -> Exit:
    """Apply a proposal. If files have changed since, it is merged and verified again first."""
    async with serving(project) as (service, progress):
        request = AcceptRequest(id=proposal_id, tests=tests or None)
        proposal = await service.accept(request, progress)
    if output == Format.JSON:
        print_json({**outcome_json(Outcome(proposals=(proposal,))), "applied": [proposal.id]})
    else:
        print_applied(proposal)
    return Exit.OK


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
