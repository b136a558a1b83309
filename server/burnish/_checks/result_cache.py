"""Results that outlive the process, so that a second run starts where the first ended."""

import asyncio
import contextlib
import gc
import pickle
import threading
import time
from dataclasses import replace
from functools import cache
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

# Between two saves: at least this long, and this many times as long as the last one took.
_PAUSE_SECONDS = 5.0
_PAUSE_FACTOR = 30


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
        self._saving: asyncio.Task[None] | None = None
        self._writing = threading.Lock()
        self._pause = _PAUSE_SECONDS
        self._saved: object = None

    async def restore(self) -> None:
        self._restoring = self._restoring or asyncio.create_task(self._restore())
        await asyncio.shield(self._restoring)

    def save_soon(self) -> None:
        """So that a process that is killed loses little."""
        if not self._saving or self._saving.done():
            self._saving = asyncio.create_task(self._save_later())

    async def close(self) -> None:
        if self._saving:
            self._saving.cancel()
        await self._save()

    async def _save_later(self) -> None:
        while True:
            await asyncio.sleep(self._pause)
            started = time.monotonic()
            # A value may cache something while it is written. The next turn tries again.
            with contextlib.suppress(RuntimeError):
                if not await self._save():
                    return
            self._pause = max(_PAUSE_SECONDS, _PAUSE_FACTOR * (time.monotonic() - started))

    async def _save(self) -> bool:
        """Says whether anything was new."""
        if not self._compiler.history.entries or (summary := self._summary()) == self._saved:
            return False
        tests = {name: h.entries[0] for name, h in self._tester.histories.items() if h.entries}
        suites = {name: h.entries[0] for name, h in self._suites.histories.items() if h.entries}
        # Copies of what the checks go on changing meanwhile.
        mutants = {path: dict(versions) for path, versions in self._mutator.source.known.items()}
        known = (dict(self._pmd.known), tests, suites, mutants, dict(self._mutator.trials.known))
        await asyncio.to_thread(self._write, (self._compiler.history.entries[0], *known))
        self._saved = summary
        return True

    def _write(self, state: object) -> None:
        # A write that was cancelled goes on in its thread, and must not land after a later one.
        with self._writing:
            data = pickle.dumps(state, protocol=5)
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
            self._saved = self._summary()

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
        return digest_of(self._context, _code_digest(), data).encode()

    def _summary(self) -> object:
        """Differs whenever something new is known."""
        tests = [h.entries[0].tests for h in self._tester.histories.values() if h.entries]
        tests += [h.entries[0].tests for h in self._suites.histories.values() if h.entries]
        mutator = self._mutator
        sizes = (len(self._pmd.known), len(mutator.source.known), mutator.trials.recorded)
        return self._compiler.history.entries[0].snapshot.digest, sizes, tests


@cache
def _code_digest() -> str:
    folders = (Path(__file__).parent, Path(__file__).parents[1] / "_core")
    files = [file for one in folders for file in one.rglob("*") if file.suffix != ".pyc"]
    code = [file.read_bytes() for file in sorted(files) if file.is_file()]
    return digest_of(*code, *(file.read_bytes() for file in source_files().values()))
