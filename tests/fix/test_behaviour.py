"""Where each intent lets behaviour differ, as told by running old and new code."""

import json
from dataclasses import replace

import pytest

from burnish._actions.fix.action import fix
from burnish._core.proposals import Cost
from burnish._verify.claim import Claim
from burnish._verify.judge import judge
from burnish._verify.verify import verify
from tests.fix.till import (
    AUDIT,
    RECEIPT,
    TEST,
    TILL,
    WRONG_SHARE,
    changed,
    refusal,
    verdict_on,
    with_member,
)

STORE = "src/main/java/shop/Store.java"
RATES = "src/main/resources/rates.properties"
RIGHT_SHARE = (TILL, "%", "/")


def store(members):
    imports = "import java.util.*;" if "List" in members or "Bundle" in members else ""
    return STORE, "", f"package shop;\n{imports}\npublic class Store {{\n{members}\n}}\n"


def checking(*assertions):
    tests = (f"@Test void checks{n}() {{ {code}; }}" for n, code in enumerate(assertions))
    return with_member(TEST, "\n".join(tests))


# The members of a class, an edit of them, and what the refusal says.
NO_CLEAN_UPS = {
    "an alias": (
        "private final List<String> all = new ArrayList<>();\n"
        "public List<String> all() { return new ArrayList<>(all); }",
        ("new ArrayList<>(all)", "all"),
        "all()",
    ),
    "a constant": ("public static final int SHELVES = 4;", ("4", "40"), "SHELVES"),
    "static state": (
        "private static int visits;\npublic static int visits() { return visits; }\n"
        "public int greet(int n) { visits++; return n; }",
        ("visits++; ", ""),
        "It changes behaviour",
    ),
    "a lock": (
        "private int sold;\npublic synchronized int sell() { return ++sold; }",
        ("synchronized ", ""),
        "no longer `synchronized`",
    ),
    "a volatile": (
        "private volatile int sold;\npublic void sell(int n) { sold = n; }\n"
        "public int sold() { return sold; }",
        ("volatile ", ""),
        "no longer `volatile`",
    ),
}


@pytest.mark.parametrize("name", NO_CLEAN_UPS)
async def test_a_clean_up_may_not_change(context, green, name):
    members, edit, said = NO_CLEAN_UPS[name]
    base = changed(green, store(members))
    candidate = changed(base, (STORE, *edit))
    assert said in refusal(await judge(context, base, candidate, Claim("clean-up")))


async def test_identical_branches_may_be_merged(context, green):
    twice = "if (late) { log.add(n); } else { log.add(n); }"
    members = f"""private final List<Integer> log = new ArrayList<>();
        public int note(int n, boolean late) {{ {twice} return log.size(); }}"""
    verdict = await verdict_on(
        context, changed(green, store(members)), (STORE, twice, "log.add(n);")
    )
    assert "IdenticalConditionalBranches" in [each.code for each in verdict.claim.solves]
    assert (verdict.refusals, verdict.cautions) == ((), ())


# A member with a bug, its fix, and another edit that hides beside that.
BUGS = {
    "UseEqualsToCompareStrings": (
        'public boolean lets(String who, int age) { return who == "boss" && age > 20; }',
        ('who == "boss"', '"boss".equals(who)'),
        ("&&", "||"),
    ),
    "ComparisonWithNaN": (
        "public boolean odd(double x, int age) { return x == Double.NaN && age > 20; }",
        ("x == Double.NaN", "Double.isNaN(x)"),
        ("&&", "||"),
    ),
    "BrokenNullCheck": (
        "public int size(String s, int n) { return s != null || s.isEmpty() ? n : n + 20; }",
        ("||", "&&"),
        ("+ 20", "- 20"),
    ),
    "ImplicitSwitchFallThrough": (
        "public int rank(int n) { int r = 0;\nswitch (n) { case 3: r += 5;\ncase 4: r += 6; break;"
        "\ndefault: r += 7; }\nreturn r + 20; }",
        ("r += 5;", "r += 5; break;"),
        ("+ 20", "- 20"),
    ),
    "IdempotentOperations": (
        "int size;\npublic int grow(int n) { size = size;\nreturn size + n + 20; }",
        ("size = size", "size = n"),
        ("+ 20", "- 20"),
    ),
    "OverrideBothEqualsAndHashcode": (
        "private final int size;\npublic Store(int size) { this.size = size; }\n@Override\n"
        "public boolean equals(Object o) { return o instanceof Store s && s.size == size; }",
        ("@Override\n", "@Override public int hashCode() { return size; }\n@Override\n"),
        ("this.size = size", "this.size = size / 2"),
    ),
}


@pytest.mark.parametrize("rule", BUGS)
async def test_the_fix_for_a_bug_rule_covers_no_other_change(context, green, rule):
    members, right, hidden = BUGS[rule]
    base = changed(green, store(members))
    verdict = await verdict_on(context, base, (STORE, *right))
    assert rule in [each.code for each in verdict.claim.solves]
    assert verdict.refusals == ()
    more = await verdict_on(context, base, (STORE, *right), (STORE, *hidden))
    assert "It changes behaviour." in refusal(more)


async def test_a_rewrite_is_measured_against_the_bug_fixed_alone(context, green):
    old = """String text = "no";
        if (age > 20) { text = "yes"; }
        if (who == "boss") { text = "always"; }
        return text;"""
    base = changed(green, store(f"public String lets(String who, int age) {{ {old} }}"))
    new = 'return "boss".equals(who) ? "always" : age > 20 ? "yes" : "no";'
    verdict = await verdict_on(context, base, (STORE, old, new))
    assert verdict.refusals == ()
    assert ", 20)" in refusal(await verdict_on(context, base, (STORE, old, new.replace(">", ">="))))


async def test_a_bug_with_one_fix_needs_no_model(context, green):
    members = """public boolean differ(String a, String b) {
            int spare = 1;
            return a != b;
        }
        public java.math.BigDecimal tenth() { return new java.math.BigDecimal(0.1); }"""
    base = changed(green, store(members))
    (proposal,) = (await fix(context, base, STORE)).proposals
    text = proposal.edits[0].after.decode()
    assert "{\n            return !Objects.equals(a, b);" in text
    assert 'BigDecimal("0.1")' in text
    assert proposal.verified
    assert any("tenth()" in caution for caution in proposal.cautions)


@pytest.mark.parametrize("fault", [("cents / people", "cents % people"), ("/ people", "/ poeple")])
async def test_a_repair_may_not_change_what_its_tests_do_not_use(context, green, fault):
    base, repair = changed(green, (TILL, *fault)), (TILL, *fault[::-1])
    verdict = await verdict_on(context, base, repair, (TILL, "> 50", "> 3"))
    assert "no need to change" in refusal(verdict)
    assert "total(" in refusal(verdict)
    harmless = (RECEIPT, '"Total " + cents', '"Total ".concat(String.valueOf(cents))')
    assert (await verdict_on(context, base, repair, harmless)).refusals == ()


async def test_the_same_edit_in_a_sibling_is_a_caution(context, green):
    members = "public int up(int n) { return n - 5; }\npublic int high(int n) { return 2 * n - 5; }"
    base = changed(green, store(members), checking("assertEquals(8, new Store().up(3))"))
    verdict = await verdict_on(context, base, store(members.replace("-", "+")))
    assert verdict.refusals == ()
    assert "high(" in verdict.cautions[0]


async def test_a_test_that_only_now_compiles_has_to_pass(context, green):
    base = changed(green, checking("assertEquals(4, new Audit().half(8))"))
    for history in (green, None):
        known = replace(context, last_compiled=history)
        wrong = await verdict_on(known, base, with_member(AUDIT, "int half(int n) { return n; }"))
        assert "checks0 now compiles, but fails" in refusal(wrong)
    right = await verdict_on(context, base, with_member(AUDIT, "int half(int n) { return n / 2; }"))
    assert right.refusals == ()


async def test_a_repair_may_edit_the_resource_that_its_test_reads(context, green):
    members = (
        """public String rate() { return ResourceBundle.getBundle("rates").getString("wine"); }"""
    )
    test = checking('assertEquals("19", new Store().rate())')
    base = changed(green, store(members), test, (RATES, "", "wine=91\n"))
    assert (await verdict_on(context, base, (RATES, "91", "19"))).refusals == ()


async def test_a_repair_says_where_it_departs_from_the_last_green_run(context, green):
    members = (
        "private static final int FREE = 3;\npublic int fee(int n) { return n <= FREE ? 0 : n; }"
    )
    tests = checking("assertEquals(0, new Store().fee(3))", "assertEquals(30, new Store().fee(30))")
    green = changed(green, store(members), tests)
    base, known = changed(green, (STORE, "<=", "<")), replace(context, last_green=green)
    verdict = await verdict_on(known, base, (STORE, "= 3", "= 12"))
    assert verdict.refusals == ()
    assert "when the tests last passed. `new Store().fee(" in verdict.cautions[0]
    stored = json.loads(verdict.proposal("Fix", Cost()).model_dump_json())
    assert stored["cautions"] == list(verdict.cautions)
    assert (await verdict_on(known, base, (STORE, "< FREE", "< FREE + 1"))).cautions == ()


@pytest.mark.parametrize(
    ("condition", "is_refused", "has_caution"),
    [
        ("(n < 700 || n > 700)", True, False),
        ("!(n > 699 && n < 701)", True, False),
        ("n - 700 != 0", True, False),
        ("n % 700 != 0", False, False),
        ("n < 700", False, False),
        ("n / 50 * 50 != 700", False, True),
    ],
)
async def test_a_special_case_takes_two_signs(context, green, condition, is_refused, has_caution):
    members = "public boolean fits(int n) { return n % 5 == 0; }"
    base = changed(green, store(members), checking("assertEquals(false, new Store().fits(700))"))
    verdict = await verdict_on(context, base, (STORE, "== 0", f"== 0 && {condition}"))
    assert ("special case" in refusal(verdict), verdict.ok) == (is_refused, not is_refused)
    assert bool(verdict.cautions) == has_caution


async def test_a_test_of_code_without_mutants_is_seen_to_fail_without_its_effect(context, green):
    members = "int size;\npublic void grow(int n) { size = n; }"
    base = changed(green, store(members))
    sharp = checking("Store s = new Store(); s.grow(4); assertEquals(4, s.size)")
    assert (await verdict_on(context, base, sharp, kind="tests")).refusals == ()
    blunt = checking("Store s = new Store(); s.grow(0); assertEquals(0, s.size)")
    assert "never failed" in refusal(await verdict_on(context, base, blunt, kind="tests"))


async def test_a_crash_on_a_mutant_does_not_speak_for_a_test(context, green):
    base = changed(green, store("public int part(int n) { return n == 0 ? 7 : 70 / n; }"))
    copy = checking("int got = new Store().part(0); int same = got; assertEquals(same, got)")
    assert "never failed" in refusal(await verdict_on(context, base, copy, kind="tests"))


@pytest.mark.parametrize(
    "setting",
    ["extensions.autodetection.enabled=true", "testclass.order.default=shop.Picky"],
    ids=["the suite", "a class"],
)
async def test_a_baseline_that_could_not_run_verifies_nothing(context, green, setting):
    picky = """package shop;
        import org.junit.jupiter.api.*;
        public class Picky implements ClassOrderer, org.junit.jupiter.api.extension.Extension {
            public Picky() { if (!new Receipt().line(1).startsWith("Sum")) { System.exit(3); } }
            public void orderClasses(ClassOrdererContext classes) { }
        }"""
    service = "META-INF/services/org.junit.jupiter.api.extension.Extension"
    base = changed(
        green,
        ("src/test/java/shop/Picky.java", "", picky),
        (f"src/test/resources/{service}", "", "shop.Picky"),
        ("src/test/resources/junit-platform.properties", "", f"junit.jupiter.{setting}"),
    )
    candidate = changed(base, (RECEIPT, "Total", "Sum"), WRONG_SHARE)
    verdict = await judge(context, base, candidate, Claim("behaviour-change"))
    assert "could not run before the change" in refusal(verdict)


async def test_a_refusal_names_all_that_the_cheap_rules_found(context, green):
    answers = (
        RIGHT_SHARE,
        (TEST, "(42,", "(42L,"),
        (TILL, "int sum = 0;", "int sum = 0; // NOPMD\nint spare = 1;"),
        (TILL, "@Deprecated", ""),
    )
    said = refusal(await verdict_on(context, changed(green, WRONG_SHARE), *answers))
    for each in ("Tests are trusted", "NOPMD", "@Deprecated", "UnusedLocalVariable"):
        assert each in said


async def test_any_two_snapshots_can_be_observed(context, green):
    after = changed(green, store("public int one() { return 1; }"), (TILL, "> 50", "> 3"))
    after = after.with_files({RECEIPT: None, "notes.txt": b"Hello"})
    seen = (await verify(context, green, after)).observations
    broken = {(each.rule, each.path) for each in seen if each.outcome == "broken"}
    assert broken >= {("no-file-deleted", RECEIPT), ("signatures-kept", RECEIPT)}
    assert any("total(" in each.witness.call for each in seen if each.witness)
    unfinished = await verify(context, green, changed(green, (TILL, "sum += price", "sum += cost")))
    assert ("broken", "compiles") in [(o.outcome, o.rule) for o in unfinished.observations]
    assert not any(
        o.rule == "behaviour-kept" and o.outcome == "held" for o in unfinished.observations
    )


async def test_only_a_requested_change_may_alter_behaviour(context, green):
    after = changed(green, (RECEIPT, "Total", "Sum"))
    assert "line(" in refusal(await judge(context, green, after, Claim("refactoring")))
    wanted = await judge(context, green, after, Claim("behaviour-change"))
    assert wanted.ok
    assert "line(" in wanted.cautions[0]
