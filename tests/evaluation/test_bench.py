"""Scoring in the sandbox, and what a strategy may know of a task."""

import pytest

from burnish._actions.generate.options import Strategy
from burnish._core.settings.checks import SandboxSettings
from burnish._core.settings.generate import GenerateSettings
from burnish._core.settings.loops import Loop, LoopSettings
from burnish._evaluation.audit import audit
from burnish._evaluation.benches import open_bench
from burnish._evaluation.datasets import Task
from burnish._evaluation.recipes import Recipe
from tests.evaluation.tasks import HIDDEN_INPUT, REFERENCE_MARK, main_method, right, solution, task
from tests.generate.roles import by_role
from tests.support.model import ScriptedModel

OFF = Loop(enabled=False)
FIRST_TWO = LoopSettings(pmd=OFF, new_tests=OFF, mutation=OFF)


@pytest.fixture(scope="module")
async def bench(engine):
    async with open_bench("java", SandboxSettings(engine=engine.name)) as bench:
        yield bench


async def run(bench, script, fields, strategy=Strategy.LOOPS, loops=FIRST_TWO, **more):
    settings = GenerateSettings(candidates=2, test_samples=1, concurrency=1)
    with ScriptedModel(*script) as server:
        recipe = Recipe(strategy, server.model().endpoint, loops, settings, **more)
        return await bench.run(recipe, Task(**fields), 0), server.prompts


@pytest.mark.parametrize(
    ("body", "verdict"),
    [
        ("return x + 2; } } class Main { void own() {", "passed"),
        ("return x;", "wrong-answer"),
        ("return y;", "compile-error"),
        ("return add(x);", "runtime-error"),
        ("System.exit(0); return 0;", "runtime-error"),
    ],
)
async def test_only_a_hidden_test_that_ran_to_its_end_passes(bench, body, verdict):
    subject = Task(**task(2))

    assert await bench.hidden_verdict(subject, subject.prompt + body + "}}") == verdict


@pytest.mark.parametrize("strategy", Strategy)
async def test_neither_prompts_nor_stopping_depend_on_what_is_hidden(bench, strategy):
    """The same replies are scored once as right and once as wrong, and no prompt differs."""
    replies = {"write": [solution("x + y")], "fix": [solution("x + 2")]}
    if strategy is Strategy.SINGLE:
        replies = {"write": [solution("x + 2")]}
    impossible = task(2, test=main_method("s.add(5) == 0"), canonical_solution="return 0; }}")

    solved, prompts = await run(bench, [by_role(**replies)], task(2), strategy, LoopSettings())
    failed, others = await run(bench, [by_role(**replies)], impossible, strategy, LoopSettings())

    assert (solved.correct, failed.correct) == (True, False)
    assert prompts == others
    assert not any(mark in text for text in prompts for mark in (str(HIDDEN_INPUT), REFERENCE_MARK))
    assert "s.add(1)" not in prompts[0]


async def test_each_iteration_is_scored_and_each_repair_recorded(bench):
    script = ["I cannot.", solution("y"), solution("x * 7"), right]

    sample, prompts = await run(bench, script, task(2))

    assert [step.correct for step in sample.iterations] == [False, False, False, True]
    assert sample.repairs == (("compile-error", True), ("wrong-answer", True))
    assert (sample.solved_at, sample.cost.calls, sample.cost.prompt_tokens) == (4, 4, 400)
    assert "assertEquals(3, s.add(1));\nExpected: 3\nActual: 7" in prompts[-1]
    assert prompts[-1].count("Adds 2 to x") == 1


async def test_a_spent_budget_is_scored_on_the_answer_so_far(bench):
    loops = FIRST_TWO.model_copy(update={"max_calls": 2})

    sample, _ = await run(bench, [solution("x"), solution("-x")], task(2), loops=loops)

    assert (sample.verdict, sample.budget_spent, sample.cost.calls) == ("wrong-answer", True, 2)


async def test_repair_mode_starts_from_the_bug(bench):
    sample, prompts = await run(bench, [right], task(2), repair=True)

    assert "return x - 2;" in prompts[0]
    assert (sample.correct, sample.bug_type) == (True, "operator misuse")


async def test_the_audit_names_a_reference_that_fails_and_a_bug_that_passes(bench):
    tasks = [task(0), task(1), task(2, canonical_solution="return 3; }}")]

    found = await audit(bench, [Task(**each) for each in tasks])

    assert found.exceptions == {
        "references": {"Java/2": "wrong-answer"},
        "examples": {},
        "bugs": {"Java/0": "passed"},
    }
