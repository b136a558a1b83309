"""The action "Update this test"."""

from dataclasses import replace

import pytest

from burnish._actions.mechanical.expectations import with_actual_values
from burnish._actions.update_test import update_test
from burnish._core.findings import Check, Finding
from burnish._core.snapshot import Snapshot
from tests.fix.till import TEST, TILL, WRONG_REBATE, changed, refusal, verdict_on
from tests.support.model import ScriptedModel, edits

OLD = "assertEquals(90, till.total(List.of(100)));"
NEW = "assertEquals(80, till.total(List.of(100)));"


@pytest.fixture
def context(context, green):
    return replace(context, last_green=green)


@pytest.fixture
def stale(green):
    return changed(green, WRONG_REBATE)


async def test_it_shows_old_and_new_expectations(context, stale):
    with ScriptedModel(edits((TILL, "- 20", "- 10")), edits((TEST, "90", "80"))) as server:
        outcome = await update_test(replace(context, model=server.model()), stale, TEST, 18)
    (proposal,) = outcome.proposals
    assert (proposal.kind, [edit.path for edit in proposal.edits]) == ("update-test", [TEST])
    assert proposal.evidence.shown[0] == f"Old expectation: `{OLD}`. New expectation: `{NEW}`."
    assert any("loses no kill" in sentence for sentence in proposal.evidence.shown)
    assert "+        return sum >= 100 ? sum - 20 : sum;" in server.prompts[0]
    assert "Only tests may change" in server.prompts[1]


async def test_literals_are_updated_without_a_model(context, green):
    base = changed(
        green,
        (TILL, "parseInt(code);", "parseInt(code) * 2;"),
        (TILL, "{\n            return 0;", "{\n            return -1;"),
    )
    (proposal,) = (await update_test(context, base, TILL)).proposals
    wanted = changed(
        green, (TEST, "(7, till", "(14, till"), (TEST, "(0, till.number", "(-1, till.number")
    )
    assert proposal.edits[0].after == wanted.files[TEST].data


@pytest.mark.parametrize(
    ("old", "expected", "actual", "new"),
    [
        ("5L", "5", "6", "6L"),
        ("5L", "5L", "6L", "6L"),
        ("5", "5L", "6L", "6L"),
        ("1.5f", "1.5f", "2.5f", "2.5f"),
        ('"a"', "a", '"b"', r'"\"b\""'),
        ('"a"', '"a"', '"b\n"', r'"b\n"'),
        ('"a"', '"a"', "null", '"a"'),
    ],
)
def test_a_value_is_written_alike_however_the_library_reports_it(old, expected, actual, new):
    source = "class T {{ @Test void t() {{ assertThat(till.sum()).isEqualTo({}); }} }}\n"
    snapshot = Snapshot({}).with_texts({TEST: source.format(old)})
    failure = Finding(
        check=Check.TESTS,
        code="wrong-answer",
        severity="error",
        path=TEST,
        span=snapshot.source(TEST).line_span(1),
        message="",
        data={"expected": expected, "actual": actual},
    )

    assert with_actual_values(snapshot, [failure]).source(TEST).text == source.format(new)


@pytest.mark.parametrize(
    "new", ["(90, till.total(List.of(110)))", "(0, 0 * till.total(List.of(100)))"]
)
async def test_with_no_green_run_to_compare_with_the_inputs_stay(context, stale, new):
    context = replace(context, last_green=None)
    changed_input = await verdict_on(
        context, stale, (TEST, OLD, f"assertEquals{new};"), kind="update-test"
    )
    assert "changes an input" in refusal(changed_input)
    honest = await verdict_on(context, stale, (TEST, OLD, NEW), kind="update-test")
    assert "what the old test killed is unknown" in honest.evidence.not_shown[-1]


async def test_an_input_may_follow_a_limit_that_moved(context, green):
    base = changed(green, (TILL, ">= 100", ">= 200"))
    moved = (TEST, OLD, "assertEquals(190, till.total(List.of(200)));")
    assert (await verdict_on(context, base, moved, kind="update-test")).refusals == ()


async def test_a_green_test_needs_no_update(context, green):
    assert (
        await update_test(context, green, TEST)
    ).reason == "There is no failing test in TillTest.java."


@pytest.mark.parametrize(
    ("changes", "said"),
    [
        ([(OLD, "till.total(List.of(100));")], "drops an assertion"),
        (
            [(OLD, "assertEquals(till.total(List.of(100)), till.total(List.of(100)));")],
            "drops an assertion",
        ),
        (
            [(OLD, "org.junit.jupiter.api.Assertions.assertTrue(till.total(List.of(100)) > 0);")],
            "vaguer",
        ),
        ([(OLD, "assertEquals(90, till.total(List.of(100)), 10);")], "tolerance"),
        ([(OLD, "assertEquals(90, till.total(List.of(110)));")], "no longer notice"),
        ([(OLD, f"if (till == null) {OLD}")], "a way around"),
        ([("void givesARebate", "@org.junit.jupiter.api.Disabled void givesARebate")], "disables"),
        ([(OLD, NEW), ("(42,", "(42L,")], "not the failing test"),
        ([(OLD, "assertEquals(0, 0 * till.total(List.of(100)));")], "no longer notice"),
    ],
    ids=range(9),
)
async def test_an_update_that_blunts_the_test_is_refused(context, stale, changes, said):
    answers = [(TEST, *change) for change in changes]
    assert said in refusal(await verdict_on(context, stale, *answers, kind="update-test"))
