"""The code fix for a suspected bug, with the test that shows it, as a proposal of its own."""

from collections.abc import Sequence

from burnish._actions.context import Context
from burnish._actions.cover.draft import TestDraft
from burnish._actions.cover.suspects import SuspectedBug, failure_phrase
from burnish._actions.fix.problems import problems_in
from burnish._actions.fix.solving import solve
from burnish._core.findings import Check
from burnish._core.proposals import Proposal
from burnish._verify.claim import Claim
from burnish._verify.judge import judge

# With more, it is likelier that the model's tests are wrong than the code.
_MOST_FIXES = 3


class BugFixer:
    def __init__(self, context: Context, draft: TestDraft, depends_on: Sequence[str]) -> None:
        self.proposals: list[Proposal] = []
        self._context = context
        self._draft = draft
        self._depends_on = depends_on
        self._tried: set[str | None] = set()

    async def fix_suspects(self) -> None:
        """One try for each method under suspicion. Raises what ended the model's calls."""
        for suspect in self._draft.suspects:
            method = suspect.blame.member.key if suspect.blame else None
            if method not in self._tried and len(self._tried) < _MOST_FIXES:
                self._tried.add(method)
                if proposal := await self._fix(suspect):
                    self.proposals.append(proposal)

    async def _fix(self, suspect: SuspectedBug) -> Proposal | None:
        context, draft = self._context.metered(), self._draft
        name = draft.host.full_name(suspect.case.name)
        # The fix has to keep what the model's other tests ask for.
        intended = [each.case for each in draft.chosen if each.origin == "intent"]
        red = draft.host.holding([*intended, suspect.case], draft.base)[0]
        old = await problems_in(context, draft.base, Check.TESTS, draft.host.path)
        failing = {finding.data.get("test") for finding in old}
        found = await problems_in(context, red, Check.TESTS, draft.host.path)
        problems = [finding for finding in found if finding.data.get("test") not in failing]
        if not problems:
            return None
        solution = await solve(context, red, problems)
        if solution.verdict is None:
            if solution.error:
                raise solution.error
            return None
        fixed = {p: solution.snapshot.files[p].data for p in solution.snapshot.changed_from(red)}
        claim = Claim(
            "repair",
            new_tests=(name,),
            subjects=(suspect.path,),
            lines=draft.target.moved(draft.base, solution.snapshot).lines,
            dependencies=solution.verdict.claim.dependencies,
        )
        final = await draft.formatted(suspect.snapshot.with_files(fixed))
        verdict = await judge(context, draft.base, final.snapshot, claim)
        if not verdict.ok:
            return None
        await draft.must_hold_on(draft.base.with_files(fixed))
        draft.fixed += [suspect.blame.member] if suspect.blame else []
        place = suspect.blame.member.full_name if suspect.blame else draft.target.class_name
        return verdict.proposal(
            f"Fix a suspected bug in {place}",
            context.cost,
            depends_on=self._depends_on,
            shown=[
                f"On the present code, `{suspect.case.name}` {failure_phrase(suspect.failure)}.",
                *final.shown,
            ],
            not_shown=[
                "That the test expects the right thing: a model wrote it from the documentation.",
                *(sentence for sentence in draft.revisions if f"`{suspect.case.name}`" in sentence),
                *final.not_shown,
            ],
        )
