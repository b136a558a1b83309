"""Asking a model for tests, and asking again with what was wrong with them."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field

from burnish._actions.cover.briefing import brief
from burnish._actions.cover.draft import Draft, Origin
from burnish._actions.cover.reading import tests_in_reply
from burnish._actions.cover.review import review
from burnish._actions.cover.trial import Rejected
from burnish._core.progress import Step
from burnish._core.wording import listed
from burnish._llm.errors import PromptSizeError
from burnish._llm.model import Model, Reply
from burnish._syntax.source import Member
from burnish._syntax.testing.cases import TestCase
from burnish._syntax.testing.words import essence

_WARMER_BY = 0.1
_MOST_SIZES = 2
_MOST_REPAIRS_A_CALL = 6
# What the prompts ask for where no test can be written.
_DECLINED = "NO TEST"


@dataclass
class Request:
    """For tests of some members of the class."""

    draft: Draft
    model: Model
    origin: Origin
    title: str
    members: Sequence[Member]
    template: str
    # What the template says is missing, at the time of asking.
    missing: Callable[[Draft, Sequence[Member]], object]
    intent: str = ""
    # The last reply's tests that can be mended, and whether it held any test.
    _repairs: list[Rejected] = field(default_factory=list)
    _was_empty: bool = False
    _seen: set[str] = field(default_factory=set)

    async def run(self, tries: int) -> None:
        draft, temperature = self.draft, 0.0
        for attempt in range(tries):
            draft.context.progress(Step(f"{self.title}, attempt {attempt + 1} of {tries}"))
            reply = await self._ask(temperature)
            if reply is None:
                return
            offered = tests_in_reply(draft.base, draft.target.path, draft.host, reply.text)
            if not offered and _DECLINED in reply.text:
                return
            kept = len(draft.kept)
            self._was_empty = not offered
            await self._judge([case for case in offered if self._is_new(case)])
            lines = {line for member in self.members for line in member.lines}
            is_answered = self.origin == "intent" and not (self._repairs or self._was_empty)
            if is_answered or not draft.open_gaps.on(lines):
                return
            temperature = 0.0 if len(draft.kept) > kept else temperature + _WARMER_BY

    async def _ask(self, temperature: float) -> Reply | None:
        """A server may have less room than it was thought to have, and then the prompt shrinks."""
        for _ in range(_MOST_SIZES):
            if prompt := self.prompt():
                with suppress(PromptSizeError):
                    return await self.model.ask(prompt, temperature=temperature)
        names = listed(f"`{member.name}`" for member in self.members)
        self.draft.obstacles.append(f"{names} would not fit in the model's context.")
        return None

    def prompt(self) -> str | None:
        """`None` if it does not fit."""
        repairs = self._repairs[:_MOST_REPAIRS_A_CALL]
        for count in dict.fromkeys((len(repairs), min(len(repairs), 1), 0)):
            prompt = brief(
                self.draft,
                self.model,
                self.template,
                self.members,
                bodies=self.origin != "intent",
                missing=self.missing(self.draft, self.members),
                intent=self.intent,
                repairs=repairs[:count],
                was_empty=self._was_empty,
            )
            if prompt:
                return prompt
        return None

    def _is_new(self, case: TestCase) -> bool:
        """A test that stands cannot come back with another expected value, past the review."""
        text = essence(case.whole_text)
        is_new = text not in self._seen
        self._seen.add(text)
        return is_new and not any(suspect.is_like(case) for suspect in self.draft.suspects)

    async def _judge(self, cases: list[TestCase]) -> None:
        if not cases:
            return
        judged = await self.draft.offer(cases, self.origin)
        at_fault = await review(self.draft, self.model, judged.failed, self.origin, self.intent)
        self._repairs = [*judged.rejected, *at_fault]
        if self.origin == "mutant":
            self._repairs += [Rejected(case, "passes on the mutants too") for case in judged.idle]
