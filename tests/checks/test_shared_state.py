"""Tests and mutants are judged with the tests that they depend on, and with no needless ones."""

import asyncio
import contextlib

import psutil
import pytest

from burnish._checks.testing.messages import RunTests
from burnish._sandbox.channel import Jvm
from tests.support.projects import JUNIT4, edited, pom

BASE = "src/main/java/Base.java"
BASE_CODE = "class Base { static int rate() { return 7; } }"
LOAD = "class Load { static int rate() { return Base.rate() * 2; } }"
CACHES = {
    "field": "static Integer v; static int get() { if (v == null) v = Load.rate(); return v; }",
    "map": """static final java.util.Map<Integer, Integer> ALL = new java.util.HashMap<>();
      static int get() { return ALL.computeIfAbsent(1, key -> Load.rate()); }""",
    "object": """static final Config ONE = new Config(); int v;
      static int get() { if (ONE.v == 0) ONE.v = Load.rate(); return ONE.v; }""",
    "holder": """static class Holder { static final int V = Load.rate(); }
      static int get() { return Holder.V; }""",
    "thread": """static final ThreadLocal<Integer> OWN = ThreadLocal.withInitial(Load::rate);
      static int get() { return OWN.get(); }""",
    "property": """static int get() {
      if (Integer.getInteger("rate") == null) System.setProperty("rate", "" + Load.rate());
      return Integer.getInteger("rate"); }""",
}
LOCK = """class Lock { static boolean held;
  static void use() { held = true; release(); }
  static void release() { held = false; }
}"""
TALLY = """class Tally { int n;
  void add() { n++; }
  int fee(int cents) { return cents * 2; }
}"""
ADDS = "void a() { tally.add(); }"
COUNTS = "void b() { tally.fee(10); assertEquals(1, tally.n); }"
IN_ORDER = "@TestMethodOrder(MethodOrderer.MethodName.class)"
STEPS = {
    "order": {
        "StepsTest": f"""{IN_ORDER} class StepsTest {{
          static Tally tally = new Tally(); @Test {ADDS} @Test {COUNTS} }}"""
    },
    "instance": {
        "StepsTest": f"""@TestInstance(TestInstance.Lifecycle.PER_CLASS) class StepsTest {{
          Tally tally = new Tally(); @Test {ADDS} @Test {COUNTS} }}"""
    },
    "classes": {
        "ATest": f"class ATest {{ static Tally tally = new Tally(); @Test {ADDS} }}",
        "BTest": f"class BTest {{ static Tally tally = ATest.tally; @Test {COUNTS} }}",
    },
}


def verdicts(mutation, class_name):
    own = (result for result in mutation.results if result.mutant.class_name == class_name)
    return {result.mutant.change: result.verdict for result in own}


@pytest.fixture
def with_cache(sources):
    def with_cache(kind, **tests):
        config = f"class Config {{ {CACHES[kind]} }}"
        return sources(Base=BASE_CODE, Load=LOAD, Config=config, **tests)

    return with_cache


@pytest.fixture(params=CACHES)
def cached(request, with_cache):
    return with_cache(
        request.param,
        FillsTest="class FillsTest { @Test void fills() { Config.get(); } }",
        ReadsTest="class ReadsTest { @Test void reads() { assertEquals(14, Config.get()); } }",
    )


async def test_what_runs_once_is_tested_by_all_that_use_its_result(checker, tested, cached):
    mutation = await checker.mutation(await tested(cached))
    assert set(verdicts(mutation, "Load").values()) == {"killed"}
    early = await tested(edited(cached, BASE, "7", "8"))
    assert [test.method for test in early.tests if test.failures] == ["reads"]


async def test_a_cache_that_gets_the_same_value_runs_no_reader(tested, with_cache):
    start = with_cache(
        "map",
        FillsTest="class FillsTest { @Test void fills() { Config.get(); } }",
        ReadsTest="class ReadsTest { @Test void reads() { Config.get(); } }",
    )
    before = await tested(start)
    after = await tested(edited(start, BASE, "return 7", "return Math.abs(7)"))
    again = [now.method for was, now in zip(before.tests, after.tests, strict=True) if was != now]
    assert again == ["fills"]


async def test_a_reader_that_joins_late_repeats_only_the_tests_that_it_needs(tested, with_cache):
    file = 'new java.io.File("/tmp/ran-" + Base.rate())'
    start = with_cache(
        "field",
        FillsTest="class FillsTest { @Test void fills() { Config.get(); } }",
        OnceTest=f"class OnceTest {{ @Test void once() {{ assertTrue({file}.mkdir()); }} }}",
        ReadsTest="class ReadsTest { @Test void reads() { assertEquals(14, Config.get()); } }",
    )
    await tested(start)
    early = await tested(edited(start, BASE, "7", "9"))
    assert [test.method for test in early.tests if test.failures] == ["reads"]


@pytest.fixture
def excluded(monkeypatch):
    """For each run with probes, how many tests it left to another."""
    counts, call = [], Jvm.call

    async def watched(self, request, **options):
        if isinstance(request, RunTests):
            counts.append(len(request.batches[0].excluded))
        return await call(self, request, **options)

    monkeypatch.setattr(Jvm, "call", watched)
    return counts


async def test_slow_tests_run_side_by_side_until_an_edit_ties_them(tested, sources, excluded):
    code = "class Seen { static int last; static int note(int n) { return last; } }"
    test = """class SeenTest {
      @Test void a() throws Exception { Thread.sleep(1200); assertEquals(0, Seen.note(1)); }
      @Test void b() throws Exception { Thread.sleep(1100); assertEquals(0, Seen.note(2)); }
    }"""
    path, snapshot = "src/main/java/Seen.java", sources(Seen=code, SeenTest=test)
    await tested(snapshot)
    excluded.clear()
    run = await tested(edited(snapshot, path, "return last", "return last * n"))
    assert [(test.method, test.status) for test in run.tests] == [("a", "passed"), ("b", "passed")]
    assert sorted(excluded) == [0, 1]
    run = await tested(edited(snapshot, path, "return last", "return last++"))
    assert [(test.method, test.status) for test in run.tests] == [("a", "passed"), ("b", "failed")]


async def test_a_field_that_many_tests_change_ties_none_after_fewer_have(tested, sources):
    code = """class Last { static int v;
      static void set(int n) { v = n; }
      static void reset(int n) { set(n); }
    }"""
    tests = [
        f"@Test void t{n}() {{ Last.{'set' if n > 2 else 'reset'}({n}); }}" for n in range(1, 34)
    ]
    snapshot = sources(Last=code, LastTest=f"class LastTest {{ {' '.join(tests)} }}")
    await tested(snapshot)
    run = await tested(edited(snapshot, "src/main/java/Last.java", "{ set(n); }", "{ set(0); }"))
    assert sum(bool(test.statics.changed) for test in run.tests) == 31
    assert run.modules[0].dependencies.churning == {"Last.v"}


async def test_a_first_look_does_not_read_what_the_old_code_cached(tested, with_cache):
    slow = "@Test void waits() throws Exception { Thread.sleep(1050); Base.rate(); }"
    start = with_cache(
        "field",
        BaseTest="class BaseTest { @Test void reads() { assertEquals(14, Config.get()); } }",
        SlowTest=f"class SlowTest {{ {slow} }}",
    )
    await tested(start)
    look = await tested(edited(start, BASE, "7", "6"), leave_slow=True)
    assert (look.is_provisional, look.result.status) == (True, "failed")


async def test_a_new_reader_of_a_cache_kills_a_known_survivor(checker, tested, sources, with_cache):
    start = with_cache(
        "field",
        FillsTest="class FillsTest { @Test void fills() { Config.get(); } }",
    )
    reads = "class ReadsTest { @Test void reads() { assertEquals(14, Config.get()); } }"
    for snapshot, verdict in [(start, "survived"), (sources(start, ReadsTest=reads), "killed")]:
        mutation = await checker.mutation(await tested(snapshot))
        assert set(verdicts(mutation, "Load").values()) == {verdict}


@pytest.mark.parametrize("tie", STEPS)
async def test_a_mutant_runs_with_the_tests_that_its_own_depend_on(checker, tested, sources, tie):
    run = await tested(sources(Tally=TALLY, **STEPS[tie]))
    assert verdicts(await checker.mutation(run), "Tally") == {
        "`++` becomes `--`": "killed",
        "`*` becomes `/`": "survived",
        "it returns `0` instead of `cents * 2`": "survived",
    }
    counts = [test for test in run.tests if test.method == "b"]
    for seed in range(2):
        again = await checker.rerun(run.compilation, counts, seed)
        assert [(test.method, test.status) for test in again] == [("b", "passed")]


async def test_testng_tests_run_after_those_that_they_depend_on(open_project):
    steps = """import org.testng.annotations.Test;
    public class StepsTest {
      Tally tally = new Tally();
      @Test public void z() { tally.add(); }
      @Test(dependsOnMethods = "z")
      public void b() { tally.fee(10); org.testng.Assert.assertEquals(tally.n, 1); }
    }"""
    files = {"src/main/java/Tally.java": TALLY, "src/test/java/StepsTest.java": steps}
    project = await open_project({"pom.xml": pom(["org.testng:testng:7.11.0:test"]), **files})
    async with project.checker as checker:
        run = await checker.early_tests(await checker.compile(project.snapshot))
        found = verdicts(await checker.mutation(run), "Tally")
        again = await checker.rerun(run.compilation, [t for t in run.tests if t.method == "b"], 0)
    assert list(found.values()) == ["killed", "survived", "survived"]
    assert [test.status for test in again] == ["passed"]


async def test_a_test_that_fails_without_the_mutant_too_kills_nothing(checker, tested, sources):
    file = 'new java.io.File("/tmp/made")'
    run = await tested(
        sources(
            Fee="class Fee { static int of(int cents) { return cents; } }",
            ATest=f"class ATest {{ @Test void a() {{ {file}.mkdir(); }} }}",
            BTest=f"class BTest {{ @Test void b() {{ Fee.of(1); assertTrue({file}.delete()); }} }}",
        )
    )
    assert set(verdicts(await checker.mutation(run), "Fee").values()) == {"survived"}


@pytest.mark.parametrize("millis", [0, 1550], ids=["by a quick test", "by a slow one"])
async def test_state_that_only_the_mutant_leaves_behind_is_noticed(
    checker, tested, sources, millis
):
    run = await tested(
        sources(
            Lock=LOCK,
            ATest="class ATest { @Test void uses() { Lock.use(); } }",
            BTest=f"""class BTest {{ @Test void isFree() throws Exception {{
              Thread.sleep({millis}); assertFalse(Lock.held);
            }} }}""",
        )
    )
    assert set(verdicts(await checker.mutation(run), "Lock").values()) == {"killed"}


async def test_state_that_a_mutant_leaves_behind_kills_no_other(checker, tested, sources):
    run = await tested(
        sources(
            Lock=LOCK,
            Rate="class Rate { static int of(int n) { return n * 2 + n * 3 - 1; } }",
            # It cleans up, and so would pass when it is run again without the mutant.
            ATest="""class ATest { @Test void isFree() {
              Rate.of(1); boolean was = Lock.held; Lock.held = false; assertFalse(was);
            } }""",
            BTest="class BTest { @Test void uses() { Lock.use(); } }",
        )
    )
    assert set(verdicts(await checker.mutation(run), "Rate").values()) == {"survived"}


async def test_state_that_no_later_test_uses_costs_no_loader(checker, tested, sources, new_loaders):
    sums = " ".join(f"static int add{n}(int n) {{ return n + {n}; }}" for n in range(1, 9))
    checks = " ".join(f"assertEquals({n + 1}, Sums.add{n}(1));" for n in range(1, 9))
    run = await tested(
        sources(
            Registry="class Registry { static int count; }",
            Sums=f"class Sums {{ static {{ Registry.count = 1; }} {sums} }}",
            SumsTest=f"class SumsTest {{ @Test void adds() {{ {checks} }} }}",
            # The first to run has the initialiser's write to its name.
            ATest="class ATest { @Test void loads() { new Sums(); } }",
        )
    )
    new_loaders.clear()
    assert (await checker.mutation(run)).result.counts["killed"] == 16
    assert sum(new_loaders) < len(new_loaders) / 4


async def test_a_suite_of_junit_3_runs_whole_and_its_red_test_hides_no_kill(open_project):
    suite = """import junit.framework.*;
    public class ASuiteTest {
      public static class Cases extends TestCase {
        public void testRuns() { new Tally().fee(1); }
        public void testIsRed() { fail(); }
      }
      public static Test suite() {
        TestSuite all = new TestSuite();
        all.addTestSuite(Cases.class);
        return all;
      }
    }"""
    slow = """public class FeeTest { @org.junit.Test public void doubles() throws Exception {
      Thread.sleep(100); org.junit.Assert.assertEquals(4, new Tally().fee(2));
    } }"""
    tests = {"src/test/java/ASuiteTest.java": suite, "src/test/java/FeeTest.java": slow}
    files = {"pom.xml": pom([JUNIT4]), "src/main/java/Tally.java": TALLY, **tests}
    project = await open_project(files)
    async with project.checker as checker:
        run = await checker.early_tests(await checker.compile(project.snapshot))
        found = verdicts(await checker.mutation(run), "Tally")
    assert list(found.values()) == ["uncovered", "killed", "killed"]


async def test_a_mutant_that_stops_a_red_class_is_noticed_by_those_after_it(
    checker, tested, sources
):
    run = await tested(
        sources(
            Name='class Name { static int uses; static String get() { return "a"; } }',
            ATest="""class ATest { @BeforeAll static void sets() { Name.get().charAt(0); }
              @Test void isRed() { Name.uses++; fail(); } }""",
            BTest="class BTest { @Test void counts() { assertEquals(1, Name.uses); } }",
        )
    )
    assert set(verdicts(await checker.mutation(run), "Name").values()) == {"killed"}


async def test_a_jvm_that_is_killed_from_outside_gives_no_verdict(checker, tested, sources):
    # A runner that waits for its child is in the middle of the test.
    waits = """class LogTest { @Test void logs() throws Exception {
      Log.line();
      new ProcessBuilder("sleep", "0.6543").start().waitFor();
    } }"""
    log = "class Log { static void line() { System.out.println(); } }"
    run = await tested(sources(Log=log, LogTest=waits))
    if checker.engine.name != "bubblewrap":
        pytest.skip("A container's processes are not our children.")
    disturbed = asyncio.create_task(checker.mutation(run))
    while not disturbed.done():
        for child in psutil.Process().children(recursive=True):
            with contextlib.suppress(psutil.Error):
                if child.cmdline() == ["sleep", "0.6543"]:
                    child.parent().kill()
        await asyncio.wait([disturbed], timeout=0.02)
    result = disturbed.result().result
    assert (result.status, result.counts["pending"], result.counts["timed_out"]) == ("error", 1, 0)
    assert set(verdicts(await checker.mutation(run), "Log").values()) == {"survived"}


@pytest.mark.parametrize(
    ("type_name", "value", "mutators"),
    [
        ("boolean", "true", {"BooleanFalseReturnValsMutator"}),
        ("Boolean", "false", {"BooleanTrueReturnValsMutator"}),
        ("long", "0", set()),
        ("Integer", "0", set()),
        ("String", '""', set()),
        ("Object", "null", set()),
        ("java.util.Optional<String>", "java.util.Optional.empty()", set()),
        ("int", "1", {"PrimitiveReturnsMutator"}),
        ("int", "given > 0 ? given : 0", {"PrimitiveReturnsMutator"}),
    ],
)
async def test_a_mutant_that_returns_the_same_constant_is_none(
    checker, tested, sources, type_name, value, mutators
):
    code = f"""class A {{ int n; {type_name} f(int given) {{
      try {{
        return {value};
      }} finally {{
        n = 1;
      }}
    }} }}"""
    results = (await checker.mutation(await tested(sources(A=code)))).results
    assert {r.mutant.mutator for r in results if "Return" in r.mutant.mutator} == mutators
