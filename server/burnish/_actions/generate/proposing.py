"""Runs a strategy, and makes a proposal of its answer."""

from contextlib import aclosing
from dataclasses import replace

from burnish._actions.generate.language import C, Language
from burnish._actions.generate.options import Strategy
from burnish._actions.generate.strategies import run_strategy
from burnish._core.proposals import Outcome
from burnish._core.snapshot import Snapshot
from burnish._core.wording import counted
from burnish._llm.errors import ModelError


async def propose(language: Language[C], snapshot: Snapshot) -> Outcome:
    """Code that fails is shown too, as not verified, so that no finished work is lost."""
    work = language.work
    usual = Strategy.LOOPS if work.assignment.trusted else Strategy.MUTUAL
    strategy = work.options.strategy or usual
    async with aclosing(language):
        interruption = await _run(strategy, language)
        if work.history.answer is None:
            reason = interruption or f"The model's last reply was unusable: {work.complaint}"
            return Outcome(reason=reason, model_calls=work.cost.calls)
        verdict = await language.verdict(work.history.answer)
    if interruption:
        work.not_shown.append(f"The `{strategy}` strategy did not run to its end. {interruption}")
    # The trusted tests were there all along for the verifier, but may be new to the project.
    proposal = replace(verdict, base=snapshot).proposal(
        language.title(work.history.answer),
        work.cost,
        shown=work.shown,
        not_shown=list(dict.fromkeys(work.not_shown)),
    )
    refusals = (f"The model's best code was refused. {each}" for each in verdict.refusals[:1])
    return Outcome(
        proposals=(proposal,),
        findings=tuple(work.findings),
        reason=" ".join(filter(None, [*refusals, interruption])) or None,
        model_calls=work.cost.calls,
    )


async def _run(strategy: Strategy, language: Language[C]) -> str | None:
    """Says why the strategy ended early, if it did."""
    try:
        await run_strategy(strategy, language)
    except ModelError as error:
        return str(error)
    if language.work.budget_spent:
        calls = counted(language.work.model.max_calls or 0, "model call")
        return f"The budget of {calls} was too small. {language.work.model.budget_advice}"
    return None
