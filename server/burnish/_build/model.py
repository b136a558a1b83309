"""What a project is, whichever tool builds it.

A path is relative to the project and uses `/`, with `""` for the root. Only jars and JDKs are
absolute. Options and properties spell the project's root as `ROOT`, so that one model serves
every copy of a project. Patterns are Ant's, relative to the root folder that they belong to.
"""

from collections.abc import Iterable
from typing import Literal, Self

from burnish._build.patterns import below
from burnish._core.encodings import Encodings
from burnish._core.values import Value

ROOT = "${burnish.root}"

Tool = Literal["maven", "gradle", "none"]
Framework = Literal["junit4", "jupiter", "testng"]


class _Part(Value):
    def replace(self, **changes: object) -> Self:
        return self.model_copy(update=changes)


class SourceSet(_Part):
    """One run of javac."""

    name: str
    is_test: bool
    roots: tuple[str, ...]
    includes: tuple[str, ...] = ("**/*.java",)
    excludes: tuple[str, ...] = ()
    output: str
    # In order: jars, and the outputs of source sets that compile earlier.
    classpath: tuple[str, ...] = ()
    # With none, javac looks for processors on the classpath.
    processor_path: tuple[str, ...] = ()
    # javac's options, apart from paths, `-d`, `-s`, `-encoding` and `-g`.
    options: tuple[str, ...] = ()
    release: int
    # By Java's name.
    encoding: str = "UTF-8"
    # Bytes that the encoding lacks are an error for the `javac` command. A build that calls the
    # compiler through its API only prints that error, and goes on.
    refuses_unmappable: bool = False


class Filter(Value):
    """How the build replaces placeholders in resources."""

    # Each is a pair such as `("${", "}")`.
    delimiters: tuple[tuple[str, str], ...]
    values: dict[str, str]
    escape: str | None = None
    # Files that are copied as they are.
    excludes: tuple[str, ...] = ()


class Resources(Value):
    """A folder that the build copies beside the classes."""

    root: str
    output: str
    includes: tuple[str, ...] = ("**",)
    excludes: tuple[str, ...] = ()
    filter: Filter | None = None


class TestSetup(_Part):
    """How the build runs a module's tests."""

    # Outputs and jars in order, with a JUnit Platform launcher and engines that fit them.
    classpath: tuple[str, ...]
    # Matched against class files: `shop/CartTest.class`.
    includes: tuple[str, ...]
    excludes: tuple[str, ...] = ()
    # Classes that the build runs in a later phase, such as `**/*IT.class`.
    integration: tuple[str, ...] = ()
    include_tags: tuple[str, ...] = ()
    exclude_tags: tuple[str, ...] = ()
    # All of them: `-ea`, the argument line, and system properties as `-Dname=value`.
    jvm_arguments: tuple[str, ...] = ("-ea",)
    # Only values that the build file spells out, never the host's.
    environment: dict[str, str] = {}
    # Of the test classes, in Surefire's words, if the build sets one.
    run_order: str | None = None
    working_directory: str
    framework: Framework


class PmdSetup(Value):
    # Files in the project, or resources of PMD or of `jars`. With none, Burnish's own apply.
    rulesets: tuple[str, ...] = ()
    jars: tuple[str, ...] = ()
    excludes: tuple[str, ...] = ()
    include_tests: bool = False
    minimum_priority: int = 5


class PitSetup(Value):
    """The project's own settings for PIT, in PIT's syntax. Empty means PIT's default."""

    target_classes: tuple[str, ...] = ()
    excluded_classes: tuple[str, ...] = ()
    excluded_methods: tuple[str, ...] = ()
    excluded_test_classes: tuple[str, ...] = ()
    avoid_calls_to: tuple[str, ...] = ()
    mutators: tuple[str, ...] = ()


class Module(_Part):
    name: str
    directory: str
    # Where its dependencies are declared. It need not exist yet.
    build_file: str | None = None
    # In the order in which they compile.
    source_sets: tuple[SourceSet, ...]
    resources: tuple[Resources, ...] = ()
    # `None` where the build runs no tests, with the reason beside it.
    tests: TestSetup | None = None
    no_tests_reason: str | None = None
    pmd: PmdSetup = PmdSetup()
    pit: PitSetup = PitSetup()
    # The goal that formats its sources, where the build insists on a format.
    formatter: str | None = None
    # Why the module cannot be analysed at all, such as a dependency that does not resolve.
    problem: str | None = None
    # Burnish's runner cannot run its tests, as with Kotlin or Spock, but its own build can.
    own_build_only: bool = False
    # Why Burnish's runner may differ from the build, such as a plugin that rewrites classes.
    differs: str | None = None


def module_around(path: str, modules: Iterable[Module]) -> Module | None:
    """The innermost whose folder holds `path`."""
    around = (module for module in modules if below(module.directory, path))
    return max(around, key=lambda module: len(module.directory), default=None)


class Jdk(Value):
    home: str
    version: int


class BuildModel(_Part):
    tool: Tool
    # Each comes after those that it depends on.
    modules: tuple[Module, ...]
    encoding: Encodings = Encodings()
    # The JDK that tests run on, and the one that compiles: the same, unless that is below 17.
    jdk: Jdk
    compiler_jdk: Jdk
    # What the build's plugins wrote, by the path that it has in the user's own build.
    generated: dict[str, bytes] = {}
    # Patterns of the files that those plugins read. A change to one calls for describing again.
    generator_inputs: tuple[str, ...] = ()
