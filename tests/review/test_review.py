"""`burnish review`, on one branch that does many things and on a few that do one."""

from pathlib import Path

import pytest

from burnish._core.findings import Check
from burnish._service.requests import CoverClassesRequest, Listener, PinRequest, ReviewRequest
from burnish._service.review_page import headline
from burnish._service.service import Service
from tests.support.cli import burnish, replace_in, tree
from tests.support.git import commit_all, git
from tests.support.projects import edited, quick_pom, write_project

FARES, ZONES = "src/main/java/bus/Fares.java", "src/main/java/bus/Zones.java"
BUS = "src/main/java/bus/Bus.java"
TEST, OTHER_TEST = "src/test/java/bus/FaresTest.java", "src/test/java/bus/MovedTest.java"
HEAD = "package bus;\nimport static org.junit.jupiter.api.Assertions.*;\n"
HEAD += "import org.junit.jupiter.api.*;\n"
FILES = {
    "pom.xml": quick_pom(),
    "src/main/resources/zones.properties": "north=2\nsouth=3\n",
    FARES: """package bus;
public class Fares {
    private static final int LUGGAGE = 40;
    public static int fare(int age) {
        if (age < 0) {
            throw new IllegalArgumentException("unborn");
        }
        if (age < 6) {
            return 10;
        }
        if (age >= 65) {
            return 50;
        }
        return 100;
    }
    public static int luggage(int bags) {
        return price(bags);
    }
    private static int price(int bags) {
        return bags * LUGGAGE;
    }
    public static int pair(int one, int other) {
        int sum = one + other;
        return sum;
    }
    public static boolean isFull(int seats) {
        return seats >= 50;
    }
    public static int tram() {
        return 7;
    }
    public static String ticket(String code) {
        return code;
    }
}
""",
    ZONES: """package bus;
public class Zones {
    public static String of(String stop) throws java.io.IOException {
        java.util.Properties zones = new java.util.Properties();
        zones.load(Zones.class.getResourceAsStream("/zones.properties"));
        return zones.getProperty(stop);
    }
    public static synchronized void save(java.nio.file.Path file) throws java.io.IOException {
        java.nio.file.Files.writeString(file, "1");
    }
}
""",
    TEST: HEAD
    + """class FaresTest {
    @Test void unborn() { assertThrows(RuntimeException.class, () -> Fares.fare(-1)); }
    @Test void child() { assertEquals(10, Fares.fare(3)); }
    @Test void senior() { assertEquals(50, Fares.fare(70)); }
    @Test void luggage() { assertEquals(80, Fares.luggage(2)); }
    @Test void pair() { assertEquals(5, Fares.pair(2, 3)); }
    @Test void full() { assertTrue(Fares.isFull(50)); assertFalse(Fares.isFull(49)); }
    @Test void tram() { assertEquals(7, Fares.tram()); }
    @Test void alwaysRed() { fail(); }
}
""",
}
GUARD = """        if (age < 0) {
            throw new IllegalArgumentException("unborn");
        }
"""
BRANCH = [
    (FARES, GUARD, ""),
    (FARES, "return 10;", "return 15;"),
    (FARES, "return 50;", "return 55;"),
    (FARES, "age >= 65", "age > 64"),
    (FARES, "LUGGAGE = 40", "LUGGAGE = 400"),
    (FARES, "int sum = one + other;\n        return sum;", "int all = other + one;\n return all;"),
    (FARES, "    public static int tram() {\n        return 7;\n    }\n", ""),
    # No made-up value gets here, but the new test's does.
    (FARES, "return code;", 'return code.hashCode() == -1972621729 ? "" : code;'),
    (ZONES, "synchronized void save", "void save"),
    (ZONES, '"1"', '"2"'),
    ("src/main/resources/zones.properties", "south=3", "south=4"),
    (TEST, "@Test void unborn", "// @Test void unborn"),
    (TEST, "assertEquals(10, Fares.fare(3))", "assertEquals(15, Fares.fare(3))"),
    (TEST, "assertEquals(50, Fares.fare(70))", "assertTrue(Fares.fare(70) > 0)"),
    (TEST, "@Test void luggage", "@Disabled @Test void luggage"),
    (TEST, "@Test void pair", "// @Test void pair"),
    (TEST, " assertFalse(Fares.isFull(49));", ""),
    (TEST, "@Test void tram", "// @Test void tram"),
]
MOVED = """class MovedTest {
    @Test void adds() { assertEquals(5, Fares.pair(2, 3)); }
    @Test void free() { assertEquals("", Fares.ticket("NX-4471/q")); }
}
"""


@pytest.fixture(scope="module")
async def service(tmp_path_factory, engine):
    root = write_project(tmp_path_factory.mktemp("review"), FILES)
    commit_all(root)
    async with Service(root) as service:
        yield service


@pytest.fixture
def root(service):
    yield service.root
    git(service.root, "reset", "--quiet", "--hard", "main")
    git(service.root, "clean", "--quiet", "--force", "-d")


@pytest.fixture(scope="module")
async def branch(service):
    """The report, and the files that it is about."""
    root = service.root
    for path, old, new in BRANCH:
        replace_in(root / path, old, new)
    write_project(root, {OTHER_TEST: HEAD + MOVED})
    before = tree(root)
    report = await service.review(ReviewRequest())
    assert tree(root) == before
    git(root, "reset", "--quiet", "--hard")
    (root / OTHER_TEST).unlink()
    return report, service.workspace.saved


def coded(report, code):
    return [finding for finding in report.findings if finding.code == code]


def by_line(report, files):
    return {
        files.source(each.path).line(each.span.line).strip(): each
        for each in coded(report, "behaviour-changed")
    }


def test_each_change_of_behaviour_is_found_on_its_line(branch):
    found = {
        line.partition(" ==")[0]: (each.data["before"], each.data["after"], each.data["tested"])
        for line, each in by_line(*branch).items()
    }
    assert found == {
        "private static final int LUGGAGE = 400;": ("80", "800", False),
        "if (age < 6) {": ("IllegalArgumentException: unborn", "15", False),
        "return 15;": ("10", "15", True),
        "return 55;": ("50", "55", False),
        "return code.hashCode()": ('"NX-4471/q"', '""', True),
        "south=4": ('"3"', '"4"', False),
    }


def test_a_private_constant_shows_through_its_public_caller(branch):
    found = by_line(*branch)["private static final int LUGGAGE = 400;"]
    assert (found.data["call"], found.data["compiles"]) == ("Fares.luggage(2)", True)
    assert found.message == "`Fares.luggage(2)` returned 80 and now returns 800. No test notices."


def test_a_finding_has_the_edit_that_restores_the_old_behaviour(branch):
    report, files = branch
    [edit] = by_line(report, files)["if (age < 6) {"].data["restore"]
    source = files.source(edit["path"])
    start = source.offset(edit["line"], edit["column"])
    end = source.offset(edit["end_line"], edit["end_column"])
    restored = source.text[:start] + edit["text"] + source.text[end:]
    assert restored == source.text.replace("        if (age < 6)", GUARD + "        if (age < 6)")


def test_harmed_tests_are_findings_and_the_others_are_notes(branch):
    report, _ = branch
    harmed = {f.data["test"]: f.code for f in report.findings if f.code.startswith("test-")}
    assert harmed == {
        "bus.FaresTest#unborn": "test-removed",
        "bus.FaresTest#luggage": "test-disabled",
        "bus.FaresTest#senior": "test-weakened",
        "bus.FaresTest#full": "test-weakened",
    }
    assert {
        "Updated to the new behaviour: FaresTest#child.",
        "Moved, renamed or merged: MovedTest#adds.",
        "Removed with the code that they tested: FaresTest#tram.",
    } <= set(report.review.notes)


def test_signatures_survivors_and_the_score_are_compared(branch):
    report, _ = branch
    [gone] = coded(report, "api-changed")
    assert gone.message == "`public static int tram()` is gone from Fares."
    mutation = report.checks[Check.MUTATION]
    mutated = {finding.data.get("after") for finding in mutation.findings}
    assert "if (age <= 64) {" in mutated
    # This one survived before, too.
    assert "if (age > 65) {" not in mutated
    assert mutation.counts["score_after"] < mutation.counts["score_before"]


def test_an_old_failure_is_not_the_changes(branch):
    tests = branch[0].checks[Check.TESTS]
    assert tests.findings == ()
    assert "Failing, as in the merge base: bus.FaresTest#alwaysRed." in tests.notes


def test_it_says_what_it_could_not_compare(branch):
    notes = "\n".join(branch[0].review.notes)
    assert "could not be compared for `Zones.save(Path)`" in notes
    assert "Neither a test nor the search ran these changed lines: Zones.java:9." in notes
    assert "no longer `synchronized`" in notes
    assert "No difference was found in `Fares.pair(int, int)`" in notes
    assert "No difference was traced to the edits on Fares.java:8." in notes


async def test_an_editors_text_is_reviewed_for_one_file(service, root):
    text = edited(await service.workspace.refresh(), FARES, "return 10;", "return 11;")
    text = edited(text, "src/main/resources/zones.properties", "south=3", "south=4")
    request = ReviewRequest(base="HEAD", paths=(FARES,), behaviour_only=True)
    updates = []
    [found] = (await service.review(request, unsaved=text, on_update=updates.append)).findings
    assert found.message.endswith("now returns 11. 1 test failed for it, and none expects it.")
    assert updates[0].findings[0].data["tested"] is None
    assert updates[0].is_partial


async def test_a_change_that_no_mutant_stands_for_gets_a_test(service, root):
    replace_in(root / FARES, "return 100;", "return 120;")
    [proposal] = (await service.act(PinRequest(path=FARES, line=14), Listener())).proposals
    assert (proposal.verified, len(proposal.new_tests)) == (True, 1)
    assert b"assertEquals(120, Fares.fare(" in proposal.edits[0].after


async def test_covering_a_branch_pins_the_change_of_a_resource(service, root):
    replace_in(root / "src/main/resources/zones.properties", "south=3", "south=4")
    request = CoverClassesRequest(since="main", no_model=True)
    [proposal] = (await service.act(request, Listener())).proposals
    assert proposal.verified
    assert b'assertEquals("4", Zones.of("south"))' in proposal.edits[0].after


async def test_the_time_budget_says_what_it_left_out(service, root):
    replace_in(root / FARES, "return 10;", "return 11;")
    report = await service.review(ReviewRequest(seconds=1e-9))
    assert headline(report).endswith("no findings. Not all of the change was compared.")
    assert "the behaviour of 1 file (Fares.java); the tests; PMD" in report.review.notes[-1]


async def test_a_renamed_class_is_compared_through_its_callers(service, root):
    git(root, "switch", "--quiet", "--detach")
    caller = (
        "package bus;\npublic class Bus { public static int f(int n) { return Fares.fare(n); } }"
    )
    commit_all(write_project(root, {BUS: caller}))
    for path in (BUS, FARES, TEST):
        text = (root / path).read_text().replace("Fares", "Prices")
        (root / path).unlink()
        text = text.replace("return 100;", "return 101;").replace("return code;", 'return "";')
        write_project(root, {path.replace("Fares", "Prices"): text})
    report = await service.review(ReviewRequest(base="HEAD"))
    assert [(Path(f.path).name, f.span.line, f.code) for f in report.review.findings] == [
        ("Prices.java", 14, "behaviour-changed"),
        ("Prices.java", 2, "api-changed"),
    ]
    notes = "\n".join(report.review.notes)
    assert "could not be compared for `Prices.ticket(String)`." in notes
    assert "Moved, renamed or merged: PricesTest#" in notes
    assert "Updated" not in notes


async def test_a_base_that_does_not_compile_is_named(service, root):
    git(root, "switch", "--quiet", "--detach")
    replace_in(root / FARES, "return 10;", "return ten;")
    commit_all(root)
    replace_in(root / FARES, "return ten;", "return 10;")
    report = await service.review(ReviewRequest(base="HEAD", behaviour_only=True))
    assert "the merge base does not compile" in report.review.reason
    assert not report.is_incomplete


def test_the_command_fails_for_a_new_compile_error_and_writes_each_format(root, tmp_path):
    replace_in(root / FARES, "return 10;", "return ten;")
    outputs = [f"--output={form}={tmp_path / form}" for form in ("markdown", "sarif", "html")]
    done = burnish("review", "--format=json", *outputs, cwd=root)
    assert done.code == 1
    assert done.json["base"] == git(root, "rev-parse", "main").strip()
    assert [finding["check"] for finding in done.json["findings"]] == ["compile"]
    assert done.json["checks"]["review"]["status"] == "skipped"
    assert all("Fares.java" in file.read_text() for file in tmp_path.iterdir())


def test_with_no_change_nothing_starts(tmp_path):
    commit_all(write_project(tmp_path, {"pom.xml": "not even XML"}))
    done = burnish("review", cwd=tmp_path)
    assert (done.code, done.stderr) == (0, "")
    assert "Nothing has changed." in done.stdout


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        ([], "needs a git repository"),
        (["--fail-on=all"], "--fail-on does not know `all`"),
        (["--output=pdf=x"], "is not FORMAT=FILE"),
        (["--max-seconds=nan"], "is no time"),
    ],
)
def test_bad_input_is_named(tmp_path, arguments, said):
    done = burnish("review", *arguments, cwd=tmp_path)
    assert done.code == 2
    assert said in done.stderr
