"""Remembers what the project's own build said, as it takes so long to say it."""

import re
from collections.abc import Collection
from pathlib import Path, PurePosixPath

from pydantic import TypeAdapter

from burnish._build.cache import least_used
from burnish._build.model import BuildModel, Module
from burnish._build.patterns import below
from burnish._checks.own_build.reports import Case
from burnish._core.files import write_atomically
from burnish._core.folders import cache_folder
from burnish._core.snapshot import Snapshot, digest_of

_FORMAT = "2"
_KEPT_RUNS = 100


class CaseStore:
    def __init__(self, model: BuildModel) -> None:
        self._model = model
        # Not on disk: running again is how a user asks whether a failure was a fluke.
        self._failing: dict[str, list[Case]] = {}

    def key(self, snapshot: Snapshot, module: Module, test_paths: Collection[str]) -> str:
        """For a run of the tests in these files, or of all. A test that they do not name, even
        through other files, plays no part."""
        unrelated = self._unrelated_tests(snapshot, test_paths) if test_paths else set()
        read = Snapshot({p: blob for p, blob in snapshot.files.items() if p not in unrelated})
        return digest_of(
            _FORMAT, self._model.jdk.home, module.name, read.digest, *sorted(test_paths)
        )

    def load(self, key: str) -> list[Case] | None:
        if key in self._failing:
            return self._failing[key]
        try:
            return TypeAdapter(list[Case]).validate_json(_place(key).read_bytes())
        except (OSError, ValueError):
            return None

    def save(self, key: str, cases: list[Case]) -> None:
        if any(case.status == "failed" for case in cases):
            self._failing = dict([*self._failing.items(), (key, cases)][-_KEPT_RUNS:])
            return
        write_atomically(_place(key), TypeAdapter(list[Case]).dump_json(cases))
        for old in least_used(_place(key).parent.glob("*.json"), _KEPT_RUNS):
            old.unlink(missing_ok=True)

    def _unrelated_tests(self, snapshot: Snapshot, test_paths: Collection[str]) -> set[str]:
        sets = (one for module in self._model.modules for one in module.source_sets)
        roots = [root for one in sets if one.is_test for root in one.roots]
        sources = (path for path in snapshot.files if path.endswith(".java"))
        unrelated = {path for path in sources if any(below(root, path) for root in roots)}
        reached = set(test_paths)
        while reached:
            unrelated -= reached
            words = {w for path in reached for w in re.findall(r"\w+", snapshot.source(path).text)}
            reached = {path for path in unrelated if PurePosixPath(path).stem in words}
        return unrelated


def _place(key: str) -> Path:
    return cache_folder() / "own-build" / f"{key}.json"
