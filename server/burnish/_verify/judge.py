"""The gate's stages in order, the cheap ones first."""

from dataclasses import dataclass, replace

from burnish._checks.checker import Compilation, TestRun
from burnish._checks.compiling.compilation import errors_of
from burnish._core.errors import AnalysisError
from burnish._core.findings import Check, CheckResult
from burnish._core.progress import Step
from burnish._core.proposals import Evidence, Measures
from burnish._core.snapshot import Snapshot
from burnish._verify.analysis import check_pmd
from burnish._verify.case import Case, RefusedError, refuse_for
from burnish._verify.cheats.deletion import deleted_behaviour, require_deletions_needed
from burnish._verify.cheats.silencing import silencers
from burnish._verify.cheats.special_cases import special_cases
from burnish._verify.cheats.swallowing import swallowed_exceptions
from burnish._verify.cheats.weakening import weakened_tests
from burnish._verify.claim import Claim, Verdict
from burnish._verify.clean_up import check_behaviour
from burnish._verify.compiling import check_compilation, unparsed_files
from burnish._verify.context import VerifierContext
from burnish._verify.contract import changed_contract
from burnish._verify.dependencies import checker_for, with_dependencies
from burnish._verify.kept_kills import check_kills
from burnish._verify.measures import measure
from burnish._verify.new_tests import added_tests, check_new_tests, require_sound
from burnish._verify.reverts import note_revert
from burnish._verify.scope import out_of_scope
from burnish._verify.testing import check_tests, may_refuse_early
from burnish._verify.updated_tests import loosened_tests, note_expectations

_AWAITED = "The whole suite has yet to run. Only the tests that the change seems to affect have."


@dataclass(frozen=True)
class _Examined:
    evidence: Evidence
    before: TestRun
    after: TestRun


async def judge(
    context: VerifierContext,
    base: Snapshot,
    candidate: Snapshot,
    claim: Claim,
    *,
    title: str | None = None,
    settle: bool = True,
) -> Verdict:
    """Whether `candidate` does what it claims, and no harm, measured against `base`.

    A selection of the tests refuses most candidates, and the rest meet the whole suite. With a
    `title`, the user may see an early proposal meanwhile. A draft need not `settle`.
    """
    context.progress(Step("Verifying the change"))
    case = Case(context, base, candidate, claim, is_early=True)
    try:
        refuse_for(out_of_scope(case, await _build_files_we_wrote(case)))
        if claim.kind == "dismissal":
            return Verdict(base, candidate, claim)
        start = await context.checker.compile(case.base, context.progress)
        case.unparsed = unparsed_files(case, start)
        _check_source(case, start)
        async with checker_for(context, case.base, case.claim.dependencies) as extended:
            case = replace(case, context=extended)
            early = await _examine(context, case, start)
            verdict = _verdict(case, early)
            if settle and (early.before.is_early or early.after.is_early):
                await _preview(context, verdict, title)
                verdict = await _settled(context, case, start, early)
                await _preview(context, verdict, title)
            return verdict
    except RefusedError as refused:
        return _refusal(case, refused)


async def _preview(context: VerifierContext, verdict: Verdict, title: str | None) -> None:
    if title and context.preview:
        await context.preview(verdict.base, verdict.proposal(title, context.cost))


async def _settled(
    context: VerifierContext, case: Case, start: Compilation, early: _Examined
) -> Verdict:
    before = early.before
    after = await case.context.checker.tests(early.after.compilation, context.progress)
    # A failure is excused only if the whole suite had it before the change.
    if after.result.status == "failed":
        before = await context.checker.tests(before.compilation, context.progress)
    if after.agrees_with(early.after) and before.agrees_with(early.before):
        return _verdict(case, _Examined(_with_notes_of(after, early), before, after))
    try:
        return _verdict(case, await _examine(context, replace(case, is_early=False), start))
    except RefusedError as refused:
        return _refusal(case, refused)


def _refusal(case: Case, refused: RefusedError) -> Verdict:
    return Verdict(
        case.base,
        case.candidate,
        case.claim,
        refused.reasons,
        refused.findings,
        refused.unsolved,
        refused.rejected_tests,
    )


def _with_notes_of(settled: TestRun, early: _Examined) -> Evidence:
    outdated = {*early.after.result.notes, *settled.result.notes}
    not_shown = [sentence for sentence in early.evidence.not_shown if sentence not in outdated]
    return early.evidence.model_copy(update={"not_shown": (*not_shown, *settled.result.notes)})


def _verdict(case: Case, examined: _Examined) -> Verdict:
    claim = replace(case.claim, new_tests=case.claim.new_tests or tuple(added_tests(case)))
    evidence, run = examined.evidence, examined.after
    if run.is_early:
        evidence = evidence.model_copy(update={"not_shown": (_AWAITED, *evidence.not_shown)})
    return Verdict(case.base, case.candidate, claim, evidence=evidence, is_early=not run.is_settled)


async def _build_files_we_wrote(case: Case) -> list[str]:
    try:
        written, _ = await with_dependencies(case.context, case.base, case.claim.dependencies)
    except AnalysisError as error:
        raise RefusedError([error.cause]) from error
    paths = sorted(written.changed_from(case.base))
    if any(case.candidate.files.get(path) != written.files[path] for path in paths):
        raise RefusedError(["Its change to the build file is not just the new dependency."])
    return paths


async def _examine(context: VerifierContext, case: Case, start: Compilation) -> _Examined:
    """`context` has the checker for the start, and `case` the one for the candidate."""
    case = replace(case, shown=[], not_shown=[])
    at_start = replace(case, context=context)
    before, pmd = await _baseline(at_start, start)
    after, measures = await _check_in_sandbox(case, context, start, before, pmd)
    note_revert(case)
    for dependency in case.claim.dependencies:
        case.shown.append(f"It adds {dependency.coordinates}, which resolves.")
    evidence = Evidence(
        shown=tuple(case.shown),
        not_shown=tuple(case.not_shown),
        partial=bool(measures.errors),
        before=await measure(at_start, start, before, pmd),
        after=measures,
    )
    return _Examined(evidence, before, after)


def _check_source(case: Case, start: Compilation) -> None:
    refuse_for(weakened_tests(case, start))
    refuse_for([*silencers(case), *swallowed_exceptions(case), *special_cases(case)])
    refuse_for([*loosened_tests(case), *changed_contract(case)])
    require_sound(case)


async def _baseline(case: Case, start: Compilation) -> tuple[TestRun, CheckResult]:
    """Of the start or, for a repair of its compile errors, of the last snapshot without any."""
    checker, progress = case.context.checker, case.context.progress
    if not start.ok and case.problems(Check.COMPILE) and case.context.last_compiled:
        start = await checker.compile(case.context.last_compiled, progress)
    run = await (checker.early_tests if case.is_early else checker.tests)(start, progress)
    return run, await checker.pmd(start, list(case.changes), progress)


async def _check_in_sandbox(
    case: Case, context: VerifierContext, start: Compilation, before: TestRun, known: CheckResult
) -> tuple[TestRun, Measures]:
    checker, progress = case.context.checker, case.context.progress
    compilation = await checker.compile(case.candidate, progress)
    check_compilation(case, start, compilation)
    refuse_for(deleted_behaviour(case, errors_of(start), before))
    run = await (checker.early_tests if case.is_early else checker.tests)(compilation, progress)
    if run.is_early and not await may_refuse_early(context, before, run):
        run = await checker.tests(compilation, progress)
    await check_tests(case, before, run)
    await require_deletions_needed(case, run)
    await check_new_tests(case, before, run)
    pmd = await checker.pmd(compilation, list(case.changes), progress)
    check_pmd(case, known, pmd)
    if case.claim.kind == "clean-up":
        await check_behaviour(case, before, run)
    elif case.claim.kind == "update-test":
        note_expectations(case)
        await check_kills(case, before, run)
    return run, await measure(case, compilation, run, pmd)
