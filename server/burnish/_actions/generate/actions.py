"""The entry points: a new class and its tests, or the body of a documented stub."""

from collections.abc import Mapping
from contextlib import aclosing
from dataclasses import replace
from pathlib import PurePosixPath

from burnish._actions.context import Context
from burnish._actions.cover.target import NothingToDoError
from burnish._actions.generate.assignment import Assignment
from burnish._actions.generate.checking import check
from burnish._actions.generate.later_loops import record_behaviour, written_lines
from burnish._actions.generate.options import Options, Strategy
from burnish._actions.generate.preparing import for_description, for_stub
from burnish._actions.generate.strategies import run_strategy
from burnish._actions.generate.version import Version
from burnish._actions.generate.work import Work
from burnish._core.diffs import text_in
from burnish._core.proposals import Outcome
from burnish._core.snapshot import Snapshot
from burnish._core.wording import counted
from burnish._llm.errors import ModelError
from burnish._syntax.testing.additions import remove_tests
from burnish._syntax.tokens import token_texts
from burnish._verify.claim import Claim, Verdict
from burnish._verify.judge import judge


async def generate(
    context: Context,
    snapshot: Snapshot,
    description: str,
    options: Options,
    *,
    near: str | None = None,
    tests: Mapping[str, bytes] | None = None,
) -> Outcome:
    """Proposes a class and its tests, in the module and package of the path `near`.

    `tests` are trusted test files, by their paths. Those that the project lacks become part of
    the proposal.
    """
    if context.model is None:
        return Outcome(reason=context.no_model_reason)
    try:
        assignment, compiled = await for_description(
            context, snapshot, description, near, tests or {}
        )
    except NothingToDoError as error:
        return Outcome(reason=str(error))
    return await _propose(replace(context, last_compiled=compiled), snapshot, assignment, options)


async def implement(
    context: Context, snapshot: Snapshot, path: str, line: int, options: Options
) -> Outcome:
    """Proposes a body for the stub on that line. Tests that call it are trusted."""
    if context.model is None:
        return Outcome(reason=context.no_model_reason)
    try:
        assignment = await for_stub(context, snapshot, path, line)
    except NothingToDoError as error:
        return Outcome(reason=str(error))
    return await _propose(context, snapshot, assignment, options)


async def _propose(
    context: Context, snapshot: Snapshot, assignment: Assignment, options: Options
) -> Outcome:
    """Code that fails is shown too, as not verified, so that no finished work is lost."""
    strategy = options.strategy or (Strategy.LOOPS if assignment.trusted else Strategy.MUTUAL)
    async with aclosing(Work(context, assignment, options)) as work:
        interruption = await _run(strategy, work)
        if work.history.answer is None:
            reason = interruption or f"The model's last reply was unusable: {work.complaint}"
            return Outcome(reason=reason, model_calls=context.cost.calls)
        verdict = await _final_verdict(work, work.history.answer)
    if interruption:
        work.not_shown.append(f"The `{strategy}` strategy did not run to its end. {interruption}")
    # The trusted tests were there all along for the verifier, but may be new to the project.
    proposal = replace(verdict, base=snapshot).proposal(
        _title(assignment, work.history.answer),
        context.cost,
        shown=work.shown,
        not_shown=list(dict.fromkeys(work.not_shown)),
    )
    refusals = (f"The model's best code was refused. {each}" for each in verdict.refusals[:1])
    return Outcome(
        proposals=(proposal,),
        findings=tuple(work.findings),
        reason=" ".join(filter(None, [*refusals, interruption])) or None,
        model_calls=context.cost.calls,
    )


async def _run(strategy: Strategy, work: Work) -> str | None:
    """Says why the strategy ended early, if it did."""
    try:
        await run_strategy(strategy, work)
    except ModelError as error:
        return str(error)
    if work.budget_spent:
        calls = counted(work.model.max_calls or 0, "model call")
        return f"The budget of {calls} was too small. Raise --max-calls or loops.max_calls."
    return None


async def _final_verdict(work: Work, answer: Version) -> Verdict:
    start = work.assignment.start
    claim = Claim(
        "generate",
        subjects=(answer.path,),
        lines=written_lines(work, answer),
        dependencies=answer.dependencies,
        intent=work.assignment.intent,
    )
    checked = await check(work, answer, start)
    if checked.run is None or not (checked.ok or checked.rejected_tests):
        return Verdict(start, answer.on(start), claim, (checked.reason,), checked.problems)
    answer = _without(checked.rejected_tests, answer, start)
    passed = [
        test
        for test in checked.run.covering(answer.path, claim.lines)
        if test.status == "passed" and test.path in work.assignment.trusted
        if test.method in token_texts(start.source(test.path).text)
    ]
    if passed:
        work.shown.append(f"It passes {counted(len(passed), 'trusted test')}, left unchanged.")
    elif work.assignment.closed_tests:
        return Verdict(start, answer.on(start), claim, ("No trusted test runs it.",))
    elif not any(path.endswith(".java") for path in answer.files.keys() - set(answer.sources)):
        answer = await record_behaviour(work, answer)
    title = _title(work.assignment, answer)
    return await judge(work.context, start, answer.on(start), claim, title=title)


def _without(tests: Mapping[str, str], answer: Version, start: Snapshot) -> Version:
    """Leaves out the new tests that the verifier rejects, such as one that is flaky."""
    snapshot = answer.on(start)
    for test in tests:
        class_name, _, method = test.rpartition(".")[2].partition("#")
        for path in answer.files:
            if PurePosixPath(path).stem == class_name:
                original = text_in(start, path)
                text = remove_tests(snapshot.source(path).text, class_name, [method], original)
                snapshot = snapshot.with_texts({path: text})
    return answer.becoming(snapshot, start)


def _title(assignment: Assignment, answer: Version) -> str:
    if assignment.stub:
        return f"Implement {assignment.stub.find(assignment.start)[1].full_name}"
    return f"Generate {PurePosixPath(answer.path).stem}"
