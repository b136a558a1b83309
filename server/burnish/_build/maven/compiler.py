"""The compiler plugin's executions, as source sets."""

from collections.abc import Iterator

from burnish._build.javac import java_patterns, javac_options, stated_encoding
from burnish._build.maven.report import ModuleReport, Setting, Step
from burnish._build.model import Jdk, SourceSet
from burnish._build.patterns import joined
from burnish._build.private_copy import PrivateCopy

_COMPILE_SCOPES = ("compile", "provided", "system")
_PROCESSORS_ARE_OPT_IN = 21
_AS_COMMAND = ("fork", "forceJavacCompilerUse", "forceLegacyJavacApi")


def source_sets(
    report: ModuleReport, directory: str, copy: PrivateCopy, jdk: Jdk
) -> tuple[SourceSet, ...]:
    found: list[SourceSet] = []
    for step in report.mirrored("maven-compiler-plugin"):
        if step.configuration.flag("skip") or step.configuration.flag("skipMain"):
            continue
        new = _source_set(step, report, directory, copy, jdk, found)
        # Builds compile everything twice to check a module-info. The later classes remain.
        found = [old for old in found if not _is_replaced(old, new)] + [new]
    return tuple(found)


def _source_set(
    step: Step,
    report: ModuleReport,
    directory: str,
    copy: PrivateCopy,
    jdk: Jdk,
    earlier: list[SourceSet],
) -> SourceSet:
    settings = step.configuration
    is_test = step.goal == "testCompile"

    def level(name: str) -> str | None:
        return (is_test and settings[f"test{name.title()}"].value) or settings[name].value

    arguments = list(map(copy.portable, _arguments(settings, is_test, jdk)))
    options, release = javac_options(
        arguments, jdk, release=level("release"), source=level("source")
    )
    output = copy.path(settings["outputDirectory"].value or "target/classes", directory)
    if settings.flag("multiReleaseOutput"):
        output = joined(output, f"META-INF/versions/{release}")
    # Maven leaves a multi-release folder off the classpath of the tests' compiler.
    outputs = [
        one.output
        for one in reversed(earlier)
        if (is_test or not one.is_test) and not (is_test and "/META-INF/versions/" in one.output)
    ]
    libraries = [
        copy.path(dependency.file)
        for dependency in report.dependencies
        if is_test or dependency.scope in _COMPILE_SCOPES
    ]
    roots = (copy.path(root, directory) for root in settings.values("compileSourceRoots"))
    includes = settings.values("testIncludes" if is_test else "includes")
    defaults = {"default-compile": "main", "default-testCompile": "test"}
    is_command = bool(report.javac) or any(map(settings.flag, _AS_COMMAND))
    declared, stated = settings["encoding"].value, stated_encoding(arguments)
    # On a command line the later option wins. Through the API, the plugin's own setting does.
    encoding = (stated or declared) if is_command else (declared or stated)
    return SourceSet(
        name=defaults.get(step.id, f"{step.id}-test" if is_test else step.id),
        is_test=is_test,
        roots=tuple(dict.fromkeys(roots)),
        includes=java_patterns(includes),
        excludes=settings.values("testExcludes" if is_test else "excludes"),
        output=output,
        classpath=tuple(dict.fromkeys([*outputs, *libraries])),
        processor_path=tuple(map(copy.path, step.jars)),
        options=options,
        release=release,
        encoding=encoding or "UTF-8",
        refuses_unmappable=is_command,
    )


def _arguments(settings: Setting, is_test: bool, jdk: Jdk) -> Iterator[str]:
    switches = {
        "parameters": "-parameters",
        "enablePreview": "--enable-preview",
        "showDeprecation": "-deprecation",
        "failOnWarning": "-Werror",
    }
    yield from (option for name, option in switches.items() if settings.flag(name))
    warns = any(map(settings.flag, ("showWarnings", "showDeprecation", "failOnWarning")))
    if not warns:
        yield "-nowarn"
    if settings["proc"].value in ("none", "only") or (
        settings["proc"].value == "full" and jdk.version >= _PROCESSORS_ARE_OPT_IN
    ):
        yield f"-proc:{settings['proc'].value}"
    if processors := settings.values("annotationProcessors"):
        yield from ("-processor", ",".join(processors))
    test_mapping = is_test and settings.mapping("testCompilerArguments")
    for name, value in (test_mapping or settings.mapping("compilerArguments")).items():
        option = name if name.startswith("-") else f"-{name}"
        yield from [f"{option}={value}"] if option.startswith("-A") and value else [option, value]
    test_argument = is_test and settings["testCompilerArgument"].value
    yield test_argument or settings["compilerArgument"].value or ""
    yield from settings.values("compilerArgs")


def _is_replaced(old: SourceSet, new: SourceSet) -> bool:
    same_files = (old.roots, old.includes) == (new.roots, new.includes)
    left_out = {pattern for pattern in new.excludes if not pattern.endswith("module-info.java")}
    return same_files and old.output == new.output and left_out <= set(old.excludes)
