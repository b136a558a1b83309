"""A Gradle build with both script languages. See the scripts in projects/subprojects."""

import shutil

import pytest

from burnish._build.dependencies import add_dependency
from burnish._build.describe import is_build_input
from burnish._build.errors import BuildFileError
from tests.builds.samples import (
    describe_files,
    jar_names,
    module_named,
    needs_gradle,
    run_tests,
    sample,
    statuses,
)

pytestmark = needs_gradle

FILES = sample("subprojects")
# As Gradle spells it from 9.7 on, and before.
ISOLATED = ("org.gradle.isolated-projects", "org.gradle.unsafe.isolated-projects")


@pytest.fixture(scope="module")
async def project(open_project):
    wrapper = f'#!/bin/sh\r\nexec {shutil.which("gradle")} -Pwrapped=yes "$@"\r\n'
    script = FILES["core/build.gradle"] + "test.systemProperty 'wrapped', findProperty('wrapped')\n"
    script += f"test.systemProperty 'isolated', System.getProperty('{ISOLATED[0]}')\n"
    properties = "".join(f"{name}=true\n" for name in ISOLATED)
    added = {"gradlew": wrapper, "core/build.gradle": script, "gradle.properties": properties}
    return await open_project(FILES | added)


@pytest.fixture(scope="module")
async def run(project):
    return await run_tests(project.checker, project.snapshot)


def test_subprojects_run_with_their_generators_resources_and_filters(project, run):
    assert statuses(run, "core") == {"sourcesAreGenerated": "passed"}
    assert statuses(run, "app") == {"greets": "passed", "hasTheTasksSettings": "passed"}
    assert not [*project.root.rglob("build"), *project.root.glob(".gradle")]


def test_the_wrapper_is_used(project):
    assert "-Dwrapped=yes" in module_named(project.model, "core").tests.jvm_arguments


def test_isolated_projects_are_turned_off(project):
    assert "-Disolated=false" in module_named(project.model, "core").tests.jvm_arguments


def test_what_gradle_processes_is_a_build_input(project):
    inputs = ["core/templates/core/New.java", "app/src/main/resources/app.properties"]
    assert all(
        is_build_input(path, project.model) for path in [*inputs, "gradle/libs.versions.toml"]
    )
    assert not is_build_input("app/src/main/java/app/Desk.java", project.model)


async def test_pmd_has_the_builds_rules(project, run):
    result = await project.checker.pmd(run.compilation)
    assert [finding.code for finding in result.findings] == ["SystemPrintln"]


async def test_spock_and_the_module_path_are_left_to_the_projects_own_build(open_project):
    project = await open_project(sample("scripted"))
    run = await run_tests(project.checker, project.snapshot)

    expected = {"doubles a number": "passed", "is wrong": "failed"}
    assert statuses(run, "scripted") == expected, run.result
    assert statuses(run, "modular") == {"needsTheClasspath": "failed"}, run.result
    assert {(finding.path, finding.span.line) for finding in run.result.findings} == {
        ("src/test/groovy/scripted/SumsSpec.groovy", 13),
        ("modular/src/test/java/modular/PathTest.java", 10),
    }
    assert any("slower" in note and "compileTestGroovy" in note for note in run.result.notes)


async def test_a_named_dependency_comes_through_gradle(project):
    core, named = module_named(project.model, "core"), "org.apache.commons:commons-text:1.14.0"
    added = await add_dependency(
        project.root, project.model, project.snapshot, core, named, for_tests=False
    )
    app = module_named(added.model, "app")
    assert f"    implementation '{named}'\n}}" in added.text
    assert "commons-lang3-3.18.0.jar" in jar_names(app.tests.classpath)
    assert jar_names(app.source_sets[0].classpath) == []


async def test_a_broken_script_is_named_with_its_line_even_if_the_wrapper_cannot_start(tmp_path):
    wrapper = "#!/bin/sh\necho 'Unable to access jarfile gradle/wrapper/gradle-wrapper.jar'\nexit 1"
    files = {"build.gradle": "plugins { id 'java' }\n\ndependencys {}\n", "gradlew": wrapper}
    with pytest.raises(BuildFileError, match="dependencys") as caught:
        await describe_files(tmp_path, files)
    assert (caught.value.path, caught.value.line) == ("build.gradle", 3)


async def test_a_jar_that_does_not_resolve_is_named_with_its_line(tmp_path):
    script = (
        "plugins { id 'java' }\nrepositories { mavenCentral() }\n"
        "dependencies { implementation 'org.apache.commons:commons-text:0.0.0' }\n"
    )
    with pytest.raises(BuildFileError, match=r"commons-text:0\.0\.0") as caught:
        await describe_files(tmp_path, {"build.gradle": script})
    assert (caught.value.path, caught.value.line) == ("build.gradle", 3)
