"""Runs a plan on a mutant, and again without it to see that a failure is its doing."""

from contextlib import AbstractAsyncContextManager
from dataclasses import replace
from functools import partial

from burnish._checks.jvms import Jvms, NextRunner, RunnerKind
from burnish._checks.mutation.batches import patient
from burnish._checks.mutation.detection import Detection
from burnish._checks.mutation.plans import Plan, PlanRun, widened
from burnish._checks.mutation.source import Swap
from burnish._checks.testing.messages import Batch
from burnish._checks.testing.module_tests import ModuleTests
from burnish._checks.testing.transcript import Transcript, execute, is_within
from burnish._core.errors import AnalysisError
from burnish._sandbox.channel import Jvm

_TRIES = 3


class NoVerdictError(AnalysisError):
    """The JVM kept dying, and not through the mutant."""


async def run_plan(jvms: Jvms, module: ModuleTests, plan: Plan, swap: Swap) -> PlanRun:
    """A time-out outside a loop has to happen twice, and a death from outside is tried again."""
    batches, was_late = plan.batches(module), False
    for _ in range(_TRIES):
        async with _runners(jvms, module, plan) as next_runner:
            runner = await next_runner(plan.may_reuse)
            transcript = await _execute(runner, module, plan, swap, batches)
            detection = plan.detection_in(transcript)
            if detection and detection.may_be_chance and not was_late:
                was_late, batches = True, [patient(batch) for batch in batches]
                plan = replace(plan, may_reuse=False)
            elif detection and transcript.met_leftover:
                return PlanRun(transcript, detection)
            elif detection or not transcript.death:
                wider = widened(module, plan, transcript, detection)
                run = PlanRun(transcript, detection, wider=wider)
                if wider or not detection:
                    return run
                again = replace(plan, may_reuse=transcript.was_reused)
                doubt = await _control(next_runner, module, again, swap, detection, batches)
                if doubt is None or not doubt.death or plan.detection_in(doubt):
                    return replace(run, failed_control=doubt)
    raise NoVerdictError("The JVM died again and again, and not through the mutant.")


async def run_once(jvms: Jvms, module: ModuleTests, plan: Plan, swap: Swap) -> Transcript:
    """With no control, so a failure is only a hint."""
    async with _runners(jvms, module, plan) as next_runner:
        runner = await next_runner(plan.may_reuse)
        return await _execute(runner, module, plan, swap, plan.batches(module))


async def _control(
    next_runner: NextRunner,
    module: ModuleTests,
    plan: Plan,
    swap: Swap,
    detection: Detection,
    batches: list[Batch],
) -> Transcript | None:
    """The run that casts doubt on a detection, if one does.

    It is in the same JVM if that lives, since what earlier runs left there may be the cause. In a
    kept context a test may also fail every other time, or once after another mutant's leavings.
    """
    without = swap.switched_off()
    swaps, batches = [without], _until(batches, detection)
    is_failure = detection.verdict == "killed"
    if is_failure and plan.may_reuse and any(map(module.shares_context, plan.tests)):
        killer = replace(plan, groups=module.dependencies.groups([detection.test]))
        swaps, batches = [without, without, swap], killer.batches(module)
    for each in swaps:
        runner = await next_runner(plan.may_reuse)
        transcript = await _execute(runner, module, plan, each, batches)
        has_failed = plan.detection_in(transcript) is not None
        if has_failed != (each is swap) or (transcript.death and not has_failed):
            if not plan.may_reuse:
                await runner.close()
            return transcript
    return None


def _runners(
    jvms: Jvms, module: ModuleTests, plan: Plan
) -> AbstractAsyncContextManager[NextRunner]:
    view = module.view
    kind: RunnerKind = "own" if plan.needs_own_jvm else "warm"
    return jvms.runners_in_turn(view.setup, view.compilation.runner_files, kind)


async def _execute(
    runner: Jvm, module: ModuleTests, plan: Plan, swap: Swap, batches: list[Batch]
) -> Transcript:
    may_reuse = plan.may_reuse and not plan.needs_own_jvm
    return await execute(
        runner,
        module.view,
        batches,
        "MUTANT",
        tolerated=plan.tolerated,
        mutated=swap.classes,
        switched_on=swap.switches,
        epoch=plan.epoch,
        may_reuse=may_reuse,
        used_fields=module.dependencies.state_of(plan.tests) if may_reuse else (),
        tolerated_fields=plan.tolerated_fields,
    )


def _until(batches: list[Batch], detection: Detection) -> list[Batch]:
    selects = partial(is_within, detection.test.selector)
    last = next(index for index, batch in enumerate(batches) if any(map(selects, batch.selectors)))
    return batches[: last + 1]
