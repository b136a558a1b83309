"""Describes a Maven build."""

import re
from collections.abc import Iterator
from pathlib import Path

from burnish._build.description import Description
from burnish._build.jdks import jdk_at
from burnish._build.maven import analysers, compiler, launch, surefire
from burnish._build.maven.report import ModuleReport
from burnish._build.maven.resources import resources_of
from burnish._build.model import Jdk, Module
from burnish._build.obstacles import Obstacle, with_obstacles
from burnish._build.patterns import below, joined, matches
from burnish._build.private_copy import PrivateCopy
from burnish._core.progress import Progress

_WRITES_SOURCES = ("generate-sources", "generate-test-sources")
_FILE_SETTINGS = ("buildFilters", "filters", "includesFile", "excludesFile", "systemPropertiesFile")
# Each with a pattern for its compiler's plugin, and the extension of its files.
_LANGUAGES = {
    "Kotlin": ("kotlin", "kt"),
    "Groovy": ("gmaven|groovy", "groovy"),
    "Scala": ("scala", "scala"),
    "AspectJ": ("aspectj", "aj"),
}


async def describe_maven(copy: PrivateCopy, jdk: Jdk, progress: Progress) -> Description:
    answer = await launch.ask(copy, jdk, "describe", {}, progress)
    reports = [ModuleReport.model_validate(module) for module in answer]
    toolchains = (jdk_at(Path(report.javac).parents[1]) for report in reports if report.javac)
    jdk = max(filter(None, toolchains), key=lambda one: one.version, default=jdk)
    built = [
        report
        for report in reports
        if report.mirrored("maven-compiler-plugin")
        or (report.problem and report.packaging != "pom")
    ]
    modules = [await _module(report, copy, jdk, progress) for report in built]
    return Description(
        modules=tuple(modules),
        jdk=jdk,
        generated=copy.written(),
        generator_inputs=[
            pattern
            for report, module in zip(built, modules, strict=True)
            for pattern in _inputs(report, module, copy)
        ],
    )


async def _module(report: ModuleReport, copy: PrivateCopy, jdk: Jdk, progress: Progress) -> Module:
    directory = copy.path(str(Path(report.pom).parent))
    build_file = copy.path(report.pom)
    if report.problem:
        return Module(
            name=report.name,
            directory=directory,
            build_file=build_file,
            source_sets=(),
            problem=copy.readable(report.problem),
        )
    tests = await surefire.setup_of(report, directory, copy, progress)
    source_sets = compiler.source_sets(report, directory, copy, jdk)
    differences = [*_differences(report, copy), *surefire.differences(report, source_sets, copy)]
    module = Module(
        name=report.name,
        directory=directory,
        build_file=build_file,
        source_sets=source_sets,
        resources=resources_of(report, directory, copy),
        tests=None if isinstance(tests, str) else tests,
        no_tests_reason=tests if isinstance(tests, str) else None,
        pmd=analysers.pmd_setup(report, directory, copy),
        formatter=report.formatter,
        pit=analysers.pit_setup(report),
        differs="; ".join(dict.fromkeys(differences)) or None,
    )
    return with_obstacles(module, _obstacles(report, directory, copy))


def _obstacles(report: ModuleReport, directory: str, copy: PrivateCopy) -> Iterator[Obstacle]:
    for step in report.steps:
        if step.failure and step.phase in _WRITES_SOURCES:
            reason = f"{step.plugin}:{step.goal} failed: {copy.readable(step.failure)[:500]}"
            yield Obstacle(reason, stops_main_code="test" not in step.phase)
    for language, (plugin, extension) in _LANGUAGES.items():
        if not any(re.search(plugin, step.plugin) for step in report.steps):
            continue
        for folder in ("main", "test"):
            pattern = joined(directory, f"src/{folder}/**/*.{extension}")
            if any(matches(path, [pattern], ["**/resources/**"]) for path in copy.files):
                reason = f"Burnish cannot compile the {language} in src/{folder}."
                yield Obstacle(reason, stops_main_code=folder == "main", own_build_passes=True)


def _differences(report: ModuleReport, copy: PrivateCopy) -> Iterator[str]:
    for step in report.steps:
        if step.failure:
            yield f"{step.plugin}:{step.goal} failed ({copy.readable(step.failure)[:300]})"
        elif step.role == "unmirrored" and not step.configuration.flag("skip"):
            yield f"the build also runs {step.plugin}:{step.goal}"


def _inputs(report: ModuleReport, module: Module, copy: PrivateCopy) -> Iterator[str]:
    """The files and folders that the steps which ran on the host are configured to read."""
    roots = [root for source_set in module.source_sets for root in source_set.roots]
    build = copy.path(report.properties.get("project.build.directory", "target"))
    named = []
    for step in report.steps:
        settings = step.configuration
        if step.role == "generator" and step.plugin != "build-helper-maven-plugin":
            named += settings.leaves()
        elif step.role == "mirrored":
            named += [leaf for name in _FILE_SETTINGS for leaf in settings[name].leaves()]
    for value in named:
        path = copy.path(value, module.directory)
        is_place = value.startswith(str(copy.root)) or path in copy.files or "src/" in value
        # With a name added, a folder counts as being below itself.
        holds_code = any(below(path, joined(root, "x")) for root in roots)
        is_output = below(build, joined(path, "x"))
        if is_place and not (holds_code or is_output or Path(path).is_absolute()):
            yield joined(path, "**")
