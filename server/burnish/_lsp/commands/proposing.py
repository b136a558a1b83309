"""The commands that run a loop and answer with proposals. The loops are imported on first use."""

import asyncio
from contextlib import suppress
from functools import partial
from pathlib import PurePosixPath
from typing import Any

from lsprotocol import types
from pydantic import BaseModel, Field

from burnish._actions.context import Context
from burnish._actions.generate.request import Options, Question, checked_description
from burnish._actions.generate.stubs import stub_at
from burnish._core.errors import AnalysisError, UsageError
from burnish._core.findings import Check
from burnish._core.proposals import Outcome, Proposal
from burnish._core.snapshot import Snapshot
from burnish._llm.endpoint import Endpoint
from burnish._llm.model import Hooks
from burnish._lsp.commands.call import Call
from burnish._lsp.review import review
from burnish._lsp.roots import Place
from burnish._service.outcomes import outcome_json
from burnish._service.workspace import Action, ModelUse

# A plain client cannot be asked for text, only for a choice.
_REASONS = [
    "The change makes no difference to behaviour.",
    "It only affects logging or a message.",
    "A test for it would cost more than it is worth.",
]
_ANSWER_SECONDS = 120
_FINDINGS_TOLD = 3


class _Target(BaseModel):
    uri: str
    line: int | None = Field(default=None, ge=1)
    end_line: int | None = Field(default=None, ge=1)
    check: Check | None = None
    mutant: str | None = None
    reason: str | None = None
    description: str | None = None
    # The user is there to be asked which of two behaviours is meant.
    ask: bool = False
    no_model: bool = False
    max_calls: int | None = Field(default=None, ge=0)


async def fix(call: Call) -> dict[str, Any]:
    from burnish._actions.fix.action import fix

    target, place = _target(call)
    action = partial(fix, path=place.path, line=target.line, check=target.check)
    return await _propose(call, "Fixing", action)


async def update_test(call: Call) -> dict[str, Any]:
    from burnish._actions.update_test import update_test

    target, place = _target(call)
    return await _propose(call, "Updating", partial(update_test, path=place.path, line=target.line))


async def refine(call: Call) -> dict[str, Any]:
    from burnish._actions.refine.action import refine
    from burnish._actions.refine.budget import call_budget

    target, place = _target(call)

    async def action(context: Context, snapshot: Snapshot) -> Outcome:
        if not call.session.client.has_views:
            call.session.client.tell(call_budget(context))
        return await refine(context, snapshot, place.path, target.line, target.end_line)

    return await _propose(call, "Refining", action)


async def cover(call: Call) -> dict[str, Any]:
    from burnish._actions.cover.action import cover

    target, place = _target(call)
    where = target.model_dump(include={"line", "end_line", "mutant"})
    return await _propose(call, "Generating tests for", partial(cover, path=place.path, **where))


async def dismiss(call: Call) -> dict[str, Any]:
    from burnish._actions.cover.dismiss import dismiss

    target, place = _target(call)
    line, reason = _line(target), target.reason
    if reason is None:
        chosen = await call.session.client.ask("Why does this mutant need no test?", _REASONS)
        if chosen is None:
            return outcome_json(Outcome(reason="A dismissal needs a reason."))
        reason = _REASONS[chosen]
    action = partial(dismiss, path=place.path, line=line, reason=reason, mutant=target.mutant)
    return await _propose(call, "Dismissing a mutant of", action)


async def generate(call: Call) -> dict[str, Any]:
    from burnish._actions.generate.actions import generate

    target, place = _target(call)
    text = place.root.folder.texts.text(place.path).text
    if target.description is None and target.line and stub_at(text, target.line):
        return await implement(call)
    description = checked_description(target.description or "")
    options = await _options(call)
    action = partial(generate, description=description, options=options, near=place.path or None)
    return await _propose(call, "Generating code near", action)


async def implement(call: Call) -> dict[str, Any]:
    from burnish._actions.generate.actions import implement

    target, place = _target(call)
    action = partial(implement, path=place.path, line=_line(target), options=await _options(call))
    return await _propose(call, "Implementing a method of", action)


def _target(call: Call) -> tuple[_Target, Place]:
    target = call.argument(_Target)
    return target, call.session.require(target.uri)


def _line(target: _Target) -> int:
    if target.line is None:
        raise UsageError("This command needs a `line`.", "Lines count from 1.")
    return target.line


async def _options(call: Call) -> Options:
    target, place = _target(call)

    async def ask(question: Question) -> int | None:
        with suppress(TimeoutError):
            async with asyncio.timeout(_ANSWER_SECONDS):
                return await call.session.client.ask(question.text, question.answers)
        return None

    await place.root.folder.opened()
    workspace = place.root.folder.workspace
    settings = workspace.settings.generate if workspace else Options().settings
    return Options(settings, ask=ask if target.ask else None)


async def _propose(call: Call, verb: str, action: Action) -> dict[str, Any]:
    """Answers once the proposals are settled. A plain client's review goes on after that."""
    target, (root, path) = _target(call)
    client = call.session.client
    use = ModelUse(not target.no_model, target.max_calls, Hooks(confirm=partial(_announce, call)))
    shown: list[str] = []

    def show(early: Proposal) -> None:
        shown.append(early.id)
        call.session.publisher.publish()
        if not client.has_views:
            client.tasks.start(review(client, root, [early]))
        elif len(shown) == 1:
            client.notify("burnish/earlyProposal", {"id": early.id})

    try:
        async with call.progress(f"{verb} {(root.directory / path).name}") as progress:
            outcome = await root.proposals.act(action, use, progress, show)
    except AnalysisError as error:
        outcome = Outcome(reason=str(error))
    call.session.publisher.publish()
    if not client.has_views:
        for finding in outcome.findings[:_FINDINGS_TOLD]:
            name = PurePosixPath(finding.path).name
            client.tell(f"{name}:{finding.span.line}: {finding.message}")
        if outcome.reason:
            client.tell(outcome.reason, types.MessageType.Warning)
        client.tasks.start(
            review(client, root, [p for p in outcome.proposals if p.id not in shown])
        )
    return outcome_json(outcome)


async def _announce(call: Call, endpoint: Endpoint) -> bool:
    """The user chose the endpoint and the action. A client with views has asked them itself."""
    if not call.session.client.has_views and endpoint.url not in call.session.announced:
        call.session.announced.add(endpoint.url)
        call.session.client.tell(
            f"Burnish sends {endpoint} the code that you ask about, the signatures that it uses, "
            "its tests, and what the checks found."
        )
    return True
