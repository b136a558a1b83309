"""Surefire's settings, as a test set-up."""

import re
import shlex
from collections.abc import Iterable, Iterator, Mapping

from burnish._build import frameworks
from burnish._build.descriptors import has_descriptor
from burnish._build.maven.report import Dependency, ModuleReport, Setting, Step
from burnish._build.model import ROOT, SourceSet, TestSetup
from burnish._build.patterns import joined, matches
from burnish._build.private_copy import PrivateCopy
from burnish._core.encodings import unicode_text
from burnish._core.progress import Progress

_UNIT_TESTS = ("**/Test*.class", "**/*Test.class", "**/*Tests.class", "**/*TestCase.class")
_INTEGRATION_TESTS = ("**/IT*.class", "**/*IT.class", "**/*ITCase.class")
_FILTERS = ("test", "includes", "excludes")
_NESTED_CLASSES = ("**/*$*",)
_MODULE_PATH = re.compile(r"""(?<!\S)(?:--module-path|-p)[=\s]+(?:"[^"]*"|'[^']*'|\S)+""")
_ADDED_MODULES = re.compile(r"(?<!\S)--add-modules[=\s]+(\S+)")
_PLUGIN_ENGINES = {
    "junit-jupiter-engine": frameworks.JUPITER_ENGINE,
    "junit-vintage-engine": frameworks.VINTAGE_ENGINE,
    "testng-engine": frameworks.TESTNG_ENGINE,
    "surefire-junit4": frameworks.VINTAGE_ENGINE,
    "surefire-junit47": frameworks.VINTAGE_ENGINE,
    "surefire-testng": frameworks.TESTNG_ENGINE,
}
_LIBRARY_OF = {
    frameworks.JUPITER_ENGINE: frameworks.JUPITER_API,
    frameworks.VINTAGE_ENGINE: frameworks.JUNIT4,
    frameworks.TESTNG_ENGINE: frameworks.TESTNG,
}
_EXCLUDED_SCOPES = {
    "compile": ("compile", "provided", "system"),
    "runtime": ("compile", "runtime"),
    "compile+runtime": ("compile", "provided", "system", "runtime"),
}


def _executions(report: ModuleReport) -> list[Step]:
    """Those that run tests."""
    return [
        step
        for step in report.mirrored("maven-surefire-plugin")
        if not any(map(step.configuration.flag, ("skip", "skipTests", "skipExec")))
    ]


async def setup_of(
    report: ModuleReport, directory: str, copy: PrivateCopy, progress: Progress
) -> TestSetup | str:
    """The set-up, or why the module runs no tests."""
    steps = _executions(report)
    if not steps:
        return "The build skips this module's tests."
    settings = steps[0].configuration
    dependencies = [one for one in report.dependencies if _is_on_classpath(one, settings)]
    versions = {one.name: one.version for one in dependencies}
    chosen = {_PLUGIN_ENGINES[name] for name in steps[0].dependencies if name in _PLUGIN_ENGINES}
    engines = {engine for engine in chosen if _LIBRARY_OF[engine] in versions}
    engines = frameworks.surefire_engines(
        steps[0].version, versions, engines, settings.mapping("properties")
    )
    if refusal := frameworks.surefire_refusal(steps[0].version, versions, engines):
        return refusal
    launch = frameworks.plan_launch(versions, engines)
    if launch is None:
        return frameworks.NO_FRAMEWORK
    try:
        jvm_arguments = _jvm_arguments(steps[0], report, directory)
    except ValueError:
        return "Surefire's argLine has a quote that is never closed."
    entries = [
        settings["testClassesDirectory"].value or "target/test-classes",
        settings["classesDirectory"].value or "target/classes",
        *(one.file for one in dependencies),
        *settings.values("additionalClasspathElements"),
    ]
    own = [copy.path(entry, directory) for entry in entries]
    selections = [_selection(step.configuration, directory, copy) for step in steps]
    failsafe = report.settings_of("maven-failsafe-plugin")
    integration = _class_patterns(failsafe.configuration.values("includes")) if failsafe else ()
    return TestSetup(
        classpath=tuple(await launch.classpath(copy.origin, own, progress)),
        # A class counts if any execution runs it.
        includes=tuple(dict.fromkeys(one for includes, _ in selections for one in includes)),
        excludes=tuple(
            one for one in selections[0][1] if all(one in excludes for _, excludes in selections)
        ),
        integration=integration or _INTEGRATION_TESTS,
        include_tags=_shared_tags(steps, "groups"),
        exclude_tags=_shared_tags(steps, "excludedGroups"),
        jvm_arguments=tuple(map(copy.portable, jvm_arguments)),
        environment={
            name: copy.portable(value)
            for name, value in settings.mapping("environmentVariables").items()
        },
        run_order=_run_order(settings),
        working_directory=copy.path(settings["workingDirectory"].value or "", directory),
        framework=launch.framework,
    )


def differences(
    report: ModuleReport, source_sets: Iterable[SourceSet], copy: PrivateCopy
) -> Iterator[str]:
    """What Surefire does here that Burnish's runner does not."""
    steps = _executions(report)
    if len(steps) > 1:
        yield "Surefire runs the tests in several executions, each with its own settings"
    is_modular = any(has_descriptor(one, copy.files) for one in source_sets)
    for settings in (step.configuration for step in steps):
        names_path = _MODULE_PATH.search(_arg_line(settings, report))
        if names_path or (is_modular and settings.flag("useModulePath")):
            yield "Surefire runs the tests on the module path"
        if settings["reuseForks"].value == "false":
            yield "Surefire starts a JVM for each test class"
        if settings["rerunFailingTestsCount"].value not in (None, "0"):
            yield "Surefire runs a failing test again"
        for name in ("suiteXmlFiles", "dependenciesToScan", "additionalClasspathDependencies"):
            if settings[name].leaves():
                yield f"Surefire is configured with {name}"
        if any("#" in pattern for name in _FILTERS for pattern in settings.values(name)):
            yield "Surefire filters single test methods"


def _run_order(settings: Setting) -> str | None:
    """Of several, Surefire uses the first. The file system's order is its default."""
    order = (settings["runOrder"].value or "").partition(",")[0].strip().lower()
    return None if order in ("", "filesystem") else order


def _is_on_classpath(dependency: Dependency, settings: Setting) -> bool:
    scopes = _EXCLUDED_SCOPES.get(settings["classpathDependencyScopeExclude"].value or "", ())
    names = [":".join(one.split(":")[:2]) for one in settings.values("classpathDependencyExcludes")]
    return dependency.scope not in scopes and not matches(dependency.name, names)


def _selection(
    settings: Setting, directory: str, copy: PrivateCopy
) -> tuple[tuple[str, ...], tuple[str, ...]]:
    def listed(name: str) -> list[str]:
        path = copy.path(settings[f"{name}File"].value or "", directory)
        lines = unicode_text(copy.files.get(path, b"")).splitlines()
        entries = [*settings.values(name), *(line for line in lines if not line.startswith("#"))]
        return [part.strip() for entry in entries for part in re.split(r",(?![^\[]*\])", entry)]

    includes = list(settings.values("test")) or listed("includes")
    excludes = listed("excludes") + [one[1:] for one in includes if one.startswith("!")]
    return (
        _class_patterns(one for one in includes if not one.startswith("!")) or _UNIT_TESTS,
        # An exclusion of single methods must not take their whole class.
        _class_patterns(one for one in excludes if "#" not in one) or _NESTED_CLASSES,
    )


def _class_patterns(patterns: Iterable[str]) -> tuple[str, ...]:
    """Surefire takes `shop.CartTest`, `CartTest.java` and `**/Cart*.*` alike."""

    def as_class(pattern: str) -> str:
        if pattern.startswith("%regex["):
            return pattern
        name = re.sub(r"\.(java|class|\*)$", "", pattern.partition("#")[0]).replace(".", "/")
        name = f"{name.rstrip('/*')}/**/*" if name.endswith(("/", "**")) else name
        return f"**/{name.removeprefix('**/').lstrip('/')}.class"

    return tuple(as_class(pattern) for pattern in patterns if pattern)


def _shared_tags(steps: list[Step], name: str) -> tuple[str, ...]:
    tags = {step.configuration.values(name) for step in steps}
    return tags.pop() if len(tags) == 1 else ()


def _arg_line(settings: Setting, report: ModuleReport) -> str:
    # What stays unresolved would have come from a plugin that was left out, such as JaCoCo.
    return re.sub(
        r"[@$]\{([^}]*)\}",
        lambda found: report.properties.get(found[1], ""),
        settings["argLine"].value or "",
    )


def _on_classpath(line: str) -> str:
    """An `argLine` without its module path, as the runner has those jars on its classpath."""

    def of_the_jdk(option: re.Match[str]) -> str:
        names = (name for name in option[1].split(",") if name.startswith(("java.", "jdk.")))
        return " ".join(f"--add-modules={name}" for name in names)

    rest, count = _MODULE_PATH.subn("", line)
    return _ADDED_MODULES.sub(of_the_jdk, rest) if count else line


def _jvm_arguments(step: Step, report: ModuleReport, directory: str) -> list[str]:
    """Raises `ValueError` if the quotes in `argLine` do not pair up."""
    settings = step.configuration
    words = shlex.shlex(_on_classpath(_arg_line(settings, report)), posix=True)
    words.whitespace_split, words.escape, words.commenters = True, "", ""
    properties: Mapping[str, str] = {
        "basedir": joined(ROOT, directory),
        **settings.mapping("systemProperties"),
        **step.loaded,
        **settings.mapping("systemPropertyVariables"),
    }
    return [
        *([] if settings["enableAssertions"].value == "false" else ["-ea"]),
        *words,
        *(f"-D{name}={value}" for name, value in properties.items()),
    ]
