"""Test quality mining: sample tests, filter them, and keep what the model derives again."""

import re
from collections import Counter
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field
from typing import Generic

from burnish._actions.generate.language import Blanked, C, Suite
from burnish._actions.generate.writer import SAMPLED_TEMPERATURE
from burnish._core.concurrency import gather
from burnish._core.wording import counted
from burnish._syntax.testing.words import free_name

TESTS_A_SAMPLE = 8
_TESTS_A_DERIVATION = 8
_ANSWER = re.compile(r"^[^\w\n]*(?:ask\()?(\d+)\)?[*\"]*\s*[:=.)]\**[ \t]*(\S.*)$", re.MULTILINE)


@dataclass
class Mined(Generic[C]):
    sampled: int = 0
    # They do not compile, assert nothing, or are flaky.
    unusable: int = 0
    # How often each was sampled. The model derived their expected values a second time.
    confirmed: dict[C, int] = field(default_factory=dict)
    contradicted: dict[C, int] = field(default_factory=dict)
    # It gave no second value for these.
    unconfirmed: dict[C, int] = field(default_factory=dict)

    @property
    def kept(self) -> dict[C, int]:
        """With no second opinion on any test, doubtful tests are better than none."""
        return self.confirmed or self.unconfirmed

    def __str__(self) -> str:
        return (
            f"Of {counted(self.sampled, 'distinct test')} from the model, {self.unusable} were "
            f"unusable. Asked again without its first answers, it confirmed {len(self.confirmed)}, "
            f"contradicted {len(self.contradicted)} and left {len(self.unconfirmed)} open."
        )


async def mine_tests(suite: Suite[C]) -> Mined[C]:
    work = suite.work
    work.announce("Sampling tests")
    sampled = await gather(_sample(suite) for _ in range(work.options.settings.test_samples))
    counts = distinct(suite, [case for cases in sampled for case in cases])
    usable = await suite.usable(list(counts))
    mined: Mined[C] = Mined(len(counts), len(counts) - len(usable))

    work.announce("Deriving the tests' expected values again")
    piles = {True: mined.confirmed, False: mined.contradicted, None: mined.unconfirmed}
    for case, verdict in zip(usable, await second_opinions(suite, usable), strict=True):
        piles[verdict][case] = counts[case]
    return mined


def distinct(suite: Suite[C], cases: Sequence[C]) -> Counter[C]:
    """Tests that differ only in name count as one. The others get names of their own."""
    taken = suite.taken_names()
    by_body: dict[Hashable, C] = {}
    counts: Counter[C] = Counter()
    for case in cases:
        body = suite.essence(case)
        if body not in by_body:
            by_body[body] = case.renamed(free_name(case.name, taken))
            taken.add(by_body[body].name)
        counts[by_body[body]] += 1
    return counts


async def second_opinions(suite: Suite[C], cases: Sequence[C]) -> list[bool | None]:
    """For each test, whether the model comes to the same values again. `None` if it gives none."""
    starts = range(0, len(cases), _TESTS_A_DERIVATION)
    batches = await gather(_derive(suite, cases[at : at + _TESTS_A_DERIVATION]) for at in starts)
    return [verdict for batch in batches for verdict in batch]


def answers_in(reply: str) -> dict[int, str]:
    """The last line of the form `NUMBER: VALUE` counts, as a model may think aloud first."""
    return {int(number[:9]): value.strip("`*;, \r") for number, value in _ANSWER.findall(reply)}


async def _sample(suite: Suite[C]) -> list[C]:
    prompt = suite.prompt("tests", count=TESTS_A_SAMPLE)
    reply = await suite.work.ask_if_affordable(prompt, SAMPLED_TEMPERATURE)
    return suite.read(reply)[: 2 * TESTS_A_SAMPLE]


async def _derive(suite: Suite[C], cases: Sequence[C]) -> list[bool | None]:
    blanks: list[Blanked | None] = []
    for case in cases:
        asked = sum(len(blank.expected) for blank in blanks if blank)
        blanks.append(suite.blanked(case, asked + 1))
    if not any(blanks):
        return [None] * len(cases)
    shared = dict.fromkeys(piece for case in cases for piece in suite.support(case))
    prompt = suite.prompt(
        "derive",
        # A helper that asserts holds expected values of its own.
        setup=[piece for piece in shared if "assert" not in piece],
        blanks=[blank for blank in blanks if blank],
    )
    answers = answers_in(await suite.work.ask_if_affordable(prompt))
    return [_agrees(suite, blank, answers) if blank else None for blank in blanks]


def _agrees(suite: Suite[C], blank: Blanked, answers: dict[int, str]) -> bool | None:
    given = {number: value for number, value in blank.expected.items() if number in answers}
    if not all(suite.same_value(value, answers[number]) for number, value in given.items()):
        return False
    return True if given == blank.expected else None
