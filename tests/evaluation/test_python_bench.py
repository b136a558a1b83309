"""Scoring Python in the sandbox, and what a strategy may know of a task."""

import pytest

from burnish._actions.generate.options import Strategy
from burnish._core.settings.checks import SandboxSettings
from burnish._core.settings.generate import GenerateSettings
from burnish._evaluation.audit import audit
from burnish._evaluation.benches import open_bench
from burnish._evaluation.datasets import Task
from burnish._evaluation.recipes import Recipe
from tests.evaluation.tasks import HIDDEN_INPUT, REFERENCE_MARK, python_solution, python_task, right
from tests.evaluation.test_bench import FIRST_TWO, run
from tests.support.model import ScriptedModel


@pytest.fixture(scope="module")
async def bench(engine):
    async with open_bench("python", SandboxSettings(engine=engine.name)) as bench:
        yield bench


async def test_feedback_has_the_example_and_nothing_that_is_hidden(bench):
    script = [python_solution("x +"), python_solution("x * 7 + zero()"), right]

    fields = python_task(2)
    fields["example_test"] = fields["canonical_solution"] + fields["example_test"]

    sample, prompts = await run(bench, script, fields)
    _, [single] = await run(bench, [right], python_task(2), Strategy.SINGLE)

    assert [step.correct for step in sample.iterations] == [False, False, True]
    assert sample.repairs == (("compile-error", True), ("wrong-answer", True))
    assert "assert add(1) == 3\nExpected: 3\nActual: 7" in prompts[-1]
    assert prompts[0] == single
    assert prompts[-1].count("def zero") == 1
    assert not any(mark in text for text in prompts for mark in (str(HIDDEN_INPUT), REFERENCE_MARK))


async def test_a_small_model_that_copies_its_code_starts_afresh(bench):
    with ScriptedModel(python_solution("x / 0"), python_solution("(x / 0)"), right) as server:
        endpoint = server.model(is_small=True).endpoint
        recipe = Recipe(Strategy.LOOPS, endpoint, FIRST_TWO, GenerateSettings())
        sample = await bench.run(recipe, Task(**python_task(2)), 0)

    assert sample.solved_at == 3
    assert [request.body["temperature"] for request in server.requests] == [0, 0, 0.8]
    assert "what causes this" in server.prompts[1]
    assert "input is valid" in server.prompts[1]
    assert server.requests[0].body["stop"] == ["\n```\n"]


async def test_a_small_model_patches_no_logic_after_one_vain_try(bench):
    wrong = map(python_solution, ("x + 5", "x + None", "x + 7"))
    with ScriptedModel(*wrong, right) as server:
        endpoint = server.model(is_small=True).endpoint
        recipe = Recipe(Strategy.LOOPS, endpoint, FIRST_TWO, GenerateSettings())
        sample = await bench.run(recipe, Task(**python_task(2)), 0)

    assert sample.solved_at == 4
    assert ["x + " in prompt for prompt in server.prompts] == [False, True, False, False]
    assert "why the expected value is right" in server.prompts[-1]


async def test_the_audit_names_a_reference_that_fails_and_a_bug_that_passes(bench):
    leaving = python_task(2, canonical_solution="    exit(0)\n", buggy_solution="    return (\n")
    tasks = [Task(**python_task(0, example_test="")), Task(**leaving)]

    found = await audit(bench, tasks)

    assert found.references == {"Python/0": "passed", "Python/2": "runtime-error"}
    assert found.bugs == {"Python/0": "passed", "Python/2": "compile-error"}
