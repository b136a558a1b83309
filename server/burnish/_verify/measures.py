"""The figures of the before and after table."""

from collections.abc import Iterable, Sequence

from burnish._checks.checker import Compilation, TestRun
from burnish._checks.compiling.compilation import errors_of
from burnish._checks.results import MutantResult
from burnish._core.diffs import line_hunks, moved_line, text_in
from burnish._core.findings import CheckResult
from burnish._core.proposals import Measures
from burnish._core.snapshot import Snapshot
from burnish._verify.case import Case
from burnish._verify.rules.pmd import has_run


async def measure(case: Case, compilation: Compilation, run: TestRun, pmd: CheckResult) -> Measures:
    """Coverage is of the claim's subjects, else of the changed code. Only subjects are mutated."""
    errors = len(errors_of(compilation))
    if not compilation.ok:
        return Measures(errors=errors)
    files = compilation.snapshot.files
    subjects = [path for path in case.claim.subjects if path in files]
    coverages = [run.coverage(p) for p in subjects or case.main_changes if p in files]
    mutants = await mutants_of(case, run, subjects) if subjects else []
    return Measures(
        errors=errors,
        findings=len(pmd.findings) if has_run(pmd) else None,
        tests=run.result.counts.get("run", 0),
        failing_tests=run.result.counts.get("failed", 0),
        line_coverage=_share(hit for each in coverages for hit in each.lines.values()),
        branch_coverage=_share(
            taken for each in coverages for ways in each.branches.values() for taken in ways
        ),
        mutation_score=_share(result.verdict in ("killed", "timed_out") for result in mutants),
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


def _lines_in(snapshot: Snapshot, path: str, case: Case) -> set[int]:
    """The claim's lines are those of the start."""
    old = text_in(case.base, path)
    changes = line_hunks(old, snapshot.source(path).text)
    return {now for line in case.claim.lines or () for now in moved_line(changes, line)}


def _share(flags: Iterable[bool]) -> float | None:
    every = list(flags)
    return round(sum(every) / len(every), 4) if every else None
