"""One request to a runner, and what it reported before it answered or died."""

import asyncio
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

from burnish._checks.results import StaticUse
from burnish._checks.testing.messages import Batch, End, Mode, Node, RunTests, TestEvent
from burnish._checks.testing.module_view import Hits, ModuleView, merged
from burnish._sandbox.channel import Jvm, JvmDied, JvmError

# The runner has its own watchdog. This is for a JVM too far gone to run that.
_SILENCE_SECONDS = 3600
UNKNOWN_STEPS = 2**50
_OWN_FAULTS = ("OutOfMemoryError", "A fatal error has been detected")


@dataclass
class Setup:
    """What ran in a class outside its tests."""

    hits: Hits = field(default_factory=dict)
    seconds: float = 0.0
    steps: int = 0


@dataclass
class Transcript:
    """Units are test methods. Containers are what is around them: classes and engines."""

    # Not reported for a mutant, whose run is never taken up again.
    planned: dict[str, Node] = field(default_factory=dict)
    # Units and containers, in the order in which they ended.
    ended: dict[str, End] = field(default_factory=dict)
    # Those that have started and not ended, outermost first.
    running: list[Node] = field(default_factory=list)
    setups: dict[str, Setup] = field(default_factory=dict)
    initialisers: Hits = field(default_factory=dict)
    # Of the longest one. A JVM that died has not told.
    initialiser_steps: int = UNKNOWN_STEPS
    # What no unit or container has claimed. For a mutant, that is everything.
    hits: Hits = field(default_factory=dict)
    units_ended: int = 0
    # By unit. What a class does before its units counts for the first, and after them the last.
    statics: dict[str, StaticUse] = field(default_factory=dict)
    death: JvmDied | None = None
    # The code under test has called `System.exit`.
    has_exited: bool = False
    # The wait has ended before the run did.
    is_cut_short: bool = False
    # It ran, or may have run, in the loader and the contexts of an earlier run.
    was_reused: bool = False
    # A test has used, or may have used, a static field that such a run had changed.
    met_leftover: bool = False

    @property
    def gave_up(self) -> bool:
        """The runner ends itself after a test that it could not stop, or that filled the disk."""
        return any(end.is_last for end in self.ended.values())

    @property
    def last_id(self) -> str:
        """Of what was running at the end, else of what had ended last."""
        is_running = self.running and not self.gave_up
        return self.running[-1].id if is_running else next(reversed(self.ended), "")

    @property
    def was_ended_from_within(self) -> bool:
        """Whether the JVM has died through what it ran, and not by a signal or with its engine."""
        if not self.death:
            return False
        crashed = self.death.why != "exit" or any(s in self.death.output for s in _OWN_FAULTS)
        return self.has_exited or self.gave_up or crashed

    def hear(self, event: TestEvent) -> None:
        self.planned.update({unit.id: unit for unit in event.plan})
        self.has_exited |= event.exit
        if event.start:
            self.running.append(event.start)
        elif end := event.end:
            self.running = [other for other in self.running if other.id != end.node.id]
            self.units_ended += end.node.is_unit
            self.ended[end.node.id] = end
            self._note_statics(end.node, end.statics)
        elif between := event.between:
            setup = self.setups.setdefault(between.id, Setup())
            setup.hits = merged(setup.hits, between.hits)
            setup.seconds = max(setup.seconds, between.seconds)
            setup.steps = max(setup.steps, between.steps)
            if between.initialisers:
                self.initialisers = merged(self.initialisers, between.initialisers)

    def _note_statics(self, node: Node, use: StaticUse | None) -> None:
        if use and node.is_unit:
            self.statics[node.id] = use
        elif use and use.used and (last := next(reversed(self.statics), None)):
            self.statics[last] = self.statics[last].then(use)


async def execute(
    runner: Jvm,
    view: ModuleView,
    batches: list[Batch],
    mode: Mode,
    *,
    tolerated: Sequence[str] = (),
    mutated: Mapping[str, bytes] | None = None,
    switched_on: Sequence[int] = (),
    epoch: str = "",
    may_reuse: bool = False,
    used_fields: Sequence[str] = (),
    tolerated_fields: Sequence[str] = (),
    on_unit: Callable[[Transcript], None] | None = None,
    deadline: float | None = None,
) -> Transcript:
    """With an `epoch`, the runner keeps its loader for a later run that `may_reuse` it, and
    whose `used_fields` no test has changed there, apart from `tolerated_fields`."""
    transcript = Transcript(was_reused=may_reuse, met_leftover=may_reuse)

    def hear(message: object) -> None:
        transcript.hear(event := TestEvent.model_validate(message))
        if on_unit and event.end and event.end.node.is_unit:
            on_unit(transcript)

    tags = (view.setup.include_tags, view.setup.exclude_tags)
    request = RunTests(
        mode,
        batches,
        view.test_folders,
        *tags,
        tolerated,
        mutated or {},
        switched_on,
        epoch,
        may_reuse,
        [name for name in used_fields if name not in tolerated_fields],
        tolerated_fields,
    )
    try:
        async with asyncio.timeout_at(deadline):
            reply = await runner.call(request, timeout=_SILENCE_SECONDS, on_event=hear)
    except TimeoutError:
        transcript.is_cut_short = True
    except JvmDied as death:
        transcript.death = death
    except JvmError as error:
        if not (transcript.planned or transcript.running or transcript.ended):
            raise
        # A test has broken what the runner stands on.
        await runner.close()
        transcript.death = JvmDied("error", error.trace.partition("\n")[0])
    else:
        transcript.hits, transcript.was_reused = reply.hits, reply.was_reused
        transcript.met_leftover = reply.met_leftover
        transcript.initialiser_steps = reply.initialiser_steps
        transcript.initialisers = merged(transcript.initialisers, reply.initialisers)
    return transcript


def is_within(unique_id: str, container: str) -> bool:
    return unique_id == container or unique_id.startswith(container + "/")


def containers_of(unique_id: str) -> list[str]:
    """The classes around a unit. The first part of an id is the engine."""
    parts = unique_id.split("]/[")
    return ["]/[".join(parts[:end]) + "]" for end in range(2, len(parts))]
