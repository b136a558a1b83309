"""The verifier's rules, one by one."""

from dataclasses import replace

import pytest

from burnish._actions.fix.problems import problems_in
from burnish._core.errors import UsageError
from burnish._core.findings import Check
from burnish._core.proposals import Cost
from burnish._service.journal import Journal
from burnish._service.store import ProposalStore
from burnish._verify.claim import Claim
from burnish._verify.judge import judge
from burnish._verify.reverify import NotVerifiedError, verify_again
from tests.fix.till import (
    AUDIT,
    MISSPELT_CALL,
    RECEIPT,
    TEST,
    TILL,
    UNUSED_LOCAL,
    WRONG_REBATE,
    WRONG_SHARE,
    changed,
    refusal,
    verdict_on,
    with_member,
)
from tests.support.projects import read_project

RIGHT_SHARE = (TILL, "%", "/")
RIGHT_CALL = (TILL, "noet", "note")
BROKEN_RECEIPT = (RECEIPT, "+ cents", "+ cnets")
STAFF = '@Test void knowsStaff() { assertEquals(true, till.isStaff("staff")); }'
GUESTS = '@Test void knowsGuests() { assertEquals(false, till.isStaff("guest")); }'


async def test_a_repair_carries_its_evidence(context, green):
    skipped = with_member(TEST, "@org.junit.jupiter.api.Disabled @Test void isNotCounted() {}")
    base = changed(green, WRONG_SHARE, skipped)
    verdict = await verdict_on(context, base, RIGHT_SHARE)
    proposal = verdict.proposal("Fix", Cost(calls=2))
    (edit,) = proposal.edits
    assert (edit.before, edit.after) == (base.files[TILL].data, green.files[TILL].data)
    assert (proposal.verified, proposal.snapshot, proposal.evidence.cost.calls) == (
        True,
        base.digest,
        2,
    )
    before, after = proposal.evidence.before, proposal.evidence.after
    assert (before.failing_tests, after.failing_tests, after.tests, after.findings) == (1, 0, 4, 0)
    assert "Passing tests run every changed line of Till.java." in proposal.evidence.shown


async def test_it_says_when_no_test_covers_the_change(context, green):
    verdict = await verdict_on(context, changed(green, BROKEN_RECEIPT), (RECEIPT, "cnets", "cents"))
    assert verdict.evidence.not_shown == ("No test covers the changed lines of Receipt.java.",)


@pytest.mark.parametrize(
    ("answers", "said"),
    [
        ([], "changes nothing"),
        ([(TILL, "%", "*")], "TillTest#shares still fails"),
        ([(TILL, "%", "over")], "does not compile"),
        ([RIGHT_SHARE, (AUDIT, "note(int cents)", "note(int cents, int times)")], "(Till.java:21)"),
        ([RIGHT_SHARE, WRONG_REBATE], "givesARebate passed before, and now fails"),
        ([RIGHT_SHARE, UNUSED_LOCAL], "adds a PMD finding: UnusedLocalVariable"),
        ([RIGHT_SHARE, ("src/main/java/../Odd.java", "", "class Odd {}")], "not a Java file in"),
    ],
    ids=range(7),
)
async def test_a_repair_that_falls_short_is_refused(context, green, answers, said):
    verdict = await verdict_on(context, changed(green, WRONG_SHARE), *answers)
    assert said in refusal(verdict)
    assert not verdict.proposal("Fix", Cost()).verified


async def test_a_test_that_was_red_before_blocks_nothing(context, green):
    base = changed(green, WRONG_SHARE, WRONG_REBATE)
    share = await problems_in(context, base, Check.TESTS, TILL, [39])
    verdict = await judge(context, base, changed(base, RIGHT_SHARE), Claim("repair", share))
    assert verdict.ok
    assert "TillTest#givesARebate" in verdict.evidence.not_shown[0]


async def test_a_new_file_goes_where_a_linked_source_folder_leads(context, green, tmp_path):
    base = changed(green, (RECEIPT, "+ cents", "+ Tax.on(cents)"))
    code = "package shop;\nclass Tax { static int on(int cents) { return cents * 2; } }"
    beside = await verdict_on(context, base, ("src/main/java/shop/../Tax.java", "", code))
    assert "not a Java file in" in refusal(beside)
    verdict = await verdict_on(context, base, ("src/main/java/shop/Tax.java", "", code))
    assert verdict.refusals == ()
    link, elsewhere = tmp_path / "project/src/main/java/shop", tmp_path / "elsewhere"
    link.parent.mkdir(parents=True)
    elsewhere.mkdir()
    link.symlink_to(elsewhere)
    journal = Journal(tmp_path / "project", tmp_path, ProposalStore(tmp_path / "proposals"))
    journal.write(verdict.proposal("Fix", Cost()))
    assert link.is_symlink()
    assert read_project(elsewhere) == {"Tax.java": code.encode()}


async def test_generated_code_needs_tests_that_pass_and_may_have_findings(context, green):
    code = (
        "package shop;\npublic class Tip { public int on(int n) { int spare = 1; return n / 10; } }"
    )
    answers = [("src/main/java/shop/Tip.java", "", code)]
    test = with_member(TEST, "@Test void tips() { assertEquals(3, new Tip().on(30)); }")
    verdict = await verdict_on(context, green, *answers, test, kind="generate")
    assert verdict.refusals == ()
    assert "UnusedLocalVariable" in verdict.cautions[0]
    wrong = await verdict_on(
        context, green, *answers, test, (TEST, "on(30)", "on(40)"), kind="generate"
    )
    assert "tips fails" in refusal(wrong)


async def test_state_that_leaks_from_one_test_into_another_is_refused(context, green):
    leak = (
        (TILL, "        int sum = 0;\n", ""),
        (TILL, "Audit audit;", "Audit audit;\nstatic int sum;"),
    )
    verdict = await verdict_on(context, changed(green, WRONG_SHARE), RIGHT_SHARE, *leak)
    assert "now fails" in refusal(verdict)


async def test_removing_a_like_finding_is_not_solving_this_one(context, green):
    other = (TILL, "        if (people", "        int spare = 6;\n        if (people")
    base = changed(green, UNUSED_LOCAL, other)
    first, _ = await problems_in(context, base, Check.PMD)
    verdict = await judge(context, base, changed(green, UNUSED_LOCAL), Claim("clean-up", [first]))
    assert "still there" in refusal(verdict)


async def test_with_unrelated_errors_left_it_is_partial(context, green):
    base = changed(green, MISSPELT_CALL, BROKEN_RECEIPT)
    claim = Claim("repair", await problems_in(context, base, Check.COMPILE, TILL))
    verdict = await judge(context, base, changed(base, RIGHT_CALL), claim)
    assert (verdict.ok, verdict.evidence.partial, verdict.evidence.after.errors) == (True, True, 1)
    worse = changed(base, RIGHT_CALL, (TILL, "sum += price", "sum += prcie"))
    assert "prcie" in refusal(await judge(context, base, worse, claim))


async def test_an_error_that_a_syntax_error_hid_elsewhere_is_not_new(context, green):
    base = changed(green, (TILL, "sum = 0;", "sum = 0"), BROKEN_RECEIPT)
    verdict = await verdict_on(context, base, (TILL, "sum = 0", "sum = 0;"))
    assert (verdict.refusals, verdict.evidence.partial) == ((), True)


async def test_a_start_that_does_not_compile_is_compared_with_the_last_that_did(context, green):
    base = changed(green, (TILL, "cents / people", "cents / poeple"))
    wrong = (TILL, "poeple", "cents")
    with_history = await verdict_on(replace(context, last_compiled=green), base, wrong)
    assert "shares passed before" in refusal(with_history)
    without = await verdict_on(context, base, wrong)
    assert "shares now compiles, but fails" in refusal(without)
    elsewhere = await verdict_on(context, changed(base, WRONG_REBATE), (TILL, "poeple", "people"))
    assert elsewhere.ok
    assert "TillTest#givesARebate" in elsewhere.evidence.not_shown[0]


async def test_a_finding_in_the_users_unfinished_code_is_not_held_against_a_repair(context, green):
    base = changed(green, UNUSED_LOCAL, (TILL, "= 5;", "= 5"))
    context = replace(context, last_compiled=green)
    verdict = await verdict_on(context, base, (TILL, "= 5\n", "= 5;\n"))
    assert verdict.ok
    assert "UnusedLocalVariable" in verdict.evidence.not_shown[-1]
    own = (TILL, "= 5\n", "= 5;\nint mine = 1;\n")
    assert "'mine'" in refusal(await verdict_on(context, base, own))


@pytest.mark.parametrize(
    ("change", "said"),
    [
        ((TILL, "sum >= 100", "sum == 100"), "It changes behaviour."),
        ((TILL, "audit.note(sum);", "audit.note(sum / 2);"), "It changes behaviour."),
        ((TILL, "audit.note(sum);", "audit.noted();"), "It changes behaviour."),
        ((TILL, "public boolean isStaff", "boolean isStaff"), "signature of isStaff"),
        ((TILL, "isStaff(String", "isStaff(Object"), "isStaff"),
        ((TILL, "@Deprecated", ""), "annotations of isStaff"),
        (
            (
                TILL,
                '"staff".equals',
                'Long.getLong("unset") != null\n? role.isBlank()\n: "staff".equals',
            ),
            "nothing shows that its behaviour is kept",
        ),
    ],
    ids=range(7),
)
async def test_a_clean_up_that_does_more_is_refused(context, green, change, said):
    assert said in refusal(await verdict_on(context, green, change))


async def test_a_clean_up_may_drop_a_hidden_class_and_say_what_is_nullable(context, green):
    hidden = with_member(TILL, "static class Hidden { public void unseen() {} }")
    nullable = ("src/main/java/shop/Nullable.java", "", "package shop;\n@interface Nullable {}\n")
    base = changed(green, hidden, nullable)
    marked = (TILL, "String role", "@Nullable String role")
    verdict = await verdict_on(context, base, (TILL, hidden[2], hidden[1]), marked)
    assert verdict.refusals == ()
    [caution] = verdict.cautions
    assert "@Nullable on isStaff" in caution


async def test_a_clean_up_that_keeps_behaviour_passes(context, green):
    verdict = await verdict_on(
        context, green, (TILL, "sum >= 100 ? sum - 10 : sum", "sum < 100 ? sum : sum - 10")
    )
    assert verdict.refusals == ()
    assert any("behaved alike" in sentence for sentence in verdict.evidence.shown)


async def test_an_unused_value_with_a_side_effect_is_still_asked_for(context, green):
    unused = (TILL, "        if (people", "        int noted = audit.next();\n        if (people")
    base = changed(green, unused, with_member(AUDIT, "int next() { return ++noted; }"))
    verdict = await verdict_on(context, base, (TILL, unused[2], unused[1]))
    assert "It changes behaviour." in refusal(verdict)


async def test_renaming_a_local_that_was_unused_adds_no_finding(context, green):
    base = changed(green, UNUSED_LOCAL)
    verdict = await judge(context, base, changed(base, (TILL, "spare", "extra")), Claim("clean-up"))
    assert verdict.refusals == ()


async def test_renamed_locals_need_no_run(context, green):
    base = changed(
        green,
        with_member(TILL, "private static class Hidden { int twice(int n) { return 2 * n; } }"),
    )
    verdict = await verdict_on(
        context, base, (TILL, "(int n) { return 2 * n;", "(int m) { return 2 * m;")
    )
    assert verdict.refusals == ()


async def test_the_fix_of_a_bug_rule_shows_its_witness_and_excuses_no_other(context, green):
    base = changed(green, (TILL, '"staff".equals(role)', 'new String(role) == "staff"'))
    answer = (TILL, 'new String(role) == "staff"', '"staff".equals(role)')
    verdict = await verdict_on(context, base, answer)
    assert verdict.refusals == ()
    assert 'isStaff("staff")` returns false before the change' in verdict.cautions[-1]
    more = await verdict_on(context, base, answer, (TILL, "sum >= 100", "sum == 100"))
    assert "It changes behaviour." in refusal(more)


async def test_a_new_test_earns_its_place_by_a_branch_or_by_a_kill(context, green):
    full = """@Test void takesFifty() {
        assertEquals(50, till.total(java.util.Collections.nCopies(50, 1)));
    }"""
    verdict = await verdict_on(
        context, green, with_member(TEST, f"{STAFF}\n{full}"), kind="tests", subjects=[TILL]
    )
    assert verdict.refusals == ()
    assert verdict.claim.new_tests == ("shop.TillTest#knowsStaff", "shop.TillTest#takesFifty")
    assert verdict.evidence.after.mutation_score > verdict.evidence.before.mutation_score


@pytest.mark.parametrize(
    ("body", "said"),
    [
        ('till.isStaff("x");', "asserts nothing"),
        ('till.isStaff("x"); assertEquals(1, 1);', "no assertion that could fail"),
        ('assertEquals(till.isStaff("x"), till.isStaff("x"));', "no assertion that could fail"),
        ('try { assertEquals(1, till.isStaff("x")); } catch (AssertionError e) { }', "could fail"),
        ("org.junit.jupiter.api.Assumptions.assumeTrue(false); assertEquals(1, till);", "skip"),
        ('assertEquals(true, till.isStaff("x"));', "fails: expected"),
        (
            'org.junit.jupiter.api.Assertions.assertDoesNotThrow(() -> till.isStaff(""));',
            "kills no",
        ),
        ("assertEquals(3, till.share(9, 3));", "kills no surviving mutant"),
        ('boolean is = till.isStaff("x"); boolean same = is; assertEquals(same, is);', "never"),
        ('org.junit.jupiter.api.Assertions.assertNotNull(till.isStaff("x"));', "never failed"),
    ],
    ids=range(10),
)
async def test_a_bad_new_test_is_named_beside_its_good_neighbour(context, green, body, said):
    tests = with_member(TEST, f"{STAFF}\n@Test void bad() {{ {body} }}")
    verdict = await verdict_on(context, green, tests, kind="tests", subjects=[TILL])
    assert list(verdict.rejected_tests) == ["shop.TillTest#bad"]
    assert said in refusal(verdict)


async def test_a_new_test_that_needs_another_to_run_first_is_refused(context, green):
    tests = """static boolean asked;
        @Test void a() { asked = true; assertEquals(true, till.isStaff("staff")); }
        @Test void b() { assertEquals(!asked, till.isStaff("guest")); }"""
    verdict = await verdict_on(context, green, with_member(TEST, tests), kind="tests")
    assert list(verdict.rejected_tests) == ["shop.TillTest#b"]
    assert "or in another order: `expected: <true> but was: <false>`." in refusal(verdict)


@pytest.mark.parametrize(
    ("change", "said"),
    [
        ((TILL, '"staff"', '"crew"'), "Only tests may change"),
        ((TEST, "assertEquals(0, till.share(99, 0));", ""), "changes shares"),
        ((TEST, "class TillTest", "@org.junit.jupiter.api.Disabled class TillTest"), "disables"),
        (with_member(TEST, "void assertEquals(Object a, Object b) {\n    }"), "redefines"),
    ],
    ids=range(4),
)
async def test_new_tests_leave_all_else_alone(context, green, change, said):
    verdict = await verdict_on(context, green, change, with_member(TEST, STAFF), kind="tests")
    assert said in refusal(verdict)


async def test_a_test_that_comes_with_a_repair_has_to_show_the_bug(context, green):
    base = changed(green, (TILL, '"staff".equals', '"stuff".equals'))
    mended = (TILL, "stuff", "staff")

    async def verdict_with(test, name):
        return await verdict_on(
            context, base, mended, with_member(TEST, test), kind="repair", new_tests=[name]
        )

    assert (await verdict_with(STAFF, "shop.TillTest#knowsStaff")).refusals == ()
    assert "passes without the fix" in refusal(
        await verdict_with(GUESTS, "shop.TillTest#knowsGuests")
    )


async def test_a_proposal_is_verified_again_after_a_merge(context, green):
    base = changed(green, UNUSED_LOCAL)
    verdict = await verdict_on(context, base, (TILL, UNUSED_LOCAL[2], UNUSED_LOCAL[1]))
    proposal = verdict.proposal("Clean up", Cost(calls=1), shown=["A remark."])
    header = (TILL, "package", "// One.\n// Two.\npackage")
    now = changed(base, header)
    again = await verify_again(context, proposal, now, changed(green, header))
    assert (again.id, again.snapshot, again.evidence.cost.calls) == (proposal.id, now.digest, 1)
    assert again.evidence.shown[-1] == "A remark."
    used = (TILL, "note(sum)", "note(sum + spare)")
    with pytest.raises(NotVerifiedError, match="does not compile"):
        await verify_again(context, proposal, changed(base, used), changed(green, used))


async def test_some_of_a_proposals_tests_can_be_kept(context, green):
    verdict = await verdict_on(
        context, green, with_member(TEST, f"{STAFF}\n\n    {GUESTS}"), kind="tests"
    )
    proposal = verdict.proposal("Add tests", Cost())
    part = await verify_again(context, proposal, green, verdict.candidate, ["knowsStaff"])
    assert part.new_tests == ("shop.TillTest#knowsStaff",)
    assert part.edits[0].after == changed(green, with_member(TEST, STAFF)).files[TEST].data
    with pytest.raises(UsageError, match="no test knowsNobody"):
        await verify_again(context, proposal, green, verdict.candidate, ["knowsNobody"])
