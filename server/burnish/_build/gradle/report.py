"""What the init script says about a project. Paths are absolute."""

from typing import Literal

from burnish._build.model import PitSetup
from burnish._core.values import Value


class SourceSetReport(Value):
    name: str
    roots: tuple[str, ...]
    includes: tuple[str, ...]
    excludes: tuple[str, ...]
    output: str
    classpath: tuple[str, ...]
    processor_path: tuple[str, ...]
    arguments: tuple[str, ...]
    release: str | None
    source: str | None
    encoding: str | None
    jdk: str | None
    resource_roots: tuple[str, ...]
    resource_includes: tuple[str, ...]
    resource_excludes: tuple[str, ...]
    # The first is where `processResources` writes.
    resource_outputs: tuple[str, ...]
    rewrites_resources: bool


class TestReport(Value):
    framework: Literal["platform", "junit4", "testng"]
    classpath: tuple[str, ...]
    versions: dict[str, str]
    includes: tuple[str, ...]
    excludes: tuple[str, ...]
    # Filters by name, such as `*IntegrationTest`.
    include_names: tuple[str, ...]
    exclude_names: tuple[str, ...]
    include_tags: tuple[str, ...]
    exclude_tags: tuple[str, ...]
    jvm_arguments: tuple[str, ...]
    properties: dict[str, str]
    environment: dict[str, str]
    working_directory: str
    forks_often: bool
    has_suites: bool
    jdk: str | None


class StepReport(Value):
    """A task that `test` waits for, apart from javac and jars."""

    name: str
    role: Literal["compiler", "resources", "generator", "unmirrored"]
    # The first source set whose Java waits for it.
    precedes: Literal["main", "test"] | None
    inputs: tuple[str, ...]
    failure: str | None


class PmdReport(Value):
    files: tuple[str, ...]
    rulesets: tuple[str, ...]
    excludes: tuple[str, ...]
    include_tests: bool
    minimum_priority: int


class ProjectReport(Value):
    path: str
    name: str
    directory: str
    build_file: str
    build_directory: str
    problem: str | None = None
    # For each folder or jar that it gives to a classpath, the names of the source sets in it.
    outputs: dict[str, tuple[str, ...]] = {}
    source_sets: tuple[SourceSetReport, ...] = ()
    test: TestReport | None = None
    steps: tuple[StepReport, ...] = ()
    pmd: PmdReport | None = None
    pit: PitSetup = PitSetup()
