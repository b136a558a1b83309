"""Describes a Gradle build."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

from burnish._build.description import Description
from burnish._build.descriptors import has_descriptor
from burnish._build.gradle import launch, resources, test_task
from burnish._build.gradle.report import ProjectReport, SourceSetReport
from burnish._build.javac import java_patterns, javac_options, stated_encoding
from burnish._build.jdks import jdk_at
from burnish._build.model import Jdk, Module, PmdSetup, SourceSet, TestSetup
from burnish._build.obstacles import Obstacle, with_obstacles
from burnish._build.ordering import in_build_order, in_compile_order
from burnish._build.patterns import below, joined, matches
from burnish._build.private_copy import PrivateCopy
from burnish._core.progress import Progress

# What Gradle's PMD plugin applies where the build names no rules. Nobody chose it.
_DEFAULT_RULESETS = ("category/java/errorprone.xml",)


async def describe_gradle(copy: PrivateCopy, jdk: Jdk, progress: Progress) -> Description:
    folder = await launch.ask(copy, jdk, "describe", {}, progress)
    places = sorted(folder.iterdir(), key=lambda place: int(place.stem))
    reports = [ProjectReport.model_validate_json(place.read_bytes()) for place in places]
    source_sets = [one for report in reports for one in report.source_sets]
    homes = [one.jdk for one in source_sets] + [one.test.jdk for one in reports if one.test]
    toolchains = (jdk_at(Path(home)) for home in homes if home)
    jdk = max(filter(None, toolchains), key=lambda one: one.version, default=jdk)
    build = _Build(copy, jdk, _outputs(reports, copy), progress)
    written = copy.written()
    unchanged = {path for one in source_sets for path in resources.plain_copies(one, written, copy)}
    folders = [copy.path(folder) for one in source_sets for folder in _read_folders(one)]
    return Description(
        modules=in_build_order([await build.module(report) for report in reports]),
        jdk=jdk,
        generated={
            path: data
            for path, data in written.items()
            if path not in unchanged and any(below(folder, path) for folder in folders)
        },
        generator_inputs=[
            *(p for one in source_sets for p in resources.rewritten_sources(one, written, copy)),
            *(pattern for report in reports for pattern in _generator_inputs(report, copy)),
        ],
    )


def _read_folders(source_set: SourceSetReport) -> tuple[str, ...]:
    return (*source_set.roots, *source_set.resource_roots, *source_set.resource_outputs)


def _outputs(reports: list[ProjectReport], copy: PrivateCopy) -> dict[str, list[str]]:
    """For each jar or folder that the build would make, the class folders that stand in."""
    outputs = {}
    for report in reports:
        classes = {one.name: copy.path(one.output) for one in report.source_sets}
        for place, names in report.outputs.items():
            fallback = joined(copy.path(report.build_directory), "classes/java/main")
            found = [classes[name] for name in names if name in classes]
            outputs[place] = [fallback] if report.problem else found
    return outputs


def _generator_inputs(report: ProjectReport, copy: PrivateCopy) -> Iterator[str]:
    code = [joined(copy.path(root), "**") for one in report.source_sets for root in one.roots]
    inputs = (one for step in report.steps if step.role == "generator" for one in step.inputs)
    for path in map(copy.path, inputs):
        if path in copy.files and not matches(path, code):
            # A new file of the kind beside it is an input too.
            yield joined(path.rpartition("/")[0], f"*{Path(path).suffix or Path(path).name}")


@dataclass(frozen=True)
class _Build:
    copy: PrivateCopy
    jdk: Jdk
    outputs: Mapping[str, list[str]]
    progress: Progress

    async def module(self, report: ProjectReport) -> Module:
        copy = self.copy
        tests: TestSetup | str = "The build skips this project's tests."
        if report.test:
            classpath = self._classpath(report.test.classpath)
            tests = await test_task.setup_of(report.test, classpath, copy, self.progress)
        module = Module(
            name=report.path.lstrip(":") or report.name,
            directory=copy.path(report.directory),
            build_file=copy.path(report.build_file),
            source_sets=in_compile_order([self._source_set(one) for one in report.source_sets]),
            resources=tuple(
                found for one in report.source_sets for found in resources.resources_of(one, copy)
            ),
            tests=None if isinstance(tests, str) else tests,
            no_tests_reason=tests if isinstance(tests, str) else None,
            pmd=self._pmd(report),
            pit=report.pit,
            differs="; ".join(self._differences(report)) or None,
        )
        return with_obstacles(module, self._obstacles(report))

    def _source_set(self, report: SourceSetReport) -> SourceSet:
        copy = self.copy
        arguments = [copy.portable(argument) for argument in report.arguments]
        if not report.processor_path:
            # Unlike javac, Gradle does not look for processors on the classpath.
            arguments.append("-proc:none")
        options, release = javac_options(
            arguments, self.jdk, release=report.release, source=report.source
        )
        output = copy.path(report.output)
        return SourceSet(
            name=report.name,
            is_test="test" in report.name.lower() or report.name == "jmh",
            roots=tuple(map(copy.path, report.roots)),
            includes=java_patterns(report.includes),
            excludes=report.excludes,
            output=output,
            classpath=tuple(one for one in self._classpath(report.classpath) if one != output),
            processor_path=self._classpath(report.processor_path),
            options=options,
            encoding=report.encoding or stated_encoding(arguments) or "UTF-8",
            release=release,
        )

    def _classpath(self, entries: Iterable[str]) -> tuple[str, ...]:
        paths = (path for one in entries for path in self.outputs.get(one, [self.copy.path(one)]))
        return tuple(dict.fromkeys(paths))

    def _obstacles(self, report: ProjectReport) -> Iterator[Obstacle]:
        if report.problem:
            yield Obstacle(self.copy.readable(report.problem), stops_main_code=True)
        for step in report.steps:
            is_early = step.precedes == "main"
            if step.failure and step.precedes:
                yield Obstacle(f"{step.name} failed: {self.copy.readable(step.failure)}", is_early)
            elif step.role == "compiler" or (step.role == "unmirrored" and is_early):
                reason = f"Burnish cannot do what the task {step.name} does."
                yield Obstacle(reason, is_early, own_build_passes=True)
        for one in report.source_sets:
            foreign = [entry for entry in one.classpath if self._is_built_elsewhere(entry)]
            if foreign and one.name in ("main", "test"):
                reason = f"It needs {self.copy.path(foreign[0])}, which only Gradle can build."
                yield Obstacle(reason, one.name == "main", own_build_passes=True)

    def _is_built_elsewhere(self, entry: str) -> bool:
        """As the output of an included build is."""
        is_inside = Path(entry).is_relative_to(self.copy.scratch)
        return is_inside and entry not in self.outputs and "/build/" in f"/{self.copy.path(entry)}"

    def _differences(self, report: ProjectReport) -> Iterator[str]:
        for step in report.steps:
            if step.failure:
                yield f"{step.name} failed ({self.copy.readable(step.failure)[:300]})"
            elif step.role == "unmirrored":
                yield f"the build also runs {step.name}"
        tests = [self._source_set(one) for one in report.source_sets if one.name == "test"]
        if any(has_descriptor(one, self.copy.files) for one in tests):
            yield "Gradle runs the tests on the module path"
        if difference := report.test and test_task.difference(report.test):
            yield difference

    def _pmd(self, report: ProjectReport) -> PmdSetup:
        if report.pmd is None:
            return PmdSetup()
        files = (self.copy.find(name, "") for name in report.pmd.files)
        named = () if report.pmd.rulesets == _DEFAULT_RULESETS else report.pmd.rulesets
        return PmdSetup(
            rulesets=(
                *filter(None, files),
                *(self.copy.find(name, report.directory) or name for name in named),
            ),
            excludes=tuple(joined("**", pattern) for pattern in report.pmd.excludes),
            include_tests=report.pmd.include_tests,
            minimum_priority=report.pmd.minimum_priority,
        )
