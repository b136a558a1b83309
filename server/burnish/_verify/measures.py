"""The figures of the before and after table."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from pathlib import PurePosixPath

from burnish._checks.checker import Compilation, TestRun
from burnish._checks.compiling.compilation import errors_of
from burnish._checks.results import MutantResult
from burnish._core.diffs import line_hunks, moved_line, text_in
from burnish._core.findings import CheckResult
from burnish._core.proposals import Measures
from burnish._core.snapshot import Snapshot
from burnish._core.wording import listed
from burnish._verify.case import Case
from burnish._verify.rules.pmd import has_run

_MOST_LINES_SCORED = 400


async def measure(case: Case, compilation: Compilation, run: TestRun, pmd: CheckResult) -> Measures:
    """Coverage is of the claim's subjects, else of the changed code. Only subjects are mutated."""
    errors = len(errors_of(compilation))
    if not compilation.ok:
        return Measures(errors=errors)
    files = compilation.snapshot.files
    subjects = [path for path in case.claim.subjects if path in files]
    covered = [path for path in subjects or case.main_changes if path in files]
    coverages = [run.coverage(path) for path in covered]
    lines = _lines_to_score(case)
    scored = replace(case, claim=replace(case.claim, lines=lines))
    mutants = await mutants_of(scored, run, subjects) if subjects else []
    counts = run.result.counts
    return Measures(
        errors=errors,
        findings=len(pmd.findings) if has_run(pmd) else None,
        tests=counts.get("run", 0) - counts.get("skipped", 0),
        failing_tests=counts.get("failed", 0),
        line_coverage=_share(hit for each in coverages for hit in each.lines.values()),
        branch_coverage=_share(
            taken for each in coverages for ways in each.branches.values() for taken in ways
        ),
        mutation_score=_share(result.verdict in ("killed", "timed_out") for result in mutants),
        coverage_of=_named(covered),
        mutation_of=_named(subjects, lines),
    )


async def mutants_of(case: Case, run: TestRun, paths: Sequence[str]) -> list[MutantResult]:
    """Those on the claim's lines, if it names any."""
    lines = None
    if case.claim.lines is not None:
        lines = {path: _lines_in(run.compilation.snapshot, path, case) for path in paths}
    mutation = await case.checker.mutation(
        run,
        paths=paths,
        lines=lines,
        progress=case.context.progress,
    )
    return [r for r in mutation.results if lines is None or r.mutant.line in lines[r.mutant.path]]


def _lines_to_score(case: Case) -> Collection[int] | None:
    """The score is the whole class's, as the editor and `check` give it, unless that takes long."""
    sizes = (text_in(case.base, path).count("\n") for path in case.claim.subjects)
    return case.claim.lines if sum(sizes) > _MOST_LINES_SCORED else None


def _named(paths: Sequence[str], lines: Collection[int] | None = None) -> str:
    classes = listed(PurePosixPath(path).stem for path in paths)
    if not (classes and lines):
        return classes
    first, last = min(lines), max(lines)
    return f"{classes}, line {first}" if first == last else f"{classes}, lines {first} to {last}"


def _lines_in(snapshot: Snapshot, path: str, case: Case) -> set[int]:
    """The claim's lines are those of the start."""
    old = text_in(case.base, path)
    changes = line_hunks(old, snapshot.source(path).text)
    return {now for line in case.claim.lines or () for now in moved_line(changes, line)}


def _share(flags: Iterable[bool]) -> float | None:
    every = list(flags)
    return round(sum(every) / len(every), 4) if every else None
