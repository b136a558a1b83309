"""Options of the tests' JVM that name files which a plugin copies."""

import pytest

from burnish._core.progress import no_progress
from tests.support.projects import JUPITER, pom

COPYING = """<plugin><artifactId>maven-dependency-plugin</artifactId><version>3.8.1</version>
  <executions><execution><phase>compile</phase><goals><goal>copy-dependencies</goal></goals>
    <configuration>
      <includeArtifactIds>byte-buddy-agent</includeArtifactIds><stripVersion>true</stripVersion>
    </configuration>
  </execution></executions></plugin>"""
COPIES = "${project.build.directory}/dependency"
AGENT = f"-javaagent:{COPIES}/byte-buddy-agent.jar"
SOURCES = {
    "src/main/java/Fee.java": "class Fee { static int of(int n) { return n; } }",
    "src/test/java/FeeTest.java": """class FeeTest { @org.junit.jupiter.api.Test void keeps() {
      org.junit.jupiter.api.Assertions.assertEquals(1, Fee.of(1));
    } }""",
}


@pytest.fixture
def checked(open_project):
    async def checked(arg_line, plugins=COPYING):
        jars = [JUPITER, "net.bytebuddy:byte-buddy-agent:1.17.7:test"]
        build = pom(jars, surefire=f"<argLine>{arg_line}</argLine>", plugins=plugins)
        project = await open_project({"pom.xml": build, **SOURCES})
        async with project.checker as checker:
            compilation = await checker.compile(project.snapshot)
            run = await checker.tests_for_mutants(compilation, no_progress)
            return run.result, (await checker.mutation(run)).result

    return checked


async def test_a_module_path_is_left_to_the_build_and_mutants_run(checked):
    tests, mutants = await checked(f"--add-modules net.bytebuddy.agent,java.sql -p {COPIES}")
    assert (tests.status, mutants.counts["killed"]) == ("passed", 1)


async def test_the_build_runs_the_tests_whose_jvm_needs_such_a_file(checked):
    tests, mutants = await checked(AGENT)
    assert (tests.status, tests.counts["run"]) == ("passed", 1)
    assert "copy-dependencies" in tests.notes[0]
    assert mutants.status == "skipped"
    assert "own build" in mutants.reason


async def test_a_jvm_that_cannot_start_is_blamed_on_its_options(checked):
    tests, mutants = await checked(AGENT, plugins="")
    assert tests.status == "error"
    for reason in (tests.reason, mutants.reason):
        assert "byte-buddy-agent.jar" in reason
        assert "Check the JVM options in the build" in reason
