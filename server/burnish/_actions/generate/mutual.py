"""Mutual validation: candidates and tests, none of them trusted, are judged by each other."""

import asyncio
from collections import Counter
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from math import ceil

from burnish._actions.cover.target import NothingToDoError
from burnish._actions.generate.history import Stage
from burnish._actions.generate.language import C, Case, Checked, Language, Suite
from burnish._actions.generate.later_loops import MODEL_TESTS
from burnish._actions.generate.mining import mine_tests
from burnish._actions.generate.questions import settle
from burnish._actions.generate.selectors import PassMatrix, Row, first_choices
from burnish._actions.generate.version import Version
from burnish._actions.generate.work import Work
from burnish._actions.generate.writer import CodeWriter
from burnish._core.concurrency import gather
from burnish._core.wording import counted, listed
from burnish._llm.errors import BudgetError

_MOST_QUESTIONS = 2


@dataclass(frozen=True)
class _Candidate:
    version: Version
    # How many lines of attempts came to this code.
    count: int
    row: Row


async def mutual(language: Language[C]) -> None:
    work = language.work
    sampled = await _sample_candidates(language)
    sound = [each.version for each in sampled if each.ok]
    if not sound:
        best = max(sampled, key=lambda each: each.rank, default=None)
        work.history.add(Stage.SELECTION, best.version if best else None)
        return
    if work.history.answer is not sound[0]:
        work.history.add(Stage.COMPILE, sound[0])
    try:
        suite = language.suite(sound[0])
    except NothingToDoError as error:
        work.not_shown.append(f"The candidates could not be compared. {error}")
        return
    mined = await mine_tests(suite)
    if mined.sampled:
        work.shown.append(str(mined))
    tests = list(mined.kept)
    # Were every test used for refining, all candidates would pass all, and none would stand out.
    refined = await _refine(language, suite, sound, tests[::2])
    candidates = await _pass_matrix(language, suite, [*sound, *refined], tests)
    await _select(suite, candidates, mined.kept)


async def _sample_candidates(language: Language[C]) -> list[Checked]:
    """They take at most half of the calls. The first reply names the classes and methods."""
    work = language.work
    work.announce("Writing candidates")
    settings, calls = work.options.settings, work.model.calls_left
    model = work.model.metered(None if calls is None else ceil(calls / 2))
    start, tries = work.assignment.start, 1 + settings.refinements
    leader = CodeWriter(language, start, tries, is_leading=True, model=model)
    await leader.write_first()
    await _together(work, _write_once, [leader])
    if leader.best is None:
        return []
    leader.like = leader.best.version
    others = [
        CodeWriter(language, start, tries, leader.like, model=model)
        for _ in range(1, settings.candidates)
    ]
    await _together(work, _develop, [leader, *others])
    return [writer.best for writer in (leader, *others) if writer.best]


async def _write_once(writer: CodeWriter) -> None:
    while writer.best is None and writer.calls_left > 0:
        await writer.write(Stage.COMPILE, is_sampled=True)


async def _develop(writer: CodeWriter) -> None:
    await _write_once(writer)
    if writer.best:
        await writer.fix(writer.best)


async def _refine(
    language: Language[C], suite: Suite[C], candidates: Sequence[Version], tests: Sequence[C]
) -> list[Version]:
    """The improved versions. The originals stay in the race, as a test may have been wrong."""
    if not tests:
        return []
    work = language.work
    work.announce("Refining the candidates")
    start, calls = work.assignment.start, work.model.calls_left
    model = work.model.metered(None if calls is None else max(calls - _MOST_QUESTIONS, 0))
    ground = suite.holding(tests, start)
    distinct = {language.essence(each): each for each in candidates}.values()
    originals = [await language.check(version, ground) for version in distinct]
    tries = work.options.settings.refinements
    writers = [
        CodeWriter(language, ground, tries, each.version, best=each, model=model)
        for each in originals
    ]
    await _together(work, _develop, writers)
    improved = [
        await language.check(writer.best.version, start)
        for writer, original in zip(writers, originals, strict=True)
        if writer.best and writer.best.rank > original.rank
    ]
    return [each.version for each in improved if each.ok]


async def _pass_matrix(
    language: Language[C], suite: Suite[C], candidates: Sequence[Version], tests: Sequence[C]
) -> list[_Candidate]:
    language.work.announce("Running every candidate on every test")
    counts = Counter(map(language.essence, candidates))
    distinct = {language.essence(each): each for each in reversed(candidates)}

    async def run(version: Version, count: int) -> _Candidate:
        passed = await suite.passed_by(version, tests)
        return _Candidate(version, count, tuple(test in passed for test in tests))

    return await gather(run(distinct[essence], count) for essence, count in counts.items())


async def _select(suite: Suite[C], candidates: Sequence[_Candidate], tests: dict[C, int]) -> None:
    work = suite.work
    rows, counts = [each.row for each in candidates], [each.count for each in candidates]
    chosen = first_choices(PassMatrix(rows, counts, list(tests.values())))
    best = sorted((candidates[index] for index in chosen), key=lambda each: -each.count)
    answers: list[C] = []

    def adopt(stage: Stage) -> None:
        start, winner = work.assignment.start, best[0]
        passed = [test for test, passes in zip(tests, winner.row, strict=True) if passes]
        cases = [suite.in_style(test) for test in (*passed, *answers)]
        snapshot = suite.holding(cases, winner.version.on(start))
        work.history.add(stage, winner.version.becoming(snapshot, start))

    adopt(Stage.SELECTION)
    examples = "\n".join(test.text for test in tests)
    try:
        for _ in range(_MOST_QUESTIONS):
            rivals = [
                each for each in best if each.version.dependencies == best[0].version.dependencies
            ]
            versions = [each.version for each in rivals]
            if len(rivals) < 2 or not (settled := await settle(suite, versions, examples)):
                break
            best = [rivals[index] for index in settled.left]
            answers += filter(None, [settled.test])
            adopt(Stage.QUESTION)
    finally:
        _report(work, candidates, best[0], list(tests))


def _report(
    work: Work, candidates: Sequence[_Candidate], winner: _Candidate, tests: Sequence[Case]
) -> None:
    total = counted(sum(each.count for each in candidates), "candidate")
    if not tests:
        work.not_shown.append(f"That it is the best of {total}: no test from the model was kept.")
        return
    agreeing = sum(each.count for each in candidates if each.row == winner.row)
    work.shown.append(
        f"{agreeing} of {total} agreed on every test, and passed {sum(winner.row)} of the "
        f"{counted(len(tests), 'test')} that were kept. This is one of them."
    )
    failed = [f"`{t.name}`" for t, passes in zip(tests, winner.row, strict=True) if not passes]
    if failed:
        work.not_shown.append(f"That the model's tests which it fails are wrong: {listed(failed)}.")
    work.not_shown.append(MODEL_TESTS)


async def _together(
    work: Work, step: Callable[[CodeWriter], Awaitable[None]], writers: Sequence[CodeWriter]
) -> None:
    """A few at a time. One that runs out of calls ends with what it has."""
    room = asyncio.Semaphore(work.options.settings.concurrency)

    async def run(writer: CodeWriter) -> None:
        async with room:
            try:
                await step(writer)
            except BudgetError:
                work.budget_spent = True

    await gather(map(run, writers))
