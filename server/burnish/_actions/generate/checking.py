"""What is wrong with a version: it does not compile, fails a test, or is refused."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from burnish._actions.fix.feedback import feedback, feedback_kind
from burnish._actions.generate.version import Version
from burnish._actions.generate.work import Work
from burnish._build.build_files import is_build_file
from burnish._checks.checker import TestRun
from burnish._checks.compiling.compilation import errors_of
from burnish._checks.results import TestResult
from burnish._checks.testing.queries import failures_of
from burnish._core.errors import AnalysisError
from burnish._core.findings import Finding, described
from burnish._core.snapshot import Snapshot
from burnish._core.wording import counted
from burnish._syntax.stubs import stubs_in
from burnish._verify.claim import Claim
from burnish._verify.judge import judge

_REFUSED = "refused"
_MOST_TOLD = 4


@dataclass(frozen=True)
class Checked:
    version: Version
    # `None` if it does not compile.
    run: TestRun | None
    # Of the first problem: `compile-error`, a kind of test failure, or `refused`.
    kind: str | None = None
    problems: tuple[Finding, ...] = ()
    # What is wrong, for the model and in one sentence for the user.
    feedback: str = ""
    reason: str = ""
    # New tests that the verifier objects to, as in a `Verdict`.
    rejected_tests: Mapping[str, str] = field(default_factory=dict)

    @property
    def ok(self) -> bool:
        return self.kind is None

    @property
    def rank(self) -> tuple[bool, bool, int]:
        """Higher is better. Compile errors are not counted, as one hides others."""
        return self.ok, self.run is not None, -len(self.problems) if self.run else 0


async def check(work: Work, version: Version, ground: Snapshot) -> Checked:
    """All tests in `ground` count. Raises `AnalysisError` if the sandbox fails."""
    context = await work.context_with(version.dependencies)
    checker = context.checker
    snapshot = version.on(ground)
    compilation = await checker.compile(snapshot)
    if compilation.result.status in ("error", "skipped"):
        raise AnalysisError(f"The code could not be compiled: {compilation.result.reason}")
    if not compilation.ok:
        return _failed(version, None, snapshot, errors_of(compilation), "compile error")
    run = await checker.early_tests(compilation)
    if run.result.status == "error":
        raise AnalysisError(f"The tests could not run: {run.result.reason}")
    blamed = [test for test in run.tests if not _is_excused(work, snapshot, test)]
    if failures := failures_of(blamed, run):
        return _failed(version, run, snapshot, failures, "failing test")
    if said := " ".join(_unwritten(work, version, snapshot) or _not_run(work, run)):
        return Checked(version, run, _REFUSED, (), said, said)
    # With the dependencies taken as given, the verifier need not start JVMs of its own for them.
    built = ground.with_files({p: data for p, data in version.files.items() if is_build_file(p)})
    verdict = await judge(
        context, built, snapshot, Claim("generate", intent=work.assignment.intent), settle=False
    )
    said = " ".join(verdict.refusals)
    kind = None if verdict.ok else _REFUSED
    return Checked(version, run, kind, (), said, said, verdict.rejected_tests)


def _failed(
    version: Version, run: TestRun | None, snapshot: Snapshot, problems: list[Finding], noun: str
) -> Checked:
    reason = f"It has {counted(len(problems), noun)}: {described(problems[0])}."
    kind, told = feedback_kind(problems[0]), feedback(snapshot, problems[:_MOST_TOLD])
    return Checked(version, run, kind, tuple(problems), told, reason)


def _is_excused(work: Work, snapshot: Snapshot, test: TestResult) -> bool:
    """It failed before for a reason of its own, or it has now got as far as another stub."""
    stub = work.assignment.stub
    frames = test.failures[0].frames if test.failures else ()
    if test.id in work.assignment.excused:
        return True
    if stub is None or not frames or frames[0].in_test or frames[0].path not in snapshot.files:
        return False
    others = [m for m in stubs_in(snapshot.source(frames[0].path).text) if m.key != stub.key]
    return any(frames[0].line in member.lines for member in others)


def _unwritten(work: Work, version: Version, snapshot: Snapshot) -> list[str]:
    stub = work.assignment.stub
    return [
        f"It leaves {member.name} unwritten."
        for path in version.sources
        for member in stubs_in(snapshot.source(path).text)
        if stub is None or member.key == stub.key
    ]


def _not_run(work: Work, run: TestRun) -> list[str]:
    """A trusted test that the sandbox cannot run has not passed."""
    return [
        f"{test.method} cannot run without what the sandbox lacks. {test.reason or ''}".strip()
        for test in run.tests
        if test.status == "unavailable" and test.path in work.assignment.closed_tests
    ]
