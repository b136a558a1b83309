"""Compiles what changed since a nearby snapshot, and what can see the change."""

import asyncio
import secrets
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Literal

from burnish._build.model import BuildModel
from burnish._build.resources import copied_resources
from burnish._checks.compiling import javac
from burnish._checks.compiling.compilation import Compilation, CompiledSet, Outline, Unit
from burnish._checks.history import History
from burnish._checks.jvms import Jvms
from burnish._core.findings import Finding
from burnish._core.progress import Progress, Step
from burnish._core.snapshot import Blob, Snapshot, changed_paths

# These change the meaning of files that do not name them.
_AFFECT_ALL = ("module-info.java", "package-info.java")
_PROCESSOR_SETTINGS = "lombok.config"
_PROCESSORS = "META-INF/services/javax.annotation.processing.Processor"
_EVERYTHING = "*"


class Compiler:
    def __init__(self, model: BuildModel, jvms: Jvms) -> None:
        self.history: History[Compilation] = History()
        self._model = model
        self._jvms = jvms
        self._lock = asyncio.Lock()

    async def compile(self, snapshot: Snapshot, progress: Progress) -> Compilation:
        """Once begun it is finished, cancelled or not, so that typing cannot starve a long one."""
        return await self._jvms.in_turn(self._lock, lambda: self._compile(snapshot, progress))

    async def _compile(self, snapshot: Snapshot, progress: Progress) -> Compilation:
        def distance(old: Compilation) -> int:
            changed = 0 if old.snapshot is snapshot else len(snapshot.changed_from(old.snapshot))
            return changed and changed + sum(len(one.pending) for one in old.sets)

        base = self.history.nearest(distance) or self._nothing()
        if base.snapshot is snapshot:
            return base
        compilation = await _Build(base, snapshot, self._jvms, progress).run()
        self.history.add(compilation)
        return compilation

    def _nothing(self) -> Compilation:
        sets = [CompiledSet(m, one) for m in self._model.modules for one in m.source_sets]
        # Under Gradle, a module's tests may use a module that depends on it.
        sets.sort(key=lambda one: one.source_set.is_test)
        return Compilation(self._model, Snapshot({}), tuple(sets))


class _Build:
    """One step from `base` to `snapshot`."""

    def __init__(self, base: Compilation, snapshot: Snapshot, jvms: Jvms, progress: Progress):
        self._base = base
        self._snapshot = snapshot
        self._jvms = jvms
        self._progress = progress
        self._sets = list(base.sets)
        self._inputs = _inputs(base, snapshot)
        self._changed = changed_paths(base.inputs, self._inputs)
        self._resources = base.resources
        if not base.inputs or not all(path.endswith(".java") for path in self._changed):
            self._resources = {}
            for module in base.model.modules:
                self._resources.update(copied_resources(base.model, module, snapshot))
        # For each output folder, the names whose meaning has changed.
        self._tainted: dict[str, set[str]] = {}

    async def run(self) -> Compilation:
        for index, compiled in enumerate(self._sets):
            self._sets[index] = await self._update(index, compiled)
        return replace(
            self._base,
            snapshot=self._snapshot,
            sets=tuple(self._sets),
            inputs=self._inputs,
            resources=self._resources,
        )

    async def _update(self, index: int, old: CompiledSet) -> CompiledSet:
        seen = {*old.source_set.classpath, *old.source_set.processor_path}
        earlier = [i for i in range(index) if self._sets[i].source_set.output in seen]
        names = set().union(*(self._tainted.get(folder, ()) for folder in seen))
        changed = {path for path in self._changed if path in old.units or old.holds(path)}
        if self._affects_all(old, changed, earlier):
            names.add(_EVERYTHING)
        blocked = old.module.problem or any(self._sets[i].status != "ok" for i in earlier)
        if not changed and not names and bool(blocked) == (old.status == "blocked"):
            return old
        compiled, gone = _with_sources(old, changed, self._inputs)
        names |= gone
        compiled = _invalidate(compiled, changed | _dependents(compiled, names))
        if blocked:
            compiled = replace(compiled, status="blocked", findings={})
        elif compiled.pending:
            compiled = await self._compile(index, compiled, names)
        else:
            compiled = _settled(compiled)
        self._tainted.setdefault(old.source_set.output, set()).update(names)
        return compiled

    async def _compile(self, index: int, compiled: CompiledSet, names: set[str]) -> CompiledSet:
        """An edit mostly stays within a body, so dependents are looked for only afterwards."""
        while True:
            batch = compiled.pending
            self._progress(Step(f"Compiling {compiled.module.name}"))
            files = self._files(index, compiled)
            run = await javac.run(self._jvms, compiled, files, self._snapshot, self._progress)
            units = dict(compiled.units)
            reshaped: set[str] = set()
            for path, outline in run.outlines.items():
                was = units[path].outline
                if was is None or was.api != outline.api:
                    reshaped |= outline.declares | (was.declares if was else set())
                units[path] = Unit(outline)
            compiled = replace(compiled, units=units)
            if reshaped:
                names |= reshaped
                # A processor may gather from all files, and must not be shown a few.
                if run.generated:
                    names.add(_EVERYTHING)
                compiled = _invalidate(compiled, _dependents(compiled, names))
            if compiled.pending == batch:
                return _conclude(compiled, run)

    def _affects_all(self, old: CompiledSet, changed: set[str], earlier: list[int]) -> bool:
        rebuilt = [
            self._sets[i].source_set.output
            for i in earlier
            if self._sets[i].outputs != self._base.sets[i].outputs
        ]
        return (
            any(f"{folder}/{_PROCESSORS}" in self._resources for folder in rebuilt)
            or any(path.endswith(_AFFECT_ALL) for path in changed)
            or any(path.endswith(_PROCESSOR_SETTINGS) for path in self._changed)
        )

    def _files(self, index: int, compiled: CompiledSet) -> dict[str, Blob]:
        """The classes of later sets stay, to save sending them again, unless javac can see them."""
        files = {**self._inputs, **self._resources}
        for i, other in enumerate(self._sets):
            if i < index or (i > index and other.source_set.output != compiled.source_set.output):
                files.update(other.outputs)
        files.update(compiled.outputs)
        return files


def _inputs(base: Compilation, snapshot: Snapshot) -> dict[str, Blob]:
    inputs = dict(base.inputs)
    changed: dict[str, Blob | None] = {}
    if not inputs:
        changed = {path: Blob.of(data) for path, data in base.model.generated.items()}
    changed |= {path: snapshot.files.get(path) for path in snapshot.changed_from(base.snapshot)}
    for path, blob in changed.items():
        if blob is None:
            inputs.pop(path, None)
        else:
            inputs[path] = blob
    return inputs


def _with_sources(
    old: CompiledSet, changed: set[str], inputs: Mapping[str, Blob]
) -> tuple[CompiledSet, set[str]]:
    """With files added and removed, and the names that the removed ones declared."""
    removed = {path for path in changed if path not in inputs}
    compiled = _invalidate(old, removed)
    units = dict(compiled.units)
    outlines = [units.pop(path).outline for path in removed if path in units]
    units.update({path: Unit() for path in changed - removed if path not in units})
    gone = {name for outline in outlines if outline for name in outline.declares}
    return replace(compiled, units=units, pending=compiled.pending - removed), gone


def _dependents(compiled: CompiledSet, names: set[str]) -> set[str]:
    """Files that use one of `names`. Adds to `names` the types whose signatures use one, since
    `a.b().c()` depends on a type that it never spells out."""
    if not names:
        return set()
    outlines: dict[str, Outline] = {p: u.outline for p, u in compiled.units.items() if u.outline}
    if _EVERYTHING in names or compiled.generated:
        names.update(name for outline in outlines.values() for name in outline.declares)
        return set(compiled.units)
    exposing: dict[str, list[Outline]] = {}
    for outline in outlines.values():
        for word in outline.api_words:
            exposing.setdefault(word, []).append(outline)
    fresh = list(names)
    while fresh:
        for outline in exposing.pop(fresh.pop(), ()):
            fresh += outline.declares - names
            names |= outline.declares
    return {
        path
        for path, outline in outlines.items()
        if not (outline.words.isdisjoint(names) and outline.declares.isdisjoint(names))
    }


def _invalidate(compiled: CompiledSet, paths: Iterable[str]) -> CompiledSet:
    """Their classes go at once, or javac would find a class that its source no longer has."""
    stale = {path for path in paths if path in compiled.units} - compiled.pending
    if not stale:
        return compiled
    units, outputs = dict(compiled.units), dict(compiled.outputs)
    for path in stale:
        for file in units[path].outputs:
            outputs.pop(file, None)
        units[path] = Unit(units[path].outline)
    pending = compiled.pending | stale
    if len(pending) == len(units):
        return replace(compiled, units=units, pending=pending, outputs={}, generated={})
    return replace(compiled, units=units, pending=pending, outputs=outputs)


def _conclude(compiled: CompiledSet, run: javac.Run) -> CompiledSet:
    if not run.parsed:
        return replace(compiled, status="syntax", findings=run.findings)
    findings = {**_warnings(compiled), **run.findings}
    if run.failed:
        return replace(compiled, status="errors", findings=findings)
    units, outputs = dict(compiled.units), dict(compiled.outputs)
    generated = run.generated if len(compiled.pending) == len(units) else compiled.generated
    outputs.update(generated)
    for path in compiled.pending:
        classes = run.classes.get(path, {})
        warnings = run.findings.get(path, ())
        stamp = secrets.token_hex(8)
        units[path] = Unit(units[path].outline, classes, warnings, stamp, path in run.unmappable)
        outputs.update(classes)
    return _settled(replace(compiled, units=units, generated=generated, outputs=outputs))


def _settled(compiled: CompiledSet) -> CompiledSet:
    """Every unit has its classes. Under `-Werror` a warning still fails the set."""
    findings = _warnings(compiled)
    fatal = any(finding.severity == "error" for found in findings.values() for finding in found)
    status: Literal["errors", "ok"] = "errors" if fatal else "ok"
    return replace(compiled, status=status, pending=frozenset(), findings=findings)


def _warnings(compiled: CompiledSet) -> dict[str, tuple[Finding, ...]]:
    return {path: unit.warnings for path, unit in compiled.units.items() if unit.warnings}
