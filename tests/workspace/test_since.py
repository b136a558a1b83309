"""`check --since` reports what a change brought about, on whichever lines that shows."""

import pytest

from burnish._core.findings import Check
from burnish._service import shards
from burnish._service.checking import run_checks
from burnish._service.requests import CheckRequest
from burnish._service.workspace import Workspace
from tests.support.git import commit_all, git
from tests.support.projects import quick_pom, write_project

RATES, GUARD = "src/main/java/Rates.java", "src/main/java/Guard.java"
RATES_TEST, GUARD_TEST = "src/test/java/RatesTest.java", "src/test/java/GuardTest.java"
CASES = "src/test/resources/cases.csv"
JUNIT = """import static org.junit.jupiter.api.Assertions.*;
import org.junit.jupiter.api.*;
import org.junit.jupiter.params.*;
import org.junit.jupiter.params.provider.*;
"""
FILES = {
    "pom.xml": quick_pom(),
    RATES: """class Rates {
    static int twice(int n) {
        int one = n;
        String.valueOf(one);
        return n + n;
    }
    static boolean isLarge(int n) {
        return n >= 10;
    }
    static int untested(int n) {
        int spare = n;
        return n;
    }
    static void check(boolean ok) {
        if (!ok) {
            Guard.refuse();
        }
    }
}
""",
    GUARD: """class Guard {
    static void refuse() {
        throw new IllegalStateException();
    }
    static int limit() {
        return 7;
    }
}
""",
    RATES_TEST: JUNIT
    + """class RatesTest {
    @Test void twice() { assertEquals(6, Rates.twice(3)); }
    @Test void check() { Rates.check(true); }
    @ParameterizedTest @CsvFileSource(resources = "/cases.csv")
    void large(int n, boolean is) { assertEquals(is, Rates.isLarge(n)); }
}
""",
    GUARD_TEST: JUNIT + "class GuardTest { @Test void t() { assertEquals(7, Guard.limit()); } }",
    CASES: "1,false\n10,true\n20,true\n",
}
TWICE_TEST = "@Test void twice() { assertEquals(6, Rates.twice(3)); }"


@pytest.fixture(scope="module")
async def committed(tmp_path_factory, engine):
    root = write_project(tmp_path_factory.mktemp("since"), FILES)
    commit_all(root)
    async with Workspace(root) as workspace:
        yield workspace


@pytest.fixture
def project(committed):
    yield committed
    git(committed.root, "reset", "--quiet", "--hard", "main")
    git(committed.root, "clean", "--quiet", "-fd")


def edit(project, path, old, new=""):
    text = (project.root / path).read_text()
    assert old in text
    (project.root / path).write_text(text.replace(old, new))


async def since(project, ref="main", progress=lambda _: None, **options):
    await project.refresh()
    return await run_checks(project, CheckRequest(since=ref, **options), progress)


def found(report):
    return [(each.path, each.span.line, each.code) for each in report.findings]


@pytest.mark.parametrize(
    ("change", "expected"),
    [
        ((RATES, "        String.valueOf(one);\n"), [(RATES, 3, "UnusedLocalVariable")]),
        ((RATES_TEST, TWICE_TEST), [(RATES, 5, "uncovered")] * 2),
        (
            (RATES_TEST, "@Test void twice", "@Disabled @Test void twice"),
            [(RATES, 5, "uncovered")] * 2,
        ),
        (
            (RATES_TEST, "assertEquals(6, Rates.twice(3))", "Rates.twice(3)"),
            [(RATES, 5, "survived")] * 2,
        ),
        ((CASES, "10,true\n"), [(RATES, 8, "survived")]),
        # The test gets to the emptied method only under the mutant.
        (
            (GUARD, "        throw new IllegalStateException();\n", "// Later.\n"),
            [(RATES, 15, "survived")],
        ),
        (
            (
                "pom.xml",
                "</argLine>",
                "</argLine><excludes><exclude>GuardTest</exclude></excludes>",
            ),
            [(GUARD, 6, "uncovered")],
        ),
        ((RATES, "class Rates {", "// Moves every line.\nclass Rates {"), []),
    ],
    ids=["line", "test", "disabled", "weakened", "resource", "callee", "build", "comment"],
)
async def test_what_an_edit_brings_about_on_other_lines(project, change, expected):
    edit(project, *change)
    assert found(await since(project)) == expected


async def test_a_deleted_file_counts_and_only_its_mutants_run(project):
    (project.root / GUARD_TEST).unlink()
    edit(project, RATES, "class Rates {", "// Moves every line.\nclass Rates {")
    steps = []
    assert found(await since(project, progress=steps.append)) == [(GUARD, 6, "uncovered")]
    assert all(step.total == 1 for step in steps if step.title == "Testing mutants")


async def test_an_old_survivor_counts_only_once_no_test_reaches_it(project):
    git(project.root, "switch", "--quiet", "--detach")
    edit(project, GUARD_TEST, "assertEquals(7, Guard.limit())", "Guard.limit()")
    commit_all(project.root)
    edit(project, GUARD_TEST, "Guard.limit();", "Guard.limit(); Guard.limit();")
    assert found(await since(project, "HEAD")) == []
    edit(project, GUARD_TEST, "Guard.limit();")
    assert found(await since(project, "HEAD")) == [(GUARD, 6, "uncovered")]


async def test_old_findings_do_not_come_back_in_a_renamed_file(project):
    git(project.root, "mv", RATES, "src/main/java/Prices.java")
    assert found(await since(project)) == []


async def test_shards_merge_to_the_unsharded_report(project):
    edit(project, RATES_TEST, TWICE_TEST)
    edit(project, GUARD, "return 7;", "return 7 + 0;")
    parts = [await since(project, shard=(index, 2)) for index in (1, 2)]
    whole = await since(project)
    assert shards.merge(parts).to_json() == whole.to_json()
    counts = whole.checks[Check.MUTATION].counts
    assert (counts["total"], counts["killed"], counts["uncovered"]) == (3, 1, 2)


async def test_a_merge_base_that_does_not_compile_is_named(project):
    git(project.root, "switch", "--quiet", "--detach")
    edit(project, GUARD, "return 7;", "return 7")
    commit_all(project.root)
    edit(project, GUARD, "return 7", "return 7;")
    report = await since(project, "HEAD")
    assert found(report) == []
    assert "merge base could not be checked" in report.checks[Check.PMD].notes[0]
