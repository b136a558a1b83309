"""A model's pytest tests: reading, screening and running them, and the search for more."""

import ast
import re
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from functools import cached_property

from burnish._actions.generate.language import Blanked, Disagreement, Suite
from burnish._actions.generate.python.checking import what_happened
from burnish._actions.generate.python.expectations import asserts, blanked, literal, same_value
from burnish._actions.generate.python.inputs import calls_to_try
from burnish._actions.generate.python.reading import files_of_tests
from burnish._actions.generate.python.work import PythonWork, code_in
from burnish._actions.generate.version import Version
from burnish._checks.python.results import Result, Run
from burnish._core.concurrency import gather
from burnish._core.snapshot import Snapshot, digest_of
from burnish._syntax.python.cases import PythonCase, joined, split_tests
from burnish._syntax.python.imports import is_standard
from burnish._syntax.python.source import (
    essence,
    imported_modules,
    own_names,
    parse,
    undefined_names,
)

# For a call of the search. One that needs longer is left out.
_CALL_SECONDS = 0.2
RECORDED = "# Records present behaviour."


@dataclass
class PythonSuite(Suite[PythonCase]):
    work: PythonWork
    subject: Version

    def prompt(self, template: str, **values: object) -> str:
        return self.work.prompt(template, self.subject, (), values)

    def read(self, reply: str) -> list[PythonCase]:
        return [case for text in files_of_tests(reply) for case in self._split(text)]

    def held_by(self, version: Version) -> list[PythonCase]:
        return self._split(version.files.get(self.work.assignment.new_tests_path, b"").decode())

    def taken_names(self) -> set[str]:
        return {*self._names, *(case.name for case in self.held_by(self.subject))}

    def essence(self, case: PythonCase) -> Hashable:
        return essence("\n".join([*case.support, case.renamed("test").text]))

    def holding(self, cases: Sequence[PythonCase], ground: Snapshot) -> Snapshot:
        content = self._joined(cases).encode() if cases else None
        return ground.with_files({self.work.assignment.new_tests_path: content})

    def alone(self, cases: Sequence[PythonCase], version: Version | None = None) -> Snapshot:
        """Without the trusted tests."""
        assignment = self.work.assignment
        ground = assignment.start.with_files(dict.fromkeys(assignment.trusted))
        return self.holding(cases, (version or self.subject).on(ground))

    async def usable(self, cases: Sequence[PythonCase]) -> list[PythonCase]:
        screened = await self.screened(cases)
        return [case for case in cases if isinstance(screened[case], Result)]

    async def screened(self, cases: Sequence[PythonCase]) -> dict[PythonCase, Result | str]:
        """How each ends on `subject`, or why it is unusable, in words that follow "it"."""
        found: dict[PythonCase, Result | str] = {c: why for c in cases if (why := self._flaw(c))}
        ran = await self._results(self.subject, [case for case in cases if case not in found])
        found |= {
            case: _own_fault(result, self.subject.path) or result for case, result in ran.items()
        }
        # Running into a limit again would be slow, and is seldom chance.
        left = [c for c, r in ran.items() if found[c] is r and not str(r.kind).endswith("limit")]
        if left:
            snapshot, path = self.alone(left), self.subject.path
            again = await self.work.checker.tests(snapshot, path, is_reversed=True, hash_seed=1)
            noticing = {top_name(result) for result in await self.failing_if_hollow(snapshot)}
            for case in left:
                if _result_of(case, again).status != ran[case].status:
                    found[case] = "passes in one run and fails in another"
                elif not {case.name, ""} & noticing:
                    found[case] = "passes whatever the code does"
        return found

    async def failing_if_hollow(self, snapshot: Snapshot) -> list[Result]:
        """The failures when every function gives `None`, or else some object."""
        hollows = [
            "".join(f"{name} = lambda *_, **__: {value}\n" for name in sorted(self._names))
            for value in ("None", "object()")
        ]
        runs = await self.work.checker.variants(snapshot, self.subject.path, hollows)
        return [result for run in runs for result in run.failed]

    async def passed_by(self, version: Version, cases: Sequence[PythonCase]) -> set[PythonCase]:
        results = await self._results(version, cases)
        return {case for case, result in results.items() if result.status == "passed"}

    def blanked(self, case: PythonCase, first_number: int) -> Blanked | None:
        return blanked(case.text, self._names, first_number)

    def support(self, case: PythonCase) -> Sequence[str]:
        return case.support

    def same_value(self, expected: str, answer: str) -> bool:
        return same_value(expected, answer)

    async def disagreement(
        self, versions: Sequence[Version], examples: str
    ) -> Disagreement[PythonCase] | None:
        found = await self.behaviours(list(map(code_in, versions)), examples)
        for call in sorted(found, key=len):
            if len(set(found[call])) > 1:
                pinned = [(each, pinning(call, each)) for each in found[call]]
                return Disagreement(f"`{call}`", pinned)
        return None

    async def behaviours(self, texts: list[str], examples: str) -> dict[str, list[str]]:
        """For each call, what each text does. A call with no steady value is left out."""
        assignment = self.work.assignment
        given = (assignment.start.source(path).text for path in assignment.trusted)
        examples = "\n".join([*given, examples, assignment.intent])
        calls = calls_to_try(texts, examples, self.work.loops.seed)
        # No value is `...`, so each of these fails, and its failure tells the value.
        probes = [
            PythonCase(f"test_{number}", f"def test_{number}():\n    assert {call} is ...")
            for number, call in enumerate(calls)
        ]
        runs = await self.work.checker.variants(
            self.alone(probes), self.subject.path, texts * 2, cpu_seconds=_CALL_SECONDS
        )
        found = {}
        for call, probe in zip(calls, probes, strict=True):
            seen = _summaries([_result_of(probe, run) for run in runs])
            if seen and seen[: len(texts)] == seen[len(texts) :]:
                found[call] = seen[: len(texts)]
        return found

    @cached_property
    def _names(self) -> set[str]:
        return own_names(parse(code_in(self.subject)))

    def _split(self, text: str) -> list[PythonCase]:
        return split_tests(text, self.work.assignment.module, self._names)

    def _joined(self, cases: Sequence[PythonCase]) -> str:
        return joined(cases, self.work.assignment.module, self._names)

    def _flaw(self, case: PythonCase) -> str | None:
        tree = parse(self._joined([case]))
        if unknown := undefined_names(tree):
            return f"uses `{unknown[0].id}`, which is not defined"
        for name, _ in imported_modules(tree):
            if not is_standard(name) and name not in ("pytest", self.work.assignment.module):
                return f"imports `{name}`, which is not there"
        return None if asserts(tree) else "asserts nothing"

    async def _results(
        self, version: Version, cases: Sequence[PythonCase]
    ) -> dict[PythonCase, Result]:
        if not cases:
            return {}
        run = await self.work.checker.tests(self.alone(cases, version), version.path)
        if len(cases) > 1 and any(not result.name for result in run.failed):
            # The file could not be collected, and that points at no test.
            halves = cases[: len(cases) // 2], cases[len(cases) // 2 :]
            first, second = await gather(self._results(version, half) for half in halves)
            return first | second
        return {case: _result_of(case, run) for case in cases}


def pinning(call: str, summary: str, comment: str = "") -> PythonCase:
    """A test that the call does as a summary of `behaviours` says."""
    called = ast.unparse(ast.parse(call, mode="eval").body.func)  # type: ignore[attr-defined]
    name = f"test_{called.rpartition('.')[2].lower()}_{digest_of(call)[:4]}"
    verb, _, value = summary.partition(" ")
    if verb == "raises":
        lines = [f"with pytest.raises({value}):", f"    {call}"]
    else:
        lines = [f"assert {call} {'is' if value in ('True', 'False', 'None') else '=='} {value}"]
    return PythonCase(name, "\n    ".join(filter(None, [f"def {name}():", comment, *lines])))


def top_name(result: Result) -> str:
    return result.name.partition("::")[0]


def _result_of(case: PythonCase, run: Run) -> Result:
    """Of all its parameters and methods, the first that did not pass."""
    own = [result for result in run.results if top_name(result) in (case.name, "")]
    absent = Result(test="", status="ignored")
    return next((each for each in own if each.status != "passed"), own[0] if own else absent)


def _own_fault(result: Result, subject: str) -> str | None:
    if result.status == "ignored":
        return "did not run"
    is_in_test = all(path != subject for path, _ in result.frames)
    if result.kind == "runtime-error" and is_in_test:
        return f"failed by itself: {what_happened(result)}"
    return None


def _summaries(results: Sequence[Result]) -> list[str]:
    """Equal values get the same words. Empty if one is neither a literal nor an exception."""
    values: list[object] = []
    summaries = []
    for result in results:
        raised = re.match(r"(\w+)(:|$)", result.message) if len(result.frames) > 1 else None
        if result.kind == "runtime-error" and raised:
            summaries.append(f"raises {raised[1]}")
        elif (value := literal(result.actual or "")) is not ...:
            values.append(value)
            summaries.append(f"returns {values[values.index(value)]!r}")
        else:
            return []
    return summaries
