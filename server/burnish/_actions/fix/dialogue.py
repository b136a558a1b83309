"""Asking the model until the gate verifies its answer, or the tries are used up."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from burnish._actions.context import Context
from burnish._actions.fix.candidates import Candidate, candidate_from
from burnish._actions.fix.feedback import feedback_kind
from burnish._actions.fix.prompt import Prompt, Request, prompt_for
from burnish._actions.fix.solution import Attempt, OnAttempt, Solution
from burnish._core.diffs import changed_lines
from burnish._core.finding_matches import identity, relocated
from burnish._core.findings import Check, Finding
from burnish._core.progress import Step
from burnish._core.snapshot import Snapshot
from burnish._core.wording import counted, shortened
from burnish._llm.changes import EDITS_SCHEMA
from burnish._llm.errors import ModelError, NoChangeError, PromptSizeError, ReplyError
from burnish._llm.model import Model, Reply
from burnish._verify.claim import Verdict

_TEMPERATURE_STEP = 0.1
_HOTTEST = 1.0
_LONGEST_DIAGNOSIS = 500
_ORDER = (Check.COMPILE, Check.TESTS, Check.PMD)


@dataclass
class _Rejection:
    reasons: Sequence[str] = ()
    snapshot: Snapshot | None = None
    # A check refused it, so the reasons are about code that the next prompt will not show.
    was_run: bool = False


@dataclass
class Dialogue:
    """Works on `problems`, which are findings of the solution's start."""

    context: Context
    model: Model
    solution: Solution
    problems: Sequence[Finding]
    asked_for: str | None = None
    on_attempt: OnAttempt | None = None
    # An answer that is not verified yet but worth building on, and the gate's verdict on it.
    draft: tuple[Candidate, Verdict] | None = None
    # The last answer, if it was thrown away.
    _last: _Rejection = field(default_factory=_Rejection)
    _misses: int = 0
    _seen: Counter[object] = field(default_factory=Counter)

    async def run(self, tries: int) -> None:
        """If problems are left, the solution says why."""
        try:
            await self._persist(tries)
            why = f"No answer was verified in {counted(tries, 'attempt')}."
        except ModelError as error:
            why, self.solution.error = str(error), error
        if self.solution.left_of(self.problems):
            refusals = self._last.reasons or (self.draft[1].refusals if self.draft else ())
            last = f" The last answer was refused: {' '.join(refusals[:2])}" if refusals else ""
            self.solution.reason = why + last

    async def _persist(self, tries: int) -> None:
        """A call that solves some of the problems is not counted as a try."""
        failures = 0
        while (left := self.solution.left_of(self.problems)) and failures < tries:
            self.context.progress(Step(f"Asking {self.model.endpoint.name}", failures, tries))
            request = self._request(left)
            gone = await self._try(request)
            failures += self.solution.left_of(self.problems) == left
            if self.on_attempt:
                kind = feedback_kind(request.findings[0])
                self.on_attempt(Attempt(kind, gone))

    def _request(self, left: list[Finding]) -> Request:
        solution = self.solution
        problems = relocated(left, solution.start, solution.snapshot)
        is_confusing = self._last.was_run and self.model.endpoint.is_small
        request = Request(
            solution.claim.kind,
            solution.snapshot,
            problems,
            intent=solution.claim.intent,
            asked_for=self.asked_for,
            refusals=() if is_confusing else self._last.reasons,
            refused=self._last.snapshot,
            misses=self._misses,
        )
        if self.draft is None:
            return request
        candidate, verdict = self.draft
        return replace(
            request,
            snapshot=candidate.snapshot,
            findings=verdict.findings,
            goal=problems,
            before=solution.snapshot,
        )

    async def _try(self, request: Request) -> bool:
        """Whether the error that the model was told of went away."""
        left = self.solution.left_of(self.problems)
        try:
            candidate = await self._answer(request, self._temperature(request))
        except ReplyError as error:
            self._last = _Rejection([str(error)])
            self._misses += 1
            return False
        verdict = await self.solution.offer(self.context, candidate, self.problems)
        gone = _is_gone(request.findings[0], verdict)
        if self.solution.left_of(self.problems) != left:
            self._last, self.draft, self._misses = _Rejection(), None, 0
        elif self._is_worth_building_on(request, verdict, gone):
            self._last, self.draft = _Rejection(), (candidate, verdict)
            self._misses += not gone
        else:
            self._last = _Rejection(verdict.refusals, candidate.snapshot, bool(verdict.findings))
            self.draft = None
            self._misses += 1
        return gone

    def _temperature(self, request: Request) -> float:
        """It starts at 0, and rises each time that the same error comes up again."""
        error = frozenset(map(identity, request.findings))
        self._seen[error] += 1
        return min((self._seen[error] - 1) * _TEMPERATURE_STEP, _HOTTEST)

    async def _answer(self, request: Request, temperature: float) -> Candidate:
        prompt, reply = await self._ask(request, temperature)
        try:
            return await self._read(prompt, reply)
        except NoChangeError:
            # A small model often names the cause, and has to be told to act on it.
            diagnosis = shortened(reply.text.partition("```")[0], _LONGEST_DIAGNOSIS)
            if not (self.model.endpoint.is_small and diagnosis):
                raise
        return await self._read(
            *await self._ask(replace(request, diagnosis=diagnosis), temperature)
        )

    async def _ask(self, request: Request, temperature: float) -> tuple[Prompt, Reply]:
        schema = None if self.model.endpoint.is_small else EDITS_SCHEMA
        top_p = self.context.settings.top_p
        while True:
            prompt = await prompt_for(self.context, self.model, request)
            did_fit = self.model.fits(prompt.text)
            try:
                reply = await self.model.ask(
                    prompt.text, temperature=temperature, top_p=top_p, schema=schema
                )
            except PromptSizeError:
                # The server has less room than we thought, which the model has now noted.
                if not did_fit:
                    raise
            else:
                return prompt, reply

    async def _read(self, prompt: Prompt, reply: Reply) -> Candidate:
        async def laid_on(current: Candidate) -> Candidate:
            return await candidate_from(
                self.context,
                current.snapshot,
                reply,
                prompt.views,
                current.dependencies,
                self.solution.start,
            )

        if self.draft is None:
            return await laid_on(self.solution.best)
        try:
            return await laid_on(self.draft[0])
        except ReplyError as error:
            # It may quote the code as it was before its last change.
            try:
                return await laid_on(self.solution.best)
            except ReplyError:
                raise error from None

    def _is_worth_building_on(self, request: Request, verdict: Verdict, gone: bool) -> bool:
        """Yes if it got further. If not, it is patched once before the model starts afresh."""
        if not verdict.findings:
            return False
        if gone and not any(_is_on_a_new_line(f, request, verdict) for f in verdict.findings):
            return True
        return self.draft is None and not self.model.endpoint.is_small


def _is_gone(told: Finding, verdict: Verdict) -> bool:
    if verdict.ok:
        return True
    if not verdict.findings or _ORDER.index(verdict.findings[0].check) < _ORDER.index(told.check):
        return False
    return identity(told) not in map(identity, verdict.findings)


def _is_on_a_new_line(finding: Finding, request: Request, verdict: Verdict) -> bool:
    if finding.path not in request.snapshot.files or finding.path not in verdict.candidate.files:
        return True
    old, new = (each.source(finding.path).text for each in (request.snapshot, verdict.candidate))
    return finding.span.line in changed_lines(old, new)
