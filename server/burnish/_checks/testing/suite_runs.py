"""Runs tests to the end, whatever they do to the JVM."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace

from burnish._checks.jvms import Jvms, RunnerKind
from burnish._checks.results import Failure, StaticUse, TestResult
from burnish._checks.testing import suite_traits
from burnish._checks.testing.failures import missing_service, read_failure
from burnish._checks.testing.messages import Batch, End, Mode, Node
from burnish._checks.testing.module_view import Hits, ModuleView, merged
from burnish._checks.testing.transcript import Setup, Transcript, containers_of, execute, is_within
from burnish._core.progress import Progress, Step
from burnish._sandbox.channel import JvmDied

# Set-up that takes this long builds something, such as a Spring context, that other classes reuse.
_SHARED_SETUP_SECONDS = 0.5


@dataclass
class BatchResults:
    tests: dict[str, TestResult] = field(default_factory=dict)
    # What ran once for many tests: static initialisers, discovery and costly set-up.
    shared: Hits = field(default_factory=dict)
    initialisers: Hits = field(default_factory=dict)
    # The tests, or the classes, that had not ended at the deadline.
    unfinished: list[TestResult] = field(default_factory=list)
    was_reused: bool = False
    # Some of the tests ran in another JVM, beside the rest.
    was_split: bool = False
    initialiser_steps: int = 0

    def then(self, later: "BatchResults") -> "BatchResults":
        """A test that is in both has its later result."""
        return BatchResults(
            {**self.tests, **later.tests},
            merged(self.shared, later.shared),
            merged(self.initialisers, later.initialisers),
            initialiser_steps=max(self.initialiser_steps, later.initialiser_steps),
        )


def test_id(view: ModuleView, unique_id: str) -> str:
    return f"{view.module.name} {unique_id}"


def reporting(progress: Progress, title: str) -> Callable[[Transcript], None]:
    """Announces a run, and gives the `on_unit` that counts its tests."""
    progress(Step(title))
    return lambda run: progress(Step(title, run.units_ended, len(run.planned)))


async def run_batches(
    jvms: Jvms,
    view: ModuleView,
    batches: list[Batch],
    kind: RunnerKind,
    *,
    epoch: str = "",
    may_reuse: bool = False,
    on_unit: Callable[[Transcript], None] | None = None,
    deadline: float | None = None,
) -> BatchResults:
    """After a test has ended the JVM, the rest runs in a new one."""
    outcome = BatchResults()
    suspects: set[str] = set()
    mode: Mode = "PLAIN" if kind == "plain" else "COVERAGE"
    files, queue = view.compilation.runner_files, [batches]
    while queue:
        batches = queue.pop()
        async with jvms.runner(view.setup, files, kind, may_reuse) as runner:
            transcript = await execute(
                runner,
                view,
                batches,
                mode,
                epoch=epoch,
                may_reuse=may_reuse,
                on_unit=on_unit,
                deadline=deadline,
            )
        if transcript.met_leftover and not (transcript.death or transcript.is_cut_short):
            # A cache may hold what the code computed before it was edited.
            may_reuse = False
            queue.append(batches)
            continue
        outcome.initialiser_steps = max(outcome.initialiser_steps, transcript.initialiser_steps)
        outcome.was_reused |= transcript.was_reused
        if transcript.is_cut_short:
            outcome.unfinished += _unfinished(transcript, batches, view)
        elif transcript.death:
            left = _after_death(transcript, transcript.death, batches, suspects)
            if left is None:
                queue.append(batches)
                continue
            queue += left
        outcome.tests.update({test.id: test for test in _results(transcript, view)})
        outcome.shared = merged(outcome.shared, *_shared(transcript, view))
        outcome.initialisers = merged(outcome.initialisers, transcript.initialisers)
    return outcome


def _after_death(
    transcript: Transcript, death: JvmDied, batches: list[Batch], suspects: set[str]
) -> list[list[Batch]] | None:
    """What is left to run, or `None` if the run does not count and has to start again, since its
    later tests may depend on its earlier ones. A culprit is added to the transcript as failed."""
    if not transcript.planned:
        return _after_death_in_discovery(transcript, death, batches, suspects)
    if not transcript.gave_up:
        running = transcript.running[-1] if transcript.running else Node("")
        if not transcript.has_exited and running.id not in suspects:
            suspects.add(running.id)
            return None
        if not running.class_name:
            raise death
        transcript.ended[running.id] = _blamed(running, death)
    is_left = _is_left_of(transcript)
    if len(batches) == 1:
        batches = [replace(batches[0], selectors=tuple(transcript.planned))]
    left = [replace(one, selectors=tuple(filter(is_left, one.selectors))) for one in batches]
    left = [batch for batch in left if batch.selectors]
    return [left] if left else []


def _is_left_of(transcript: Transcript) -> Callable[[str], bool]:
    given_up = [name for name, end in transcript.ended.items() if _ends_its_tests(end)]
    return lambda name: (
        name not in transcript.ended and not any(is_within(name, one) for one in given_up)
    )


def _after_death_in_discovery(
    transcript: Transcript, death: JvmDied, batches: list[Batch], suspects: set[str]
) -> list[list[Batch]] | None:
    """Discovery runs static initialisers and JUnit 4's parameters. Halving finds the class."""
    selectors = batches[0].selectors
    name = " ".join(selectors)
    if name not in suspects:
        suspects.add(name)
        return None
    if all(selector.startswith("[") for selector in selectors):
        raise death
    if len(selectors) > 1:
        half = len(selectors) // 2
        halves = (selectors[half:], selectors[:half])
        return [[replace(batches[0], selectors=part)] for part in halves]
    transcript.ended[f"[class:{name}]"] = _blamed(_described(name), death)
    return []


def _described(class_name: str) -> Node:
    return Node(f"[class:{class_name}]", suite=class_name, class_name=class_name)


def _unfinished(transcript: Transcript, batches: list[Batch], view: ModuleView) -> list[TestResult]:
    is_left = _is_left_of(transcript)
    nodes = [unit for name, unit in transcript.planned.items() if is_left(name)]
    if not transcript.planned:
        nodes = [_described(name) for batch in batches for name in batch.selectors]
    return [_result(End(node, runs=1, skips=1), Setup(), view) for node in nodes]


def _blamed(running: Node, death: JvmDied) -> End:
    if death.why == "limits" or "OutOfMemoryError" in death.output:
        failure = Failure("memory-limit", "", "It used more memory or processes than it may.")
    elif death.why == "error":
        failure = Failure("runtime-error", "java.lang.Error", f"JUnit broke down: {death.output}")
    elif death.why == "time":
        failure = Failure("time-limit", "", "It did not end in time.")
    else:
        failure = Failure("runtime-error", "", "It ended the JVM, by System.exit or a crash.")
    return End(running, runs=1, failed=1, death=failure)


def _ends_its_tests(end: End) -> bool:
    return not end.node.is_unit and bool(end.failed or end.aborted)


def _results(transcript: Transcript, view: ModuleView) -> Iterator[TestResult]:
    for name, end in transcript.ended.items():
        if end.node.is_unit or end.failed:
            result = _result(end, _setup_around(name, transcript), view)
            yield replace(result, statics=transcript.statics.get(name, StaticUse()))
        elif end.aborted:
            for unit in transcript.planned.values():
                if is_within(unit.id, name) and unit.id not in transcript.ended:
                    # Surefire does not count the tests of a class that aborts. Gradle does.
                    runs = int(view.compilation.model.tool != "maven")
                    skipped = End(unit, runs=runs, skips=runs, reason=end.reason)
                    yield _result(skipped, _setup_around(name, transcript), view)


def _setup_around(name: str, transcript: Transcript) -> Setup:
    containers = [name, *containers_of(name)]
    setups = [transcript.setups[one] for one in containers if one in transcript.setups]
    if len(setups) == 1:
        return setups[0]
    return Setup(
        merged(*(setup.hits for setup in setups)),
        sum(setup.seconds for setup in setups),
        sum(setup.steps for setup in setups),
    )


def _shared(transcript: Transcript, view: ModuleView) -> Iterator[Hits]:
    yield transcript.initialisers
    for name, setup in transcript.setups.items():
        is_costly = "]/[" not in name or setup.seconds > _SHARED_SETUP_SECONDS
        if is_costly or suite_traits.shares_context(view, setup.hits):
            yield setup.hits


def _result(end: End, setup: Setup, view: ModuleView) -> TestResult:
    failures = [read_failure(failure, view) for failure in end.failures]
    failures += [end.death] if end.death else []
    result = TestResult(
        id=test_id(view, end.node.id),
        module=view.module.name,
        class_name=end.node.class_name,
        method=end.node.method,
        path=view.compilation.source_of(end.node.class_name, view.module) or "",
        status="failed" if failures else "skipped" if end.skips == end.runs else "passed",
        seconds=end.seconds,
        runs=end.runs,
        skips=end.skips,
        failed=end.failed,
        failures=tuple(failures),
        reason=end.reason,
        hits=merged(end.hits, setup.hits),
        steps=max(end.steps, setup.steps),
        suite=end.node.suite,
        setup_seconds=setup.seconds,
    )
    needs = [missing_service(failure) for failure in failures]
    if needs and all(needs):
        reason = f"It needs {needs[0]}, which the sandbox does not have."
        skips = end.skips + end.failed
        return replace(
            result, status="unavailable", reason=reason, failures=(), failed=0, skips=skips
        )
    return result
