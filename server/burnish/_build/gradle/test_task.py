"""The settings of Gradle's `test` task, as a test set-up."""

import re
from collections.abc import Sequence

from burnish._build import frameworks
from burnish._build.gradle.report import TestReport
from burnish._build.model import TestSetup
from burnish._build.private_copy import PrivateCopy
from burnish._core.progress import Progress

_ANONYMOUS_CLASSES = r"%regex[.*\$\d.*]"
_METHOD = re.compile(r"(.*[A-Z][\w*]*)\.[a-z*][^.]*")


async def setup_of(
    task: TestReport, classpath: Sequence[str], copy: PrivateCopy, progress: Progress
) -> TestSetup | str:
    """The set-up, or why the project runs no tests."""
    launch = frameworks.plan_launch(task.versions, _engines(task))
    if launch is None or (task.framework != "platform" and not _engines(task)):
        if frameworks.JUPITER_API in task.versions:
            return "Gradle looks for JUnit 4 tests here. Add `useJUnitPlatform()` to `test`."
        return frameworks.NO_FRAMEWORK
    # Files and names are two filters that must both pass. Builds hardly ever use both.
    includes = tuple(map(_class_pattern, task.include_names)) or task.includes
    excluded = (name for name in task.exclude_names if not _names_method(name))
    properties = (f"-D{name}={value}" for name, value in task.properties.items())
    return TestSetup(
        classpath=tuple(await launch.classpath(copy.origin, classpath, progress)),
        includes=includes or ("**/*.class",),
        excludes=(*task.excludes, *map(_class_pattern, excluded), _ANONYMOUS_CLASSES),
        include_tags=task.include_tags,
        exclude_tags=task.exclude_tags,
        jvm_arguments=tuple(map(copy.portable, (*task.jvm_arguments, *properties))),
        environment={name: copy.portable(value) for name, value in task.environment.items()},
        working_directory=copy.path(task.working_directory),
        framework=launch.framework,
    )


def difference(task: TestReport) -> str | None:
    """What Gradle does here that Burnish's runner does not."""
    if task.forks_often:
        return "Gradle starts a new JVM between test classes"
    if task.has_suites:
        return "Gradle runs TestNG suites"
    if any(map(_names_method, (*task.include_names, *task.exclude_names))):
        return "Gradle filters single test methods"
    return None


def _engines(task: TestReport) -> set[str]:
    if task.framework == "junit4":
        return {frameworks.VINTAGE_ENGINE} if frameworks.JUNIT4 in task.versions else set()
    if task.framework == "testng":
        return {frameworks.TESTNG_ENGINE} if frameworks.TESTNG in task.versions else set()
    # On the platform, Gradle runs only the engines that the build declares.
    return set()


def _names_method(name: str) -> bool:
    return bool(_METHOD.fullmatch(name)) and not name.endswith(".*")


def _class_pattern(name: str) -> str:
    """`CartTest`, `shop.*` or `*Test.adds`, as a pattern for class files."""
    if method := _METHOD.fullmatch(name):
        name = method[1]
    expression = ".*".join(map(re.escape, name.replace(".", "/").split("*")))
    any_package = "(?:.*/)?" if name[:1].isupper() else ""
    return rf"%regex[{any_package}{expression}(?:\$.*)?\.class]"
