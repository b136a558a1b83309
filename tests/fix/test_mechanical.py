"""Fixes that need no model."""

import pytest

from burnish._actions.fix.action import fix
from tests.fix.till import RECEIPT, TEST, TILL, UNUSED_LOCAL, changed, with_member

LIST = "import java.util.List;\n"
TAX = ("src/main/java/shop/tax/Tax.java", "", "package shop.tax;\n\npublic class Tax {}\n")


async def diff_lines(context, base, path):
    outcome = await fix(context, base, path)
    assert (outcome.reason, outcome.model_calls) == (None, 0)
    (edit,) = outcome.proposals[0].edits
    before, after = (set(data.decode().splitlines()) for data in (edit.before, edit.after))
    return [line.strip() for line in sorted(before ^ after) if line]


@pytest.mark.parametrize(
    ("path", "changes", "added"),
    [
        (TILL, [(TILL, LIST, "")], ["java.util.List"]),
        (
            RECEIPT,
            [with_member(RECEIPT, "Map<String, LocalDate> days;")],
            ["java.time.LocalDate", "java.util.Map"],
        ),
        (
            RECEIPT,
            [with_member(RECEIPT, "Object none = Collections.emptySet();")],
            ["java.util.Collections"],
        ),
        (RECEIPT, [TAX, with_member(RECEIPT, "Tax tax;")], ["shop.tax.Tax"]),
        (
            TEST,
            [(TEST, "class TillTest", '@DisplayName("Till") class TillTest')],
            ["org.junit.jupiter.api.DisplayName"],
        ),
        (
            TEST,
            [(TEST, 'assertEquals(7, till.number("7"))', 'assertTrue(till.number("7") == 7)')],
            ["static org.junit.jupiter.api.Assertions.assertTrue"],
        ),
    ],
    ids=range(6),
)
async def test_a_missing_import_is_added(context, green, path, changes, added):
    lines = await diff_lines(context, changed(green, *changes), path)
    assert lines == [f"import {name};" for name in added]


async def test_an_ambiguous_name_is_not_guessed(context, green):
    twin = (TAX[0].replace("tax/", "old/"), "", TAX[2].replace("tax;", "old;"))
    outcome = await fix(
        context, changed(green, TAX, twin, with_member(RECEIPT, "Tax tax;")), RECEIPT
    )
    assert outcome.proposals == ()
    assert "no safe fix without a model" in outcome.reason


async def test_an_unused_import_and_an_unused_local_go(context, green):
    base = changed(
        green,
        UNUSED_LOCAL,
        (TILL, "        audit.note", "        int count = prices.size() / 2;\n        audit.note"),
        (TILL, LIST, f"import java.util.ArrayList;\n{LIST}import java.util.Set;\n"),
        (
            TILL,
            "        if (people",
            "        List<String> none = new ArrayList<>();\n        if (people",
        ),
    )
    (proposal,) = (await fix(context, base, TILL)).proposals
    assert (proposal.kind, proposal.edits[0].after) == ("clean-up", green.files[TILL].data)


@pytest.mark.parametrize("value", ['number("1")', "cents++", "cents / people", "(people = 2)"])
async def test_an_unused_local_whose_value_could_do_something_stays(context, green, value):
    base = changed(
        green, (TILL, "        if (people", f"        int spare = {value};\n        if (people")
    )
    assert "no safe fix without a model" in (await fix(context, base, TILL)).reason
