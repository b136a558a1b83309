"""Test quality mining: sample tests, filter them, and keep what the model derives again."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from burnish._actions.cover.host import Host
from burnish._actions.cover.reading import tests_in_reply
from burnish._actions.cover.screening import RanTest, Screening, by_run
from burnish._actions.generate.briefing import prompt
from burnish._actions.generate.expectations import Blanked, answers_in, blanked, same_value
from burnish._actions.generate.version import Version
from burnish._actions.generate.work import Work
from burnish._actions.generate.writer import SAMPLED_TEMPERATURE
from burnish._checks.checker import TestRun
from burnish._core.concurrency import gather
from burnish._core.wording import counted
from burnish._syntax.source import parse
from burnish._syntax.testing.cases import TestCase
from burnish._syntax.testing.receivers import with_receivers
from burnish._syntax.testing.words import essence, free_name

_TESTS_A_SAMPLE = 8
_TESTS_A_DERIVATION = 8
_RERUNS = 2


@dataclass
class Mined:
    sampled: int = 0
    # They do not compile, assert nothing, or are flaky.
    unusable: int = 0
    # How often each was sampled. The model derived their expected values a second time.
    confirmed: dict[TestCase, int] = field(default_factory=dict)
    contradicted: dict[TestCase, int] = field(default_factory=dict)
    # It gave no second value for these.
    unconfirmed: dict[TestCase, int] = field(default_factory=dict)

    @property
    def kept(self) -> dict[TestCase, int]:
        """With no second opinion on any test, doubtful tests are better than none."""
        return self.confirmed or self.unconfirmed

    def __str__(self) -> str:
        return (
            f"Of {counted(self.sampled, 'distinct test')} from the model, {self.unusable} were "
            f"unusable. Asked again without its first answers, it confirmed {len(self.confirmed)}, "
            f"contradicted {len(self.contradicted)} and left {len(self.unconfirmed)} open."
        )


async def mine_tests(work: Work, host: Host, subject: Version, run: TestRun) -> Mined:
    """`subject` and its `run` give the declarations to compile against. Its code is not shown."""
    work.announce("Sampling tests")
    samples = range(work.options.settings.test_samples)
    sampled = await gather(_sample(work, host, subject) for _ in samples)
    counts = _distinct([case for cases in sampled for case in cases], host)
    usable = await _usable(work, host, subject, run, list(counts))
    mined = Mined(len(counts), len(counts) - len(usable))

    work.announce("Deriving the tests' expected values again")
    starts = range(0, len(usable), _TESTS_A_DERIVATION)
    batches = [usable[start : start + _TESTS_A_DERIVATION] for start in starts]
    verdicts = await gather(_derive(work, subject, batch) for batch in batches)
    piles = {True: mined.confirmed, False: mined.contradicted, None: mined.unconfirmed}
    for case, verdict in zip(usable, (v for batch in verdicts for v in batch), strict=True):
        piles[verdict][case] = counts[case]
    return mined


async def _sample(work: Work, host: Host, subject: Version) -> list[TestCase]:
    text = prompt(
        work.model,
        work.assignment,
        "tests",
        interface=subject,
        host=host,
        count=_TESTS_A_SAMPLE,
    )
    reply = await work.ask_if_affordable(text, SAMPLED_TEMPERATURE)
    snapshot = subject.on(work.assignment.start)
    # Expected values are read from the framework's own assertions.
    plain = replace(host, style=replace(host.style, assertions="framework"))
    cases = tests_in_reply(snapshot, subject.path, plain, reply)[: 2 * _TESTS_A_SAMPLE]
    file = parse(snapshot.source(subject.path).text)
    return [with_receivers(case, file) for case in cases]


def _distinct(cases: Sequence[TestCase], host: Host) -> Counter[TestCase]:
    """Tests that differ only in name count as one. The others get names of their own."""
    taken = host.taken_names()
    by_body: dict[str, TestCase] = {}
    counts: Counter[TestCase] = Counter()
    for case in cases:
        body = essence(case.renamed("test").whole_text)
        if body not in by_body:
            by_body[body] = case.renamed(free_name(case.name, taken))
            taken.add(by_body[body].name)
        counts[by_body[body]] += 1
    return counts


async def _usable(
    work: Work, host: Host, subject: Version, run: TestRun, cases: list[TestCase]
) -> list[TestCase]:
    context = await work.context_with(subject.dependencies)
    screening = Screening(context, run, host, ())
    await screening.hold(cases)
    steady = set()
    for shared, together in by_run([ran for ran in screening.ran if _calls_subject(ran, subject)]):
        # Running into a limit again would be slow, and is seldom chance.
        quick = [ran.result for ran in together if not _hit_a_limit(ran)]
        outcomes = {(ran.result.id, ran.result.status) for ran in together}
        for seed in range(_RERUNS if quick else 0):
            again = await context.checker.rerun(shared.compilation, quick, seed)
            outcomes |= {(result.id, result.status) for result in again}
        seen = Counter(test_id for test_id, _ in outcomes)
        steady |= {ran.case for ran in together if seen[ran.result.id] == 1}
    return [case for case in cases if case in steady]


def _hit_a_limit(ran: RanTest) -> bool:
    return any(failure.kind.endswith("-limit") for failure in ran.result.failures)


def _calls_subject(ran: RanTest, subject: Version) -> bool:
    """A model may test a copy of the method that it wrote beside the test."""
    return _hit_a_limit(ran) or any(ran.run.coverage(subject.path, [ran.result]).lines.values())


async def _derive(work: Work, subject: Version, cases: Sequence[TestCase]) -> list[bool | None]:
    """For each test, whether the model comes to the same values again. `None` if it gives none."""
    file = parse(subject.on(work.assignment.start).source(subject.path).text)
    names = {member.name for member in (*file.types, *file.methods)}
    blanks: list[Blanked | None] = []
    for case in cases:
        asked = sum(len(blank.expected) for blank in blanks if blank)
        blanks.append(blanked(case.text, names, asked + 1))
    if not any(blanks):
        return [None] * len(cases)
    shared = dict.fromkeys(piece.text for case in cases for piece in case.support)
    text = prompt(
        work.model,
        work.assignment,
        "derive",
        interface=subject,
        # A helper that asserts holds expected values of its own.
        setup=[piece for piece in shared if "assert" not in piece],
        blanks=[blank for blank in blanks if blank],
    )
    answers = answers_in(await work.ask_if_affordable(text))
    return [_agrees(blank, answers) if blank else None for blank in blanks]


def _agrees(blank: Blanked, answers: dict[int, str]) -> bool | None:
    given = {number: value for number, value in blank.expected.items() if number in answers}
    if not all(same_value(value, answers[number]) for number, value in given.items()):
        return False
    return True if given == blank.expected else None
