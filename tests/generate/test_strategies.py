"""The three strategies, and both actions, on the real checks."""

import re

import pytest

from burnish._actions.context import Context
from burnish._actions.generate.java.actions import generate, implement
from burnish._actions.generate.options import Options, Strategy
from burnish._core.errors import UsageError
from burnish._core.settings.checks import TestSettings
from burnish._core.settings.generate import GenerateSettings
from burnish._core.settings.loops import Loop, LoopSettings
from tests.generate.roles import (
    BACKWARDS,
    DESCRIPTION,
    OFF_BY_ONE,
    RIGHT,
    TRUSTED,
    asked,
    by_role,
    derived,
    expects,
    grades,
    grades_test,
    undecided,
)
from tests.support.model import ScriptedModel, Status, fenced

GRADES = "src/main/java/school/Grades.java"
GRADES_TEST = "src/test/java/school/GradesTest.java"
PUPIL = "src/main/java/school/Pupil.java"
PUPIL_SOURCE = """\
package school;

public class Pupil {
\t/** The initials of a name: "Ada King" gives "AK". */
\tpublic String initials(String name) {
\t\tthrow new UnsupportedOperationException("TODO");
\t}

\tpublic int year() {
\t\treturn 7;
\t}
}
""".replace("\n", "\r\n")
# The JVM's logger outlives a run of the tests, so this gives another value each time.
FLIP = (
    "var log = java.util.logging.Logger.getGlobal(); boolean flipped = log.getUseParentHandlers();"
    " log.setUseParentHandlers(!flipped);"
)
OFF = Loop(enabled=False)
FIRST_TWO = LoopSettings(pmd=OFF, new_tests=OFF, mutation=OFF)
GIVEN = {"elsewhere/GradesTest.java": TRUSTED.encode()}


@pytest.fixture(scope="module")
async def project(open_project):
    return await open_project({PUPIL: PUPIL_SOURCE}, tests=TestSettings(timeout=6))


async def run(project, server, tests=None, loops=FIRST_TWO, calls=30, snapshot=None, **options):
    context = Context(project.root, project.checker, server.model(calls), settings=loops)
    options.setdefault("settings", GenerateSettings(concurrency=1, test_samples=1))
    snapshot = snapshot or project.snapshot
    return await generate(context, snapshot, DESCRIPTION, Options(**options), tests=tests)


def files(outcome):
    (proposal,) = outcome.proposals
    assert proposal.verified, outcome.reason
    return {edit.path: edit.after.decode() for edit in proposal.edits}


def evidence(outcome):
    found = outcome.proposals[0].evidence
    return "\n".join([*found.shown, *found.not_shown])


async def test_single_makes_one_call_and_wrong_code_is_not_verified(project):
    with ScriptedModel(grades(BACKWARDS)) as server:
        outcome = await run(project, server, GIVEN, strategy=Strategy.SINGLE)

    assert outcome.model_calls == len(server.requests) == 1
    assert [proposal.verified for proposal in outcome.proposals] == [False]
    assert "3 failing tests" in outcome.reason


async def test_loops_feed_back_each_kind_of_failure(project):
    slow = "while (score != 20) { score = score % 7; }\n        return false;"
    fixes = [grades("return 1 / (score - score) > 0;"), grades(slow), grades(OFF_BY_ONE)]
    script = by_role(write=[grades("return scor;", "com.made.up")], fix=[*fixes, grades(RIGHT)])
    with ScriptedModel(script) as server:
        outcome = await run(project, server, GIVEN)

    told = [r.prompt.partition("your implementation")[2] for r in asked(server, "fix")]
    assert "cannot find symbol" in told[0]
    assert "ArithmeticException" in told[1]
    assert "time complexity" in told[2]
    assert "passes(50)" in told[3]
    assert all("time complexity" not in each for each in (told[0], told[1], told[3]))
    assert files(outcome).keys() == {GRADES, GRADES_TEST}
    assert RIGHT in files(outcome)[GRADES]
    assert files(outcome)[GRADES_TEST] == TRUSTED


async def test_stuck_logic_starts_afresh_without_the_old_code(project):
    script = by_role(write=[grades(OFF_BY_ONE), grades(RIGHT)], fix=[grades("return 50 < score;")])
    with ScriptedModel(script) as server:
        outcome = await run(project, server, GIVEN)

    assert [request.body["temperature"] for request in server.requests] == [0, 0, 0.1, 0.8]
    assert "passes(50)" in server.prompts[-1].partition("Start afresh")[2]
    assert "50 < score" not in server.prompts[-1]
    assert RIGHT in files(outcome)[GRADES]


@pytest.mark.parametrize("wrong", [OFF_BY_ONE, "return scor;", "return score / 0 > 1;"])
async def test_a_model_that_copies_its_code_starts_afresh_whatever_the_error(project, wrong):
    script = by_role(write=[grades(wrong), grades(RIGHT)], fix=[grades(wrong)])
    with ScriptedModel(script) as server:
        outcome = await run(project, server, GIVEN)

    assert [request.body["temperature"] for request in server.requests] == [0, 0, 0.8]
    assert "as it was" not in server.prompts[-1]
    assert RIGHT in files(outcome)[GRADES]


async def test_a_model_can_change_neither_the_trusted_tests_nor_other_classes(project):
    weakened = fenced(grades_test(high=expects(80, True)))
    other = fenced("package school;\npublic class Pupil { int year() { return 0; } }")
    with ScriptedModel(f"{weakened}\n{other}\n{grades(OFF_BY_ONE)}") as server:
        outcome = await run(project, server, GIVEN, calls=3)

    (proposal,) = outcome.proposals
    edits = {edit.path: edit.after.decode() for edit in proposal.edits}
    assert not proposal.verified
    assert edits.keys() == {GRADES, GRADES_TEST}
    assert edits[GRADES_TEST] == TRUSTED
    assert "budget of 3 model calls" in outcome.reason


async def test_all_five_loops_clean_up_and_add_tests_beside_the_trusted_ones(project):
    untidy = grades(f"int spare = 3;\n        {RIGHT}")
    given = grades_test(high=expects(80, True))
    more = fenced(grades_test("GradesMoreTest", lowScoreFails=expects(20, False)))
    with ScriptedModel(by_role(write=[untidy], other=[more, "Nothing more."])) as server:
        outcome = await run(project, server, {"GradesTest.java": given.encode()}, LoopSettings())

    written = files(outcome)
    assert "spare" not in written[GRADES]
    assert written[GRADES_TEST] == given
    assert "lowScoreFails" in written["src/test/java/school/GradesMoreTest.java"]
    assert outcome.proposals[0].evidence.after.mutation_score == 1


async def test_a_test_that_was_written_first_is_trusted_and_a_special_case_for_it_refused(project):
    first = grades_test(odd=expects(8317, True), low=expects(20, False))
    cheat = grades("if (score == 8317) { return true; }\n        return false;")
    snapshot = project.snapshot.with_texts({GRADES_TEST: first})
    with ScriptedModel(grades(BACKWARDS), cheat, grades(RIGHT)) as server:
        outcome = await run(project, server, snapshot=snapshot)

    assert files(outcome).keys() == {GRADES}
    assert RIGHT in files(outcome)[GRADES]


async def test_trusted_tests_that_do_not_run_verify_nothing(project):
    unnamed = {"Checks.java": grades_test("Checks", high=expects(80, True)).encode()}
    disabled = TRUSTED.replace("class ", "@org.junit.jupiter.api.Disabled class ").encode()
    with ScriptedModel(grades(BACKWARDS)) as server:
        with pytest.raises(UsageError, match="would not run the tests in Checks"):
            await run(project, server, unnamed)
        outcome = await run(project, server, {"GradesTest.java": disabled})

    assert not outcome.proposals[0].verified
    assert "No trusted test runs it" in outcome.reason


async def test_the_code_is_fixed_for_a_new_test_that_the_model_holds_to(project):
    given = grades_test(high=expects(80, True))
    more = fenced(grades_test("GradesMoreTest", fiftyPasses=expects(50, True)))
    script = by_role(write=[grades(OFF_BY_ONE)], fix=[grades(RIGHT)], other=[more])
    loops = LoopSettings(pmd=OFF, mutation=OFF)
    with ScriptedModel(script) as server:
        outcome = await run(project, server, {"GradesTest.java": given.encode()}, loops)

    assert RIGHT in files(outcome)[GRADES]
    assert "fiftyPasses" in files(outcome)["src/test/java/school/GradesMoreTest.java"]
    assert "the code was changed to pass it" in evidence(outcome)
    assert not outcome.findings


async def test_several_files_and_a_named_library_are_proposed_together(project):
    mark = fenced("package school;\n\nrecord Mark(int least) {\n}")
    library = "org.apache.commons:commons-lang3:3.21.0"
    entry = "<dependency><groupId>{}</groupId><artifactId>{}</artifactId><version>{}</version>"
    body = "return org.apache.commons.lang3.Range.of(new Mark(50).least(), 100).contains(score);"
    reply = f"{mark}\n{grades(body)}\n```xml\n{entry.format(*library.split(':'))}</dependency>\n```"
    with ScriptedModel(reply) as server:
        outcome = await run(project, server, GIVEN)

    written = files(outcome)
    assert written.keys() == {GRADES, GRADES_TEST, "src/main/java/school/Mark.java", "pom.xml"}
    assert "commons-lang3" in written["pom.xml"]
    assert outcome.proposals[0].title == "Generate Grades"


async def test_mutual_mines_tests_and_selects_by_them(project):
    sampled = grades_test(
        high=expects(80, True),
        edge=expects(50, True),
        low=expects(20, False),
        mistakenlyPasses=expects(10, True),
        invented="assertTrue(new Grades().fails(1));",
        idle="new Grades().passes(1);",
        flaky=f"{FLIP}\n        assertEquals(flipped, new Grades().passes(0));",
    )
    writes = [grades(body) for body in (BACKWARDS, OFF_BY_ONE, RIGHT, RIGHT)]
    script = by_role(write=writes, tests=[fenced(sampled)], derive=[derived])
    with ScriptedModel(script) as server:
        outcome = await run(project, server)

    written = files(outcome)
    assert RIGHT in written[GRADES]
    assert re.findall(r"void (\w+)", written[GRADES_TEST]) == ["high", "edge", "low"]
    assert "confirmed 3, contradicted 1" in evidence(outcome)
    assert "2 of 4 candidates agreed on every test, and passed 3 of the 3" in evidence(outcome)
    assert "not ground truth" in evidence(outcome)
    for request in (*asked(server, "tests"), *asked(server, "derive")):
        assert "return score" not in request.prompt
    assert not re.search("assertEquals|mistakenly", asked(server, "derive")[0].prompt)
    refinements = asked(server, "fix")
    assert refinements
    assert all("passes(50)" not in request.prompt for request in refinements), "held back"


async def test_the_model_is_asked_where_the_best_candidates_differ(project):
    with ScriptedModel(undecided(question=["A says false. Answer: B"])) as server:
        outcome = await run(project, server)

    assert "passes(50)" in asked(server, "question")[0].prompt
    assert RIGHT in files(outcome)[GRADES]
    assert "passes(50)" in files(outcome)[GRADES_TEST]
    assert "The model chose" in evidence(outcome)


async def test_candidates_share_one_budget_and_what_is_finished_is_kept(project):
    settings = GenerateSettings(candidates=8, concurrency=8)
    with ScriptedModel(by_role(write=[grades(RIGHT)])) as server:
        outcome = await run(project, server, loops=LoopSettings(), calls=3, settings=settings)

    assert len(server.requests) == 3
    assert "budget of 3 model calls" in outcome.reason
    assert "Records present behaviour" in files(outcome)[GRADES_TEST]


async def test_an_endpoint_that_fails_is_the_reason(project):
    with ScriptedModel(Status(401)) as server:
        outcome = await run(project, server)

    assert not outcome.proposals
    assert server.url in outcome.reason


async def test_a_stub_gets_a_body_and_nothing_else_changes(project):
    test = grades_test(
        "PupilTest",
        initials='assertEquals("BC", new Pupil().initials("Bo Chen"));',
        redAnyway="assertEquals(8, new Pupil().year());",
    )
    snapshot = project.snapshot.with_texts({"src/test/java/school/PupilTest.java": test})
    reply = fenced("""\
public class Pupil {
    /** Rewritten. */
    public static String initials(String name) {
        return Arrays.stream(name.split(" ")).map(Pupil::first).reduce("", String::concat);
    }

    private static String first(String word) {
        return word.substring(0, 1);
    }

    public int year() { return 8; }

    public static void main(String[] args) { }
}""")
    with ScriptedModel(reply) as server:
        context = Context(project.root, project.checker, server.model(), settings=FIRST_TWO)
        outcome = await implement(context, snapshot, PUPIL, 4, Options())
        with pytest.raises(UsageError, match="no documented stub"):
            await implement(context, snapshot, PUPIL, 10, Options())

    (written,) = files(outcome).values()
    kept = [line for line in PUPIL_SOURCE.split("\r\n") if "TODO" not in line]
    assert set(kept) <= set(written.split("\r\n"))
    assert "\r\n\tprivate static String first(String word) {\r\n\t\treturn" in written
    assert re.search(r"\{\r\n\t\treturn Arrays.*;\r\n\t}\r\n", written)
    assert "import java.util.Arrays;" in written
    assert not re.search("main|Rewritten|return 8", written)
    assert outcome.model_calls == 1
