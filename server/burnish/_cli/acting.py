"""What every action does on the command line: run, print its proposals, and perhaps apply them."""

import asyncio
import inspect
import os
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, Any

import typer

from burnish._cli.options import Format, FormatOption, ProjectOption
from burnish._cli.output.findings import print_findings
from burnish._cli.output.proposals import print_applied, print_proposal
from burnish._cli.output.terminal import print_json, say
from burnish._cli.questions import ask_user
from burnish._cli.running import Exit, command, serving, status_of
from burnish._core.proposals import Outcome
from burnish._core.snapshot import Snapshot
from burnish._core.wording import counted
from burnish._service.outcomes import outcome_json
from burnish._service.requests import ActionRequest, LanguageName, Listener, NewProjectRequest
from burnish._service.service import Applied

_Parser = Callable[..., ActionRequest]
_NEW_PROJECTS = {
    LanguageName.JAVA: ("Maven", "mvn test"),
    LanguageName.PYTHON: ("Python", "pytest"),
}


def action(*without: str) -> Callable[[_Parser], Callable[..., None]]:
    """Makes a command of a function from the project's folder and its own arguments to a request.

    The command also gets the options of `_act`, but for those named.
    """

    def decorate(parse: _Parser) -> Callable[..., None]:
        own = list(inspect.signature(parse).parameters.values())[1:]
        common = list(inspect.signature(_act).parameters.values())[1:]

        async def body(**given: Any) -> Exit:
            arguments = {each.name: given.pop(each.name) for each in own}
            return await _act(lambda root: parse(root, **arguments), **given)

        options = [*own, *(each for each in common if each.name not in without)]
        vars(body)["__signature__"], body.__doc__ = inspect.Signature(options), parse.__doc__
        return command(json=failure_json)(body)

    return decorate


async def _act(
    parse: Callable[[Path], ActionRequest],
    ask: Annotated[
        bool | None,
        typer.Option(
            "--ask/--no-ask",
            help="Whether to ask me which is meant, where the best candidates differ. "
            "On in a terminal.",
        ),
    ] = None,
    apply: Annotated[
        bool, typer.Option("--apply", help="Accept what is verified at once.")
    ] = False,
    no_model: Annotated[
        bool, typer.Option("--no-model", help="Do only what needs no model.")
    ] = False,
    max_calls: Annotated[
        int | None,
        typer.Option("--max-calls", min=0, metavar="N", help="Call the model at most this often."),
    ] = None,
    show_prompts: Annotated[
        bool, typer.Option("--show-prompts", help="Print each prompt and reply on stderr.")
    ] = False,
    output: FormatOption = Format.TEXT,
    project: ProjectOption = None,
) -> Exit:
    finished: list[Outcome] = []
    with _naming_what_is_kept(finished):
        async with serving(project) as (service, progress):
            request = parse(service.root)
            limits = {"no_model": no_model or request.no_model, "max_calls": max_calls}
            request = request.model_copy(update=limits)
            listener = Listener(
                log=_show_exchange if show_prompts else None,
                budget_advice="Raise --max-calls or loops.max_calls.",
                progress=progress,
                # It is a step too, which stays in a log but not on a terminal.
                on_budget=(lambda text: say(text, stderr=True)) if sys.stderr.isatty() else None,
                on_outcome=finished.append,
                ask=ask_user if ask or (ask is None and os.isatty(0) and os.isatty(2)) else None,
            )
            if isinstance(request, NewProjectRequest):
                outcome = await service.new_project(request, listener)
            else:
                outcome = await service.act(request, listener)
                checked, applied = service.workspace.saved, Applied([], {})
                if apply:
                    finished.clear()
                    applied = await service.accept_verified(outcome, progress)
    if isinstance(request, NewProjectRequest):
        return _show_new_project(outcome, request, output)
    return _show(outcome, checked, applied, output)


@contextmanager
def _naming_what_is_kept(finished: Sequence[Outcome]) -> Iterator[None]:
    try:
        yield
    except asyncio.CancelledError:
        for proposal in (each for outcome in finished for each in outcome.proposals):
            say("Kept: ", (proposal.id, "bold cyan"), f"  {proposal.title}", stderr=True)
        raise


def refusal_of(applied: Applied) -> str:
    is_single = len(applied.proposals) + len(applied.refusals) == 1
    return "\n".join(
        str(error) if is_single else f"{name}: {error}" for name, error in applied.refusals.items()
    )


def failure_json(message: str) -> dict[str, Any]:
    return outcome_json(Outcome(reason=message))


def _show(outcome: Outcome, checked: Snapshot, applied: Applied, output: Format) -> Exit:
    ids = [proposal.id for proposal in applied.proposals]
    if applied.refusals:
        outcome = outcome.model_copy(update={"reason": refusal_of(applied)})
    if output == Format.JSON:
        print_json({**outcome_json(outcome), "applied": ids})
    else:
        _print_outcome(outcome, checked)
        pending = [p for p in outcome.proposals if p.can_be_accepted and p.id not in ids]
        for proposal in applied.proposals:
            print_applied(proposal)
        for proposal in pending:
            title = f"  ({proposal.title})" if len(pending) > 1 else ", or reject it"
            say("Pending: ", (f"burnish accept {proposal.id}", "bold"), title)
        if len(pending) > 1:
            say(("burnish accept --all", "bold"), " takes every pending proposal.")
    if applied.refusals:
        return max(map(status_of, applied.refusals.values()))
    return Exit.OK if _is_verified(outcome) else Exit.FINDINGS


def _show_new_project(outcome: Outcome, request: NewProjectRequest, output: Format) -> Exit:
    is_written, out = _is_verified(outcome), request.out
    if output == Format.JSON:
        print_json({**outcome_json(outcome), "out": str(out) if is_written else None})
    else:
        files = {edit.path: edit.after for each in outcome.proposals for edit in each.edits}
        _print_outcome(outcome, Snapshot({}).with_files(files))
        if is_written:
            kind, testing = _NEW_PROJECTS[request.language]
            say(("Wrote ", "bold green"), f"a {kind} project to {out}. Run `{testing}` there.")
    return Exit.OK if is_written else Exit.FINDINGS


def _print_outcome(outcome: Outcome, snapshot: Snapshot) -> None:
    for proposal in outcome.proposals:
        print_proposal(proposal)
    print_findings(outcome.findings, snapshot)
    if not _is_verified(outcome):
        calls = (
            f" after {counted(outcome.model_calls, 'model call')}" if outcome.model_calls else ""
        )
        say((f"No verified proposal{calls}. ", "bold yellow"), outcome.reason or "")
    elif outcome.reason:
        say((outcome.reason, "yellow"))


def _is_verified(outcome: Outcome) -> bool:
    return any(proposal.verified for proposal in outcome.proposals)


def _show_exchange(what: str, text: str) -> None:
    say((f"--- {what} ---\n", "bold"), text, stderr=True)
