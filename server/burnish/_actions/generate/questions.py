"""Where the best candidates still differ, asks which of their answers is meant."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from burnish._actions.cover.host import Host
from burnish._actions.generate.briefing import prompt
from burnish._actions.generate.options import Question
from burnish._actions.generate.version import Version
from burnish._actions.generate.work import Work
from burnish._search.witnesses import find_disagreement
from burnish._syntax.testing.cases import TestCase

_STATED = re.compile(r"(?i:answer)(?: is)?\W*\b([ABC])\b")
_OPTION = re.compile(r"^\W*([ABC])(?:[.)]|\W*$)", re.MULTILINE)


@dataclass(frozen=True)
class Settled:
    # The indexes of the versions that give the answer that was chosen.
    left: list[int]
    # It pins that answer.
    test: TestCase | None


async def settle(
    work: Work, host: Host, versions: Sequence[Version], examples: str
) -> Settled | None:
    """`None` if no difference was found, or if nobody decided it. The evidence says which."""
    work.announce("Searching for an input on which the best candidates differ")
    start, stub = work.assignment.start, work.assignment.stub
    context = await work.context_with(versions[0].dependencies)
    found = await find_disagreement(
        context.checker,
        [await context.checker.compile(version.on(start)) for version in versions],
        versions[0].path,
        methods=[stub.find(start)[1].name] if stub else [],
        examples=f"{work.assignment.intent}\n{examples}",
        style=host.style,
        seed=context.settings.seed,
    )
    if found is None:
        work.shown.append(f"A search found no input that tells the best {len(versions)} apart.")
        return None
    summaries = [behaviour.summary for behaviour in found.behaviours]
    first, second = [summary for summary, _ in Counter(summaries).most_common(2)]
    call = f"`{found.call}`" + (f" after `{' '.join(found.setup)}`" if found.setup else "")
    question = Question(f"What should {call} do?", (first, second))
    who, choice = await _decide(work, versions[0], question)
    if choice is None:
        work.not_shown.append(
            f"What {call} should do: one candidate {first}, and an equally good one {second}."
        )
        return None
    meant, other = question.answers[choice], question.answers[1 - choice]
    work.shown.append(f"{who} chose that {call} {meant}, where another candidate {other}.")
    left = [index for index, summary in enumerate(summaries) if summary == meant]
    test = found.behaviours[left[0]].test
    return Settled(left, test.as_case(host.style) if test else None)


async def _decide(work: Work, interface: Version, question: Question) -> tuple[str, int | None]:
    if work.options.ask:
        work.announce("Waiting for your answer")
        if (choice := await work.options.ask(question)) is not None:
            return "You", choice
    work.announce("Asking the model which answer is meant")
    text = prompt(work.model, work.assignment, "question", interface=interface, question=question)
    return "The model", choice_in(await work.ask_if_affordable(text))


def choice_in(reply: str) -> int | None:
    """The last stated answer, else the option that the reply opens with, if it lists no other."""
    opening = _OPTION.findall(reply) if _OPTION.match(reply) else []
    letters = _STATED.findall(reply) or (opening if len(opening) == 1 else [])
    return {"A": 0, "B": 1}.get(letters[-1]) if letters else None
