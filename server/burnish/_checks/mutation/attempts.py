"""Decides one mutant as a run of the whole suite would, from as few tests as can show that."""

from collections.abc import Awaitable, Callable, Collection, Sequence
from contextlib import AbstractAsyncContextManager
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import groupby

from burnish._checks.jvms import Jvms, RunnerKind
from burnish._checks.mutation.batches import batches_of, patient
from burnish._checks.mutation.detection import Detection, detection_in
from burnish._checks.mutation.reach import can_judge
from burnish._checks.mutation.source import Swap
from burnish._checks.mutation.trials import Trial, ran_of, subject_of
from burnish._checks.results import Mutant, StaticUse, TestResult
from burnish._checks.testing.messages import Batch
from burnish._checks.testing.module_tests import ModuleTests
from burnish._checks.testing.module_view import merged
from burnish._checks.testing.transcript import Transcript, containers_of, execute, is_within
from burnish._core.errors import AnalysisError
from burnish._sandbox.channel import Jvm

_TRIES = 3


class NoVerdictError(AnalysisError):
    """The JVM kept dying, and not through the mutant."""


@dataclass(frozen=True)
class _Plan:
    """Tests in groups, in the order in which they run."""

    groups: list[list[TestResult]]
    # Whether a test's failure counts. The others only prepare the state.
    counts: Callable[[TestResult], bool]
    # Empty if the mutant has a part in what is set up once, so that its loader serves no other run.
    epoch: str
    may_reuse: bool = False
    in_own_jvm: bool = False
    in_build_order: bool = False
    # It holds only the likely killers, so it can show a kill but not a survivor.
    is_sample: bool = False
    is_whole_suite: bool = False

    @cached_property
    def tests(self) -> list[TestResult]:
        return [test for group in self.groups for test in group]

    @property
    def needs_own_jvm(self) -> bool:
        return self.in_own_jvm or any(test.needs_own_jvm for test in self.tests)

    def batches(self, module: ModuleTests) -> list[Batch]:
        return batches_of(self.groups, module.longest_setup, self.needs_own_jvm)

    @cached_property
    def judges(self) -> set[str]:
        return {test.id for test in self.tests if self.counts(test)}

    @cached_property
    def tolerated(self) -> list[str]:
        """The ids of the other tests, and of the classes that hold no judge."""
        judging = [test.selector for test in self.tests if test.id in self.judges]
        others = [test.selector for test in self.tests if test.id not in self.judges]
        around = {name for other in others for name in containers_of(other)}
        return [*others, *(one for one in around if not any(is_within(j, one) for j in judging))]


@dataclass(frozen=True)
class _Run:
    transcript: Transcript
    detection: Detection | None
    # The run of the same tests without the mutant, if they failed there too.
    failed_control: Transcript | None = None

    def is_conclusive(self, plan: _Plan) -> bool:
        """What a past run has left in a loader can hide a mutant."""
        return bool(self.detection) or not (plan.is_sample or self.transcript.was_reused)


async def screen(
    jvms: Jvms,
    module: ModuleTests,
    mutant: Mutant,
    swap: Swap,
    tests: Sequence[TestResult],
    *,
    is_all: bool,
    alone: bool = False,
) -> Trial | None:
    """As `try_mutant`, in the last run's loader if that is fit. `None` if that shows nothing."""
    plan = _plan(module, [mutant], swap, tests, alone)
    is_sample = not is_all or bool(not alone and module.dependencies.churned_by(tests))
    plan = replace(plan, may_reuse=bool(plan.epoch), is_sample=is_sample)
    plan, run = await _settle(jvms, module, plan, swap)
    return _trial(module, mutant, plan, run) if run.is_conclusive(plan) else None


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
    plan = _plan(module, [mutant], swap, tests, alone)
    first = plan = plan if alone else _with_churned(module, plan, tests)
    while True:
        plan, run = await _settle(jvms, module, plan, swap)
        if run.is_conclusive(plan):
            return _trial(module, mutant, plan, run)
        plan = replace(_in_build_order(module, plan, [*first.tests, *plan.tests]), is_sample=False)


async def try_together(
    jvms: Jvms,
    module: ModuleTests,
    mutants: Sequence[Mutant],
    swap: Swap,
    tests: Sequence[TestResult],
) -> list[Trial] | TestResult | None:
    """With all of them live: a trial for each, else the test that failed, if that is known."""
    plan = _with_churned(module, _plan(module, mutants, swap, tests, alone=False), tests)
    plan = _in_build_order(module, plan, plan.tests)
    while True:
        async with _runners(jvms, module, plan) as next_runner:
            runner = await next_runner()
            transcript = await _execute(runner, module, plan, swap, plan.batches(module))
        detection = detection_in(transcript, plan.tests, plan.judges)
        if detection or transcript.death:
            return detection.test if detection else None
        run = _Run(transcript, None)
        if not (wider := _widened(module, plan, run)):
            break
        plan = wider
    trial, trials = _trial(module, mutants[0], plan, run), []
    for mutant, switch in zip(mutants, swap.switches, strict=True):
        passed = trial.passed - _led_past(module, mutant, switch, plan, transcript)
        trials.append(replace(trial, subject=subject_of(mutant, module), passed=passed))
    return trials


def _led_past(
    module: ModuleTests, mutant: Mutant, switch: int, plan: _Plan, transcript: Transcript
) -> set[str]:
    """The tests that another mutant has kept from this one's method, and so did not judge it."""
    name = mutant.class_name
    probes = mutant.reach & ~module.shared.get(name, 0)
    reaching = (test for test in plan.tests if test.hits.get(name, 0) & probes)
    ends = ((test, transcript.ended.get(test.selector)) for test in reaching)
    return {test.id for test, end in ends if not end or switch not in end.switches}


def _plan(
    module: ModuleTests,
    mutants: Sequence[Mutant],
    swap: Swap,
    tests: Sequence[TestResult],
    alone: bool,
) -> _Plan:
    asked = {test.id for test in tests}
    sets_up = any(module.shared.get(mutant.class_name, 0) & mutant.reach for mutant in mutants)
    return _Plan(
        module.dependencies.groups(tests),
        lambda test: test.id in asked if alone else can_judge(module, test),
        epoch=module.epoch if swap.switches and not sets_up else "",
    )


def _with_churned(module: ModuleTests, plan: _Plan, tests: Sequence[TestResult]) -> _Plan:
    """A run out of order is bound to disturb such a field, and would then have to be repeated."""
    users = module.dependencies.users(module.dependencies.churned_by(tests))
    return _in_build_order(module, plan, [*tests, *users]) if users else plan


async def _settle(jvms: Jvms, module: ModuleTests, plan: _Plan, swap: Swap) -> tuple[_Plan, _Run]:
    """Changes the plan until its run is one that the build could have made."""
    while True:
        run = await _run(jvms, module, plan, swap)
        if run.failed_control and run.transcript.was_reused:
            plan = replace(plan, may_reuse=False)
        elif run.failed_control:
            plan = _nearer_to_the_build(module, plan, run.failed_control)
        elif plan.is_whole_suite or not run.is_conclusive(plan):
            return plan, run
        elif wider := _widened(module, plan, run):
            plan = wider
        else:
            return plan, run


async def _run(jvms: Jvms, module: ModuleTests, plan: _Plan, swap: Swap) -> _Run:
    """A time-out outside a loop has to happen twice, and a death from outside is tried again."""
    batches, was_late = plan.batches(module), False
    for _ in range(_TRIES):
        async with _runners(jvms, module, plan) as next_runner:
            transcript = await _execute(await next_runner(), module, plan, swap, batches)
            detection = detection_in(transcript, plan.tests, plan.judges)
            if detection is None and not transcript.death:
                return _Run(transcript, None)
            if detection and detection.may_be_chance and not was_late:
                was_late, batches = True, [patient(batch) for batch in batches]
            elif detection:
                run = _Run(transcript, detection)
                control = await _control(
                    next_runner, module, plan, swap, run, _until(batches, detection)
                )
                if (
                    control is None
                    or not control.death
                    or detection_in(control, plan.tests, plan.judges)
                ):
                    return replace(run, failed_control=control)
    raise NoVerdictError("The JVM died again and again, and not through the mutant.")


async def _control(
    next_runner: Callable[[], Awaitable[Jvm]],
    module: ModuleTests,
    plan: _Plan,
    swap: Swap,
    run: _Run,
    batches: list[Batch],
) -> Transcript | None:
    """The run that casts doubt on a detection, if one does.

    It is in the same JVM if that lives, since what earlier runs left there may be the cause. In a
    kept context a test may also fail every other time, or once after another mutant's leavings.
    """
    plan = replace(plan, may_reuse=run.transcript.was_reused)
    without = Swap(swap.classes if swap.switches else {}, ())
    in_context = plan.may_reuse and any(map(module.shares_context, plan.tests))
    if in_context:
        assert run.detection
        batches = replace(plan, groups=module.dependencies.groups([run.detection.test])).batches(
            module
        )
    for each in (without, without, swap) if in_context else (without,):
        runner = await next_runner()
        transcript = await _execute(runner, module, plan, each, batches)
        has_failed = detection_in(transcript, plan.tests, plan.judges) is not None
        if has_failed != (each is swap) or (transcript.death and not has_failed):
            if not plan.may_reuse:
                await runner.close()
            return transcript
    return None


def _runners(
    jvms: Jvms, module: ModuleTests, plan: _Plan
) -> AbstractAsyncContextManager[Callable[[], Awaitable[Jvm]]]:
    view = module.view
    kind: RunnerKind = "own" if plan.needs_own_jvm else "warm"
    return jvms.runners_in_turn(view.setup, view.compilation.runner_files, kind)


async def _execute(
    runner: Jvm, module: ModuleTests, plan: _Plan, swap: Swap, batches: list[Batch]
) -> Transcript:
    return await execute(
        runner,
        module.view,
        batches,
        "MUTANT",
        tolerated=plan.tolerated,
        mutated=swap.classes,
        switched_on=swap.switches,
        epoch=plan.epoch,
        may_reuse=plan.may_reuse and not plan.needs_own_jvm,
    )


def _until(batches: list[Batch], detection: Detection) -> list[Batch]:
    selector = detection.test.selector
    last = next(index for index, batch in enumerate(batches) if selector in batch.selectors)
    return batches[: last + 1]


def _nearer_to_the_build(module: ModuleTests, plan: _Plan, control: Transcript) -> _Plan:
    """The tests fail by themselves, so they depend on something that we do not see."""
    if not plan.needs_own_jvm:
        return replace(plan, in_own_jvm=True)
    everything = module.dependencies.tests
    if not plan.is_whole_suite:
        return replace(
            _in_build_order(module, plan, everything), is_whole_suite=True, is_sample=False
        )
    failing = detection_in(control, plan.tests, plan.judges)
    assert failing
    unsteady = {test.id for test in plan.tests if is_within(test.selector, failing.culprit)}
    unsteady.add(failing.test.id)
    # One that ends or hangs the JVM would keep the rest from running.
    kept = [test for test in plan.tests if not (control.death and test.id in unsteady)]
    judges = plan.judges - unsteady
    return replace(plan, groups=_by_suite(kept), counts=lambda test: test.id in judges)


def _widened(module: ModuleTests, plan: _Plan, run: _Run) -> _Plan | None:
    """With the tests that share the static state which the mutant has changed, if it matters."""
    dependencies, tests = module.dependencies, plan.tests
    observed = _observed(run.transcript, tests)
    if run.detection:
        # The killer did not get to its end, so what it left says nothing.
        killer = run.detection.test
        use = observed.pop(killer.id, StaticUse())
        tests = [test for test in tests if test.id in observed or test is killer]
        missing = dependencies.unmet({killer.id: use}, {test.id for test in plan.tests})
        disturbed = dependencies.disturbed(observed) & use.used
    else:
        # A test whose class failed before it has changed nothing.
        observed = dict.fromkeys((test.id for test in tests), StaticUse()) | observed
        missing = dependencies.missing(observed, {test.id for test in tests})
        disturbed = dependencies.disturbed(observed)
    is_shuffled = not plan.in_build_order and tests != dependencies.in_order(tests)
    if not missing and not (disturbed and is_shuffled):
        return None
    # The tests after the killer are needed only if it turns out to be none.
    if run.detection and not plan.in_build_order:
        return replace(_in_build_order(module, plan, [*tests, *missing]), is_sample=True)
    return _in_build_order(module, plan, [*plan.tests, *missing])


def _in_build_order(module: ModuleTests, plan: _Plan, tests: Collection[TestResult]) -> _Plan:
    groups = _by_suite(module.dependencies.with_prerequisites(tests))
    return replace(plan, groups=groups, in_build_order=True)


def _by_suite(tests: Sequence[TestResult]) -> list[list[TestResult]]:
    return [list(group) for _, group in groupby(tests, lambda test: test.suite)]


def _observed(transcript: Transcript, tests: Sequence[TestResult]) -> dict[str, StaticUse]:
    uses = ((test.id, transcript.statics.get(test.selector)) for test in tests)
    return {name: use for name, use in uses if use}


def _trial(module: ModuleTests, mutant: Mutant, plan: _Plan, run: _Run) -> Trial:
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
    observed = _observed(transcript, tests)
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
