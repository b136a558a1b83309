import pytest

from burnish._checks.mutation import execution
from tests.support.projects import edited

RULE = "src/main/java/Rule.java"
RULE_CODE = """class Rule {
  static boolean fits(int n) {
    return n <= 10;
  }
  static int twice(int n) {
    return n * 2;
  }
}"""
RULE_TEST = """class RuleTest {
  @Test void small() { assertTrue(Rule.fits(1)); }
  @Test void large() { assertFalse(Rule.fits(20)); }
}"""


@pytest.fixture
def rule(sources):
    return sources(Rule=RULE_CODE, RuleTest=RULE_TEST)


def verdicts(mutation):
    return {result.mutant.change: result.verdict for result in mutation.results}


async def test_a_survivor_says_what_went_unnoticed(checker, tested, rule):
    result = (await checker.mutation(await tested(rule))).result
    assert result.counts == {"total": 5, "killed": 2, "timed_out": 0, "survived": 1, "uncovered": 2}
    survivor = result.findings[0]
    assert survivor.message == "Tests still pass if `<=` becomes `<`."
    assert (survivor.span.line, survivor.span.column, survivor.severity) == (3, 14, "info")
    assert (survivor.data["before"], survivor.data["after"]) == (
        "return n <= 10;",
        "return n < 10;",
    )
    assert survivor.data["tests"] == ["RuleTest#large", "RuleTest#small"]


@pytest.mark.parametrize(
    ("body", "changes"),
    [
        ("int f(int a) { a++; return -a; }", {"a--", "return a;", "return 0;"}),
        ("void f(int a, int b) { n = a * b + a * 2; }", {"a / b", "b - a", "a / 2"}),
        (
            'void f(String s) { if (!s.isEmpty() && flag) g("" + n); }',
            {"(s.isEmpty()", "!flag", ")  }"},
        ),
        (
            "void f(int a) { java.util.function.IntSupplier s = () -> a + 1; n += a; }",
            {"a - 1", "-> 0", "n -= a"},
        ),
        (
            "java.util.List<String> f(java.util.List<String> l) { return l; }",
            {"Collections.emptyList()"},
        ),
    ],
)
async def test_each_mutant_is_put_in_source_terms(checker, tested, sources, body, changes):
    code = f"class A {{ int n; boolean flag; void g(String s) {{}}\n{body}\n}}"
    findings = (await checker.mutation(await tested(sources(A=code)))).result.findings
    shown = [finding.data["after"] for finding in findings]
    assert len(shown) == len(changes)
    assert all(any(change in line for line in shown) for change in changes), shown


async def test_a_red_test_is_left_out_and_named(checker, tested, rule, sources):
    red = "class RedTest { @Test void red() { assertEquals(5, Rule.twice(2)); } }"
    result = (await checker.mutation(await tested(sources(rule, RedTest=red)))).result
    assert (result.counts["killed"], result.counts["uncovered"]) == (2, 2)
    assert result.notes == ("Failing tests were left out: RedTest#red.",)
    assert "RedTest#red" in result.findings[-1].message


async def test_a_mutant_is_not_blamed_while_integration_tests_may_reach_it(
    checker, tested, rule, sources
):
    run = await tested(sources(rule, RuleIT="class RuleIT { @Test void a() { Rule.twice(1); } }"))
    message = (await checker.mutation(run)).result.findings[-1].message
    assert "RuleIT" in message
    assert "No test reaches" not in message


async def test_a_new_test_kills_a_known_survivor(checker, tested, rule, sources):
    before = await checker.mutation(await tested(rule))
    edge = """class EdgeTest {
      @Test void at() { assertTrue(Rule.fits(10)); }
      @Test void by() { Rule.fits(10); }
    }"""
    run = await tested(sources(rule, EdgeTest=edge))
    assert verdicts(await checker.mutation(run))["`<=` becomes `<`"] == "killed"
    survivor = next(result.mutant for result in before.results if result.verdict == "survived")
    killers = (await checker.kills(run, [survivor], run.tests))[survivor.key]
    assert [test.method for test in run.tests if test.id in killers] == ["at"]


async def test_a_verdict_follows_code_that_only_the_mutant_runs(checker, tested, sources):
    code = """class Gate {
      static int f(boolean b) { return b ? 1 : other(); }
      static int other() { return 2; }
    }"""
    test = "class GateTest { @Test void a() { assertEquals(1, Gate.f(true)); } }"
    start = sources(Gate=code, GateTest=test)
    same = edited(start, "src/main/java/Gate.java", "return 2", "return 1")
    for snapshot, verdict in [(start, "killed"), (same, "survived")]:
        assert verdicts(await checker.mutation(await tested(snapshot)))["`b` is negated"] == verdict


async def test_keys_survive_shifting_lines_and_a_dismissal_hides_the_finding(checker, tested, rule):
    key = (await checker.mutation(await tested(rule))).result.findings[0].data["mutant"]
    dismissal = f'version = 1\n[[mutant]]\nkey = "{key}"\nreason = "Never ten."\n'
    shifted = edited(rule, RULE, "{", "{\n\n").with_texts({"burnish-dismissed.toml": dismissal})
    result = (await checker.mutation(await tested(shifted))).result
    assert (result.counts["survived"], result.counts["dismissed"]) == (1, 1)
    assert {finding.code for finding in result.findings} == {"uncovered"}


async def test_mutants_off_the_chosen_lines_are_pending(checker, tested, rule):
    run = await tested(edited(rule, RULE, "10", "11"))
    assert (await checker.mutation(run, [RULE], lines={RULE: {6}})).result.counts["pending"] == 2
    assert "pending" not in (await checker.mutation(run, [RULE])).result.counts


async def test_shards_are_even_and_make_up_the_whole(checker, tested, rule):
    run = await tested(rule)
    shards = [(await checker.mutation(run, shard=(index, 2))).results for index in (1, 2)]
    assert [len(shard) for shard in shards] == [3, 2]
    assert {*shards[0], *shards[1]} == set((await checker.mutation(run)).results)


@pytest.mark.parametrize(
    ("test", "verdict"),
    [
        ('Guard.length("a");', "survived"),
        ("assertThrows(IllegalArgumentException.class, () -> Guard.length(null));", "killed"),
    ],
)
async def test_a_removed_check_is_missed_only_where_it_fires(
    checker, tested, sources, test, verdict
):
    code = """class Guard {
      static void check(Object o) { if (o == null) throw new IllegalArgumentException(); }
      static int length(String s) { check(s); return s.length(); }
    }"""
    run = await tested(
        sources(Guard=code, GuardTest=f"class GuardTest {{ @Test void a() {{ {test} }} }}")
    )
    assert verdicts(await checker.mutation(run))["the call `check(s)` is removed"] == verdict


async def test_survivors_share_a_slow_test_and_its_kills_go_to_the_right_ones(
    checker, tested, sources
):
    methods = " ".join(f"static void {name}(int[] a) {{ a[0] = a[0] + 1; }}\n" for name in "abcd")
    calls = "int[] w = {0}, x = {0}, y = {0}, z = {0}; M.a(w); M.b(x); M.c(y); M.d(z);"
    test = f"""class MTest {{
      @Test void quick() {{ {calls} }}
      @Test void slow() throws Exception {{ Thread.sleep(1550); {calls} assertEquals(1, z[0]); }}
    }}"""
    run = await tested(sources(M=f"class M {{ {methods} }}", MTest=test))
    results = (await checker.mutation(run)).results
    assert [result.verdict for result in results] == [*["survived"] * 3, "killed"]


async def test_a_method_too_long_to_hold_two_bodies_is_mutated_all_the_same(
    checker, tested, sources
):
    filler = "".join("s = s.concat(t);" for _ in range(4000))
    code = f"class Long {{ static int f(String s, String t) {{ {filler} return s.length(); }} }}"
    test = 'class LongTest { @Test void f() { assertEquals(1, Long.f("a", "")); } }'
    mutation = await checker.mutation(await tested(sources(Long=code, LongTest=test)))
    assert [result.verdict for result in mutation.results] == ["killed"]


async def test_a_recursion_that_fits_the_builds_stack_is_measured(checker, settled, sources):
    terms = " + ".join(f"Long.rotateLeft(n * {factor}L, n)" for factor in range(2, 14))
    code = f"""class Deep {{
      static long sum(int n) {{ return n == 0 ? 0 : ({terms}) * 0 + sum(n - 1) + n; }}
    }}"""
    test = """class DeepTest { @Test void sums() {
      for (int turn = 0; turn < 200; turn++) assertEquals(12_502_500, Deep.sum(5000));
    } }"""
    run = await settled(sources(Deep=code, DeepTest=test))
    counts = (await checker.mutation(run)).result.counts
    assert (run.result.status, counts["survived"]) == ("passed", 23)


async def test_a_mutant_that_another_keeps_a_test_from_is_tried_alone(checker, tested, sources):
    code = """class Fee {
      static boolean isDue(int n) { return n > 0; }
      static int of(int n) { return n * 2; }
    }"""
    test = """class FeeTest {
      @Test void quick() { Fee.isDue(1); Fee.of(1); }
      @Test void slow() throws Exception {
        Thread.sleep(1550);
        if (Fee.isDue(1)) assertEquals(2, Fee.of(1));
      }
    }"""
    run = await tested(sources(Fee=code, FeeTest=test))
    results = (await checker.mutation(run)).results
    assert {one.verdict for one in results if one.mutant.method == "of"} == {"killed"}


async def test_a_loop_in_an_initialiser_is_stopped_by_its_steps(
    checker, tested, sources, monkeypatch
):
    monkeypatch.setattr(execution, "patient", lambda _: pytest.fail("The clock stopped it."))
    run = await tested(
        sources(
            Step="class Step { static int next(int n) { return n + 1; } }",
            Table="class Table { static int n; static { while (n != 3) n = Step.next(n) % 4; } }",
            TableTest="class TableTest { @Test void fills() { assertEquals(3, Table.n); } }",
        )
    )
    results = (await checker.mutation(run, ["src/main/java/Step.java"])).results
    assert [result.verdict for result in results] == ["timed_out"] * 2
