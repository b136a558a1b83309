"""Speed may not change an answer: after random edits, results are those of a new checker."""

import asyncio
import random
from dataclasses import dataclass, replace

import pytest

from burnish._checks.checker import Checker
from burnish._checks.compiling.compiler import Compiler
from burnish._checks.mutation.mutator import Mutator
from burnish._checks.pmd import Pmd
from burnish._checks.testing.messages import Batch
from burnish._checks.testing.tester import Tester
from burnish._core.folders import cache_folder, project_key
from burnish._core.progress import no_progress
from burnish._core.settings.checks import PmdSettings
from tests.support.polling import eventually
from tests.support.random_edits import RandomProject

STEPS = 14


@dataclass(frozen=True)
class Answers:
    compile: object
    pmd: object
    tests: object
    coverage: object
    verdicts: object


def answers_of(compilation, pmd, run, mutation):
    # Which of two detecting tests comes first is up to the order of trying them.
    detected = {"timed_out": "killed"}
    return Answers(
        compilation.result,
        pmd,
        run.result.model_copy(update={"early": False}),
        {path: run.coverage(path) for path in compilation.source_paths(test=False)},
        {r.mutant: detected.get(r.verdict, r.verdict) for r in mutation.results},
    )


async def warm_answers(checker, snapshot, settle=False):
    compilation = await checker.compile(snapshot)
    run = await (checker.tests if settle else checker.early_tests)(compilation)
    return answers_of(compilation, await checker.pmd(compilation), run, await checker.mutation(run))


async def cold_answers(checker, snapshot):
    """With nothing remembered. The JVMs are shared, as starting them would take most time."""
    jvms = checker.jvms
    compilation = await Compiler(checker.model, jvms).compile(snapshot, no_progress)
    pmd = await Pmd(PmdSettings(), jvms).check(compilation, None, no_progress)
    run = await Tester(Batch.limited_to(60), jvms).test(compilation, False, no_progress)
    mutation = await Mutator(jvms).check(run, None, None, (1, 1), None, no_progress, extras=False)
    return answers_of(compilation, pmd, run, mutation)


@pytest.mark.parametrize("seed", range(3))
async def test_results_after_random_edits_are_those_of_a_cold_run(checker, sources, seed):
    chance = random.Random(seed)
    project = RandomProject(chance)
    for _ in range(STEPS):
        project.edit()
        # An editor gives up on many snapshots half way.
        abandoned = asyncio.create_task(
            warm_answers(checker, sources().with_texts(project.files()))
        )
        await asyncio.sleep(chance.random() / 5)
        abandoned.cancel()
        project.edit()
        snapshot = sources().with_texts(project.files())
        assert await warm_answers(checker, snapshot) == await cold_answers(checker, snapshot)


async def test_a_second_checker_starts_from_the_first_ones_results(
    empty, engine, sources, tmp_path
):
    project = RandomProject(random.Random(0))
    snapshot = sources().with_texts(project.files())

    def reopened():
        return Checker(tmp_path, empty.model, engine, keep_results=True)

    async with reopened() as first:
        expected = await warm_answers(first, snapshot, settle=True)
    async with reopened() as second:
        second.jvms.sandbox = lambda *_: pytest.fail("A JVM was wanted.")
        assert await warm_answers(second, replace(snapshot), settle=True) == expected
    project.edit()
    snapshot = sources().with_texts(project.files())
    async with reopened() as third:
        expected = await warm_answers(third, snapshot)
    assert expected == await cold_answers(empty.checker, snapshot)


async def test_results_are_saved_before_the_checker_closes(empty, engine, sources, tmp_path):
    snapshot = sources(A="class A { int x = y; }")
    async with Checker(tmp_path, empty.model, engine, keep_results=True) as first:
        expected = (await first.compile(snapshot)).result
        await eventually((cache_folder() / "results" / project_key(tmp_path)).exists)
        async with Checker(tmp_path, empty.model, engine, keep_results=True) as second:
            second.jvms.sandbox = lambda *_: pytest.fail("A JVM was wanted.")
            assert (await second.compile(replace(snapshot))).result == expected


async def test_a_corrupt_cache_is_rebuilt(empty, engine, sources, tmp_path):
    snapshot = sources(A="class A { int x = y; }")
    results = []
    for _ in range(2):
        async with Checker(tmp_path, empty.model, engine, keep_results=True) as checker:
            results.append((await checker.compile(snapshot)).result)
        kept = cache_folder() / "results" / project_key(tmp_path)
        kept.write_bytes(kept.read_bytes()[:-20])
    assert results[0] == results[1]
    assert results[0].status == "failed"
