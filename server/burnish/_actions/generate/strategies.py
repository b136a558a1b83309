"""The three ways from an assignment to an answer."""

from burnish._actions.generate.later_loops import run_later_loops
from burnish._actions.generate.mutual import mutual
from burnish._actions.generate.options import Strategy
from burnish._actions.generate.work import Work
from burnish._actions.generate.writer import CodeWriter
from burnish._llm.errors import BudgetError


async def run_strategy(strategy: Strategy, work: Work) -> None:
    """The answer is in `work.history`, also if a `ModelError` ends the run early."""
    run = {Strategy.SINGLE: _single, Strategy.LOOPS: _loops, Strategy.MUTUAL: mutual}[strategy]
    try:
        await run(work)
    except BudgetError:
        work.budget_spent = True


async def _single(work: Work) -> None:
    work.announce("Writing the code")
    await CodeWriter(
        work, work.assignment.start, 1, is_leading=True, model=work.model
    ).write_first()


async def _loops(work: Work) -> None:
    work.announce("Writing the code")
    calls = work.options.settings.iterations
    writer = CodeWriter(work, work.assignment.start, calls, is_leading=True, model=work.model)
    current = await writer.write_first()
    while True:
        if current:
            await writer.fix(current)
        stage, loop = writer.loop_for(writer.best)
        if writer.best and writer.best.ok:
            await run_later_loops(work, writer.best.version)
            return
        if writer.calls_left <= 0 or not loop.enabled:
            return
        work.announce("Starting afresh")
        current = await writer.write(stage, is_sampled=True)
