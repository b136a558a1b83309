"""From observations to a verdict, by the policy for the claim."""

from dataclasses import replace

from burnish._core.progress import Step
from burnish._core.proposals import Evidence
from burnish._core.snapshot import Snapshot
from burnish._verify.claim import Claim, Verdict
from burnish._verify.context import VerifierContext
from burnish._verify.observations import Observation
from burnish._verify.policy import Policy
from burnish._verify.verify import Report, verify
from burnish._verify.wording import sentence

# So that a flood from one rule does not hide what another found.
_MOST_OF_A_RULE = 6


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

    With a `title`, the user may see an early proposal while the whole suite runs.
    """
    context.progress(Step("Verifying the change"))
    blank, previews = Verdict(base, candidate, claim), []

    async def preview(report: Report) -> None:
        if title and context.preview:
            previews.append(report)
            await context.preview(base, _decided(blank, report).proposal(title, context.cost))

    report = await verify(context, base, candidate, claim, settle=settle, on_early=preview)
    if previews:
        await preview(report)
    return _decided(blank, report)


def _decided(verdict: Verdict, report: Report) -> Verdict:
    claim, seen = verdict.claim, report.observations
    verdict = replace(verdict, observations=seen)
    if objections := Policy.of(claim).objections(seen):
        return _refused(verdict, objections)
    evidence = Evidence(
        shown=_sentences([each for each in seen if each.outcome == "held"]),
        not_shown=_sentences([each for each in seen if each.outcome == "unknown"]),
        partial=bool(report.after.errors),
        before=report.before,
        after=report.after,
    )
    added = [test.name for each in seen if each.rule == "new-tests-sound" for test in each.tests]
    return replace(
        verdict,
        claim=replace(claim, new_tests=claim.new_tests or tuple(dict.fromkeys(added))),
        evidence=evidence,
        cautions=_sentences([each for each in seen if each.outcome == "broken"]),
        is_early=report.runs is not None and not report.runs.after.is_settled,
    )


def _refused(verdict: Verdict, objections: list[Observation]) -> Verdict:
    rules = dict.fromkeys(each.rule for each in objections)
    by_rule = (_sentences([each for each in objections if each.rule == rule]) for rule in rules)
    # A candidate is worth building on only if checks alone object, and then the first counts.
    found = [f for each in objections for f in each.findings]
    findings = found if objections[0].findings else []
    is_only_unsolved = all(each.unsolved for each in objections)
    return replace(
        verdict,
        refusals=tuple(said for each in by_rule for said in each[:_MOST_OF_A_RULE]),
        findings=tuple(finding for finding in findings if finding.check == found[0].check),
        unsolved=tuple(f for each in objections for f in each.unsolved if is_only_unsolved),
        rejected_tests={each.new_test: sentence(each) for each in objections if each.new_test},
    )


def _sentences(observations: list[Observation]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(map(sentence, observations)))
