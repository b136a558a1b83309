"""Decides a mutant as a run of the whole suite would, from as few tests as can show that."""

from collections.abc import Sequence
from dataclasses import replace
from math import inf

from burnish._checks.jvms import Jvms
from burnish._checks.mutation.execution import run_once, run_plan
from burnish._checks.mutation.plans import (
    Plan,
    PlanRun,
    fields_apart_from,
    in_build_order,
    nearer_to_the_build,
    observed_in,
    plan_for,
    widened,
    with_churned,
)
from burnish._checks.mutation.source import Swap
from burnish._checks.mutation.stages import SLOW_SECONDS
from burnish._checks.mutation.trials import Trial, ran_of, subject_of
from burnish._checks.results import Mutant, TestResult
from burnish._checks.testing.module_tests import ModuleTests
from burnish._checks.testing.module_view import merged
from burnish._checks.testing.transcript import Transcript


async def screen(
    jvms: Jvms,
    module: ModuleTests,
    mutant: Mutant,
    swap: Swap,
    tests: Sequence[TestResult],
    *,
    is_all: bool,
    alone: bool = False,
    may_reuse: bool = True,
) -> Trial | None:
    """As `try_mutant`, in the last run's loader if that is fit. `None` if that shows nothing, or
    if it would take slow tests to show a survivor."""
    plan = plan_for(module, [mutant], swap, tests, alone)
    plan = replace(plan, may_reuse=may_reuse and bool(plan.epoch), is_sample=not is_all)
    if plan.may_reuse and any(map(module.shares_context, tests)):
        plan = replace(plan, tolerated_fields=fields_apart_from(module, mutant))
    plan, run = await _settle(jvms, module, plan, swap, inf if alone else SLOW_SECONDS)
    return trial_of(module, mutant, plan, run) if run.is_conclusive(plan) else None


async def try_mutant(
    jvms: Jvms,
    module: ModuleTests,
    mutant: Mutant,
    swap: Swap,
    tests: Sequence[TestResult],
    *,
    alone: bool = False,
) -> Trial:
    """`tests` come the likeliest first. Unless they are to judge `alone`, so may any other test
    that the mutant affects through them. Raises `NoVerdictError`."""
    plan = plan_for(module, [mutant], swap, tests, alone)
    first = plan = plan if alone else with_churned(module, plan, tests)
    while True:
        plan, run = await _settle(jvms, module, plan, swap)
        if run.is_conclusive(plan):
            return trial_of(module, mutant, plan, run)
        plan = replace(in_build_order(module, plan, [*first.tests, *plan.tests]), is_sample=False)


async def try_together(
    jvms: Jvms,
    module: ModuleTests,
    mutants: Sequence[Mutant],
    swap: Swap,
    tests: Sequence[TestResult],
) -> list[Trial] | TestResult | None:
    """With all of them live: a trial for each, else the test that failed, if that is known."""
    plan = with_churned(module, plan_for(module, mutants, swap, tests, alone=False), tests)
    plan = in_build_order(module, plan, plan.tests)
    while True:
        transcript = await run_once(jvms, module, plan, swap)
        if (detection := plan.detection_in(transcript)) or transcript.death:
            return detection.test if detection else None
        if not (wider := widened(module, plan, transcript, None)):
            break
        plan = wider
    trial, trials = trial_of(module, mutants[0], plan, PlanRun(transcript, None)), []
    for mutant, switch in zip(mutants, swap.switches, strict=True):
        passed = trial.passed - _led_past(module, mutant, switch, plan, transcript)
        trials.append(replace(trial, subject=subject_of(mutant, module), passed=passed))
    return trials


def _led_past(
    module: ModuleTests, mutant: Mutant, switch: int, plan: Plan, transcript: Transcript
) -> set[str]:
    """The tests that another mutant has kept from this one's method, and so did not judge it."""
    name = mutant.class_name
    probes = mutant.reach & ~module.shared.get(name, 0)
    reaching = (test for test in plan.tests if test.hits.get(name, 0) & probes)
    ends = ((test, transcript.ended.get(test.selector)) for test in reaching)
    return {test.id for test, end in ends if not end or switch not in end.switches}


async def _settle(
    jvms: Jvms, module: ModuleTests, plan: Plan, swap: Swap, most_seconds: float = inf
) -> tuple[Plan, PlanRun]:
    """Changes the plan until its run is one that the build could have made. Only a detection is
    worth a plan of more than `most_seconds`."""
    while True:
        run = await run_plan(jvms, module, plan, swap)
        if run.blames_kept_loader:
            plan = replace(plan, may_reuse=False)
        elif run.failed_control:
            plan = nearer_to_the_build(module, plan, run.failed_control)
        elif run.wider and (run.detection or run.wider.cost <= most_seconds):
            plan = run.wider
        else:
            if plan.in_own_jvm and not plan.is_whole_suite:
                jvms.can_reload &= not any(map(module.shares_context, plan.tests))
            return plan, run


def trial_of(module: ModuleTests, mutant: Mutant, plan: Plan, run: PlanRun) -> Trial:
    transcript, tests = run.transcript, plan.tests
    hits = transcript.hits
    if transcript.death:
        hits = dict.fromkeys({mutant.class_name, *(name for t in tests for name in t.hits)}, -1)
    elif transcript.was_reused:
        # The tests' own set-up and initialisers ran earlier, and an edit of those starts no epoch.
        earlier = merged(module.shared, *(t.hits for t in tests if t.selector in transcript.ended))
        hits = merged(hits, {n: m for n, m in earlier.items() if module.view.is_test_class(n)})
    ended = [test for test in tests if test.selector in transcript.ended]
    passed = [test for test in ended if not transcript.ended[test.selector].failed]
    observed = observed_in(transcript, tests)
    return Trial(
        epoch=module.epoch,
        subject=subject_of(mutant, module),
        ran=ran_of(hits, module),
        verdict=run.detection.verdict if run.detection else "survived",
        killer=run.detection.test.id if run.detection else None,
        by_assertion=bool(run.detection and run.detection.by_assertion),
        tests=frozenset(test.id for test in (ended if run.detection else tests)),
        passed=frozenset(
            t.id for t in (passed if run.detection else tests) if t.status == "passed"
        ),
        changed={name: use.changed for name, use in observed.items() if use.changed},
    )
