"""For code that passes its tests: clean it up, test it, and kill its mutants."""

from typing import Any

from burnish._actions.cover.target import NothingToDoError
from burnish._actions.generate.history import Stage
from burnish._actions.generate.language import Added, C, Language
from burnish._actions.generate.version import Version
from burnish._actions.generate.work import Work
from burnish._actions.generate.writer import CodeWriter
from burnish._core.snapshot import Snapshot

MODEL_TESTS = "That the model's tests expect the right thing: they are not ground truth."
_RECORDED = "That the code does what is intended: the search's tests record what it does now."
# With more, it is likelier that the model's tests are wrong than the code.
_MOST_SUSPECTS = 2


async def run_later_loops(language: Language[C], version: Version) -> None:
    work = language.work
    version = await _clean_up(language, version)
    try:
        if work.loops.new_tests.enabled:
            tested = await _write_tests(language, version)
            is_same = tested.files[version.path] == version.files[version.path]
            version = tested if is_same else await _clean_up(language, tested)
        if work.loops.mutation.enabled:
            additions = await language.additions(version)
            try:
                await additions.search()
                await additions.ask_for_kills()
            finally:
                _keep(work, Stage.MUTATION, version, additions.outcome())
    except NothingToDoError as error:
        work.not_shown.append(f"No tests were added. {error}")


async def record_behaviour(language: Language[C], version: Version) -> Version:
    """Adds tests from the search, which needs no model."""
    try:
        additions = await language.additions(version)
    except NothingToDoError as error:
        language.work.not_shown.append(f"No tests were added. {error}")
        return version
    await additions.search()
    return _keep(language.work, Stage.MUTATION, version, additions.outcome())


async def _clean_up(language: Language[C], version: Version) -> Version:
    work = language.work
    cleaned = await language.clean_up(version) if work.loops.pmd.enabled else None
    if cleaned is None:
        return version
    work.history.add(Stage.PMD, cleaned.version)
    if cleaned.error:
        raise cleaned.error
    return cleaned.version


async def _write_tests(language: Language[C], version: Version) -> Version:
    work, additions = language.work, await language.additions(version)
    start = work.assignment.start
    try:
        await additions.write_intended()
    finally:
        added = additions.outcome()
        tested = _keep(work, Stage.NEW_TESTS, version, added)
        work.findings += [finding for _, finding in added.suspects]
    upheld: list[C] = []
    for case, finding in added.suspects[:_MOST_SUSPECTS]:
        ground = additions.holding([*upheld, case], start)
        if fixed := await _fix_for(language, version, ground):
            work.findings.remove(finding)
            work.not_shown.append(f"That `{case.name}` is right: the code was changed to pass it.")
            version, upheld = fixed, [*upheld, case]
            tested = version.becoming(version.on(ground), start)
            work.history.add(Stage.NEW_TESTS, tested)
    return tested


async def _fix_for(language: Language[C], version: Version, ground: Snapshot) -> Version | None:
    """The model holds to a test that fails, so the code is changed, if all others still pass."""
    work = language.work
    writer = CodeWriter(language, ground, work.loops.new_tests.tries, version, model=work.model)
    writer.best = await language.check(version, ground)
    await writer.fix(writer.best)
    return writer.best.version if writer.best.ok else None


def _keep(work: Work, stage: Stage, version: Version, added: Added[Any]) -> Version:
    version = version.becoming(added.snapshot, work.assignment.start)
    work.history.add(stage, version)
    if "model" in added.origins:
        work.not_shown.append(MODEL_TESTS)
    if "search" in added.origins:
        work.not_shown.append(_RECORDED)
    work.not_shown += added.remarks
    return version
