"""Where the best candidates still differ, asks which of their answers is meant."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Generic

from burnish._actions.generate.language import C, Suite
from burnish._actions.generate.options import Question
from burnish._actions.generate.version import Version

_STATED = re.compile(r"(?i:answer)(?: is)?\W*\b([ABC])\b")
_OPTION = re.compile(r"^\W*([ABC])(?:[.)]|\W*$)", re.MULTILINE)


@dataclass(frozen=True)
class Settled(Generic[C]):
    # The indexes of the versions that give the answer that was chosen.
    left: list[int]
    # It pins that answer.
    test: C | None


async def settle(suite: Suite[C], versions: Sequence[Version], examples: str) -> Settled[C] | None:
    """`None` if no difference was found, or if nobody decided it. The evidence says which."""
    work = suite.work
    work.announce("Searching for an input on which the best candidates differ")
    found = await suite.disagreement(versions, examples)
    if found is None:
        work.shown.append(f"A search found no input that tells the best {len(versions)} apart.")
        return None
    summaries = [summary for summary, _ in found.behaviours]
    first, second = [summary for summary, _ in Counter(summaries).most_common(2)]
    call = found.call
    question = Question(f"What should {call} do?", (first, second))
    who, choice = await _decide(suite, question)
    if choice is None:
        work.not_shown.append(
            f"What {call} should do: one candidate {first}, and an equally good one {second}."
        )
        return None
    meant, other = question.answers[choice], question.answers[1 - choice]
    work.shown.append(f"{who} chose that {call} {meant}, where another candidate {other}.")
    left = [index for index, summary in enumerate(summaries) if summary == meant]
    return Settled(left, found.behaviours[left[0]][1])


async def _decide(suite: Suite[C], question: Question) -> tuple[str, int | None]:
    work = suite.work
    if work.options.ask:
        work.announce("Waiting for your answer")
        if (choice := await work.options.ask(question)) is not None:
            return "You", choice
    work.announce("Asking the model which answer is meant")
    text = suite.prompt("question", question=question)
    return "The model", choice_in(await work.ask_if_affordable(text))


def choice_in(reply: str) -> int | None:
    """The last stated answer, else the option that the reply opens with, if it lists no other."""
    opening = _OPTION.findall(reply) if _OPTION.match(reply) else []
    letters = _STATED.findall(reply) or (opening if len(opening) == 1 else [])
    return {"A": 0, "B": 1}.get(letters[-1]) if letters else None
