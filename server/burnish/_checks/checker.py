"""The four checks of one project, on any snapshot of it."""

import asyncio
import contextlib
import os
from collections.abc import AsyncIterator, Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from burnish._build.model import BuildModel, Module, TestSetup
from burnish._checks.compiling.compilation import Compilation
from burnish._checks.compiling.compiler import Compiler
from burnish._checks.jvms import WORKER_SECONDS, Jvms
from burnish._checks.mutation.mutator import Mutator
from burnish._checks.mutation.run import MutationRun
from burnish._checks.own_build.fallback import OwnBuild
from burnish._checks.pmd import Pmd
from burnish._checks.result_cache import ResultCache
from burnish._checks.results import Mutant, TestResult
from burnish._checks.testing import settling
from burnish._checks.testing.messages import Batch
from burnish._checks.testing.module_view import views_of
from burnish._checks.testing.reruns import rerun, run_in_order
from burnish._checks.testing.run import TestRun
from burnish._checks.testing.tester import Tester
from burnish._checks.testing.whole_suite import WholeSuites
from burnish._core.findings import CheckResult
from burnish._core.progress import Progress, no_progress
from burnish._core.settings.checks import PmdSettings, SandboxSettings, TestSettings
from burnish._core.snapshot import Snapshot
from burnish._sandbox.channel import Jvm
from burnish._sandbox.interface import Engine
from burnish._sandbox.messages import Request

__all__ = ["Checker", "Compilation", "MutationRun", "TestRun"]


@dataclass
class Rehearse(Request[None]):
    """Loads the classes that the worker's jobs need, ahead of the first."""


class Checker:
    """Calls may overlap, on any snapshots, and are cancelled with their task.

    JVMs start when a result is not known, and stop when they have been idle for a while. With
    `keep_results`, what is known is saved as it comes, for the project's next checker.
    """

    def __init__(
        self,
        root: Path,
        model: BuildModel,
        engine: Engine,
        *,
        pmd: PmdSettings | None = None,
        tests: TestSettings | None = None,
        sandbox: SandboxSettings | None = None,
        mutators: tuple[str, ...] = (),
        keep_results: bool = False,
        runners: int | None = None,
    ) -> None:
        self.root = root
        self.model = model
        self.engine = engine
        self._settings = (
            pmd or PmdSettings(),
            tests or TestSettings(),
            sandbox or SandboxSettings(),
        )
        pmd, tests, sandbox = self._settings
        self.jvms = Jvms(root, model, engine, sandbox, runners or usable_cores())
        self._compiler = Compiler(model, self.jvms)
        self._pmd = Pmd(pmd, self.jvms)
        self._limits = Batch.limited_to(tests.timeout)
        self._max_wait = tests.max_wait
        self._tester = Tester(self._limits, self.jvms)
        self._suites = WholeSuites(self._limits, self.jvms)
        self._mutator = Mutator(self.jvms, mutators)
        self.own_build = OwnBuild(root, model, engine, self.jvms)
        self._result_cache = None
        if keep_results:
            context = [model.model_dump_json(), engine.name, sandbox.base_image, tests.timeout]
            parts = (self._compiler, self._pmd, self._tester, self._suites, self._mutator)
            self._result_cache = ResultCache(root, repr([*context, mutators]), *parts)
            self.jvms.on_work = self._result_cache.save_soon

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()

    async def start(self, progress: Progress = no_progress) -> None:
        """Builds the sandbox if need be, and warms the worker ahead of the first edit."""

        async def rehearse(worker: Jvm) -> None:
            await worker.call(Rehearse(), timeout=WORKER_SECONDS)

        if not self.jvms.has_worker:
            await self.jvms.with_worker(rehearse, progress)

    async def close(self) -> None:
        await self.jvms.close()
        if self._result_cache:
            await self._result_cache.close()

    def with_model(self, model: BuildModel) -> "Checker":
        """Another checker, with JVMs of its own. The caller closes it."""
        pmd, tests, sandbox = self._settings
        return Checker(
            self.root,
            model,
            self.engine,
            pmd=pmd,
            tests=tests,
            sandbox=sandbox,
            mutators=self._mutator.source.mutators,
            runners=self.jvms.runners,
        )

    async def compile(self, snapshot: Snapshot, progress: Progress = no_progress) -> Compilation:
        if self._result_cache:
            await self._result_cache.restore()
        return await self._compiler.compile(snapshot, progress)

    async def pmd(
        self,
        compilation: Compilation,
        paths: Collection[str] | None = None,
        progress: Progress = no_progress,
    ) -> CheckResult:
        return await self._pmd.check(compilation, paths, progress)

    async def tests(self, compilation: Compilation, progress: Progress = no_progress) -> TestRun:
        """The settled result, from the whole suite of each affected module, with coverage."""
        return await self._settled(compilation, progress, needs_coverage=True)

    async def early_tests(
        self,
        compilation: Compilation,
        progress: Progress = no_progress,
        *,
        leave_slow: bool = False,
    ) -> TestRun:
        """From the tests that an edit seems to affect, unless the settled result is at hand.

        With `leave_slow` it is only a first look, if those tests were slow last time.
        """
        is_known = settling.is_known(self._suites, compilation)
        if is_known and self.own_build.knows(compilation):
            return await self.tests(compilation, progress)
        run = await self._tester.test(compilation, leave_slow, progress)
        return await self.own_build.settle(run, progress, leave_slow=leave_slow)

    async def check_tests(
        self, compilation: Compilation, progress: Progress, *, for_mutation: bool
    ) -> TestRun:
        """As `tests`, with coverage only for mutation, and only if it keeps to `tests.max_wait`."""
        if for_mutation or any(module.differs for module in self.model.modules):
            return await self._settled(compilation, progress, needs_coverage=False)
        deadline = self._deadline()
        found = await settling.whole_suites(self._suites, compilation, deadline, progress)
        run = settling.without_coverage(compilation, *found)
        return await self.own_build.settle(run, progress, deadline=deadline)

    async def tests_for_mutants(self, compilation: Compilation, progress: Progress) -> TestRun:
        """Where nobody asks for the tests' own result. One green run of them all with coverage is
        enough to judge mutants, unless a class has tests that our loader does not find."""
        if not self._max_wait and not settling.is_known(self._suites, compilation):
            run = await self.early_tests(compilation, progress)
            if await settling.stands_alone(self._suites, run):
                return run
        return await self.check_tests(compilation, progress, for_mutation=True)

    async def rerun(
        self,
        compilation: Compilation,
        tests: Iterable[TestResult],
        seed: int,
        untied: Collection[str] = (),
    ) -> list[TestResult]:
        """Runs these tests whatever is known of them, in an order that `seed` gives.

        Each runs after the tests that it depends on. Static state ties no test in `untied`.
        """
        wanted, results = list(tests), []
        for view in views_of(compilation):
            if own := [test for test in wanted if test.module == view.module.name]:
                known = self._tester.nearest(view)
                results += await rerun(self.jvms, self._limits, view, known, own, seed, untied)
        return results

    async def run_in_order(
        self,
        compilation: Compilation,
        groups: Sequence[Sequence[TestResult]],
        jvm_arguments: Sequence[str] = (),
    ) -> list[TestResult]:
        """Runs just these tests of one module, group after group, whatever they depend on."""
        view = next(v for v in views_of(compilation) if v.module.name == groups[0][0].module)
        return await run_in_order(self.jvms, self._limits, view, groups, jvm_arguments)

    async def rerun_suites(
        self, compilation: Compilation, tests: Collection[TestResult]
    ) -> list[TestResult]:
        """The results of these tests in one more run of their modules' whole suites."""
        modules, ids = {test.module for test in tests}, {test.id for test in tests}
        views = [view for view in views_of(compilation) if view.module.name in modules]
        runs = [await self._suites.run(view, self._deadline(), no_progress) for view in views]
        return [test for run in runs for name, test in run.tests.items() if name in ids]

    async def mutation(
        self,
        run: TestRun,
        paths: Collection[str] | None = None,
        *,
        lines: Mapping[str, Collection[int]] | None = None,
        shard: tuple[int, int] = (1, 1),
        extras: bool = False,
        on_update: Callable[[MutationRun], None] | None = None,
        progress: Progress = no_progress,
    ) -> MutationRun:
        """With `lines`, only mutants on them run. Others have a known verdict, or are pending.

        `extras` adds the mutants of decimal arithmetic, at which new tests aim too.
        """
        return await self._mutator.check(
            run, paths, lines, shard, on_update, progress, extras=extras
        )

    async def find_mutants(self, compilation: Compilation, paths: Collection[str] | None) -> None:
        """Ahead of `mutation`, since the worker has nothing to do while tests run."""
        await self._mutator.find(compilation, paths)

    async def kills(
        self,
        run: TestRun,
        mutants: Iterable[Mutant],
        tests: Iterable[TestResult],
        *,
        by_assertion: bool = False,
    ) -> dict[str, list[str]]:
        """By mutant key, the ids of those of `tests` that fail on it. A time-out is no kill."""
        return await self._mutator.kills(run, list(mutants), list(tests), by_assertion)

    async def mutant_classes(
        self, compilation: Compilation, mutants: Iterable[Mutant]
    ) -> dict[str, bytes]:
        """For each mutant's key, its class file."""
        return await self._mutator.source.classes(compilation, list(mutants))

    @contextlib.asynccontextmanager
    async def runner(self, compilation: Compilation, module: Module) -> AsyncIterator[Jvm]:
        """A JVM that has the module's classes, and its tests' too if it has any."""
        setup = module.tests or _without_tests(module)
        async with self.jvms.runner(setup, compilation.runner_files) as runner:
            yield runner

    async def _settled(
        self, compilation: Compilation, progress: Progress, *, needs_coverage: bool
    ) -> TestRun:
        deadline = self._deadline()
        measuring = asyncio.ensure_future(self._tester.test(compilation, False, progress))
        try:
            suites, problems = await settling.whole_suites(
                self._suites, compilation, deadline, progress
            )
            if any(suite.unfinished for suite in suites) and not needs_coverage:
                run = settling.without_coverage(compilation, suites, problems)
            else:
                early = await measuring
                run = await settling.with_coverage(self._tester, early, suites, problems, progress)
        finally:
            measuring.cancel()
        return await self.own_build.settle(run, progress, deadline=deadline)

    def _deadline(self) -> float | None:
        return self._max_wait and asyncio.get_running_loop().time() + self._max_wait


def usable_cores() -> int:
    affinity = getattr(os, "sched_getaffinity", None)
    return len(affinity(0)) if affinity else os.cpu_count() or 1


def _without_tests(module: Module) -> TestSetup:
    entries = [entry for one in module.source_sets for entry in (one.output, *one.classpath)]
    return TestSetup(
        classpath=tuple(dict.fromkeys(entries)),
        includes=(),
        working_directory=module.directory,
        framework="jupiter",
    )
