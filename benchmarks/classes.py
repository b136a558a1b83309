"""Runs `cover` with no model on classes of real projects, less their tests, and scores the result.

Each line of the list has a set, a kind (`spring` or `libraries`), the name of a project's folder
and a class. The projects' build files run on this machine, and their files stay as they are.

classes.txt is for spring-projects/spring-petclinic at edf4db28a, ali-bouali/book-social-network at
5343580, callicoder/spring-security-react-ant-design-polls-app at 362fad9, google/gson at 9835b6f90
and jhy/jsoup at 46b62086. Its unseen classes were chosen by name and size, and not read first.
"""

import argparse
import asyncio
import statistics
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from burnish._actions.context import Context
from burnish._actions.cover.action import cover
from burnish._actions.cover.host import find_host
from burnish._actions.cover.screening import Screening
from burnish._actions.cover.suspects import failure_phrase
from burnish._core.errors import BurnishError, UsageError
from burnish._core.progress import no_progress
from burnish._core.snapshot import Snapshot
from burnish._search.witnesses import find_tests
from burnish._service.workspace import Workspace

# By kind: the least mean score, and the least score of any one class.
TARGETS = {"spring": (0.85, 0.85), "libraries": (0.9, 0.75)}


class Row(NamedTuple):
    set: str
    kind: str
    project: str
    class_name: str


@dataclass(frozen=True)
class Score:
    row: Row
    mutants: int
    detected: int

    @property
    def share(self) -> float:
        return self.detected / max(self.mutants, 1)

    def __str__(self) -> str:
        return f"{self.row.class_name:26} {self.detected:3} of {self.mutants:3} ({self.share:.0%})"


async def confirmed(context: Context, start: Snapshot, path: str) -> tuple[int, int, Snapshot]:
    """How many mutants there are, how many the new tests detect, and the project with those."""
    outcome = await cover(context.metered(), start, path)
    if outcome.reason:
        print(outcome.reason, file=sys.stderr)
    edits = [edit for each in outcome.proposals if each.verified for edit in each.edits]
    accepted = start.with_files({edit.path: edit.after for edit in edits})
    run = await context.checker.tests(await context.checker.compile(accepted))
    verdicts = [each.verdict for each in (await context.checker.mutation(run, [path])).results]
    return len(verdicts), verdicts.count("killed") + verdicts.count("timed_out"), accepted


async def unconfirmed(context: Context, start: Snapshot, path: str) -> tuple[int, int, Snapshot]:
    """As `confirmed`, but a test that passes is trusted to detect what it did in the search."""
    checker = context.checker
    run = await checker.early_tests(await checker.compile(start))
    module = run.compilation.module_of(path)
    if module is None or not run.compilation.ok:
        raise UsageError(f"The build does not compile {path}.")
    host = find_host(start, module, path)
    mutants = [each.mutant for each in (await checker.mutation(run, [path])).results]
    found = await find_tests(
        checker, run.compilation, path, mutants, style=host.style, coverage=run.coverage(path)
    )
    tests = {test.as_case(host.style): test for test in found.tests}
    screening = Screening(context, run, host, ())
    await screening.hold([*tests])
    passed = [ran.case for ran in screening.ran if ran.result.status == "passed"]
    for rejected in screening.rejected:
        print(f"{rejected.case.name} {rejected.why}", file=sys.stderr)
    for ran in screening.ran:
        if ran.result.status == "failed":
            print(f"{ran.case.name} {failure_phrase(ran.result.failures[0])}", file=sys.stderr)
    detected = {key for case in passed for key in (*tests[case].kills, *tests[case].hangs)}
    return len(mutants), len(detected), host.holding(passed, start)[0]


async def measure(root: Path, rows: Sequence[Row], arguments: argparse.Namespace) -> list[Score]:
    scores = []
    score_of = unconfirmed if arguments.search_only else confirmed
    async with (
        Workspace(root, runners=1) as workspace,
        workspace.context(None, no_progress) as context,
    ):
        saved = workspace.saved
        start = saved.with_files({path: None for path in saved.files if "src/test/" in path})
        for row in rows:
            paths = [path for path in start.files if path.endswith(f"/{row.class_name}.java")]
            if len(paths) != 1:
                raise UsageError(f"{row.project} has {len(paths)} classes named {row.class_name}.")
            mutants, detected, tested = await score_of(context, start, paths[0])
            scores.append(Score(row, mutants, detected))
            print(scores[-1], flush=True)
            for path in tested.changed_from(start) if arguments.keep else ():
                (arguments.keep / Path(path).name).write_bytes(tested.files[path].data)
    return scores


def report(scores: Sequence[Score]) -> bool:
    met = True
    for name, kind in dict.fromkeys(score.row[:2] for score in scores):
        shares = [score.share for score in scores if score.row[:2] == (name, kind)]
        mean, least = statistics.mean(shares), min(shares)
        print(f"{name}, {kind} ({len(shares)}): {mean:.1%} on average, {least:.1%} at least")
        met &= mean >= TARGETS[kind][0] and least >= TARGETS[kind][1]
    return met


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("classes", type=Path, help="the list of classes")
    parser.add_argument("projects", type=Path, nargs="+", help="folders that the list names")
    parser.add_argument("--only", nargs="+", metavar="WORD", help="a set, a kind or a class")
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="where to put the new tests")
    parser.add_argument(
        "--search-only", action="store_true", help="do not run the new tests on the mutants again"
    )
    arguments = parser.parse_args()
    scores = []
    try:
        lines = [line.split() for line in arguments.classes.read_text().splitlines()]
        if any(
            len(words) != len(Row._fields) or words[1] not in TARGETS for words in lines if words
        ):
            parser.error("each line of the list takes a set, a kind, a project and a class")
        rows = [Row(*words) for words in lines if set(words) & set(arguments.only or words)]
        if arguments.keep:
            arguments.keep.mkdir(parents=True, exist_ok=True)
        for root in arguments.projects:
            if not (own := [row for row in rows if row.project == root.resolve().name]):
                parser.error(f"none of the chosen classes is in a project named {root.name}")
            scores += asyncio.run(measure(root, own, arguments))
    except (BurnishError, OSError) as error:
        print(error, file=sys.stderr)
        return 2
    return 0 if report(scores) else 1


if __name__ == "__main__":
    sys.exit(main())
