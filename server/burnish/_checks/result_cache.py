"""Results that outlive the process, so that a second run starts where the first ended."""

import asyncio
import contextlib
import gc
import pickle
from dataclasses import replace
from pathlib import Path
from typing import Any

from burnish._checks.compiling.compiler import Compiler
from burnish._checks.history import History
from burnish._checks.mutation.mutator import Mutator
from burnish._checks.pmd import Pmd
from burnish._checks.testing.tester import Tester
from burnish._checks.testing.whole_suite import WholeSuites
from burnish._core.files import write_atomically
from burnish._core.folders import cache_folder, project_key
from burnish._core.snapshot import digest_of
from burnish._sandbox.toolkit import source_files


class ResultCache:
    """A cache: if it is broken, or was written by other code or for another build, it is ignored.

    It is a pickle, in the user's own cache folder, which no sandbox can reach.
    """

    def __init__(
        self,
        root: Path,
        context: str,
        compiler: Compiler,
        pmd: Pmd,
        tester: Tester,
        suites: WholeSuites,
        mutator: Mutator,
    ) -> None:
        self._file = cache_folder() / "results" / project_key(root)
        self._context = context
        self._compiler = compiler
        self._pmd = pmd
        self._tester = tester
        self._suites = suites
        self._mutator = mutator
        self._restoring: asyncio.Task[None] | None = None
        self._restored: object = None

    async def restore(self) -> None:
        self._restoring = self._restoring or asyncio.create_task(self._restore())
        await asyncio.shield(self._restoring)

    def save(self) -> None:
        if not self._compiler.history.entries or self._summary() == self._restored:
            return
        tests = {name: h.entries[0] for name, h in self._tester.histories.items() if h.entries}
        suites = {name: h.entries[0] for name, h in self._suites.histories.items() if h.entries}
        mutator = self._mutator
        state = (self._compiler.history.entries[0], self._pmd.known, tests, suites)
        data = pickle.dumps((*state, mutator.source.known, mutator.trials.known), protocol=5)
        # A full disk only costs the next run its head start.
        with contextlib.suppress(OSError):
            write_atomically(self._file, self._checksum(data) + data)

    async def _restore(self) -> None:
        if state := await asyncio.to_thread(self._load):
            compilation, self._pmd.known, tests, suites, mutants, trials = state
            self._compiler.history.add(compilation)
            self._mutator.source.known, self._mutator.trials.known = mutants, trials
            for name, module in tests.items():
                # Running again is how a user asks whether a failure was a fluke.
                failed = frozenset(test.id for test in module.tests.values() if test.failures)
                self._tester.histories[name] = History([replace(module, doubted=failed)])
            for name, suite in suites.items():
                if not any(test.failures for test in suite.tests.values()):
                    self._suites.histories[name] = History([suite])
            self._restored = self._summary()

    def _load(self) -> Any:
        try:
            stored = self._file.read_bytes()
            self._file.touch()
        except OSError:
            return None
        checksum, data = stored[:32], stored[32:]
        if checksum != self._checksum(data):
            return None
        # The collector would scan the growing heap over and over.
        gc.disable()
        try:
            return pickle.loads(data)
        finally:
            gc.enable()

    def _checksum(self, data: bytes) -> bytes:
        folders = (Path(__file__).parent, Path(__file__).parents[1] / "_core")
        files = [file for one in folders for file in one.rglob("*") if file.suffix != ".pyc"]
        code = [file.read_bytes() for file in sorted(files) if file.is_file()]
        code += [file.read_bytes() for file in source_files().values()]
        return digest_of(self._context, *code, data).encode()

    def _summary(self) -> object:
        """Differs whenever something new is known."""
        tests = [h.entries[0].tests for h in self._tester.histories.values() if h.entries]
        tests += [h.entries[0].tests for h in self._suites.histories.values() if h.entries]
        mutator = self._mutator
        sizes = (len(self._pmd.known), len(mutator.source.known), mutator.trials.recorded)
        return self._compiler.history.entries[0].snapshot.digest, sizes, tests
