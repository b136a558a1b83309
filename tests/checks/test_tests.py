import pytest

from tests.support.projects import edited

CALC = "src/main/java/Calc.java"
CALC_CODE = """class Calc {
  static final int BASE = 10;
  static int add(int a, int b) {
    return a + b;
  }
  static int divide(int a, int b) {
    if (b < 0) {
      return 0;
    }
    return a / b;
  }
}"""
CALC_TEST = """class CalcTest {
  @Test void adds() {
    assertEquals(3, Calc.add(1, 2));
  }
  @Test void divides() {
    assertEquals(2, Calc.divide(4, 2));
  }
}"""


@pytest.fixture
def calc(sources):
    return sources(Calc=CALC_CODE, CalcTest=CALC_TEST)


def ran_again(before, after):
    seconds = {test.id: test.seconds for test in before.tests}
    return {test.method for test in after.tests if seconds.get(test.id) != test.seconds}


def failing(run):
    return {test.method: test.failures[0].kind for test in run.tests if test.failures}


async def test_a_wrong_answer_stands_on_its_assertion(tested, calc):
    run = await tested(edited(calc, CALC, "a + b", "a - b"))
    (finding,) = run.result.findings
    assert (finding.path, finding.span.line) == ("src/test/java/CalcTest.java", 3)
    assert finding.data == {
        "test": "CalcTest#adds",
        "kind": "wrong-answer",
        "expected": "3",
        "actual": "-1",
    }
    assert (run.result.status, run.result.counts) == (
        "failed",
        {"run": 2, "failed": 1, "skipped": 0},
    )


async def test_a_runtime_error_points_into_main_code_as_lines_move(tested, calc):
    broken = edited(calc, CALC, "a / b", "a / (b - 2)")
    for snapshot, line in [(broken, 10), (edited(broken, CALC, "{", "{\n\n"), 12)]:
        (finding,) = (await tested(snapshot)).result.findings
        assert (finding.code, finding.span.line) == ("runtime-error", 6)
        assert [(one.path, one.span.line) for one in finding.related] == [(CALC, line)]


async def test_only_the_tests_of_an_edited_method_run(tested, calc):
    before = await tested(calc)
    after = await tested(edited(calc, CALC, "a + b", "b + a + 0"))
    assert ran_again(before, after) == {"adds"}
    assert [test.method for test in after.covering(CALC, [10])] == ["divides"]


async def test_an_earlier_snapshot_runs_nothing(tested, calc):
    before = await tested(calc)
    await tested(edited(calc, CALC, "a + b", "a * b"))
    assert ran_again(before, await tested(calc)) == set()


async def test_a_comment_or_an_unread_file_runs_nothing(tested, calc):
    before = await tested(calc)
    after = await tested(edited(calc, CALC, "{", "{\n// Sums.").with_texts({"report.json": "{}"}))
    assert ran_again(before, after) == set()
    assert after.coverage(CALC).lines == {1: False, 5: True, 8: True, 9: False, 11: True}
    assert after.coverage(CALC).branches == {8: (False, True)}


@pytest.mark.parametrize(
    ("path", "reading"),
    [
        ("src/test/resources/limit.txt", 'getClass().getResourceAsStream("/limit.txt")'),
        ("data/case1.txt", 'new java.io.FileInputStream("data/case" + 1 + ".txt")'),
    ],
)
async def test_a_changed_file_that_a_test_reads_runs_it(tested, sources, path, reading):
    test = f"""class FileTest {{
      @Test void reads() throws Exception {{ assertEquals('1', {reading}.read()); }}
    }}"""
    start = sources(FileTest=test)
    assert failing(await tested(start.with_texts({path: "1"}))) == {}
    assert failing(await tested(start.with_texts({path: "2"}))) == {"reads": "wrong-answer"}


@pytest.mark.parametrize(
    "code",
    [
        "class Rate { static final int VALUE = load(); static int get() { return VALUE; } LOAD }",
        "class Rate { static int v; static int get() { if (v == 0) v = load(); return v; } LOAD }",
    ],
)
async def test_a_value_kept_in_a_static_field_affects_all_who_read_it(tested, sources, code):
    tests = "class RateTest { @Test void a() { CHECK } @Test void b() { CHECK } }"
    start = sources(
        Rate=code.replace("LOAD", "static int load() { return 7; }"),
        RateTest=tests.replace("CHECK", "assertEquals(7, Rate.get());"),
    )
    await tested(start)
    assert set(failing(await tested(edited(start, "src/main/java/Rate.java", "7", "8")))) == {
        "a",
        "b",
    }


async def test_an_inherited_test_follows_its_base_class(tested, sources):
    start = sources(
        BaseTest="abstract class BaseTest { @Test void first() {} }",
        ChildTest="class ChildTest extends BaseTest {}",
    )
    await tested(start)
    grown = edited(start, "src/test/java/BaseTest.java", "@Test", "@Test void second() {} @Test")
    assert [test.name for test in (await tested(grown)).tests] == [
        "ChildTest#first",
        "ChildTest#second",
    ]


async def test_tests_that_lean_on_each_other_run_together(tested, calc, sources):
    ordered = """@TestMethodOrder(MethodOrderer.MethodName.class) class StepsTest {
      static int total;
      @Test void a() { total = 1; }
      @Test void b() { assertEquals(3, Calc.add(total, 2)); }
    }"""
    start = sources(calc, StepsTest=ordered)
    await tested(start)
    assert failing(await tested(edited(start, CALC, "a + b", "b + a"))) == {}


async def test_zero_tests_is_never_a_pass(tested, sources):
    run = await tested(sources(A="class A {}", ATest="class ATest { void notATest() {} }"))
    assert (run.result.status, run.result.reason) == ("skipped", "No tests were found.")


async def test_tests_that_cannot_run_here_are_named_and_are_no_failures(tested, calc, sources):
    remote = """class RemoteTest {
      @Test void fetches() throws Exception { java.net.InetAddress.getByName("shop.invalid"); }
    }"""
    run = await tested(
        sources(calc, RemoteTest=remote, ShopIT="class ShopIT { @Test void a() {} }")
    )
    assert run.result.to_json()["status"] == "passed"
    assert run.not_run == ("ShopIT", "RemoteTest#fetches")
    assert "needs the network" in run.result.notes[1]


async def test_a_test_that_needs_the_builds_class_loader_passes(tested, sources):
    test = """class LoaderTest { @Test void finds() throws Exception {
      assertSame(getClass(), ClassLoader.getSystemClassLoader().loadClass("LoaderTest"));
    } }"""
    run = await tested(sources(LoaderTest=test))
    assert [(one.status, one.needs_own_jvm) for one in run.tests] == [("passed", True)]


async def test_a_test_may_install_a_security_manager(empty, tested, sources):
    if empty.model.jdk.version > 17:
        pytest.skip("Later JDKs refuse one by default.")
    test = """class GuardedTest { @Test void guards() {
      System.setSecurityManager(new SecurityManager() {
        public void checkPermission(java.security.Permission p) {
          boolean seen = p instanceof RuntimePermission;
        }
      });
      System.setSecurityManager(null);
    } }"""
    run = await tested(sources(GuardedTest=test))
    assert [(one.status, one.needs_own_jvm) for one in run.tests] == [("passed", False)]


async def test_slow_tests_can_be_left_for_later(checker, tested, calc, sources):
    slow = """class SlowTest {
      @Test void waits() throws Exception {
        Thread.sleep(1100);
        assertEquals(0, Calc.divide(1, -1));
      }
    }"""
    start = sources(calc, SlowTest=slow)
    await tested(start)
    changed = edited(start, CALC, "return 0", "return 1")
    quick = await tested(changed, leave_slow=True)
    assert [test.method for test in quick.postponed] == ["waits"]
    verdicts = {result.verdict for result in (await checker.mutation(quick)).results}
    assert verdicts == {"killed", "pending"}
    assert failing(await tested(changed)) == {"waits": "wrong-answer"}


@pytest.mark.parametrize("edits_the_tests", [False, True])
async def test_a_first_look_runs_part_of_a_suite_if_its_tests_are_the_same(
    tested, sources, edits_the_tests
):
    test = """class RateTest {
      @Test void %s() { assertEquals(7, Rate.VALUE); }
      @Test void waits() throws Exception { Thread.sleep(1100); assertEquals(7, Rate.VALUE); }
    }"""
    start = sources(Rate="class Rate { static int VALUE = 7; }", RateTest=test % "reads")
    await tested(start)
    changed = edited(start, "src/main/java/Rate.java", "7", "8" if edits_the_tests else "9")
    if edits_the_tests:
        changed = sources(changed, RateTest=test % "renamed")

    look = await tested(changed, leave_slow=True)

    assert failing(look) == ({} if edits_the_tests else {"reads": "wrong-answer"})
    assert "waits" in [test.method for test in look.postponed]
    assert not look.errors
