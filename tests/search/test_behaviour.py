"""What counts as behaviour, beyond results and getters."""

import pytest

from burnish._search.comparison import compare
from tests.search.conftest import SECONDS, told

SHELF = """class Shelf {
    private final List<String> books;
    private final int[] widths = {3, 4};
    Shelf(List<String> given) { books = new ArrayList<>(given); }
    List<String> copy() { return new ArrayList<>(books); }
    List<String> frozen() { return Collections.unmodifiableList(new LinkedList<>(books)); }
    int[] widths() { return widths.clone(); }
}"""
TICKETS = """class Tickets {
    private static int sold;
    static int refunds;
    private static final Map<Integer, String> SEATS = new HashMap<>();
    String sell(int row) { sold++; return "row " + row; }
    void refund() { refunds++; }
    boolean isFull(int seats) { return sold >= seats; }
    String seat(int row) { return SEATS.computeIfAbsent(row, key -> "seat " + key); }
    void cancel(String reason) { Journal.write("cancel", reason); Require.text(reason); }
}"""
JOURNAL = """class Journal {
    static void write(String event, String detail) { System.err.print(""); }
}"""
REQUIRE = """class Require {
    static void text(String text) { if (text == null) { throw new IllegalStateException(); } }
}"""
PARSER = """class Parser {
    int parse(String text) {
        try { return Integer.parseInt(text); }
        catch (NumberFormatException e) { throw new IllegalStateException("No number", e); }
    }
    String label(String text, String unit) {
        Objects.requireNonNull(unit);
        if (text == null) { throw new IllegalArgumentException("No text"); }
        return text + unit;
    }
    String size(String text) {
        try { return "" + text.length(); }
        catch (NullPointerException e) { return "Failed: " + e.getMessage(); }
    }
}"""


@pytest.mark.parametrize(
    ("old", "new", "kind", "said"),
    [
        ("new ArrayList<>(books)", "books", "alias", "| shares the result with the field books"),
        ("new LinkedList<>(books)", "books", "alias", "| shares the result with the field books"),
        ("widths.clone()", "widths", "alias", "| shares the result with the field widths"),
        ("new ArrayList<>(given)", "given", "alias", "| shares the field books with given"),
        ("Collections.unmodifiableList", "", "modifiable", "collection that can be modified"),
    ],
)
async def test_sees_what_a_caller_could_change(zoo, old, new, kind, said):
    assert said in (await zoo.differences(SHELF, old, new))[kind]


@pytest.mark.parametrize(
    ("old", "new", "kind", "said"),
    [
        ("sold++;", "", "static-state", "new Tickets().isFull(1) | returns true | returns false"),
        ("refunds++", "refunds--", "static-state", "refund(); Tickets.refunds | is 1 | is -1"),
        ('"cancel"', '"void"', "calls", '| does not call Journal.write("cancel", "reason")'),
    ],
)
async def test_sees_static_state_and_collaborators(zoo, old, new, kind, said):
    assert said in (await zoo.differences(TICKETS, old, new, JOURNAL, REQUIRE))[kind]


async def test_a_cache_and_a_static_helper_are_no_behaviour(zoo):
    before = await zoo.compile(TICKETS, JOURNAL, REQUIRE)
    source = TICKETS.replace('SEATS.computeIfAbsent(row, key -> "seat " + key)', '"seat " + row')
    check = "if (reason == null) { throw new IllegalStateException(); }"
    after = await zoo.compile(source.replace("Require.text(reason);", check), JOURNAL, REQUIRE)

    comparison = await compare(zoo.checker, before, after, seconds=SECONDS)

    assert comparison.differences == ()
    assert [member.was_compared for member in comparison.changed] == [True, True]


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ('"No number", e', '"No number"', "| throws IllegalStateException and gives no cause"),
        ('"No text"', "", "| throws IllegalArgumentException and says null"),
        ("Objects.requireNonNull(unit);", "", "| throws NullPointerException | returns"),
    ],
)
async def test_sees_what_an_exception_lost(zoo, old, new, said):
    assert said in (await zoo.differences(PARSER, old, new))["exception"]


async def test_a_message_of_the_jvm_does_not_count(zoo):
    comparison = await zoo.compare(PARSER, "text.length()", "text.toCharArray().length")

    assert comparison.differences == ()
    assert comparison.evaluations > 0


async def test_a_constant_shows_itself_and_where_it_was_inlined(zoo):
    limits = "class Limits { static final int MOST = 7; }"
    user = "class Lift { boolean fits(int people) { return people <= Limits.MOST; } }"

    comparison = await zoo.compare(limits, "7", "70", user)

    [constant] = comparison.changed
    assert (constant.name, constant.kind) == ("zoo.Limits.MOST", "constant")
    assert constant.lines_after == {"src/main/java/zoo/Lift.java": {1}}
    assert told(comparison)["constant"] == "Limits.MOST | is 7 | is 70"
    assert told(comparison)["result"].endswith("| returns false | returns true")


async def test_a_resource_is_compared_through_the_code_that_loads_it(zoo):
    source = """class Prices {
        private static final ResourceBundle ALL = ResourceBundle.getBundle("prices");
        String of(String item) { return ALL.containsKey(item) ? ALL.getString(item) : ""; }
    }"""
    before, after = [
        await zoo.compile(
            source,
            files={
                "src/main/resources/prices.properties": f"tea=2\nquince={price}\n",
                "src/main/resources/banner.txt": price,
            },
        )
        for price in ("3", "4")
    ]

    comparison = await compare(zoo.checker, before, after, seconds=SECONDS)

    assert told(comparison) == {"result": 'new Prices().of("quince") | returns "3" | returns "4"'}
    assert comparison.differences[0].members == {"prices.properties"}
    compared = {member.name: member.was_compared for member in comparison.changed}
    assert compared == {"prices.properties": True, "banner.txt": False}
