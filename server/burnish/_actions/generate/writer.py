"""What the retry loop does for new code: a version is written, then fixed from typed feedback."""

from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import Any

from burnish._actions.generate.history import Stage
from burnish._actions.generate.language import Checked, Language
from burnish._actions.generate.version import Version
from burnish._actions.generate.work import Work
from burnish._actions.retry import Goal, RetryLoop
from burnish._core.finding_matches import identity
from burnish._core.settings.loops import Loop
from burnish._core.snapshot import Snapshot
from burnish._llm.errors import CopyError, PromptSizeError
from burnish._llm.model import Reply

# For replies that are to differ from each other.
SAMPLED_TEMPERATURE = 0.8
# Models seldom fix these by patching, so after two vain tries a fresh start is the better bet.
_LOGIC = ("wrong-answer", "time-limit")
_VAIN_TRIES = 2
_TITLES = {Stage.COMPILE: "Fixing compile errors", Stage.TESTS: "Fixing failing tests"}


@dataclass
class CodeWriter(RetryLoop[Version]):
    """One line of attempts. `best` is kept up to date, so an error loses nothing."""

    language: Language[Any]
    # The project, with the tests that a version has to pass.
    ground: Snapshot
    calls_left: int
    # A version whose classes and signatures the others must have too.
    like: Version | None = None
    # Each reply counts as an iteration in the work's history.
    is_leading: bool = False
    best: Checked | None = None
    # The version that is being fixed. With none, the model writes new code.
    _current: Checked | None = None
    _stage: Stage = Stage.FIRST
    _vain_tries: int = 0
    # A small model mostly copies logic that it is shown, so after one vain try it sees no more.
    _patches_logic: bool = True

    def __post_init__(self) -> None:
        self.takes_one_block = self.language.takes_one_block

    @property
    def work(self) -> Work:
        return self.language.work

    async def write_first(self) -> Checked | None:
        return await self.write(Stage.FIRST, is_sampled=self.work.assignment.is_sampled)

    async def write(self, stage: Stage, *, is_sampled: bool) -> Checked | None:
        """New code. Of earlier attempts, the model learns only how the best one failed."""
        self._stage, self._current = stage, None
        self.top_p = None if is_sampled else self.work.loops.top_p
        await self.attempt(SAMPLED_TEMPERATURE if is_sampled else 0)
        return self._current

    async def fix(self, current: Checked) -> None:
        """Until all passes, a loop has used its tries, or the logic is stuck."""
        self._current, self._vain_tries = current, 0
        self.top_p = self.work.loops.top_p
        with suppress(PromptSizeError):
            await self.run(self.work.progress)

    def loop_for(self, checked: Checked | None) -> tuple[Stage, Loop]:
        loops = self.work.loops
        if checked is None or not checked.compiles:
            return Stage.COMPILE, loops.compile
        return Stage.TESTS, loops.given_tests

    def goal(self) -> Goal | None:
        current = self._current
        self._stage, loop = self.loop_for(current)
        may_go_on = loop.enabled and self.calls_left > 0 and self._vain_tries < _VAIN_TRIES
        if current is None or current.ok or not may_go_on:
            return None
        if current.kind in _LOGIC and not self._patches_logic:
            return None
        trouble = current.kind, frozenset(map(identity, current.problems))
        return Goal(_TITLES[self._stage], loop.tries, trouble)

    async def prompt(self) -> str:
        assignment, language = self.work.assignment, self.language
        trusted = assignment.trusted if assignment.shows_trusted else ()
        paths = [*sorted(self.ground.changed_from(assignment.start)), *trusted]
        tests = [self.ground.source(path).text for path in dict.fromkeys(paths)]
        fill = partial(language.prompt, interface=self.like, tests=tests, complaint=self.complaint)
        if current := self._current:
            code = language.code_of(current.version)
            return fill("fix", code=code, kind=current.kind, feedback=current.feedback)
        if self.best and self.best.compiles:
            return fill("write", lesson=self.best.feedback, kind=self.best.kind)
        return fill("write", lesson="")

    async def attempt(self, temperature: float) -> bool:
        self.calls_left -= 1
        return await super().attempt(temperature)

    async def read(self, reply: Reply) -> Version:
        previous = self._current.version if self._current else None
        try:
            return await self.language.read(reply, previous, self.like)
        except CopyError:
            # `verify` answers a copy with a fresh start, where a complaint would get another copy.
            if previous:
                return previous
            raise

    async def verify(self, answer: Version | None) -> bool:
        work, old = self.work, self._current
        work.complaint = self.complaint or work.complaint
        if answer:
            self._current = await self.language.check(answer, self.ground)
            if self.best is None or self._current.rank >= self.best.rank:
                self.best = self._current
        if self.is_leading:
            work.history.add(self._stage, self.best.version if self.best else None)
        if old and old.kind and (new := self._current):
            work.history.repairs.append((old.kind, _is_fixed(old, new)))
            is_vain = new.rank <= old.rank
            self._vain_tries = self._vain_tries + (old.kind in _LOGIC) if is_vain else 0
            if is_vain and old.kind in _LOGIC and self.model.endpoint.is_small:
                self._patches_logic, self._vain_tries = False, _VAIN_TRIES
            if answer and self.language.essence(answer) == self.language.essence(old.version):
                # A model that has copied its code does so again, also when it is a little warmer.
                self._vain_tries = _VAIN_TRIES
        return False


def _is_fixed(old: Checked, new: Checked) -> bool:
    """Code that did not compile now does, or code that failed its tests now passes them."""
    return new.ok or (new.compiles and not old.compiles)
