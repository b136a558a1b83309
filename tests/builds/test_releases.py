"""The oldest and the newest release, each on a JDK that fits."""

import pytest

from burnish._build.jdks import default_jdk, installed_jdks
from tests.builds.samples import run_tests, statuses
from tests.support.projects import JUNIT4, pom

VERSIONS = {jdk.version: jdk for jdk in installed_jdks()}
TEST = """\
public class KindTest {
    @org.junit.Test
    public void runsOnItsJdk() {
        org.junit.Assert.assertEquals("%s", Kind.of(7));
    }
}
"""
NEWEST = """\
class Kind {
    static String of(long number) {
        return number instanceof int _ ? System.getProperty("java.specification.version") : "";
    }
}
"""
OLDEST = """\
class Kind {
    static String of(long number) {
        return number > 0 ? System.getProperty("java.specification.version") : "";
    }
}
"""


def needs_jdk(version):
    return pytest.mark.skipif(version not in VERSIONS, reason=f"JDK {version} is not installed")


async def check(open_project, build, source, version):
    files = {"src/main/java/Kind.java": source, "src/test/java/KindTest.java": TEST % version}
    project = await open_project({"pom.xml": build, **files})
    run = await run_tests(project.checker, project.snapshot)
    assert statuses(run, "project") == {"runsOnItsJdk": "passed"}, run.result
    assert (await project.checker.pmd(run.compilation)).status == "passed"
    assert "killed" in {one.verdict for one in (await project.checker.mutation(run)).results}
    await project.checker.close()


@needs_jdk(25)
async def test_a_newer_release_with_preview_features_finds_its_jdk(open_project):
    build = pom(
        [JUNIT4],
        release=25,
        compiler="<enablePreview>true</enablePreview>",
        surefire="<argLine>--enable-preview</argLine>",
    )
    await check(open_project, build, NEWEST, "25")


@needs_jdk(8)
async def test_a_build_on_java_8_is_tested_on_java_8(open_project, monkeypatch):
    # Any other JDK that it found for the compiler would need its own build of the sandbox.
    usual = default_jdk()
    monkeypatch.setenv(f"JAVA_HOME_{usual.version}", usual.home)
    monkeypatch.setenv("JAVA_HOME", VERSIONS[8].home)
    build = pom([JUNIT4], release=8, compiler="<source>1.8</source><target>1.8</target>")
    await check(open_project, build, OLDEST, "1.8")
