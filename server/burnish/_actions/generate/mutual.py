"""Mutual validation: candidates and tests, none of them trusted, are judged by each other."""

import asyncio
from collections import Counter
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from math import ceil

from burnish._actions.cover.host import Host, find_host
from burnish._actions.cover.screening import Screening
from burnish._actions.cover.target import NothingToDoError
from burnish._actions.generate.checking import Checked, check
from burnish._actions.generate.history import Stage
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
from burnish._syntax.testing.assertions import in_library
from burnish._syntax.testing.cases import TestCase

_MOST_QUESTIONS = 2


@dataclass(frozen=True)
class _Candidate:
    version: Version
    # How many lines of attempts came to this code.
    count: int
    row: Row


async def mutual(work: Work) -> None:
    sampled = await _sample_candidates(work)
    sound = [each for each in sampled if each.ok]
    if not sound:
        best = max(sampled, key=lambda each: each.rank, default=None)
        work.history.add(Stage.SELECTION, best.version if best else None)
        return
    first, assignment = sound[0], work.assignment
    assert first.run is not None
    if work.history.answer is not first.version:
        work.history.add(Stage.COMPILE, first.version)
    try:
        snapshot = first.version.on(assignment.start)
        host = find_host(
            snapshot, assignment.place.module, first.version.path, assignment.closed_tests
        )
    except NothingToDoError as error:
        work.not_shown.append(f"The candidates could not be compared. {error}")
        return
    mined = await mine_tests(work, host, first.version, first.run)
    if mined.sampled:
        work.shown.append(str(mined))
    tests = list(mined.kept)
    # Were every test used for refining, all candidates would pass all, and none would stand out.
    refined = await _refine(work, host, sound, tests[::2])
    candidates = await _pass_matrix(work, host, [*sound, *refined], tests)
    await _select(work, host, candidates, mined.kept)


async def _sample_candidates(work: Work) -> list[Checked]:
    """They take at most half of the calls. The first reply names the classes and methods."""
    work.announce("Writing candidates")
    settings, calls = work.options.settings, work.model.calls_left
    model = work.model.metered(None if calls is None else ceil(calls / 2))
    start, tries = work.assignment.start, 1 + settings.refinements
    leader = CodeWriter(work, start, tries, is_leading=True, model=model)
    await leader.write_first()
    await _together(work, _write_once, [leader])
    if leader.best is None:
        return []
    leader.like = leader.best.version
    others = [
        CodeWriter(work, start, tries, leader.like, model=model)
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
    work: Work, host: Host, candidates: Sequence[Checked], tests: Sequence[TestCase]
) -> list[Checked]:
    """The improved versions. The originals stay in the race, as a test may have been wrong."""
    if not tests:
        return []
    work.announce("Refining the candidates")
    start, calls = work.assignment.start, work.model.calls_left
    model = work.model.metered(None if calls is None else max(calls - _MOST_QUESTIONS, 0))
    ground = host.holding(tests, start)[0]
    distinct = {each.version.essence: each.version for each in candidates}.values()
    originals = [await check(work, version, ground) for version in distinct]
    tries = work.options.settings.refinements
    writers = [
        CodeWriter(work, ground, tries, each.version, best=each, model=model) for each in originals
    ]
    await _together(work, _develop, writers)
    improved = [
        await check(work, writer.best.version, start)
        for writer, original in zip(writers, originals, strict=True)
        if writer.best and writer.best.rank > original.rank
    ]
    return [each for each in improved if each.ok]


async def _pass_matrix(
    work: Work, host: Host, candidates: Sequence[Checked], tests: Sequence[TestCase]
) -> list[_Candidate]:
    work.announce("Running every candidate on every test")
    counts = Counter(each.version.essence for each in candidates)
    distinct = {each.version.essence: each for each in reversed(candidates)}

    async def run(checked: Checked) -> _Candidate:
        assert checked.run is not None
        version = checked.version
        screening = Screening(await work.context_with(version.dependencies), checked.run, host, ())
        await screening.hold(tests)
        passed = {ran.case for ran in screening.ran if ran.result.status == "passed"}
        return _Candidate(version, counts[version.essence], tuple(t in passed for t in tests))

    return await gather(run(distinct[essence]) for essence in counts)


async def _select(
    work: Work, host: Host, candidates: Sequence[_Candidate], tests: dict[TestCase, int]
) -> None:
    rows, counts = [each.row for each in candidates], [each.count for each in candidates]
    chosen = first_choices(PassMatrix(rows, counts, list(tests.values())))
    best = sorted((candidates[index] for index in chosen), key=lambda each: -each.count)
    answers: list[TestCase] = []

    def adopt(stage: Stage) -> None:
        start, winner = work.assignment.start, best[0]
        passed = [test for test, passes in zip(tests, winner.row, strict=True) if passes]
        cases = [in_library(test, host.style) for test in (*passed, *answers)]
        snapshot = host.holding(cases, winner.version.on(start))[0]
        work.history.add(stage, winner.version.becoming(snapshot, start))

    adopt(Stage.SELECTION)
    examples = "\n".join(test.text for test in tests)
    try:
        for _ in range(_MOST_QUESTIONS):
            rivals = [
                each for each in best if each.version.dependencies == best[0].version.dependencies
            ]
            versions = [each.version for each in rivals]
            if len(rivals) < 2 or not (settled := await settle(work, host, versions, examples)):
                break
            best = [rivals[index] for index in settled.left]
            answers += filter(None, [settled.test])
            adopt(Stage.QUESTION)
    finally:
        _report(work, candidates, best[0], list(tests))


def _report(
    work: Work, candidates: Sequence[_Candidate], winner: _Candidate, tests: Sequence[TestCase]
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
