"""The later loops' steps, which are those of `fix` and `cover`."""

from collections.abc import Sequence
from dataclasses import dataclass

from burnish._actions.cover.draft import TestDraft, open_draft
from burnish._actions.cover.intended import write_intended_tests
from burnish._actions.cover.killing import ask_for_kills, search_for_tests
from burnish._actions.cover.target import Target
from burnish._actions.fix.solving import solve
from burnish._actions.generate.java.work import JavaWork
from burnish._actions.generate.language import Added, Additions, CleanedUp
from burnish._actions.generate.version import Version
from burnish._core.finding_matches import is_on_a_new_line
from burnish._core.snapshot import Snapshot
from burnish._syntax.testing.cases import TestCase


async def clean_up(work: JavaWork, version: Version) -> CleanedUp | None:
    start = work.assignment.start
    context = await work.context_with(version.dependencies)
    snapshot = version.on(start)
    work.announce("Cleaning up PMD findings")
    result = await context.checker.pmd(await context.checker.compile(snapshot), version.sources)
    problems = [each for each in result.findings if is_on_a_new_line(each, start, snapshot)]
    if not problems:
        return None
    solution = await solve(
        context,
        snapshot,
        problems,
        intent=work.assignment.intent,
        on_attempt=work.history.repairs.append,
    )
    changed = solution.snapshot.changed_from(snapshot)
    if changed and changed.issubset(version.sources):
        version = version.becoming(solution.snapshot, start)
    return CleanedUp(version, solution.error)


@dataclass
class JavaAdditions(Additions[TestCase]):
    draft: TestDraft
    description: str

    @classmethod
    async def open(cls, work: JavaWork, version: Version) -> "JavaAdditions":
        assignment = work.assignment
        snapshot = version.on(assignment.start)
        target = Target(version.path, assignment.written_lines(version))
        context = await work.context_with(version.dependencies)
        draft = await open_draft(context, snapshot, target, closed=assignment.closed_tests)
        return cls(draft, assignment.description)

    async def write_intended(self) -> None:
        await write_intended_tests(self.draft, self.description)

    async def search(self) -> None:
        await search_for_tests(self.draft)

    async def ask_for_kills(self) -> None:
        await ask_for_kills(self.draft)

    def holding(self, more: Sequence[TestCase], ground: Snapshot) -> Snapshot:
        return self.draft.host.holding([*self.draft.cases, *more], ground)[0]

    def outcome(self) -> Added[TestCase]:
        draft = self.draft
        return Added(
            draft.snapshot,
            {"search" if each.origin == "search" else "model" for each in draft.chosen},
            [(suspect.case, suspect.finding) for suspect in draft.suspects],
            [*draft.revisions, *draft.obstacles],
        )
