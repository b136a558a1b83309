"""What compiling a snapshot came to. It never changes, so it can be the start of the next."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal

from burnish._build.model import BuildModel, Module, SourceSet
from burnish._build.patterns import below, joined, matches
from burnish._core.findings import CheckResult, Finding
from burnish._core.snapshot import Blob, Snapshot
from burnish._core.wording import listed
from burnish._sandbox.messages import Name


@dataclass(frozen=True, slots=True)
class Outline:
    """What others can see of a file, as a hash, and the simple names in it."""

    api: str
    declares: frozenset[Name]
    api_words: frozenset[Name]
    words: frozenset[Name]


@dataclass(frozen=True, slots=True)
class Unit:
    """One source file in one source set."""

    # As its dependents last saw it. A file that does not parse keeps the one it had.
    outline: Outline | None = None
    outputs: Mapping[str, Blob] = field(default_factory=dict)
    warnings: tuple[Finding, ...] = ()
    # New each time it compiles.
    stamp: str = ""
    # It has bytes that its encoding has no character for, and the build lets that pass.
    has_unmappable: bool = False


@dataclass(frozen=True)
class CompiledSet:
    """`blocked` means that something on its classpath does not compile."""

    module: Module
    source_set: SourceSet
    status: Literal["ok", "syntax", "errors", "blocked"] = "ok"
    units: Mapping[str, Unit] = field(default_factory=dict)
    # Units without current classes.
    pending: frozenset[str] = frozenset()
    # What annotation processors made.
    generated: Mapping[str, Blob] = field(default_factory=dict)
    # Those, and the outputs of all units.
    outputs: Mapping[str, Blob] = field(default_factory=dict)
    findings: Mapping[str, tuple[Finding, ...]] = field(default_factory=dict)

    def holds(self, path: str) -> bool:
        source_set = self.source_set
        names = (below(root, path) for root in source_set.roots)
        return path.endswith(".java") and any(
            name and matches(name, source_set.includes, source_set.excludes) for name in names
        )

    def classes_of(self, path: str) -> dict[str, Blob]:
        outputs = self.units[path].outputs
        return {class_name(self.source_set.output, file): outputs[file] for file in sorted(outputs)}


def class_name(folder: str, class_file: str) -> str:
    return class_file.removeprefix(folder).strip("/").removesuffix(".class").replace("/", ".")


def class_file(folder: str, name: str) -> str:
    return joined(folder, name.replace(".", "/") + ".class")


@dataclass(frozen=True, eq=False)
class Compilation:
    model: BuildModel
    snapshot: Snapshot
    # In the order in which they compile.
    sets: tuple[CompiledSet, ...]
    # What the compiler reads: the snapshot and generated sources.
    inputs: Mapping[str, Blob] = field(default_factory=dict)
    # What the build copies beside the classes.
    resources: Mapping[str, Blob] = field(default_factory=dict)

    @property
    def ok(self) -> bool:
        """No errors. A module that cannot be analysed at all shows in `result` alone."""
        return all(one.status in ("ok", "blocked") for one in self.sets) and any(
            one.status == "ok" for one in self.sets
        )

    @property
    def stopped_at_syntax(self) -> bool:
        """Then javac has not looked for other errors."""
        return any(one.status == "syntax" for one in self.sets)

    @cached_property
    def result(self) -> CheckResult:
        findings = tuple(
            finding
            for one in self.sets
            for path in sorted(one.findings)
            for finding in one.findings[path]
        )
        problems = [f"{m.name}: {m.problem}" for m in self.model.modules if m.problem]
        blocked = [
            f"{one.module.name} ({one.source_set.name}) was not compiled, since code that it "
            "depends on does not compile."
            for one in self.sets
            if one.status == "blocked" and one.units and not one.module.problem
        ]
        if any(one.status in ("syntax", "errors") for one in self.sets):
            return CheckResult(status="failed", findings=findings, notes=(*problems, *blocked))
        if problems:
            reason = " ".join(problems)
            return CheckResult(status="error", reason=reason, findings=findings, notes=(*blocked,))
        if not any(one.units for one in self.sets):
            return CheckResult.skipped("There are no Java files in the project's source folders.")
        return CheckResult(status="passed", findings=findings, notes=tuple(self._misread()))

    def _misread(self) -> Iterator[str]:
        for one in self.sets:
            if paths := sorted(path for path, unit in one.units.items() if unit.has_unmappable):
                yield (
                    f"There are unmappable bytes for {one.source_set.encoding} in {listed(paths)}. "
                    "As in the build, they are read as U+FFFD. Save in that encoding, or give the "
                    "build the right one."
                )

    @cached_property
    def outputs(self) -> dict[str, Blob]:
        """Classes and resources, by their paths in the user's own build."""
        outputs = dict(self.resources)
        for one in self.sets:
            outputs.update(one.outputs)
        return outputs

    @cached_property
    def worker_files(self) -> dict[str, Blob]:
        return {**self.inputs, **self.outputs}

    @cached_property
    def runner_files(self) -> dict[str, Blob]:
        """The project's folder, as the build leaves it just before the tests."""
        return {**self.snapshot.files, **self.outputs}

    def without_tests(self) -> "Compilation":
        return replace(self, sets=tuple(one for one in self.sets if not one.source_set.is_test))

    def set_of(self, path: str) -> CompiledSet | None:
        """The one that compiles a source file, or would if it existed."""
        known = next((one for one in self.sets if path in one.units), None)
        return known or next((one for one in self.sets if one.holds(path)), None)

    def module_of(self, path: str) -> Module | None:
        compiled = self.set_of(path)
        return compiled.module if compiled else None

    def is_test(self, path: str) -> bool:
        compiled = self.set_of(path)
        return compiled is not None and compiled.source_set.is_test

    def source_paths(self, test: bool | None = None) -> list[str]:
        """The user's own sources: tests, main code, or by default both."""
        sets = [one for one in self.sets if test in (None, one.source_set.is_test)]
        return sorted({path for one in sets for path in one.units} & self.snapshot.files.keys())

    def classes_of(self, path: str) -> list[str]:
        """Binary names, each outer class before those in it."""
        return sorted(self.class_files(path))

    def class_files(self, path: str | None = None) -> dict[str, Blob]:
        """By binary name: those of one source file, or of all main code."""
        if path is None:
            main = [one for one in reversed(self.sets) if not one.source_set.is_test]
            return {
                class_name(one.source_set.output, file): blob
                for one in main
                for file, blob in one.outputs.items()
                if file.endswith(".class")
            }
        compiled = self.set_of(path)
        return compiled.classes_of(path) if compiled and path in compiled.units else {}

    def source_of(self, name: str, module: Module | None = None) -> str | None:
        """The source of a class. Where modules share a name, that on `module`'s classpath."""
        return next(self._sources_of(name, module), None)

    def _sources_of(self, name: str, module: Module | None) -> Iterator[str]:
        classpath = module.tests.classpath if module and module.tests else None
        for one in self.sets:
            file = class_file(one.source_set.output, name)
            if file in one.outputs and (classpath is None or one.source_set.output in classpath):
                usual = name.partition("$")[0].replace(".", "/") + ".java"
                likely = [joined(root, usual) for root in one.source_set.roots]
                for paths in (likely, one.units):
                    yield from (p for p in paths if p in one.units and file in one.units[p].outputs)


def errors_of(compilation: Compilation) -> list[Finding]:
    return [finding for finding in compilation.result.findings if finding.severity == "error"]


def is_compiled(compilation: Compilation, path: str) -> bool:
    """Whether this file has classes, whatever else in the project has errors."""
    compiled = compilation.set_of(path)
    return compiled is not None and compiled.status == "ok" and path in compiled.units
