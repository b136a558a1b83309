"""What every action does on the command line: run, print its proposals, and perhaps apply them."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NoReturn

from burnish._cli.options import Format, project_root
from burnish._cli.output.findings import print_findings
from burnish._cli.output.progress import showing_progress
from burnish._cli.output.proposals import print_applied, print_proposal
from burnish._cli.output.terminal import print_json, say
from burnish._cli.running import Exit, run, status_of
from burnish._core.errors import BurnishError
from burnish._core.progress import Progress
from burnish._core.proposals import Outcome, Proposal
from burnish._core.snapshot import Snapshot
from burnish._core.wording import counted
from burnish._llm.model import Hooks
from burnish._service.accepting import accept
from burnish._service.outcomes import outcome_json
from burnish._service.workspace import Action, ModelUse, Workspace


@dataclass(frozen=True)
class ActionOptions:
    project: Path | None
    output: Format
    apply: bool = False
    no_model: bool = False
    max_calls: int | None = None
    show_prompts: bool = False

    @property
    def model_use(self) -> ModelUse:
        hooks = Hooks(log=_show_exchange if self.show_prompts else None)
        return ModelUse(not self.no_model, self.max_calls, hooks)


def run_action(options: ActionOptions, prepare: Callable[[Workspace], Action]) -> NoReturn:
    """`prepare` checks the arguments against the files, before anything slow starts."""

    async def body() -> Exit:
        with showing_progress() as progress:
            async with Workspace(project_root(options.project), keep_results=True) as workspace:
                action = prepare(workspace)
                outcome = await workspace.act(action, None, options.model_use, progress)
                checked = workspace.saved
                verified = [proposal for proposal in outcome.proposals if proposal.verified]
                applied, refusal = await _apply(
                    workspace, verified if options.apply else [], progress
                )
        if refusal:
            outcome = outcome.model_copy(update={"reason": str(refusal)})
        if options.output == Format.JSON:
            print_json({**outcome_json(outcome), "applied": applied})
        else:
            print_outcome(outcome, checked)
            _print_next_steps([p for p in outcome.proposals if p.can_be_accepted], applied)
        if refusal:
            return status_of(refusal)
        return Exit.OK if verified else Exit.FINDINGS

    run(body(), failure_json if options.output == Format.JSON else None)


def failure_json(message: str) -> dict[str, Any]:
    return outcome_json(Outcome(reason=message))


def print_outcome(outcome: Outcome, snapshot: Snapshot) -> None:
    for proposal in outcome.proposals:
        print_proposal(proposal)
    print_findings(outcome.findings, snapshot)
    if not any(proposal.verified for proposal in outcome.proposals):
        calls = (
            f" after {counted(outcome.model_calls, 'model call')}" if outcome.model_calls else ""
        )
        say((f"No verified proposal{calls}. ", "bold yellow"), outcome.reason or "")
    elif outcome.reason:
        say((outcome.reason, "yellow"))


async def _apply(
    workspace: Workspace, proposals: list[Proposal], progress: Progress
) -> tuple[list[str], BurnishError | None]:
    """The ids that were accepted, and why the rest were not. Those stay pending."""
    applied: list[str] = []
    for proposal in proposals:
        try:
            await accept(workspace, proposal.id, progress=progress)
        except BurnishError as error:
            return applied, error
        applied.append(proposal.id)
    return applied, None


def _print_next_steps(pending: list[Proposal], applied: list[str]) -> None:
    for proposal in pending:
        if proposal.id in applied:
            print_applied(proposal)
        else:
            say("Pending: ", (f"burnish accept {proposal.id}", "bold"), ", or reject it")


def _show_exchange(what: str, text: str) -> None:
    say((f"--- {what} ---\n", "bold"), text, stderr=True)
