"""The action "Update this test": the code changed on purpose, and the red test is the stale one."""

from burnish._actions.context import Context
from burnish._actions.fix.action import named_tests, nothing_to_do, outcome_of
from burnish._actions.fix.candidates import Candidate
from burnish._actions.fix.fixer import Fixer
from burnish._actions.fix.problems import problems_in, require_source
from burnish._actions.fix.solution import Solution
from burnish._actions.mechanical.expectations import with_actual_values
from burnish._core.findings import Check
from burnish._core.proposals import Outcome
from burnish._core.snapshot import Snapshot
from burnish._verify.claim import Claim

# A test stops at its first failing assertion, so each of several takes a run.
_MOST_ROUNDS = 20


async def update_test(
    context: Context, snapshot: Snapshot, path: str, line: int | None = None
) -> Outcome:
    """Updates the failing tests that are at the place, or that run the code there."""
    require_source(context, path)
    context = context.metered()
    problems = await problems_in(
        context, snapshot, Check.TESTS, path, None if line is None else [line]
    )
    if not problems:
        return Outcome(reason=await nothing_to_do(context, snapshot, path, line, "no failing test"))
    solution = Solution(
        snapshot, Claim("update-test", problems), lambda solved: f"Update {named_tests(solved)}"
    )
    if context.model is None:
        await _without_a_model(context, solution)
    else:
        tries = context.settings.given_tests.tries
        await Fixer(context, solution, problems, tries, model=context.model).solve()
    return await outcome_of(context, solution)


async def _without_a_model(context: Context, solution: Solution) -> None:
    """Where a test expects a literal, the actual value takes its place."""
    current, failures = solution.start, solution.claim.solves
    why = "Only an expected literal can be updated without a model."
    for _ in range(_MOST_ROUNDS):
        changed = with_actual_values(current, failures)
        if changed.digest == current.digest:
            break
        verdict = await solution.offer(context, Candidate(changed), solution.claim.solves)
        current, failures = changed, verdict.unsolved and verdict.findings
        if not verdict.ok and not failures:
            why = f"Expecting the actual value was refused: {verdict.refusals[0]}"
    solution.reason = f"{why} {context.no_model_reason}"
