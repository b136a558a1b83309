"""Runs tests again, in another order, to see whether their results are chance."""

import random
from collections.abc import Collection, Sequence
from dataclasses import replace

from burnish._checks.jvms import Jvms, RunnerKind
from burnish._checks.results import TestResult
from burnish._checks.testing.messages import Batch
from burnish._checks.testing.module_tests import ModuleTests
from burnish._checks.testing.module_view import ModuleView
from burnish._checks.testing.suite_runs import run_batches


async def rerun(
    jvms: Jvms,
    limits: Batch,
    view: ModuleView,
    known: ModuleTests | None,
    tests: Collection[TestResult],
    seed: int,
    untied: Collection[str],
) -> list[TestResult]:
    """Each runs after the tests that it depends on. Static state ties no test in `untied`."""
    current = {**(known.tests if known else {})}
    shuffled = [current.get(test.id, test) for test in sorted(tests, key=lambda test: test.id)]
    random.Random(seed).shuffle(shuffled)
    groups = [[test] for test in shuffled]
    if known:
        current |= {name: current[name].without_statics() for name in untied if name in current}
        dependencies = known.dependencies_of(current.values())
        groups = dependencies.groups([current.get(test.id, test) for test in shuffled], untied)
    prerequisites = {test.id for group in groups for test in group} - {test.id for test in tests}
    results = await run_in_order(jvms, limits, view, groups)
    return [test for test in results if test.id not in prerequisites]


async def run_in_order(
    jvms: Jvms,
    limits: Batch,
    view: ModuleView,
    groups: Sequence[Sequence[TestResult]],
    jvm_arguments: Sequence[str] = (),
) -> list[TestResult]:
    """With `jvm_arguments`, in a new JVM, where the build's own arguments override them."""
    # One batch for each group, since JUnit orders the tests of a batch itself.
    batches = [replace(limits, selectors=tuple(t.selector for t in group)) for group in groups]
    tests = [test for group in groups for test in group]
    kind: RunnerKind = "own" if jvm_arguments or any(t.needs_own_jvm for t in tests) else "warm"
    if not all(test.is_measured for test in tests):
        kind = "plain"
    if jvm_arguments:
        arguments = {"jvm_arguments": (*jvm_arguments, *view.setup.jvm_arguments)}
        view = replace(view, setup=view.setup.model_copy(update=arguments))
    return list((await run_batches(jvms, view, batches, kind)).tests.values())
