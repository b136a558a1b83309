"""A model's JUnit tests: reading, screening and running them."""

from collections import Counter
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from burnish._actions.cover.host import Host
from burnish._actions.cover.reading import tests_in_reply
from burnish._actions.cover.screening import RanTest, Screening, by_run
from burnish._actions.generate.java.briefing import prompt
from burnish._actions.generate.java.checking import early_run
from burnish._actions.generate.java.expectations import blanked, same_value
from burnish._actions.generate.java.work import JavaWork
from burnish._actions.generate.language import Blanked, Disagreement, Suite
from burnish._actions.generate.version import Version
from burnish._core.snapshot import Snapshot
from burnish._search.witnesses import find_disagreement
from burnish._syntax.source import JavaFile, parse
from burnish._syntax.testing.assertions import in_library
from burnish._syntax.testing.cases import TestCase
from burnish._syntax.testing.receivers import with_receivers
from burnish._syntax.testing.words import essence

_RERUNS = 2


@dataclass
class JavaSuite(Suite[TestCase]):
    work: JavaWork
    subject: Version
    host: Host

    def prompt(self, template: str, **values: object) -> str:
        return prompt(self.work, template, self.subject, (), {"host": self.host, **values})

    def read(self, reply: str) -> list[TestCase]:
        snapshot = self.subject.on(self.work.assignment.start)
        # Expected values are read from the framework's own assertions.
        plain = replace(self.host, style=replace(self.host.style, assertions="framework"))
        cases = tests_in_reply(snapshot, self.subject.path, plain, reply)
        return [with_receivers(case, self._file) for case in cases]

    def taken_names(self) -> set[str]:
        return self.host.taken_names()

    def essence(self, case: TestCase) -> Hashable:
        return essence(case.renamed("test").whole_text)

    def holding(self, cases: Sequence[TestCase], ground: Snapshot) -> Snapshot:
        return self.host.holding(cases, ground)[0]

    def in_style(self, case: TestCase) -> TestCase:
        return in_library(case, self.host.style)

    async def usable(self, cases: Sequence[TestCase]) -> list[TestCase]:
        screening = await self._screened(self.subject, cases)
        steady = set()
        for shared, together in by_run([ran for ran in screening.ran if self._is_called(ran)]):
            # Running into a limit again would be slow, and is seldom chance.
            quick = [ran.result for ran in together if not _hit_a_limit(ran)]
            outcomes = {(ran.result.id, ran.result.status) for ran in together}
            for seed in range(_RERUNS if quick else 0):
                again = await screening.context.checker.rerun(shared.compilation, quick, seed)
                outcomes |= {(result.id, result.status) for result in again}
            seen = Counter(test_id for test_id, _ in outcomes)
            steady |= {ran.case for ran in together if seen[ran.result.id] == 1}
        return [case for case in cases if case in steady]

    async def passed_by(self, version: Version, cases: Sequence[TestCase]) -> set[TestCase]:
        screening = await self._screened(version, cases)
        return {ran.case for ran in screening.ran if ran.result.status == "passed"}

    def blanked(self, case: TestCase, first_number: int) -> Blanked | None:
        names = {member.name for member in (*self._file.types, *self._file.methods)}
        return blanked(case.text, names, first_number)

    def support(self, case: TestCase) -> Sequence[str]:
        return [piece.text for piece in case.support]

    def same_value(self, expected: str, answer: str) -> bool:
        return same_value(expected, answer)

    async def disagreement(
        self, versions: Sequence[Version], examples: str
    ) -> Disagreement[TestCase] | None:
        assignment, style = self.work.assignment, self.host.style
        start, stub = assignment.start, assignment.stub
        checker = (await self.work.context_with(versions[0].dependencies)).checker
        found = await find_disagreement(
            checker,
            [await checker.compile(version.on(start)) for version in versions],
            versions[0].path,
            methods=[stub.find(start)[1].name] if stub else [],
            examples=f"{assignment.intent}\n{examples}",
            style=style,
            seed=self.work.loops.seed,
        )
        if found is None:
            return None
        return Disagreement(
            f"`{found.call}`" + (f" after `{' '.join(found.setup)}`" if found.setup else ""),
            [(b.summary, b.test.as_case(style) if b.test else None) for b in found.behaviours],
        )

    @cached_property
    def _file(self) -> JavaFile:
        return parse(self.subject.on(self.work.assignment.start).source(self.subject.path).text)

    async def _screened(self, version: Version, cases: Sequence[TestCase]) -> Screening:
        context = await self.work.context_with(version.dependencies)
        screening = Screening(context, await early_run(self.work, version), self.host, ())
        await screening.hold(cases)
        return screening

    def _is_called(self, ran: RanTest) -> bool:
        """A model may test a copy of the method that it wrote beside the test."""
        covered = ran.run.coverage(self.subject.path, [ran.result]).lines
        return _hit_a_limit(ran) or any(covered.values())


def _hit_a_limit(ran: RanTest) -> bool:
    return any(failure.kind.endswith("-limit") for failure in ran.result.failures)
