"""Loops 1 and 2: the model writes a version, and mends it from typed feedback."""

from collections import Counter
from dataclasses import dataclass

from burnish._actions.generate.briefing import code_of, prompt
from burnish._actions.generate.checking import Checked, check
from burnish._actions.generate.history import Stage
from burnish._actions.generate.reading import read_version
from burnish._actions.generate.version import Version
from burnish._actions.generate.work import Work
from burnish._core.finding_matches import identity
from burnish._core.settings.loops import Loop
from burnish._core.snapshot import Snapshot
from burnish._llm.errors import PromptSizeError, ReplyError
from burnish._llm.model import Model

# For replies that are to differ from each other.
SAMPLED_TEMPERATURE = 0.8
_TEMPERATURE_STEP = 0.1
# Models seldom mend these by patching, so after two vain tries a fresh start is the better bet.
_LOGIC = ("wrong-answer", "time-limit")
_VAIN_TRIES = 2


@dataclass
class Writer:
    """One line of attempts. `best` is kept up to date, so an error loses nothing."""

    work: Work
    model: Model
    # The project, with the tests that a version has to pass.
    ground: Snapshot
    calls_left: int
    # A version whose classes and signatures the others must have too.
    like: Version | None = None
    # Each reply counts as an iteration in the work's history.
    is_leading: bool = False
    best: Checked | None = None
    # Why the last reply could not be used, if so.
    complaint: str = ""

    async def write_first(self) -> Checked | None:
        return await self.write(Stage.FIRST, is_sampled=self.work.assignment.is_sampled)

    async def write(self, stage: Stage, *, is_sampled: bool) -> Checked | None:
        """New code. Of earlier attempts, the model learns only how the best one failed."""
        assignment = self.work.assignment
        stub, faulty = assignment.stub, None
        if stub and stub.is_faulty:
            faulty = assignment.start.source(stub.path).text
        lesson = self.best.feedback if self.best and self.best.run else ""
        text = self._prompt("write", faulty=faulty, lesson=lesson)
        return await self._attempt(stage, text, None, None if is_sampled else 0)

    async def mend(self, current: Checked) -> None:
        """Until all passes, a loop has used its tries, or the logic is stuck."""
        tries: Counter[Stage] = Counter()
        repeats = vain = 0
        while current.kind and self.calls_left > 0 and vain < _VAIN_TRIES:
            stage, loop = self.loop_for(current)
            if not loop.enabled or tries[stage] >= loop.tries:
                return
            tries[stage] += 1
            code = code_of(self.work.assignment, current.version)
            text = self._prompt("mend", code=code, feedback=current.feedback)
            temperature = min(repeats * _TEMPERATURE_STEP, 1)
            try:
                new = await self._attempt(stage, text, current.version, temperature) or current
            except PromptSizeError:
                return
            self.work.history.repairs.append((current.kind, _is_mended(current, new)))
            repeats = repeats + 1 if _trouble(new) == _trouble(current) else 0
            vain = vain + (current.kind in _LOGIC) if new.rank <= current.rank else 0
            current = new

    def loop_for(self, checked: Checked | None) -> tuple[Stage, Loop]:
        loops = self.work.context.settings
        if checked is None or checked.run is None:
            return Stage.COMPILE, loops.compile
        return Stage.TESTS, loops.given_tests

    def _prompt(self, template: str, **values: object) -> str:
        assignment = self.work.assignment
        paths = [*sorted(self.ground.changed_from(assignment.start)), *assignment.trusted]
        return prompt(
            self.model,
            assignment,
            template,
            interface=self.like,
            tests=[self.ground.source(path).text for path in dict.fromkeys(paths)],
            complaint=self.complaint,
            **values,
        )

    async def _attempt(
        self, stage: Stage, text: str, previous: Version | None, temperature: float | None
    ) -> Checked | None:
        """With no `temperature`, the reply is sampled freely."""
        self.calls_left -= 1
        if temperature is None:
            reply = await self.model.ask(text, temperature=SAMPLED_TEMPERATURE)
        else:
            top_p = self.work.context.settings.top_p
            reply = await self.model.ask(text, temperature=temperature, top_p=top_p)
        checked, self.complaint = None, ""
        try:
            version = await read_version(self.work, reply, previous=previous, like=self.like)
        except ReplyError as error:
            self.complaint = self.work.complaint = str(error)
        else:
            checked = await check(self.work, version, self.ground)
            if self.best is None or checked.rank >= self.best.rank:
                self.best = checked
        if self.is_leading:
            self.work.history.add(stage, self.best.version if self.best else None)
        return checked


def _trouble(checked: Checked) -> object:
    return checked.kind, {identity(problem) for problem in checked.problems}


def _is_mended(old: Checked, new: Checked) -> bool:
    """Code that did not compile now does, or code that failed its tests now passes them."""
    return new.ok or (old.run is None and new.run is not None)
