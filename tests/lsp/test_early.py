"""The editor answers early, says so, and settles the answer before it is idle."""

import asyncio

from tests.support.model import edits
from tests.support.parcels import FILES, PARCEL, line_of

RULE = "src/test/java/post/RuleTest.java"
RULE_CODE = """package post;
class RuleTest { @org.junit.jupiter.api.Test void usesNoMath() throws Exception {
  byte[] file = Parcel.class.getResourceAsStream("Parcel.class").readAllBytes();
  String text = new String(file, "ISO-8859-1");
  org.junit.jupiter.api.Assertions.assertFalse(text.contains("java/lang/Math"));
} }"""
FEE = "grams <= 1000 ? 490 : 790"
FEE_LINE = line_of(FILES[PARCEL], FEE)


async def with_rule_and_wrong_fee(editor):
    editor.open(RULE, RULE_CODE)
    editor.save(RULE)
    editor.replace(PARCEL, "? 490", "? 491")
    editor.save(PARCEL)
    assert (await editor.idle())["checks"]["tests"]["failed"] == 1
    editor.received.clear()


async def test_an_early_pass_is_marked_and_then_overruled(editor):
    await with_rule_and_wrong_fee(editor)
    editor.replace(PARCEL, "491", "Math.abs(490)")
    editor.save(PARCEL)
    last = (await editor.idle())["checks"]["tests"]
    statuses = [one for one in editor.messages("burnish/status") if "tests" in one["checks"]]
    early = [one for one in statuses if one["checks"]["tests"].get("early")]
    assert {(one["state"], one["checks"]["tests"]["status"]) for one in early} == {
        ("checking", "passed")
    }
    assert (last["status"], "early" in last) == ("failed", False)
    assert editor.codes(RULE, "tests") == ["wrong-answer"]


async def test_a_proposal_is_shown_early_and_answered_when_it_is_verified(editor, model):
    await with_rule_and_wrong_fee(editor)
    model.script = [edits((PARCEL, "491", "Math.abs(-490)")), edits((PARCEL, "491", "49 * 10"))]
    outcome = await editor.execute("fix", uri=editor.uri(PARCEL), line=FEE_LINE, check="tests")
    [proposal] = outcome["proposals"]
    assert (proposal["verified"], proposal["early"]) == (True, False)
    assert "RuleTest#usesNoMath passed before" in outcome["reason"]
    asked = [one["message"] for one in editor.messages("window/showMessageRequest")]
    assert len(asked) == 2 and all("early, not yet verified" in question for question in asked)
    assert (await editor.execute("proposals"))["proposals"] == [proposal]


async def test_a_proposal_that_is_accepted_early_does_not_come_back(editor, model):
    await with_rule_and_wrong_fee(editor)
    editor.answer = "Accept"
    model.script = [edits((PARCEL, "491", "70 * 7"))]
    fixing = editor.execute("fix", uri=editor.uri(PARCEL), line=FEE_LINE, check="tests")
    await asyncio.gather(fixing, editor.until(lambda: "70 * 7" in editor.texts[PARCEL]))
    await editor.idle()
    assert len(editor.messages("window/showMessageRequest")) == 1
    assert (await editor.execute("proposals"))["proposals"] == []
