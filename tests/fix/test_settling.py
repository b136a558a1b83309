"""A change is verified by the whole suite, and no test is judged without those it depends on."""

from dataclasses import replace

import pytest

from burnish._actions.fix.problems import problems_in
from burnish._checks.checker import Checker
from burnish._core.findings import Check
from burnish._core.proposals import Cost
from burnish._core.settings.checks import TestSettings
from burnish._verify.case import Case, Runs
from burnish._verify.claim import Claim
from burnish._verify.judge import judge
from burnish._verify.rules import testing
from burnish._verify.wording import sentence
from tests.fix.till import TILL, UNUSED_LOCAL, WRONG_SHARE, changed, refusal, verdict_on

RIGHT_SHARE = (TILL, "%", "/")
# How a first test hands a number to a second: by a field, which we see, and a file, which we don't.
HANDOVERS = {
    "field": ("First.parts = 4;", "First.parts"),
    "file": (
        'new java.io.File("4.made").mkdir();',
        '(new java.io.File("4.made").exists() ? 4 : 1)',
    ),
}


def a_test(name, body, members=""):
    code = f"""package shop;
        import static org.junit.jupiter.api.Assertions.*;
        class {name}Test {{ @org.junit.jupiter.api.Test void runs() throws Exception {{ {body} }} }}
        {members}"""
    return f"src/test/java/shop/{name}Test.java", "", code


def in_two_steps(handover, expected):
    give, take = HANDOVERS[handover]
    first = a_test("First", give, "class First { static int parts = 1; }")
    return first, a_test("Second", f"assertEquals({expected}, new Till(null).share(8, {take}));")


@pytest.mark.parametrize("handover", HANDOVERS)
async def test_a_right_fix_of_a_dependent_test_is_verified(context, green, handover):
    base = changed(green, WRONG_SHARE, *in_two_steps(handover, expected=2))
    verdict = await verdict_on(context, base, RIGHT_SHARE)
    assert (verdict.refusals, verdict.is_early) == ((), False)


@pytest.mark.parametrize("handover", HANDOVERS)
async def test_breaking_a_dependent_test_is_not_excused_as_chance(context, green, handover):
    base = changed(green, WRONG_SHARE, *in_two_steps(handover, expected=0))
    failing = await problems_in(context, base, Check.TESTS, TILL, None)
    verdict = await judge(context, base, changed(base, RIGHT_SHARE), Claim("repair", failing))
    assert "SecondTest#runs passed before" in refusal(verdict)


async def test_a_test_that_fails_by_chance_with_and_without_the_change_is_excused(
    context, green, monkeypatch
):
    monkeypatch.setattr(testing, "RERUNS", 25)
    checker = context.checker
    for attempt in range(100):
        toss = f"new Till(null).share({attempt}, 1); assertTrue(Math.random() < 0.5);"
        base = changed(green, a_test("Moody", toss))
        candidate = changed(base, (TILL, " / ", " / 1 / "))
        before, after = [
            await checker.early_tests(await checker.compile(s)) for s in (base, candidate)
        ]
        if (before.result.status, after.result.status) == ("passed", "failed"):
            break
    case = Case(context, before.compilation, candidate, Claim("clean-up"))
    said = [sentence(each) async for each in testing.results(case, Runs(before, after))]
    assert "Flaky, with and without the change: MoodyTest#runs." in said


async def test_the_whole_suite_refuses_what_a_selection_let_pass(context, green):
    rule = """byte[] file = Till.class.getResourceAsStream("Till.class").readAllBytes();
        assertFalse(new String(file, "ISO-8859-1").contains("floorDiv"));"""
    base = changed(green, WRONG_SHARE, a_test("Rule", rule))
    failing = await problems_in(context, base, Check.TESTS, TILL, None)
    candidate = changed(base, (TILL, "cents % people", "Math.floorDiv(cents, people)"))
    shown = []

    async def preview(_, proposal):
        shown.append((proposal.early, proposal.verified))

    watched = replace(context, preview=preview)
    verdict = await judge(watched, base, candidate, Claim("repair", failing), title="Fix")
    assert "RuleTest#runs passed before" in refusal(verdict)
    assert shown == [(True, False), (False, False)]


async def test_a_proposal_stays_early_if_the_wait_ends_first(project, context, green):
    base = changed(green, UNUSED_LOCAL)
    hasty = TestSettings(max_wait=0.001)
    async with Checker(project.root, project.model, project.checker.engine, tests=hasty) as checker:
        verdict = await judge(replace(context, checker=checker), base, green, Claim("clean-up"))
    proposal = verdict.proposal("Clean up", Cost())
    assert (proposal.verified, proposal.early) == (False, True)
    assert "The wait ended before these had run: shop.TillTest." in proposal.evidence.not_shown
