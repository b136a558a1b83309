"""Loops 3 to 5 on code that passes its tests: clean it up, test it, and kill its mutants."""

from burnish._actions.cover.draft import Draft, open_draft
from burnish._actions.cover.intended import write_intended_tests
from burnish._actions.cover.killing import kill_mutants, search_for_tests
from burnish._actions.cover.suspects import Suspect
from burnish._actions.cover.target import NothingToDoError, Target
from burnish._actions.fix.loop import solve
from burnish._actions.generate.checking import check
from burnish._actions.generate.history import Stage
from burnish._actions.generate.version import Version
from burnish._actions.generate.work import Work
from burnish._actions.generate.writer import Writer
from burnish._core.diffs import changed_lines
from burnish._core.findings import Finding
from burnish._core.snapshot import Snapshot
from burnish._syntax.source import parse

MODEL_TESTS = "That the model's tests expect the right thing: they are not ground truth."
_RECORDED = "That the tests marked as recording present behaviour record the intended one."
# With more, it is likelier that the model's tests are wrong than the code.
_MOST_SUSPECTS = 2


async def run_later_loops(work: Work, version: Version) -> None:
    loops = work.context.settings
    version = await _clean_up(work, version)
    try:
        if loops.new_tests.enabled:
            tested = await _write_tests(work, version)
            is_same = tested.files[version.path] == version.files[version.path]
            version = tested if is_same else await _clean_up(work, tested)
        if loops.mutation.enabled:
            draft = await _open(work, version)
            try:
                await kill_mutants(draft)
            finally:
                _keep(work, Stage.MUTATION, version, draft)
    except NothingToDoError as error:
        work.not_shown.append(f"No tests were added. {error}")


async def record_behaviour(work: Work, version: Version) -> Version:
    """Adds tests from the search, which needs no model."""
    try:
        draft = await _open(work, version)
    except NothingToDoError as error:
        work.not_shown.append(f"No tests were added. {error}")
        return version
    await search_for_tests(draft)
    return _keep(work, Stage.MUTATION, version, draft)


async def _clean_up(work: Work, version: Version) -> Version:
    start = work.assignment.start
    context = await work.context_with(version.dependencies)
    snapshot = version.on(start)
    if not context.settings.pmd.enabled:
        return version
    work.announce("Loop 3, static analysis")
    result = await context.checker.pmd(await context.checker.compile(snapshot), version.sources)
    problems = [each for each in result.findings if _is_in_new_code(each, start, snapshot)]
    if not problems:
        return version
    solution = await solve(
        context,
        snapshot,
        problems,
        intent=work.assignment.intent,
        on_attempt=lambda attempt: work.history.repairs.append((attempt.feedback, attempt.gone)),
    )
    changed = solution.snapshot.changed_from(snapshot)
    if changed and changed.issubset(version.sources):
        version = version.becoming(solution.snapshot, start)
    work.history.add(Stage.PMD, version)
    if solution.error:
        raise solution.error
    return version


def _is_in_new_code(finding: Finding, start: Snapshot, snapshot: Snapshot) -> bool:
    if finding.path not in start.files:
        return True
    old, new = (each.source(finding.path).text for each in (start, snapshot))
    return finding.span.line in changed_lines(old, new)


async def _write_tests(work: Work, version: Version) -> Version:
    draft = await _open(work, version)
    try:
        await write_intended_tests(draft, work.assignment.description)
    finally:
        tested = _keep(work, Stage.NEW_TESTS, version, draft)
        work.findings += [suspect.finding for suspect in draft.suspects]
    cases = draft.cases
    for suspect in draft.suspects[:_MOST_SUSPECTS]:
        ground = draft.host.holding([*cases, suspect.case], work.assignment.start)[0]
        if mended := await _mend_for(work, version, ground, suspect):
            version, cases = mended, [*cases, suspect.case]
            tested = version.becoming(version.on(ground), work.assignment.start)
            work.history.add(Stage.NEW_TESTS, tested)
    return tested


async def _mend_for(
    work: Work, version: Version, ground: Snapshot, suspect: Suspect
) -> Version | None:
    """The model holds to a test that fails, so the code is changed, if all others still pass."""
    work.announce("Loop 4, mending the code for a new test")
    writer = Writer(work, work.model, ground, work.context.settings.new_tests.tries, like=version)
    writer.best = await check(work, version, ground)
    await writer.mend(writer.best)
    if not writer.best.ok:
        return None
    work.findings.remove(suspect.finding)
    work.not_shown.append(f"That `{suspect.case.name}` is right: the code was changed to pass it.")
    return writer.best.version


async def _open(work: Work, version: Version) -> Draft:
    assignment = work.assignment
    snapshot = version.on(assignment.start)
    target = Target(version.path, written_lines(work, version))
    context = await work.context_with(version.dependencies)
    return await open_draft(context, snapshot, target, closed=assignment.closed_tests)


def written_lines(work: Work, version: Version) -> range | None:
    """Those of the stub's method. `None` is the whole of a new file."""
    stub = work.assignment.stub
    if stub is None:
        return None
    member = parse(version.on(work.assignment.start).source(stub.path).text).member(stub.key)
    return member.lines if member else None


def _keep(work: Work, stage: Stage, version: Version, draft: Draft) -> Version:
    version = version.becoming(draft.snapshot, work.assignment.start)
    work.history.add(stage, version)
    origins = {kept.origin for kept in draft.kept}
    if origins - {"search"}:
        work.not_shown.append(MODEL_TESTS)
    if "search" in origins:
        work.not_shown.append(_RECORDED)
    work.not_shown += [*draft.revisions, *draft.obstacles]
    return version
