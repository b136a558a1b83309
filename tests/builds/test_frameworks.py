"""Which test frameworks run, where a module has several."""

import pytest

from burnish._build.frameworks import (
    JUPITER_ENGINE,
    TESTNG_ENGINE,
    VINTAGE_ENGINE,
    surefire_engines,
    surefire_refusal,
)
from burnish._checks.own_build.compare import compare
from tests.builds.samples import run_tests, statuses
from tests.support.projects import JUNIT4, JUPITER, pom

TESTNG = "org.testng:testng:7.11.0:test"
ANNOTATIONS = {
    JUPITER: ("Jupiter", "org.junit.jupiter.api.Test"),
    JUNIT4: ("Vintage", "org.junit.Test"),
    TESTNG: ("Ng", "org.testng.annotations.Test"),
}
PARENT = """<project><modelVersion>4.0.0</modelVersion>
  <groupId>test</groupId><artifactId>parent</artifactId><version>1</version>
  <packaging>pom</packaging><modules><module>mixed</module><module>old</module></modules>
</project>"""


def module(name, *frameworks):
    text = pom(frameworks).replace("3.5.4", "3.6.0").replace(">project<", f">{name}<")
    tests = {
        f"{name}/src/test/java/{kind}Test.java": (
            f"public class {kind}Test {{ @{annotation} public void on{kind}() {{}} }}"
        )
        for kind, annotation in map(ANNOTATIONS.get, frameworks)
    }
    return {f"{name}/pom.xml": text, **tests}


async def test_surefire_3_6_runs_every_framework_and_does_so_offline(open_project):
    files = module("mixed", JUPITER, JUNIT4, TESTNG) | module("old", JUNIT4, TESTNG)
    project = await open_project({"pom.xml": PARENT, **files})

    run = await run_tests(project.checker, project.snapshot)
    compared = await compare(project.checker.own_build, project.model, project.snapshot, run.tests)

    assert statuses(run, "mixed") == dict.fromkeys(("onJupiter", "onVintage", "onNg"), "passed")
    assert statuses(run, "old") == dict.fromkeys(("onVintage", "onNg"), "passed")
    assert [comparison.differences for comparison in compared] == [(), ()]


@pytest.mark.parametrize(
    ("surefire", "chosen", "properties", "expected"),
    [
        ("3.5.4", set(), {}, set()),
        ("3.6.0-M1", set(), {}, {JUPITER_ENGINE, VINTAGE_ENGINE, TESTNG_ENGINE}),
        ("3.10.0", set(), {"junit": "false"}, {JUPITER_ENGINE, TESTNG_ENGINE}),
        ("3.6.0", {JUPITER_ENGINE}, {}, {JUPITER_ENGINE, VINTAGE_ENGINE, TESTNG_ENGINE}),
    ],
)
def test_the_engines_follow_surefires_version_and_settings(surefire, chosen, properties, expected):
    names = ("org.junit.jupiter:junit-jupiter-api", JUPITER_ENGINE, "junit:junit")
    names += ("org.junit.platform:junit-platform-engine", "org.testng:testng")
    assert surefire_engines(surefire, dict.fromkeys(names, "1"), chosen, properties) == expected


@pytest.mark.parametrize(
    ("surefire", "junit", "is_refused"),
    [("3.6.0", "4.11", True), ("3.6.0", "4.12", False), ("3.5.4", "4.11", False)],
)
def test_a_junit_that_surefire_refuses_runs_no_test(surefire, junit, is_refused):
    assert bool(surefire_refusal(surefire, {"junit:junit": junit}, {VINTAGE_ENGINE})) == is_refused
