"""Burnish's counts and verdicts are Maven's."""

import pytest

from tests.support.maven import maven_totals, our_verdicts, pit_verdicts
from tests.support.projects import EXAMPLE, pom, read_project, write_project

KINDS_OF_TEST = """
import static org.junit.jupiter.api.Assertions.*;
import java.util.stream.Stream;
import org.junit.jupiter.api.*;
import org.junit.jupiter.params.*;
import org.junit.jupiter.params.provider.*;

class KindsTest {
  @Test void passes() {}
  @Test void fails() { fail(); }
  @Test void throwsUp() { throw new IllegalStateException(); }
  @Test @Disabled void disabled() {}
  @Test void assumes() { Assumptions.assumeTrue(false); }
  @ParameterizedTest @ValueSource(ints = {1, 2, 3}) void each(int n) { assertNotEquals(2, n); }
  @RepeatedTest(2) void repeated() {}
  @TestFactory Stream<DynamicTest> dynamic() {
    return Stream.of("a", "b").map(name -> DynamicTest.dynamicTest(name, () -> {}));
  }
  @Nested class Inner { @Test void nested() {} }
}
@Disabled class OffTest { @Test void a() {} @Test void b() {} }
class SetUpTest { @BeforeAll static void s() { fail(); } @Test void a() {} @Test void b() {} }
class Helper { @Test void notSelected() {} }
"""


@pytest.fixture(scope="module")
def maven_says(tmp_path_factory):
    root = write_project(tmp_path_factory.mktemp("maven"), read_project(EXAMPLE))
    return maven_totals(root), pit_verdicts(root, "shop.*")


async def test_the_example_agrees_with_maven_and_pit(each_engine, open_project, maven_says):
    totals, verdicts = maven_says
    project = await open_project(read_project(EXAMPLE), engine=each_engine)
    run = await project.checker.tests(await project.checker.compile(project.snapshot))
    assert run.result.counts == totals
    assert our_verdicts(await project.checker.mutation(run)) == verdicts
    assert {"killed", "survived", "uncovered"} <= set(verdicts.values())
    await project.checker.close()


async def test_every_kind_of_test_is_counted_as_surefire_counts_it(settled, sources, tmp_path):
    files = {"src/test/java/KindsTest.java": KINDS_OF_TEST}
    run = await settled(sources().with_texts(files))
    assert run.result.counts == maven_totals(write_project(tmp_path, {"pom.xml": pom(), **files}))
