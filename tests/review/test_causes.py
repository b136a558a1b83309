"""Each difference is traced to its edit, and the call that is shown does what is said of it."""

from dataclasses import replace

import pytest

from burnish._actions.review.behaviour import BehaviourSearch
from burnish._actions.review.calls import refused
from burnish._actions.review.wording import behaviour_message
from burnish._checks.since.change import Change
from burnish._core.progress import no_progress
from tests.support.projects import JUPITER, MOCKITO, edited, quick_pom
from tests.support.shown_calls import wrong_claims

TILL = "src/main/java/till/Till.java"
SOURCE = """package till;
public class Till {
    private int cents;
    public void add(int price) {
        cents += price;
    }
    public int cents() {
        return cents;
    }
    public static int always(int n) {
        int scaled = Math.floorMod(n, 50) * 2 + 2;
        return scaled + 100;
    }
    public static int moved(int n) {
        int half = n / 2;
        half += 3;
        int rest = n % 2;
        return n > 40 ? 1 : half + rest;
    }
    public static int needs(int n) {
        return n;
    }
    public static int vat(String country) {
        return java.util.Map.of("DE", 19).getOrDefault(country, 0);
    }
    public static void close(Drawer drawer) {
        drawer.lock(1);
    }
    public static int open(Drawer drawer, boolean isLocked) {
        if (isLocked) { throw new IllegalStateException("locked"); }
        int coins = drawer.count().length();
        try { drawer.lock(0); } catch (IllegalArgumentException e) { return 0; }
        return coins;
    }
    private final Roll roll = new Roll();
    public Roll roll() {
        return roll;
    }
    public String receipt(String item) {
        return roll.width == 58 && roll.font.hashCode() == 2404099 ? "*" + item : item;
    }
}
"""
OTHERS = {
    "pom.xml": quick_pom([JUPITER, MOCKITO]),
    "src/main/java/till/Drawer.java": """package till;
        public interface Drawer { void lock(int turns); String count(); }""",
    "src/main/java/till/Roll.java": """package till;
        public class Roll {
            int width;
            String font = "";
            public Roll width(int mm) { width = mm; return this; }
            public void font(String name) { font = name; }
        }""",
    "src/test/java/till/TillTest.java": """package till;
        class TillTest {
            private final Till till = new Till();
            @org.junit.jupiter.api.Test void prints() { narrow(till, "Mono"); till.receipt("tea"); }
            static void narrow(Till till, String font) { till.roll().width(58).font(font); }
        }""",
}
EDITS = [
    ("cents += price;", "cents += price + 1;"),
    ("* 2 + 2;", "* 2 + 3;"),
    ("+ 100;", "+ 200;"),
    ("half += 3;\n        int rest = n % 2;", "int rest = n % 2;\n        half += 3;"),
    ("? 1 :", "? 2 :"),
    ("(country, 0)", "(country.trim(), 0)"),
    ("lock(1)", "lock(2)"),
    ('if (isLocked) { throw new IllegalStateException("locked"); }', ""),
    ('"*" + item', '"#" + item'),
    (
        "return n;\n    }",
        "return capped(n);\n    }\n    static int capped(int n) { return n % 9; }",
    ),
]


@pytest.fixture(scope="module")
async def searched(open_project):
    project = await open_project({TILL: SOURCE, **OTHERS}, runners=1)
    checker, now = project.checker, project.snapshot
    for old, new in EDITS:
        now = edited(now, TILL, old, new)
    old, new = await checker.compile(project.snapshot), await checker.compile(now)
    search = BehaviourSearch(checker, Change(old.snapshot, now, {}), old, new, lambda _: True, 0)
    [found] = [each async for each in search.results(no_progress)]
    return checker, old, new, {change.line: change for change in found.changes}


def test_edits_that_always_act_together_have_a_finding_each_and_a_move_has_none(searched):
    assert sorted(searched[-1]) == [5, 11, 12, 18, 21, 25, 28, 32, 41]


def test_the_call_is_the_step_that_matters(searched):
    assert behaviour_message(searched[-1][5]).startswith(
        "After `till.add(1)`, `till.cents()` was 1"
    )


def test_text_is_tried_with_blanks_around_it(searched):
    assert searched[-1][25].difference.call in ('Till.vat(" DE")', 'Till.vat("DE ")')


def test_objects_are_set_up_as_a_test_does_it(searched):
    assert behaviour_message(searched[-1][41]).splitlines()[1:] == [
        "Till till = new Till();",
        "till.roll().width(58);",
        'till.roll().font("Mono");',
    ]


def test_no_collaborator_fails_unless_it_has_to(searched):
    setup = "".join(searched[-1][32].difference.setup)
    assert "thenReturn" in setup
    assert "Throw" not in setup


def test_a_call_of_a_collaborator_is_set_against_the_one_in_its_place(searched):
    assert behaviour_message(searched[-1][28]).startswith(
        "`Till.close(drawer)` called `drawer.lock(1)` and now calls `drawer.lock(2)`."
    )


async def test_a_call_that_does_not_compile_is_not_shown(searched):
    checker, old, new, found = searched
    right = found[5].difference
    wrong = [right.model_copy(update={"call": call}) for call in ("till.add(", "Till.capped(1)")]
    assert await refused(checker, (new, old), [right, *wrong]) == {*wrong}
    assert behaviour_message(replace(found[5], compiles=False)).endswith("that compiles here.")


async def test_each_call_compiles_and_gives_the_stated_results(searched):
    checker, old, new, found = searched
    differences = [change.difference for change in found.values()]
    assert all(change.compiles for change in found.values())
    assert await wrong_claims(checker, old, new, differences) == ([], 0)
