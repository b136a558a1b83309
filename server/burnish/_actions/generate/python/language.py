"""Python, as the strategies see it."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass

from burnish._actions.generate.language import Checked, CleanedUp, Language
from burnish._actions.generate.later_loops import record_behaviour
from burnish._actions.generate.python.additions import PythonAdditions
from burnish._actions.generate.python.checking import check, finding_of
from burnish._actions.generate.python.clean_up import clean_up
from burnish._actions.generate.python.reading import read_module
from burnish._actions.generate.python.suite import PythonSuite, top_name
from burnish._actions.generate.python.work import PythonWork, code_in
from burnish._actions.generate.refusing import failed
from burnish._actions.generate.version import Version
from burnish._checks.python.results import Run
from burnish._core.concurrency import gather
from burnish._core.proposals import Evidence, Measures
from burnish._core.snapshot import Snapshot
from burnish._core.wording import counted, listed
from burnish._llm.model import Reply
from burnish._syntax.python.cases import PythonCase
from burnish._syntax.python.source import essence
from burnish._verify.claim import Claim, Verdict

# The user's pytest will draw its own, so what depends on the order in a set has to show here.
_HASH_SEEDS = (2, 3, 4)


@dataclass
class Python(Language[PythonCase]):
    work: PythonWork

    @property
    def takes_one_block(self) -> bool:
        return True

    def prompt(
        self,
        template: str,
        *,
        interface: Version | None = None,
        tests: Sequence[str] = (),
        **values: object,
    ) -> str:
        return self.work.prompt(template, interface, tests, values)

    def code_of(self, version: Version) -> list[str]:
        stub = self.work.assignment.stub
        return [stub.own_part(code_in(version)) if stub else code_in(version)]

    async def read(self, reply: Reply, previous: Version | None, like: Version | None) -> Version:
        path = self.work.assignment.path
        return Version({path: read_module(self.work.assignment, reply).encode()}, (path,))

    def essence(self, version: Version) -> Hashable:
        return essence(code_in(version))

    async def check(self, version: Version, ground: Snapshot) -> Checked:
        return await check(self.work, version, ground)

    async def clean_up(self, version: Version) -> CleanedUp | None:
        return await clean_up(self.work, version)

    def suite(self, subject: Version) -> PythonSuite:
        return PythonSuite(self.work, subject)

    async def additions(self, version: Version) -> PythonAdditions:
        return PythonAdditions(self.suite(version))

    async def verdict(self, answer: Version) -> Verdict:
        work, assignment = self.work, self.work.assignment
        start, new_tests = assignment.start, assignment.new_tests_path
        claim = Claim("generate", subjects=(answer.path,), intent=assignment.intent)
        work.announce("Verifying the project")
        # By itself, so that no new test can help it through a trusted one.
        code = Version({answer.path: answer.files[answer.path]}, answer.sources)
        checked = await check(work, code, start)
        if not checked.ok:
            return Verdict(start, answer.on(start), claim, (checked.reason,), checked.problems)
        if assignment.trusted and not await self.suite(code).failing_if_hollow(code.on(start)):
            return Verdict(start, answer.on(start), claim, ("No trusted test runs it.",))
        if not assignment.trusted and new_tests not in answer.files:
            answer = await record_behaviour(self, answer)
        snapshot, run = await self._finished(answer)
        if run.failed:
            problems = [finding_of(result, snapshot, answer.path) for result in run.failed]
            reason = f"Under plain pytest: {failed(work, answer, snapshot, problems).reason}"
            return Verdict(start, snapshot, claim, (reason,), tuple(problems))
        if not run.passed:
            return Verdict(start, snapshot, claim, ("No test runs it.",))
        return Verdict(start, snapshot, claim, evidence=self._evidence(run))

    def title(self, answer: Version) -> str:
        return f"Generate {answer.path}"

    async def _finished(self, answer: Version) -> tuple[Snapshot, Run]:
        """The project as it will be written, and how plain pytest ends on it."""
        work, suite, path = self.work, self.suite(answer), self.work.assignment.new_tests_path
        cases = suite.held_by(answer)
        while True:
            snapshot = suite.holding(cases, answer.on(work.assignment.start))
            if cases:
                formatted = await work.checker.lint(snapshot, path)
                snapshot = snapshot.with_files({path: formatted.text.encode()})
            runs = await gather(
                work.checker.tests(snapshot, answer.path, is_plain=True, hash_seed=seed)
                for seed in _HASH_SEEDS
            )
            run = max(runs, key=lambda each: len(each.failed))
            failing = {top_name(result) for result in run.failed if result.path == path}
            if not (lost := [case for case in cases if case.name in failing]):
                return snapshot, run
            names = listed(f"`{case.name}`" for case in lost)
            work.not_shown.append(f"{names} failed beside the other tests, and had to go.")
            cases, work.mutation_score = [case for case in cases if case not in lost], None

    def _evidence(self, run: Run) -> Evidence:
        work, path = self.work, self.work.assignment.path
        shown = [f"Plain pytest passes {counted(len(run.passed), 'test')} in the sandbox."]
        if trusted := [result for result in run.passed if result.path in work.assignment.trusted]:
            shown.append(f"It passes {counted(len(trusted), 'trusted test')}, left unchanged.")
        ignored = {f"`{result.name}`" for result in run.results if result.status == "ignored"}
        not_shown = f"That it passes {listed(sorted(ignored))}, marked `skip` or `xfail`."
        after = Measures(
            tests=len(run.passed),
            failing_tests=0,
            line_coverage=run.line_coverage,
            branch_coverage=run.branch_coverage,
            mutation_score=work.mutation_score,
            coverage_of=path,
            mutation_of=path,
        )
        return Evidence(shown=tuple(shown), not_shown=(not_shown,) if ignored else (), after=after)
