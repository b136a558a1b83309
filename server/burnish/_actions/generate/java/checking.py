"""What is wrong with a version: it does not compile, fails a test, or is refused."""

from dataclasses import replace

from burnish._actions.generate.java.work import JavaWork
from burnish._actions.generate.language import Checked
from burnish._actions.generate.refusing import failed, refused
from burnish._actions.generate.version import Version
from burnish._build.build_files import is_build_file
from burnish._checks.checker import TestRun
from burnish._checks.compiling.compilation import errors_of
from burnish._checks.results import TestResult
from burnish._checks.testing.queries import failures_of
from burnish._core.errors import AnalysisError
from burnish._core.snapshot import Snapshot
from burnish._syntax.stubs import stubs_in
from burnish._verify.claim import Claim
from burnish._verify.judge import judge


async def check(work: JavaWork, version: Version, ground: Snapshot) -> Checked:
    context = await work.context_with(version.dependencies)
    checker = context.checker
    snapshot = version.on(ground)
    compilation = await checker.compile(snapshot)
    if compilation.result.status in ("error", "skipped"):
        raise AnalysisError(f"The code could not be compiled: {compilation.result.reason}")
    if not compilation.ok:
        return failed(work, version, snapshot, errors_of(compilation))
    run = await checker.early_tests(compilation)
    if run.result.status == "error":
        raise AnalysisError(f"The tests could not run: {run.result.reason}")
    blamed = [test for test in run.tests if not _is_excused(work, snapshot, test)]
    if failures := failures_of(blamed, run):
        return failed(work, version, snapshot, failures)
    if reasons := _unwritten(work, version, snapshot) or _not_run(work, run):
        return refused(version, reasons)
    # With the dependencies taken as given, the verifier need not start JVMs of its own for them.
    built = ground.with_files({p: data for p, data in version.files.items() if is_build_file(p)})
    verdict = await judge(
        context, built, snapshot, Claim("generate", intent=work.assignment.intent), settle=False
    )
    if verdict.ok:
        return Checked(version, compiles=True)
    return replace(refused(version, verdict.refusals), rejected_tests=verdict.rejected_tests)


async def early_run(work: JavaWork, version: Version) -> TestRun:
    """Of a version that has been checked, so the checker mostly has it still."""
    checker = (await work.context_with(version.dependencies)).checker
    return await checker.early_tests(await checker.compile(version.on(work.assignment.start)))


def _is_excused(work: JavaWork, snapshot: Snapshot, test: TestResult) -> bool:
    """It failed before for a reason of its own, or it has now got as far as another stub."""
    stub = work.assignment.stub
    frames = test.failures[0].frames if test.failures else ()
    if test.id in work.assignment.excused:
        return True
    if stub is None or not frames or frames[0].in_test or frames[0].path not in snapshot.files:
        return False
    others = [m for m in stubs_in(snapshot.source(frames[0].path).text) if m.key != stub.key]
    return any(frames[0].line in member.lines for member in others)


def _unwritten(work: JavaWork, version: Version, snapshot: Snapshot) -> list[str]:
    stub = work.assignment.stub
    return [
        f"It leaves {member.name} unwritten."
        for path in version.sources
        for member in stubs_in(snapshot.source(path).text)
        if stub is None or member.key == stub.key
    ]


def _not_run(work: JavaWork, run: TestRun) -> list[str]:
    """A trusted test that the sandbox cannot run has not passed."""
    return [
        f"{test.method} cannot run without what the sandbox lacks. {test.reason or ''}".strip()
        for test in run.tests
        if test.status == "unavailable" and test.path in work.assignment.closed_tests
    ]
