"""Asks the project's own build where Burnish's runner cannot be trusted to agree with it."""

import asyncio
import contextlib
import re
from collections.abc import Collection, Mapping
from dataclasses import replace
from pathlib import Path

from burnish._build.model import BuildModel, Module, module_around
from burnish._checks.compiling.compilation import Compilation
from burnish._checks.jvms import Jvms
from burnish._checks.own_build.process import KIT, BuildProcess
from burnish._checks.own_build.reports import Case, cases_in
from burnish._checks.own_build.results import (
    all_of,
    failing_only_in,
    results_of,
    verdict_on,
    without_verdict,
)
from burnish._checks.own_build.store import CaseStore
from burnish._checks.results import TestResult
from burnish._checks.testing.module_tests import ModuleTests
from burnish._checks.testing.run import TestRun
from burnish._core.errors import AnalysisError
from burnish._core.progress import Progress, Step, no_progress
from burnish._core.snapshot import Snapshot
from burnish._sandbox.interface import Engine


class OwnBuild:
    def __init__(self, root: Path, model: BuildModel, engine: Engine, jvms: Jvms) -> None:
        self._root = root
        self._model = model
        self._process = BuildProcess(root, model, engine, jvms)
        self._store = CaseStore(model)
        # A build takes all the cores that there are.
        self._one_at_a_time = asyncio.Lock()
        # Tests that have passed in Burnish's runner, or failed in both. Their failures are real.
        self._agreeing: set[str] = set()
        # By module, what the build last said.
        self._latest: dict[str, list[TestResult]] = {}

    def knows(self, compilation: Compilation) -> bool:
        """Whether a settled result needs no further run of the build."""
        asked = (m for m in self._model.modules if m.own_build_only or (m.differs and m.tests))
        keys = (self._store.key(compilation.snapshot, module, ()) for module in asked)
        return all(self._store.load(key) is not None for key in keys)

    async def settle(
        self,
        run: TestRun,
        progress: Progress = no_progress,
        *,
        leave_slow: bool = False,
        deadline: float | None = None,
    ) -> TestRun:
        """The run as the project's own build would have it, with notes on where that ran.

        Of an early run it only confirms failures. With `leave_slow`, tests that needed that build
        last time are postponed. `deadline` is a time on the event loop's clock.
        """
        for module in self._model.modules:
            tested = next((t for t in run.modules if t.view.module.name == module.name), None)
            try:
                async with asyncio.timeout_at(deadline):
                    if module.own_build_only and run.compilation.result.status != "failed":
                        why = str(module.no_tests_reason)
                        run = await self._with_all(run, module, why, leave_slow, progress)
                    elif module.differs and module.name in run.problems:
                        # The step that Burnish leaves out may make what their JVM needs.
                        why = f"They did not run in Burnish's runner, and {module.differs}."
                        run = await self._with_all(run, module, why, leave_slow, progress)
                    elif module.differs and tested and run.is_early:
                        run = await self._with_confirmed(run, tested, leave_slow, progress)
                    elif module.differs and tested:
                        run = await self._with_last_word(run, tested, progress)
            except TimeoutError:
                waiting = tested.tests.values() if tested else self._latest.get(module.name)
                unfinished = {t.id: t for t in (*run.unfinished, *(waiting or [all_of(module)]))}
                run = replace(run, unfinished=tuple(unfinished.values()))
        return run

    async def cases(
        self,
        snapshot: Snapshot,
        module: Module,
        classes: Collection[str] = (),
        progress: Progress = no_progress,
    ) -> list[Case]:
        """Of these top-level classes, or of all. Raises `AnalysisError` if no test could run."""
        from burnish._build.gradle import offline as gradle
        from burnish._build.maven import offline as maven

        tool = maven if self._model.tool == "maven" else gradle
        command = tool.test_command(KIT, module, sorted(classes))
        async with self._one_at_a_time:
            progress(Step(f"Running the tests of {module.name} with {self._tool}"))
            built = await self._process.run(snapshot, command, tool.REPORTS, progress)
        own = {path: data for path, data in built.files.items() if self._owner(path) is module}
        cases = list(cases_in(own))
        # Gradle also fails when a test does.
        if built.status and not any(case.status == "failed" for case in cases):
            raise AnalysisError(f"{self._tool} failed in the sandbox: {built.complaint}")
        return cases

    async def formatted(
        self, snapshot: Snapshot, paths: Collection[str], progress: Progress = no_progress
    ) -> Snapshot:
        """With these files as the build's formatter wants them, in modules that have one.

        Raises `AnalysisError` if the formatter fails.
        """
        from burnish._build.maven.offline import format_command

        for module in self._model.modules:
            own = [path for path in paths if self._owner(path) is module and path.endswith(".java")]
            if not (module.formatter and own):
                continue
            progress(Step(f"Formatting as the build of {module.name} asks"))
            wanted = "|".join(rf"\Q{path}\E" for path in own)
            command = format_command(KIT, module, own)
            built = await self._process.run(snapshot, command, wanted, progress)
            if built.status:
                raise AnalysisError(f"The build's formatter failed: {built.complaint}")
            snapshot = snapshot.with_files({p: built.files[p] for p in own if p in built.files})
        return snapshot

    @property
    def _tool(self) -> str:
        return self._model.tool.title()

    def _owner(self, path: str) -> Module | None:
        return module_around(path, self._model.modules)

    def _doubtful(self, own: Collection[TestResult]) -> list[TestResult]:
        self._agreeing.update(result.id for result in own if result.status == "passed")
        failing = (result for result in own if result.status == "failed")
        return [one for one in failing if one.id not in self._agreeing and self._is_users(one)]

    def _to_postpone(
        self, snapshot: Snapshot, module: Module, tests: list[TestResult] | None
    ) -> list[TestResult]:
        """The earlier results of these tests, or of all, if the build would have to run again."""
        latest = {test.id: test for test in self._latest.get(module.name, ())}
        wanted = list(latest) if tests is None else [test.id for test in tests]
        if not wanted or not latest.keys() >= set(wanted):
            return []
        key = self._store.key(snapshot, module, {test.path for test in tests or ()})
        return [latest[name] for name in wanted] if self._store.load(key) is None else []

    def _is_users(self, test: TestResult) -> bool:
        """A candidate's new test is dropped if it fails here, whatever the build would say."""
        with contextlib.suppress(OSError):
            saved = (self._root / test.path).read_bytes()
            return bool(re.search(rb"\b%b\b" % re.escape(test.method.encode()), saved))
        return False

    async def _with_confirmed(
        self, run: TestRun, tested: ModuleTests, leave_slow: bool, progress: Progress
    ) -> TestRun:
        module, snapshot = tested.view.module, run.compilation.snapshot
        doubtful = self._doubtful(tested.tests.values())
        if not doubtful:
            return run
        if leave_slow and (earlier := self._to_postpone(snapshot, module, doubtful)):
            rest = {name: test for name, test in tested.tests.items() if test not in doubtful}
            return replace(_with_tests(run, tested, rest), postponed=(*run.postponed, *earlier))
        try:
            cases = await self._stored_cases(snapshot, module, doubtful, progress)
        except AnalysisError as error:
            found = _unconfirmed(doubtful, module, error)
            note = f"{module.name}: {self._tool} could not confirm the failing tests."
        else:
            found = [verdict_on(one, cases, snapshot, self._tool) for one in doubtful]
            self._agreeing.update(one.id for one in found if one.status == "failed")
            note = (
                f"{module.name}: failing tests were run again with {self._tool}, which is slower, "
                f"because {module.differs}."
            )
        self._latest[module.name] = found
        return _noted(_with_tests(run, tested, {**tested.tests, **{t.id: t for t in found}}), note)

    async def _with_last_word(
        self, run: TestRun, tested: ModuleTests, progress: Progress
    ) -> TestRun:
        module, snapshot = tested.view.module, run.compilation.snapshot
        others: list[TestResult] = []
        try:
            cases = await self._stored_cases(snapshot, module, [], progress)
        except AnalysisError as error:
            found = _unconfirmed(self._doubtful(tested.tests.values()), module, error)
            note = (
                f"{module.name}: {self._tool} could not confirm the results, and may differ from "
                f"them, because {module.differs}. {error.cause}"
            )
        else:
            failing = [test for test in tested.tests.values() if test.status == "failed"]
            found = [verdict_on(one, cases, snapshot, self._tool) for one in failing]
            self._latest[module.name] = found
            overruled, others = failing_only_in(cases, tested.tests.values(), module, snapshot)
            found = [*found, *overruled]
            note = (
                f"{module.name}: the tests ran again with {self._tool}, which is slower, "
                f"because {module.differs}."
            )
        run = _with_tests(run, tested, {**tested.tests, **{test.id: test for test in found}})
        return _noted(replace(run, unmeasured=(*run.unmeasured, *others)), note)

    async def _with_all(
        self, run: TestRun, module: Module, why: str, leave_slow: bool, progress: Progress
    ) -> TestRun:
        snapshot = run.compilation.snapshot
        others = {name: problem for name, problem in run.problems.items() if name != module.name}
        if leave_slow and (earlier := self._to_postpone(snapshot, module, None)):
            return replace(run, postponed=(*run.postponed, *earlier), problems=others)
        try:
            cases = await self._stored_cases(snapshot, module, [], progress)
        except AnalysisError as error:
            problem = f"The tests of {module.name} could not run. {why} {error.cause}"
            return replace(run, problems={module.name: problem, **run.problems})
        found = self._latest[module.name] = results_of(cases, module, snapshot)
        note = f"{module.name}: the tests ran with {self._tool}, which is slower. {why}"
        return _noted(replace(run, unmeasured=(*run.unmeasured, *found), problems=others), note)

    async def _stored_cases(
        self, snapshot: Snapshot, module: Module, tests: list[TestResult], progress: Progress
    ) -> list[Case]:
        key = self._store.key(snapshot, module, {test.path for test in tests})
        if (cases := self._store.load(key)) is None:
            cases = await self.cases(snapshot, module, {test.suite for test in tests}, progress)
            self._store.save(key, cases)
        return cases


def _unconfirmed(tests: list[TestResult], module: Module, error: AnalysisError) -> list[TestResult]:
    reason = f"It fails in Burnish's runner, but {module.differs}. {error.cause}"
    return [
        replace(without_verdict(one), status="unavailable", skips=one.runs, reason=reason)
        for one in tests
    ]


def _with_tests(run: TestRun, tested: ModuleTests, tests: Mapping[str, TestResult]) -> TestRun:
    modules = (replace(one, tests=tests) if one is tested else one for one in run.modules)
    return replace(run, modules=tuple(modules))


def _noted(run: TestRun, note: str) -> TestRun:
    return replace(run, own_build_notes=(*run.own_build_notes, note))
