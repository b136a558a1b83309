"""The one loop in which every action asks the model, verifies its answer, and asks again."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Hashable
from dataclasses import dataclass
from typing import Any, Generic, NamedTuple, TypeVar

from burnish._core.progress import Progress, Step
from burnish._llm.errors import PromptSizeError, ReplyError
from burnish._llm.model import Model, Reply

_TEMPERATURE_STEP = 0.1
_HOTTEST = 1.0

_Answer = TypeVar("_Answer")


class Goal(NamedTuple):
    """What the next attempt is for."""

    # Shown as progress. Each title has `tries` of its own.
    title: str
    tries: int
    # Equal to an earlier one if the same trouble has come back.
    trouble: Hashable


@dataclass(kw_only=True)
class RetryLoop(ABC, Generic[_Answer]):
    """An action says what is left to do, what to ask, how to read a reply and how to verify it.

    It keeps its best answer itself, so a `ModelError`, which ends the loop, loses nothing.
    """

    model: Model
    top_p: float | None = None
    schema: dict[str, Any] | None = None
    # Nothing is read of a reply but its first block of code.
    takes_one_block: bool = False
    # Why the last reply could not be used, if so. It is written for the model.
    complaint: str = ""
    _temperature: float = 0

    @abstractmethod
    def goal(self) -> Goal | None:
        """`None` ends the loop."""

    @abstractmethod
    async def prompt(self) -> str:
        """The fullest that fits the model."""

    @abstractmethod
    async def read(self, reply: Reply) -> _Answer:
        """Raises `ReplyError`."""

    @abstractmethod
    async def verify(self, answer: _Answer | None) -> bool:
        """`None` is an unusable reply. Says whether the attempt has earned its try back."""

    async def run(self, progress: Progress) -> None:
        """The temperature starts at 0, and rises each time that the same trouble comes back."""
        used: Counter[str] = Counter()
        seen: Counter[Hashable] = Counter()
        while (goal := self.goal()) and used[goal.title] < goal.tries:
            progress(Step(goal.title, used[goal.title], goal.tries))
            is_free = await self.attempt(min(seen[goal.trouble] * _TEMPERATURE_STEP, _HOTTEST))
            used[goal.title] += not is_free
            seen[goal.trouble] += 1

    async def attempt(self, temperature: float) -> bool:
        self._temperature = temperature
        try:
            answer, self.complaint = await self.read(await self.ask()), ""
        except ReplyError as error:
            answer, self.complaint = None, str(error)
        return await self.verify(answer)

    async def ask(self) -> Reply:
        while True:
            prompt = await self.prompt()
            did_fit = self.model.fits(prompt)
            try:
                return await self.model.ask(
                    prompt,
                    temperature=self._temperature,
                    top_p=self.top_p,
                    schema=self.schema,
                    takes_one_block=self.takes_one_block,
                )
            except PromptSizeError:
                # If it did, the server has less room than we thought, and the next one is smaller.
                if not did_fit or self.model.fits(prompt):
                    raise
