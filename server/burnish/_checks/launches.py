"""How a build model looks from inside a sandbox, and the commands that start its JVMs."""

import re
from collections.abc import Iterable
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

from burnish._build.model import ROOT, BuildModel, Module, TestSetup
from burnish._build.tools import Tools
from burnish._core.snapshot import digest_of
from burnish._sandbox.interface import FILES, PROJECT, TOOLKIT, Launch, Needs

# Short jobs gain nothing from the optimising compiler or a parallel collector.
_QUICK_JIT = "-XX:TieredStopAtLevel=1"
_QUICK = ("-XX:+UseSerialGC", "-XX:-UsePerfData", "-Xms48m")
# A JVM that lasts gives back what its compiler and its past runs have taken. Older ones cannot.
_THRIFTY = (
    "-XX:+IgnoreUnrecognizedVMOptions",
    "-XX:TrimNativeHeapInterval=5000",
    "-XX:MinHeapFreeRatio=20",
    "-XX:MaxHeapFreeRatio=40",
    "-XX:-ShrinkHeapInSteps",
)
# Saves time at the start and in each fresh loader. A plain JVM does verify.
_UNVERIFIED = (
    "-XX:+IgnoreUnrecognizedVMOptions",
    "-XX:+UnlockDiagnosticVMOptions",
    "-XX:-BytecodeVerificationRemote",
)
# Libraries hold the classes of past runs by soft references, by default for many minutes.
_FORGETFUL = "-XX:SoftRefLRUPolicyMSPerMB=5"
# Probes make methods longer. The usual limit is 35 bytes.
_INLINING = ("-XX:+IgnoreUnrecognizedVMOptions", "-XX:C1MaxInlineSize=70")
# Probes and mutants can take a method past the size that the JIT compiles by default. They also
# enlarge its frame, so that a deep recursion would overflow the usual stack of 1 MB.
_PROBED = (_QUICK_JIT, "-XX:-DontCompileHugeMethods", "-Xss8m")
# With that JIT alone a JVM has 48 MB for code. Spring fills them, and is compiled again and again.
_CODE_CACHE = (
    "-XX:+IgnoreUnrecognizedVMOptions",
    "-XX:ReservedCodeCacheSize=160m",
    "-XX:SweeperThreshold=10",
)
_AGENT = f"-javaagent:{TOOLKIT}/out/boot.jar"
_CHOOSES_COLLECTOR = re.compile(r"-XX:\+Use\w+GC$")
# An agent or a plugin that an option names.
_JAR_IN_OPTION = re.compile(r"(?:(?<![\w}])[A-Za-z]:\\|(?<![\w}])/)[^:;,=]+\.jar")


def is_jar(entry: str) -> bool:
    """Whether a classpath entry is on the host. The others are in the project."""
    return entry.startswith(("/", "\\\\")) or entry[1:3] in (":\\", ":/")


@lru_cache(maxsize=8192)
def inside(entry: str) -> str:
    return f"{FILES}/{_file_name(entry)}" if is_jar(entry) else f"{PROJECT}/{entry}".rstrip("/")


def option_inside(option: str) -> str:
    return _JAR_IN_OPTION.sub(lambda jar: inside(jar[0]), option).replace(ROOT, PROJECT)


def needs_of(model: BuildModel, tools: Tools) -> Needs:
    groups = {"worker": tools.worker, "runner": tools.runner, "runner_api": tools.runner_api}
    releases = [one.release for module in model.modules for one in module.source_sets]
    jars = {jar for module in model.modules for jar in _jars_of(module)}
    return Needs(
        java_home=model.compiler_jdk.home,
        java_version=model.compiler_jdk.version,
        release=max(releases, default=model.compiler_jdk.version),
        tools={f"{use}/{jar.name}": jar for use, group in groups.items() for jar in group},
        files={_file_name(jar): Path(jar) for jar in sorted(jars) if Path(jar).exists()},
    )


def worker_launch(memory_mb: int) -> Launch:
    options = [
        _QUICK_JIT,
        *_QUICK,
        *_UNVERIFIED,
        *_THRIFTY,
        _heap(memory_mb),
        "-Xss16m",
        "-XX:+ExitOnOutOfMemoryError",
    ]
    return Launch(["java", *options, f"@{TOOLKIT}/out/worker.args"])


def runner_launch(model: BuildModel, setup: TestSetup, needs: Needs, memory_mb: int) -> Launch:
    """The project's classes are not on the classpath, but in a loader that can be replaced."""
    jars = filter(is_archive, setup.classpath)
    tuning = (*_UNVERIFIED, *_PROBED, *_CODE_CACHE, _FORGETFUL, *_THRIFTY, _AGENT)
    return _runner_launch(model, setup, needs, memory_mb, jars, tuning)


def own_launch(model: BuildModel, setup: TestSetup, needs: Needs, memory_mb: int) -> Launch:
    """With the build's classpath, into which an agent puts the probes. Good for one run."""
    tuning = (*_UNVERIFIED, *_PROBED, *_CODE_CACHE, f"{_AGENT}=build-classpath")
    return _runner_launch(model, setup, needs, memory_mb, setup.classpath, tuning)


def plain_launch(model: BuildModel, setup: TestSetup, needs: Needs, memory_mb: int) -> Launch:
    """With the classpath and the JIT that the build tool uses, and good for one run."""
    return _runner_launch(model, setup, needs, memory_mb, setup.classpath, ())


def has_contexts(setup: TestSetup) -> bool:
    """Whether a test may start Spring, which cannot be stopped halfway."""
    return any(Path(entry).name.startswith("spring-test-") for entry in setup.classpath)


def class_folders(setup: TestSetup) -> list[str]:
    return [entry for entry in setup.classpath if not is_archive(entry)]


def _runner_launch(
    model: BuildModel,
    setup: TestSetup,
    needs: Needs,
    memory_mb: int,
    classpath: Iterable[str],
    tuning: Iterable[str],
) -> Launch:
    folders = [inside(folder) for folder in class_folders(setup)]
    # The build's own come last, so that they win.
    own = [option_inside(argument) for argument in setup.jvm_arguments]
    collects = any(map(_CHOOSES_COLLECTOR.match, own))
    options = [*tuning, *(o for o in _QUICK if not (collects and _CHOOSES_COLLECTOR.match(o)))]
    if any(argument.startswith("-Xmx") for argument in own):
        options.remove("-Xms48m")
    options += [
        _heap(memory_mb),
        *_INLINING,
        "-XX:-OmitStackTraceInFastThrow",
        "-Duser.home=/tmp",
        *own,
    ]
    jars = [f"{TOOLKIT}/lib/{name}" for name in needs.tools if name.startswith("runner/")]
    entries = [*map(inside, classpath), f"{TOOLKIT}/out/boot.jar"]
    launch = Launch(
        ["java", *options, "-Dburnish.folders=" + ":".join(folders), "-cp", ":".join(entries)],
        folders=[inside(setup.working_directory), *folders],
        environment={name: option_inside(value) for name, value in setup.environment.items()},
        java_home=model.jdk.home,
    )
    main = ["burnish.boot.Boot", f"{TOOLKIT}/out/runner.jar", *jars]
    return replace(launch, command=[*launch.command, *main])


def _heap(memory_mb: int) -> str:
    """The rest is for the JVM itself."""
    return f"-Xmx{memory_mb * 5 // 8}m"


def is_archive(entry: str) -> bool:
    return is_jar(entry) or entry.endswith(".jar")


def _file_name(jar: str) -> str:
    """Keeps the jar's own name, from which Java derives a module's."""
    return f"{digest_of(jar)[:12]}/{Path(jar).name}"


def _jars_of(module: Module) -> Iterable[str]:
    entries = list(module.pmd.jars)
    options = list(module.tests.jvm_arguments if module.tests else ())
    entries += module.tests.classpath if module.tests else ()
    for source_set in module.source_sets:
        entries += [*source_set.classpath, *source_set.processor_path]
        options += source_set.options
    named = [jar for option in options for jar in _JAR_IN_OPTION.findall(option)]
    return [*filter(is_jar, entries), *named]
