"""The whole suite, in the build's order, has the last word over every shortcut."""

import pytest

from burnish._checks.checker import Checker
from burnish._core.progress import no_progress
from burnish._core.settings.checks import TestSettings
from tests.support.projects import edited, pom

CLOCK = "src/main/java/Clock.java"
READS_THE_CLASS_FILE = """class RuleTest { @Test void noWallClock() throws Exception {
  byte[] file = RuleTest.class.getResourceAsStream("/Clock.class").readAllBytes();
  assertFalse(new String(file, "ISO-8859-1").contains("nanoTime"));
} }"""
CUCUMBER = (
    "org.junit.jupiter:junit-jupiter:5.11.4:test",
    "io.cucumber:cucumber-java:7.20.1:test",
    "io.cucumber:cucumber-junit-platform-engine:7.20.1:test",
    "org.junit.platform:junit-platform-suite:1.11.4:test",
)
FEATURE = "src/test/resources/features/toll.feature"
TOLLS = {
    "pom.xml": pom(CUCUMBER),
    "src/main/java/road/Toll.java": """package road;
public class Toll { public static int of(int axles) { return axles > 2 ? 9 : 4; } }""",
    "src/test/java/road/TollSteps.java": """package road;
public class TollSteps {
  @io.cucumber.java.en.Then("{int} axles cost {int}")
  public void costs(int axles, int toll) {
    org.junit.jupiter.api.Assertions.assertEquals(toll, Toll.of(axles));
  }
}""",
    "src/test/java/road/FeaturesTest.java": """package road;
import org.junit.platform.suite.api.*;
@Suite @IncludeEngines("cucumber") @SelectClasspathResource("features")
@ConfigurationParameter(key = "cucumber.glue", value = "road")
public class FeaturesTest {}""",
    FEATURE: """Feature: Tolls
  Scenario: A lorry
    Then 5 axles cost 9
  Scenario: A bicycle
    Then 1 axles cost 4
""",
}


def failing(run):
    return [test.name for test in run.tests if test.failures]


async def test_a_test_that_reads_a_class_file_has_the_last_word(tested, settled, sources):
    start = sources(Clock="class Clock { long now() { return 1; } }", RuleTest=READS_THE_CLASS_FILE)
    assert failing(await settled(start)) == []
    broken = edited(start, CLOCK, "1", "System.nanoTime()")
    early = await tested(broken)
    assert (failing(early), early.result.to_json()["early"]) == ([], True)
    last = await settled(broken)
    assert failing(last) == ["RuleTest#noWallClock"]
    assert "early" not in last.result.to_json()
    assert (await tested(broken)).result == last.result


async def test_a_file_that_no_test_names_is_still_seen(settled, sources):
    lists = """class TidyTest { @Test void hasNoLeftovers() {
      for (String name : new java.io.File(".").list()) assertNotEquals(7, name.indexOf('~'));
    } }"""
    start = sources(TidyTest=lists)
    assert failing(await settled(start)) == []
    assert failing(await settled(start.with_texts({"zzz.old~": ""}))) == ["TidyTest#hasNoLeftovers"]


async def test_a_test_that_fails_only_after_another_is_a_failure(settled, sources):
    snapshot = sources(
        Mode="class Mode { static boolean strict; }",
        FirstTest="class FirstTest { @Test void sets() { Mode.strict = true; } }",
        SecondTest="class SecondTest { @Test void expects() { assertFalse(Mode.strict); } }",
    )
    result = (await settled(snapshot)).result
    assert (result.status, result.counts["failed"], result.notes) == ("failed", 1, ())


async def test_a_test_that_cannot_bear_probes_passes_and_is_named(tested, settled, sources):
    shy = """class ShyTest { @Test void looks() {
      assertFalse(getClass().getClassLoader().getClass().getName().contains("burnish"));
      var options = java.lang.management.ManagementFactory.getRuntimeMXBean().getInputArguments();
      assertFalse(options.toString().contains("javaagent"));
    } }"""
    start = sources(ShyTest=shy)
    result = (await settled(start)).result
    assert result.status == "passed"
    assert "ShyTest#looks ended otherwise with coverage probes" in result.notes[0]
    assert failing(await tested(sources(start, Other="class Other {}"))) == []


@pytest.mark.parametrize(
    ("order", "failed", "is_noted"),
    [("reversealphabetical", ["ATest#expects"], False), ("random", [], True)],
)
async def test_classes_run_in_the_order_that_the_build_sets(
    open_project, sources, order, failed, is_noted
):
    project = await open_project({"pom.xml": pom(surefire=f"<runOrder>{order}</runOrder>")})
    snapshot = sources(
        project.snapshot,
        ATest='class ATest { @Test void expects() { assertNull(System.getProperty("b")); } }',
        BTest='class BTest { @Test void sets() { System.setProperty("b", ""); } }',
    )
    compilation = await project.checker.compile(snapshot)
    run = await project.checker.check_tests(compilation, no_progress, for_mutation=False)
    await project.checker.close()
    assert (failing(run), "alphabetical order" in str(run.result.notes)) == (failed, is_noted)


async def test_a_suite_that_outlasts_the_wait_is_skipped_and_names_the_rest(empty, engine, sources):
    snapshot = sources(
        Work="class Work { static int one() { return 1; } }",
        SlowTest="class SlowTest { @Test void waits() throws Exception { Thread.sleep(50_000); } }",
        TardyTest="class TardyTest { @Test void later() { Work.one(); } }",
    )
    async with Checker(empty.root, empty.model, engine, tests=TestSettings(max_wait=2)) as checker:
        compilation = await checker.compile(snapshot)
        run = await checker.check_tests(compilation, no_progress, for_mutation=True)
        mutation = (await checker.mutation(run)).result
    assert (run.result.status, run.result.counts["pending"]) == ("skipped", 2)
    assert all(word in run.result.reason for word in ("tests.max_wait", "SlowTest", "TardyTest"))
    assert (mutation.status, "tests.max_wait" in mutation.reason) == ("skipped", True)


async def test_cucumber_has_coverage_mutants_and_its_real_failure(open_project):
    project = await open_project(TOLLS)
    checker = project.checker
    run = await checker.tests(await checker.compile(project.snapshot))
    assert run.result.to_json() == {"status": "passed", "run": 2, "failed": 0, "skipped": 0}
    verdicts = {r.mutant.mutator: r.verdict for r in (await checker.mutation(run)).results}
    assert verdicts == {
        "ConditionalsBoundaryMutator": "survived",
        "NegateConditionalsMutator": "killed",
        "PrimitiveReturnsMutator": "killed",
    }
    wrong = await checker.compile(edited(project.snapshot, FEATURE, "cost 9", "cost 8"))
    for answer in (checker.early_tests, checker.tests):
        (finding,) = (await answer(wrong)).result.findings
        assert finding.message == "A lorry fails: expected: <8> but was: <9>"
    await checker.close()


@pytest.mark.parametrize(("claim", "is_settled"), [("true", False), ("false", True)])
async def test_mutants_alone_need_the_whole_suite_only_beside_a_failure(
    checker, sources, claim, is_settled
):
    # Its name is new to the checker, so all the tests run. One class has none.
    classes = {
        f"Lone{claim}": f"class Lone{claim} {{}}",
        "LoneTest": f"class LoneTest {{ @Test void a() {{ assertTrue({claim}); }} }}",
        "HelperTest": "class HelperTest {}",
    }
    run = await checker.tests_for_mutants(await checker.compile(sources(**classes)), no_progress)
    assert (run.is_settled, len(run.tests)) == (is_settled, 1)
