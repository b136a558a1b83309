"""Java, as the strategies see it."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import PurePosixPath

from burnish._actions.cover.host import find_host
from burnish._actions.generate.java.briefing import code_of, prompt
from burnish._actions.generate.java.checking import check, early_run
from burnish._actions.generate.java.improving import JavaAdditions, clean_up
from burnish._actions.generate.java.reading import read_version
from burnish._actions.generate.java.suite import JavaSuite
from burnish._actions.generate.java.work import JavaWork
from burnish._actions.generate.language import Checked, CleanedUp, Language
from burnish._actions.generate.later_loops import record_behaviour
from burnish._actions.generate.version import Version
from burnish._core.diffs import text_in
from burnish._core.snapshot import Snapshot
from burnish._core.text import SourceText
from burnish._core.wording import counted
from burnish._llm.model import Reply
from burnish._syntax.testing.additions import remove_tests
from burnish._syntax.testing.cases import TestCase
from burnish._syntax.tokens import token_texts
from burnish._verify.claim import Claim, Verdict
from burnish._verify.judge import judge


@dataclass
class Java(Language[TestCase]):
    work: JavaWork

    @property
    def takes_one_block(self) -> bool:
        return self.work.assignment.stub is not None

    def prompt(
        self,
        template: str,
        *,
        interface: Version | None = None,
        tests: Sequence[str] = (),
        **values: object,
    ) -> str:
        return prompt(self.work, template, interface, tests, values)

    def code_of(self, version: Version) -> list[str]:
        return code_of(self.work.assignment, version)

    async def read(self, reply: Reply, previous: Version | None, like: Version | None) -> Version:
        return await read_version(self.work, reply, previous=previous, like=like)

    def essence(self, version: Version) -> Hashable:
        texts = (SourceText.decode(data).text for _, data in sorted(version.files.items()))
        return tuple(map(token_texts, texts))

    async def check(self, version: Version, ground: Snapshot) -> Checked:
        return await check(self.work, version, ground)

    async def clean_up(self, version: Version) -> CleanedUp | None:
        return await clean_up(self.work, version)

    def suite(self, subject: Version) -> JavaSuite:
        assignment = self.work.assignment
        snapshot, module = subject.on(assignment.start), assignment.place.module
        host = find_host(snapshot, module, subject.path, assignment.closed_tests)
        return JavaSuite(self.work, subject, host)

    async def additions(self, version: Version) -> JavaAdditions:
        return await JavaAdditions.open(self.work, version)

    async def verdict(self, answer: Version) -> Verdict:
        work, assignment = self.work, self.work.assignment
        start = assignment.start
        claim = Claim(
            "generate",
            subjects=(answer.path,),
            lines=assignment.written_lines(answer),
            dependencies=answer.dependencies,
            intent=assignment.intent,
        )
        checked = await check(work, answer, start)
        if not (checked.ok or checked.rejected_tests):
            return Verdict(start, answer.on(start), claim, (checked.reason,), checked.problems)
        run = await early_run(work, answer)
        answer = _without(checked.rejected_tests, answer, start)
        passed = [
            test
            for test in run.covering(answer.path, claim.lines)
            if test.status == "passed" and test.path in assignment.trusted
            if test.method in token_texts(start.source(test.path).text)
        ]
        if passed:
            work.shown.append(f"It passes {counted(len(passed), 'trusted test')}, left unchanged.")
        elif assignment.closed_tests:
            return Verdict(start, answer.on(start), claim, ("No trusted test runs it.",))
        elif not any(path.endswith(".java") for path in answer.files.keys() - set(answer.sources)):
            answer = await record_behaviour(self, answer)
        return await judge(work.context, start, answer.on(start), claim, title=self.title(answer))

    def title(self, answer: Version) -> str:
        assignment = self.work.assignment
        if assignment.stub:
            return f"Implement {assignment.stub.find(assignment.start)[1].full_name}"
        return f"Generate {PurePosixPath(answer.path).stem}"

    async def aclose(self) -> None:
        await self.work.aclose()


def _without(tests: Mapping[str, str], answer: Version, start: Snapshot) -> Version:
    """Leaves out the new tests that the verifier rejects, such as one that is flaky."""
    snapshot = answer.on(start)
    for test in tests:
        class_name, _, method = test.rpartition(".")[2].partition("#")
        for path in answer.files:
            if PurePosixPath(path).stem == class_name:
                original = text_in(start, path)
                text = remove_tests(snapshot.source(path).text, class_name, [method], original)
                snapshot = snapshot.with_texts({path: text})
    return answer.becoming(snapshot, start)
