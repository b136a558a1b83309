"""One run of the checks over the saved files, as the command line and CI want it."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import AsyncExitStack
from dataclasses import dataclass, field, replace

from burnish._build.patterns import is_under
from burnish._checks.checker import Checker, Compilation, MutationRun, TestRun
from burnish._checks.since.change import Change
from burnish._checks.since.merge_base import MergeBase, merge_base_of
from burnish._checks.since.mutants import Tested, mutants_since
from burnish._core.errors import AnalysisError
from burnish._core.findings import Check, CheckResult, Finding, with_findings
from burnish._core.progress import Progress, no_progress
from burnish._core.snapshot import Snapshot, digest_of
from burnish._service.filters import Filter, breaks_build
from burnish._service.git import Ancestor, ancestor_of
from burnish._service.paths import require_sources_at
from burnish._service.report import NOT_ASKED, MutantRow, Report, Shard
from burnish._service.requests import CheckRequest
from burnish._service.scores import class_scores
from burnish._service.workspace import Workspace


@dataclass(frozen=True)
class _Scope:
    """Where findings count, apart from compile errors and failing tests, which count anywhere."""

    filter: Filter
    paths: tuple[str, ...]
    # With it, only on its lines.
    change: Change | None = None

    def has_file(self, path: str) -> bool:
        asked = not self.paths or any(is_under(path, place) for place in self.paths)
        is_changed = self.change is None or path in self.change.lines
        return asked and is_changed and not self.filter.ignores(path)

    def has_line(self, path: str, line: int) -> bool:
        return self.has_file(path) and (self.change is None or self.change.touches(path, line))

    def shows(self, finding: Finding) -> bool:
        # Notes on tests, such as one that cannot run here, say what the result leaves out.
        if breaks_build(finding) or finding.check == Check.TESTS:
            return True
        return self.has_line(finding.path, finding.span.line)

    def narrow(self, result: CheckResult) -> CheckResult:
        return with_findings(result, [each for each in result.findings if self.shows(each)])

    def anywhere(self) -> "_Scope":
        return replace(self, change=None)


async def run_checks(
    workspace: Workspace,
    request: CheckRequest,
    progress: Progress = no_progress,
    on_update: Callable[[Report], None] | None = None,
) -> Report:
    require_sources_at(request.paths, workspace.saved)
    ancestor = None
    if request.since is not None:
        wants = workspace.scanner.wants
        ancestor = await ancestor_of(workspace.root, request.since, workspace.saved, wants)
    findings_filter = Filter(workspace.settings.check, workspace.saved)
    checker = await workspace.checker(progress)
    snapshot = workspace.saved
    change = ancestor.change_to(snapshot) if ancestor else None
    scope = _Scope(findings_filter, request.paths, change)
    compilation = await checker.compile(snapshot, progress=progress)
    if compilation.ok:
        workspace.baselines.save("compiled", snapshot)

    results = dict.fromkeys(Check, CheckResult.skipped(NOT_ASKED))
    results.update(dict.fromkeys(request.only, CheckResult.skipped("It has not ended yet.")))

    def record(found: dict[Check, CheckResult]) -> None:
        results.update(found)
        if on_update:
            on_update(Report(checks=results))

    async with AsyncExitStack() as resources:
        base = None
        if change and change.paths and _needs_comparing(request, compilation):
            base = await resources.enter_async_context(merge_base_of(change, checker, progress))
            # The latest is the one that is kept for the next run.
            await checker.compile(snapshot)
        run = _Run(workspace, checker, compilation, request, scope, base, progress, record)
        record(run.compile())
        await asyncio.gather(run.pmd(), run.find_mutants(), run.tests_and_mutation())
    report = Report(checks=results, shard=_shard(request, ancestor, snapshot))
    return _with_scores(report, run.mutations[0], scope) if run.mutations else report


def _with_scores(report: Report, mutation: MutationRun, scope: _Scope) -> Report:
    """A share of only the code that could be tested would look better than it is."""
    run, results = mutation.run, mutation.results
    classes = class_scores(run, results, scope.has_line) if mutation.complete else []
    names = {test.id: test.name for test in run.tests}
    rows = [
        MutantRow(
            key=mutant.key,
            path=mutant.path,
            span=run.compilation.snapshot.source(mutant.path).span(mutant.start, mutant.end),
            mutator=mutant.mutator,
            change=mutant.change,
            replacement=mutant.replacement,
            verdict=result.verdict,
            killer=names.get(result.killer or ""),
        )
        for result in results
        for mutant in [result.mutant]
    ]
    return report.model_copy(update={"classes": tuple(classes), "mutants": tuple(rows)})


def _needs_comparing(request: CheckRequest, compilation: Compilation) -> bool:
    has_warnings = Check.COMPILE in request.only and compilation.result.findings
    return compilation.ok and bool(has_warnings or request.only & {Check.PMD, Check.MUTATION})


@dataclass(frozen=True)
class _Run:
    """The checks of a compilation. One that breaks down does not stop the others."""

    workspace: Workspace
    checker: Checker
    compilation: Compilation
    request: CheckRequest
    scope: _Scope
    # What to compare with, or why that cannot be done.
    base: MergeBase | str | None
    progress: Progress
    record: Callable[[dict[Check, CheckResult]], None]
    # The one that the check of mutants came to, once it has.
    mutations: list[MutationRun] = field(default_factory=list)

    def compile(self) -> dict[Check, CheckResult]:
        result = self.compilation.result
        # Errors are shown even unasked, as they are why the other checks did not run.
        if Check.COMPILE not in self.request.only and result.status == "passed":
            return {}
        if self.base is None or isinstance(self.base, str):
            return {Check.COMPILE: _on_lines(self.scope.narrow(result), self.base)}
        return {Check.COMPILE: self.base.new_warnings(self.scope.anywhere().narrow(result))}

    async def pmd(self) -> None:
        if Check.PMD in self.request.only:
            self.record({Check.PMD: await _or_error(self._pmd())})

    async def _pmd(self) -> CheckResult:
        base, compilation = self.base, self.compilation
        if base is None or isinstance(base, str):
            result = await self.checker.pmd(compilation, self._paths(), progress=self.progress)
            return _on_lines(self.scope.narrow(result), base)
        paths = [path for path in self._paths_anywhere() if base.may_differ(compilation, path)]
        result = await self.checker.pmd(compilation, paths, progress=self.progress)
        try:
            return await base.new_violations(result)
        except AnalysisError as error:
            return _on_lines(self.scope.narrow(result), error.cause)

    async def find_mutants(self) -> None:
        if Check.MUTATION in self.request.only and not self.scope.change:
            await self.checker.find_mutants(self.compilation, self._paths())

    async def tests_and_mutation(self) -> None:
        wanted = self.request.only & {Check.TESTS, Check.MUTATION}
        if not wanted:
            return
        # First, since the latest results are the ones that are kept.
        base = await self._tested_base() if Check.MUTATION in wanted else None
        try:
            if Check.TESTS in wanted:
                run = await self.checker.check_tests(
                    self.compilation, self.progress, for_mutation=Check.MUTATION in wanted
                )
            else:
                run = await self.checker.tests_for_mutants(self.compilation, self.progress)
        except AnalysisError as error:
            self.record(dict.fromkeys(wanted, CheckResult.error(str(error))))
            return
        if run.result.status == "passed" and run.is_settled:
            self.workspace.baselines.save("green", self.compilation.snapshot)
        if Check.TESTS in wanted:
            self.record({Check.TESTS: run.result})
        if Check.MUTATION in wanted:
            self.record({Check.MUTATION: await _or_error(self._mutation(run, base))})

    async def _tested_base(self) -> Tested | str | None:
        if self.base is None or isinstance(self.base, str):
            return self.base
        try:
            return await self.base.tested()
        except AnalysisError as error:
            return error.cause

    async def _mutation(self, run: TestRun, base: Tested | str | None) -> CheckResult:
        change, shard = self.scope.change, self.request.shard or (1, 1)
        if change and base and not isinstance(base, str):
            now, paths = Tested(self.checker, run), self._paths_anywhere()
            self.mutations.append(
                await mutants_since(change, base, now, paths, shard, self.progress)
            )
            return self.mutations[0].result
        mutation = await self.checker.mutation(
            run,
            paths=self._paths(),
            lines=change.lines if change else None,
            shard=shard,
            progress=self.progress,
        )
        kept = [
            each
            for each in mutation.results
            if self.scope.has_line(each.mutant.path, each.mutant.line)
        ]
        reason = base if isinstance(base, str) else None
        self.mutations.append(replace(mutation, results=tuple(kept)))
        return _on_lines(self.mutations[0].result, reason)

    def _paths(self) -> list[str] | None:
        sources = self.compilation.source_paths()
        wanted = [path for path in sources if self.scope.has_file(path)]
        return None if wanted == sources else wanted

    def _paths_anywhere(self) -> list[str]:
        return list(filter(self.scope.anywhere().has_file, self.compilation.source_paths()))


def _on_lines(result: CheckResult, reason: str | None) -> CheckResult:
    """Says why a result was not compared with the merge base's, if it should have been."""
    if reason is None:
        return result
    note = f"Only changed lines count, as the merge base could not be checked. {reason}"
    return result.model_copy(update={"notes": (*result.notes, note)})


async def _or_error(check: Awaitable[CheckResult]) -> CheckResult:
    try:
        return await check
    except AnalysisError as error:
        return CheckResult.error(str(error))


def _shard(request: CheckRequest, ancestor: Ancestor | None, snapshot: Snapshot) -> Shard | None:
    if request.shard is None:
        return None
    # Not the whole snapshot: each shard may be writing its own report into the project.
    sources = {path: blob for path, blob in snapshot.files.items() if path.endswith(".java")}
    options = repr((sorted(request.only), sorted(request.paths), ancestor and ancestor.commit))
    index, count = request.shard
    return Shard(index=index, count=count, run=digest_of(Snapshot(sources).digest, options))
