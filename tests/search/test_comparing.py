"""Witnesses between old and new code, and between candidates."""

import pytest

from burnish._search.witnesses import find_disagreement

SUBJECT = "src/main/java/zoo/Subject.java"
SOURCE = """class Subject {
    private final Map<String, Integer> seen = new LinkedHashMap<>();
    int sum(List<Integer> numbers) {
        int total = 0;
        for (int i = 0; i < numbers.size(); i++) { total += numbers.get(i); }
        return total;
    }
    boolean isAdmin(String user) { return user.equals("admin"); }
    void see(String word) { seen.merge(word, 1, Integer::sum); }
    Map<String, Integer> seen() { return seen; }
    String stamp(int id) { return UUID.randomUUID() + "/" + id; }
    int rate(int age) {
        if (age < 0) { throw new IllegalArgumentException("Too young"); }
        return age >= 65 ? 50 : 100;
    }
}"""


@pytest.mark.parametrize(
    ("old", "new", "kind", "said"),
    [
        ("age >= 65", "age > 65", "result", "new Subject().rate(65) | returns 50 | returns 100"),
        ("return total", "return total == 4711 ? 0 : total", "result", "| returns 4711 |"),
        ("Too young", "No", "exception", '| throws IllegalArgumentException and says "No"'),
        ("word, 1,", "word, 2,", "state", 'Map.of("word", 2)'),
        ("new LinkedHashMap", "new TreeMap", "result", "the order of"),
        ("i++", "i += 0", "failure", "| does not finish"),
        ("i < numbers", "i <= numbers", "failure", "| throws IndexOutOfBoundsException"),
    ],
)
async def test_finds_a_change_of_behaviour(zoo, old, new, kind, said):
    assert said in (await zoo.differences(SOURCE, old, new))[kind]


async def test_finds_none_in_a_true_clean_up(zoo):
    loop = "(int i = 0; i < numbers.size(); i++) { total += numbers.get(i); }"

    comparison = await zoo.compare(SOURCE, loop, "(int number : numbers) { total += number; }")

    [member] = comparison.changed
    assert comparison.differences == ()
    assert (member.name, member.path) == ("zoo.Subject.sum(List)", SUBJECT)
    assert member.lines_after == {SUBJECT: {4, 5, 6}}
    assert member.was_compared
    assert member.unrun_before == member.unrun_after == set()


async def test_sets_apart_a_change_that_only_ends_a_crash(zoo):
    found = await zoo.differences(SOURCE, 'user.equals("admin")', '"admin".equals(user)')

    assert found == {
        "null-pointer-gone": "new Subject().isAdmin(null) | throws NullPointerException "
        "| returns false"
    }


async def test_tells_candidates_apart_with_a_test_for_each(zoo):
    bodies = ("Math.abs(number % 2)", "number % 2", "number & 1")
    source = "class Subject { int parity(int number) { return %s; } int other() { return %d; } }"
    candidates = [await zoo.compile(source % (body, i)) for i, body in enumerate(bodies)]

    found = await find_disagreement(
        zoo.checker, candidates, SUBJECT, methods=["parity"], seconds=60
    )

    assert found.call == "new Subject().parity(-1)"
    assert [each.summary for each in found.behaviours] == ["returns 1", "returns -1", "returns 1"]
    runs = [await zoo.run(candidate, [found.behaviours[1].test]) for candidate in candidates]
    assert [run.tests[0].status for run in runs] == ["failed", "passed", "failed"]
