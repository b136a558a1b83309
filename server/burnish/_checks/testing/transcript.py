"""One request to a runner, and what it reported before it answered or died."""

import asyncio
import sys
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from burnish._checks.results import StaticUse
from burnish._checks.testing.module_view import Hits, ModuleView, merged
from burnish._sandbox.channel import Jvm, JvmDied, JvmError

Event = dict[str, Any]

NO_STEP_LIMIT = 2**62
# The runner has its own watchdog. This is for a JVM too far gone to run that.
_SILENCE_SECONDS = 3600
_OWN_FAULTS = ("OutOfMemoryError", "A fatal error has been detected")


@dataclass(frozen=True)
class Batch:
    """Tests, by class or by the JUnit Platform's id, with the limits of each."""

    seconds: float
    setup_seconds: float
    spin_seconds: float
    steps: int = NO_STEP_LIMIT
    selectors: tuple[str, ...] = ()

    @classmethod
    def limited_to(cls, seconds: float) -> "Batch":
        """With the limits that follow from the time that one test may take."""
        return cls(seconds=seconds, setup_seconds=3 * seconds, spin_seconds=seconds / 6)

    def to_json(self) -> dict[str, Any]:
        limits = {"test": self.seconds, "setup": self.setup_seconds, "spin": self.spin_seconds}
        return {"selectors": self.selectors, "limits": {**limits, "steps": self.steps}}


@dataclass
class Setup:
    """What ran in a class outside its tests."""

    hits: Hits = field(default_factory=dict)
    seconds: float = 0.0
    steps: int = 0


@dataclass
class Transcript:
    """Units are test methods. Containers are what is around them: classes and engines."""

    planned: dict[str, Event] = field(default_factory=dict)
    # Units and containers, in the order in which they ended.
    ended: dict[str, Event] = field(default_factory=dict)
    # Those that have started and not ended, outermost first.
    running: list[Event] = field(default_factory=list)
    setups: dict[str, Setup] = field(default_factory=dict)
    initialisers: Hits = field(default_factory=dict)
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

    @property
    def last_id(self) -> str:
        """Of what was running at the end, else of what had ended last."""
        last = next(reversed(self.ended.values()), {"id": ""})
        return str(self.running[-1]["id"] if self.running and not last.get("final") else last["id"])

    @property
    def was_ended_from_within(self) -> bool:
        """Whether the JVM has died through what it ran, and not by a signal or with its engine."""
        if not self.death:
            return False
        gave_up = self.ended.get(self.last_id, {}).get("final")
        crashed = self.death.why != "exit" or any(s in self.death.output for s in _OWN_FAULTS)
        return bool(self.has_exited or gave_up or crashed)

    def failures(self) -> list[Event]:
        return [event for event in self.ended.values() if event.get("failed")]

    def hear(self, event: Event) -> None:
        match event["type"]:
            case "plan":
                self.planned.update({unit["id"]: unit for unit in event["units"]})
            case "start":
                self.running.append(event)
            case "end":
                self.running = [other for other in self.running if other["id"] != event["id"]]
                self.units_ended += event["unit"]
                self.ended[event["id"]] = {**event, "hits": _hits(event.get("hits", {}))}
                self._note_statics(self.ended[event["id"]])
            case "exit":
                self.has_exited = True
            case "setup":
                setup = self.setups.setdefault(event["id"], Setup())
                setup.hits = merged(setup.hits, _hits(event["hits"]))
                setup.seconds = max(setup.seconds, event["seconds"])
                setup.steps = max(setup.steps, event["steps"])
                if event["initialisers"]:
                    self.initialisers = merged(self.initialisers, _hits(event["initialisers"]))

    def _note_statics(self, end: Event) -> None:
        state = end.pop("state", None)
        if state is None:
            return
        use = StaticUse(frozenset(map(sys.intern, state["used"])), state["changed"])
        if end["unit"]:
            self.statics[end["id"]] = use
        elif use.used and (last := next(reversed(self.statics), None)):
            self.statics[last] = self.statics[last].then(use)


async def execute(
    runner: Jvm,
    view: ModuleView,
    batches: list[Batch],
    mode: Mapping[str, object],
    on_unit: Callable[[Transcript], None] | None = None,
    deadline: float | None = None,
) -> Transcript:
    """`mode` holds that key of the runner's request, and for a mutant its class and bytes."""
    transcript = Transcript()

    def hear(event: Event) -> None:
        transcript.hear(event)
        if on_unit and event["type"] == "end" and event["unit"]:
            on_unit(transcript)

    request = {
        **mode,
        "batches": [batch.to_json() for batch in batches],
        "testFolders": view.test_folders,
        "includeTags": view.setup.include_tags,
        "excludeTags": view.setup.exclude_tags,
    }
    try:
        async with asyncio.timeout_at(deadline):
            reply = await runner.call("tests", request, timeout=_SILENCE_SECONDS, on_event=hear)
    except TimeoutError:
        transcript.is_cut_short = True
    except JvmDied as death:
        transcript.death = death
    except JvmError as error:
        if not transcript.planned:
            raise
        # A test has broken what the runner stands on.
        await runner.close()
        transcript.death = JvmDied("error", error.trace.partition("\n")[0])
    else:
        transcript.hits = _hits(reply["hits"])
        transcript.initialisers = merged(transcript.initialisers, _hits(reply["initialisers"]))
    return transcript


def is_within(unique_id: str, container: str) -> bool:
    return unique_id == container or unique_id.startswith(container + "/")


def containers_of(unique_id: str) -> list[str]:
    """The classes around a unit. The first part of an id is the engine."""
    parts = unique_id.split("]/[")
    return ["]/[".join(parts[:end]) + "]" for end in range(2, len(parts))]


def _hits(masks: Mapping[str, str]) -> Hits:
    return {sys.intern(name): int(mask, 16) for name, mask in masks.items()}
