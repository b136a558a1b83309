"""New tests for a module: from its description, from the search, and for its mutants."""

import difflib
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal

from burnish._actions.generate.language import Added, Additions
from burnish._actions.generate.mining import TESTS_A_SAMPLE, distinct, second_opinions
from burnish._actions.generate.python.checking import what_happened
from burnish._actions.generate.python.suite import RECORDED, PythonSuite, pinning, top_name
from burnish._actions.generate.python.work import code_in
from burnish._actions.retry import Goal, RetryLoop
from burnish._checks.python.results import Result, Run
from burnish._core.findings import Check, Finding
from burnish._core.snapshot import Snapshot
from burnish._core.wording import counted
from burnish._llm.errors import PromptSizeError, ReplyError
from burnish._llm.model import Reply
from burnish._syntax.python.cases import PythonCase
from burnish._syntax.python.source import parsed
from burnish._syntax.testing.words import free_name

_MOST_MUTANTS = 60
_MUTANTS_A_CALL = 8
_MOST_REPAIRS_A_CALL = 6
# For each test of a mutant. One that needs longer is taken to be in a loop without end.
_MUTANT_SECONDS = 1
# What the prompt asks for where no test can be written.
_DECLINED = "NO TEST"


class PythonAdditions(Additions[PythonCase]):
    def __init__(self, suite: PythonSuite) -> None:
        self.suite, self.work = suite, suite.work
        self.code = code_in(suite.subject)
        self.kept = suite.held_by(suite.subject)
        # The texts of the mutants that no test notices.
        self.survivors: list[str] = []
        self._mutants = 0
        self._origins: set[Literal["model", "search"]] = set()
        self._suspects: list[tuple[PythonCase, Finding]] = []
        self.remarks: list[str] = []

    async def write_intended(self) -> None:
        await _TestWriter(
            self, for_mutants=False, model=self.work.model, takes_one_block=True
        ).write()

    async def search(self) -> None:
        await self._find_survivors()
        has_tests = self.kept or self.work.assignment.trusted
        # While a bug is suspected, no test may record what the code does.
        if self.work.findings or (has_tests and not self.survivors):
            return
        self.work.announce("Searching for tests that kill mutants")
        found = await self.suite.behaviours([self.code], "\n".join(c.text for c in self.kept))
        recorded = [
            pinning(call, summary, RECORDED)
            for call, [summary] in found.items()
            # An exception that the code does not raise itself is an accident.
            if not summary.startswith("raises") or summary.replace("raises", "raise") in self.code
        ]
        screened = await self.suite.screened(self.named(recorded))
        passing = [case for case, result in screened.items() if _has_passed(result)]
        self.keep(await self.killers(passing) or ([] if has_tests else passing[:1]), "search")

    async def ask_for_kills(self) -> None:
        await _TestWriter(
            self, for_mutants=True, model=self.work.model, takes_one_block=True
        ).write()

    def holding(self, more: Sequence[PythonCase], ground: Snapshot) -> Snapshot:
        return self.suite.holding([*self.kept, *more], ground)

    def outcome(self) -> Added[PythonCase]:
        remarks = list(self.remarks)
        if self._mutants:
            self.work.mutation_score = 1 - len(self.survivors) / self._mutants
        if self.survivors:
            many = f"{len(self.survivors)} of {counted(self._mutants, 'mutant')}"
            remarks.append(f"That the tests notice every change: {many} survived.")
        return Added(self._snapshot(), self._origins, self._suspects, remarks)

    def named(self, cases: Sequence[PythonCase]) -> list[PythonCase]:
        """Without those that are there already, and each with a name of its own."""
        known = [*self.kept, *(case for case, _ in self._suspects)]
        essences, taken = set(map(self.suite.essence, known)), {case.name for case in known}
        new = []
        for case in distinct(self.suite, cases):
            if self.suite.essence(case) not in essences:
                new.append(case.renamed(free_name(case.name, taken)))
                taken.add(new[-1].name)
        return new

    def keep(self, cases: Sequence[PythonCase], origin: Literal["model", "search"]) -> None:
        self.kept += cases
        self._origins |= {origin} if cases else set()

    async def killers(self, cases: Sequence[PythonCase]) -> list[PythonCase]:
        """Those that are the first to fail on some survivor, which then is one no longer."""
        runs = await self._on_mutants(self.suite.alone(cases), self.survivors if cases else [])
        failures = [run.failed[0] if run.failed else None for run in runs]
        # A time-out counts as noticed, but is no reason to keep a test.
        names = {top_name(each) for each in failures if each and "limit" not in str(each.kind)}
        noticed = {
            mutant
            for mutant, failure in zip(self.survivors, failures, strict=False)
            if failure and top_name(failure) in names
        }
        self.survivors = [mutant for mutant in self.survivors if mutant not in noticed]
        return [case for case in cases if case.name in names]

    async def review(self, failing: dict[PythonCase, Result]) -> None:
        """A test that fails stands if the model derives the same expected value again."""
        opinions = await second_opinions(self.suite, list(failing))
        for (case, result), is_upheld in zip(failing.items(), opinions, strict=True):
            said = f"new test `{case.name}` fails. {what_happened(result).rstrip('.')}."
            if is_upheld:
                self._suspects.append((case, self._suspicion(case, result, said)))
            else:
                self.remarks.append(f"The {said} The model did not confirm it, so it was left out.")

    def _suspicion(self, case: PythonCase, result: Result, said: str) -> Finding:
        path = self.suite.subject.path
        line = next((line for each, line in result.frames if each == path), 1)
        return Finding(
            check=Check.TESTS,
            code="suspected-bug",
            severity="warning",
            path=path,
            span=self._snapshot().source(path).line_span(line),
            message=f"Suspected bug: the {said} The model holds to the test.",
            data={"test": case.name, "source": case.text, "kind": result.kind},
        )

    def _snapshot(self) -> Snapshot:
        return self.holding([], self.suite.subject.on(self.work.assignment.start))

    async def _find_survivors(self) -> None:
        self.work.announce("Running mutants")
        made = await self.work.checker.mutants(self.code, _MOST_MUTANTS, self.work.loops.seed)
        mutants = list(filter(parsed, made))
        if self.kept or self.work.assignment.trusted:
            control, *runs = await self._on_mutants(self._snapshot(), [self.code, *mutants])
            if control.failed:
                self.remarks.append("Whether the tests kill mutants: they are too slow to try.")
                return
            self.survivors = [m for m, run in zip(mutants, runs, strict=True) if not run.failed]
        else:
            self.survivors = mutants
        self._mutants = len(mutants)

    async def _on_mutants(self, snapshot: Snapshot, texts: Sequence[str]) -> list[Run]:
        path = self.suite.subject.path
        return await self.work.checker.variants(
            snapshot, path, texts, cpu_seconds=_MUTANT_SECONDS, stops_at_failure=True
        )


@dataclass
class _TestWriter(RetryLoop[list[PythonCase]]):
    """Each test is kept or sent back by itself."""

    additions: PythonAdditions
    for_mutants: bool
    _repairs: list[tuple[PythonCase, str]] = field(default_factory=list)
    _seen: set[object] = field(default_factory=set)
    _is_answered: bool = False

    async def write(self) -> None:
        try:
            await self.run(self.additions.work.progress)
        except PromptSizeError:
            self.additions.remarks.append("More tests: the module is too long for the model.")

    def goal(self) -> Goal | None:
        additions, loops = self.additions, self.additions.work.loops
        if self._is_answered or (self.for_mutants and not additions.survivors):
            return None
        if self.for_mutants:
            return Goal("Killing mutants", loops.mutation.tries, len(additions.kept))
        return Goal("Writing tests", loops.new_tests.tries, len(additions.kept))

    async def prompt(self) -> str:
        additions, repairs = self.additions, self._repairs[:_MOST_REPAIRS_A_CALL]
        if not self.for_mutants:
            return additions.suite.prompt("tests", count=TESTS_A_SAMPLE, repairs=repairs)
        changes = [_change(additions.code, each) for each in additions.survivors[:_MUTANTS_A_CALL]]
        return additions.suite.prompt(
            "python/kill", code=additions.code, changes=changes, repairs=repairs
        )

    async def read(self, reply: Reply) -> list[PythonCase]:
        cases = self.additions.suite.read(reply.text)
        if not cases and _DECLINED not in reply.text:
            raise ReplyError("Your reply held no test.")
        return cases[: 2 * TESTS_A_SAMPLE]

    async def verify(self, answer: list[PythonCase] | None) -> bool:
        if answer is None:
            return False
        additions, suite = self.additions, self.additions.suite
        new = [case for case in answer if suite.essence(case) not in self._seen]
        self._seen.update(map(suite.essence, new))
        screened = await suite.screened(additions.named(new))
        passing = [case for case, result in screened.items() if _has_passed(result)]
        ran = {case: result for case, result in screened.items() if isinstance(result, Result)}
        failing = {case: result for case, result in ran.items() if case not in passing}
        self._repairs = [(case, why) for case, why in screened.items() if isinstance(why, str)]
        if self.for_mutants:
            killers = await additions.killers(passing)
            additions.keep(killers, "model")
            self._repairs += [(c, f"fails. {what_happened(r)}") for c, r in failing.items()]
            self._repairs += [(c, "passes on the mutants too") for c in passing if c not in killers]
        else:
            additions.keep(passing, "model")
            await additions.review(failing)
        self._is_answered = not new or not (self.for_mutants or self._repairs)
        return False


def _has_passed(result: Result | str) -> bool:
    return isinstance(result, Result) and result.status == "passed"


def _change(code: str, mutant: str) -> str:
    lines = difflib.unified_diff(code.splitlines(), mutant.splitlines(), n=0, lineterm="")
    return "\n".join(line for line in list(lines)[2:] if not line.startswith("@@"))
