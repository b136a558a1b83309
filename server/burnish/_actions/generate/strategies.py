"""The three ways from an assignment to an answer."""

from burnish._actions.generate.language import C, Language
from burnish._actions.generate.later_loops import run_later_loops
from burnish._actions.generate.mutual import mutual
from burnish._actions.generate.options import Strategy
from burnish._actions.generate.writer import CodeWriter
from burnish._llm.errors import BudgetError


async def run_strategy(strategy: Strategy, language: Language[C]) -> None:
    """The answer is in the work's history, also if a `ModelError` ends the run early."""
    run = {Strategy.SINGLE: _single, Strategy.LOOPS: _loops, Strategy.MUTUAL: mutual}[strategy]
    try:
        await run(language)
    except BudgetError:
        language.work.budget_spent = True


async def _single(language: Language[C]) -> None:
    work = language.work
    work.announce("Writing the code")
    await CodeWriter(
        language, work.assignment.start, 1, is_leading=True, model=work.model
    ).write_first()


async def _loops(language: Language[C]) -> None:
    work = language.work
    work.announce("Writing the code")
    calls = work.options.settings.iterations
    writer = CodeWriter(language, work.assignment.start, calls, is_leading=True, model=work.model)
    current = await writer.write_first()
    while True:
        if current:
            await writer.fix(current)
        stage, loop = writer.loop_for(writer.best)
        if writer.best and writer.best.ok:
            await run_later_loops(language, writer.best.version)
            return
        if writer.calls_left <= 0 or not loop.enabled:
            return
        work.announce("Starting afresh")
        current = await writer.write(stage, is_sampled=True)
