"""Which tests run on a mutant and in which order, and how a run's result changes that."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import groupby

from burnish._checks.mutation.batches import batches_of
from burnish._checks.mutation.detection import Detection, detection_in
from burnish._checks.mutation.reach import can_judge, runs_in_setup
from burnish._checks.mutation.source import Swap
from burnish._checks.results import Mutant, StaticUse, TestResult
from burnish._checks.testing.messages import Batch
from burnish._checks.testing.module_tests import ModuleTests
from burnish._checks.testing.transcript import Transcript, containers_of, is_within


@dataclass(frozen=True)
class Plan:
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
    # Static fields whose past a kept loader may carry over, as its contexts do that of their beans.
    tolerated_fields: Sequence[str] = ()

    @cached_property
    def tests(self) -> list[TestResult]:
        return [test for group in self.groups for test in group]

    @property
    def cost(self) -> float:
        return sum(test.cost for test in self.tests)

    @property
    def needs_own_jvm(self) -> bool:
        return self.in_own_jvm or any(test.needs_own_jvm for test in self.tests)

    def batches(self, module: ModuleTests) -> list[Batch]:
        return batches_of(self.groups, module, self.needs_own_jvm)

    def detection_in(self, transcript: Transcript) -> Detection | None:
        return detection_in(transcript, self.tests, self.judges)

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
class PlanRun:
    transcript: Transcript
    detection: Detection | None
    # The run of the same tests without the mutant, if they failed there too.
    failed_control: Transcript | None = None
    # The plan to run instead, if this one has left out tests that matter.
    wider: Plan | None = None

    def is_conclusive(self, plan: Plan) -> bool:
        return bool(self.detection) or not (self.wider or _is_partial(plan, self.transcript))

    @property
    def blames_kept_loader(self) -> bool:
        """Whether what a past run has left there may be why a test failed."""
        if self.failed_control:
            return self.transcript.was_reused
        return bool(self.detection) and self.transcript.met_leftover


def _is_partial(plan: Plan, transcript: Transcript) -> bool:
    """What a past run has left in a loader can hide a mutant."""
    return plan.is_sample or transcript.was_reused


def plan_for(
    module: ModuleTests,
    mutants: Sequence[Mutant],
    swap: Swap,
    tests: Sequence[TestResult],
    alone: bool,
) -> Plan:
    asked = {test.id for test in tests}
    return Plan(
        module.dependencies.groups(tests),
        lambda test: test.id in asked if alone else can_judge(module, test),
        epoch_for(module, mutants, swap),
    )


def epoch_for(module: ModuleTests, mutants: Sequence[Mutant], swap: Swap) -> str:
    is_in_setup = any(runs_in_setup(module, mutant) for mutant in mutants)
    return module.epoch if swap.switches and not is_in_setup else ""


def fields_apart_from(module: ModuleTests, mutant: Mutant) -> list[str]:
    """The static fields that tests change, in classes that the mutant's own does not name."""
    fields = sorted(module.dependencies.changing)
    return [name for name in fields if not module.names(mutant.class_name, name.rpartition(".")[0])]


def with_churned(module: ModuleTests, plan: Plan, tests: Sequence[TestResult]) -> Plan:
    """A run out of order is bound to disturb such a field, and would then have to be repeated."""
    users = module.dependencies.users(module.dependencies.churned_by(tests))
    return in_build_order(module, plan, [*tests, *users]) if users else plan


def nearer_to_the_build(module: ModuleTests, plan: Plan, control: Transcript) -> Plan:
    """The tests fail by themselves, so they depend on something that we do not see."""
    if not plan.needs_own_jvm:
        return replace(plan, in_own_jvm=True)
    everything = module.dependencies.tests
    if not plan.is_whole_suite:
        return replace(
            in_build_order(module, plan, everything), is_whole_suite=True, is_sample=False
        )
    failing = plan.detection_in(control)
    assert failing
    unsteady = {test.id for test in plan.tests if is_within(test.selector, failing.culprit)}
    unsteady.add(failing.test.id)
    # One that ends or hangs the JVM would keep the rest from running.
    kept = [test for test in plan.tests if not (control.death and test.id in unsteady)]
    judges = plan.judges - unsteady
    return replace(plan, groups=_by_suite(kept), counts=lambda test: test.id in judges)


def widened(
    module: ModuleTests, plan: Plan, transcript: Transcript, detection: Detection | None
) -> Plan | None:
    """With the tests that share the static state which the mutant has changed, if it matters."""
    if plan.is_whole_suite or (not detection and _is_partial(plan, transcript)):
        return None
    dependencies, tests = module.dependencies, plan.tests
    observed = observed_in(transcript, tests)
    if detection:
        # The killer did not get to its end, so what it left says nothing.
        killer = detection.test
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
    if detection and not plan.in_build_order:
        return replace(in_build_order(module, plan, [*tests, *missing]), is_sample=True)
    return in_build_order(module, plan, [*plan.tests, *missing])


def in_build_order(module: ModuleTests, plan: Plan, tests: Collection[TestResult]) -> Plan:
    groups = _by_suite(module.dependencies.with_prerequisites(tests))
    return replace(plan, groups=groups, in_build_order=True)


def _by_suite(tests: Sequence[TestResult]) -> list[list[TestResult]]:
    return [list(group) for _, group in groupby(tests, lambda test: test.suite)]


def observed_in(transcript: Transcript, tests: Sequence[TestResult]) -> dict[str, StaticUse]:
    uses = ((test.id, transcript.statics.get(test.selector)) for test in tests)
    return {name: use for name, use in uses if use}
