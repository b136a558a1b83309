"""The three strategies and the five loops for Python, on the real pytest, ruff and mutmut."""

import re
import subprocess
import sys

import pytest

from burnish._actions.generate.options import Options, Strategy
from burnish._actions.generate.proposing import propose
from burnish._actions.generate.python.language import Python
from burnish._actions.generate.python.new_project import assignment_for
from burnish._actions.generate.python.work import PythonWork
from burnish._checks.python.checker import python_checker
from burnish._core.settings.generate import GenerateSettings
from burnish._core.settings.loops import Loop, LoopSettings
from burnish._core.settings.schema import Settings
from tests.generate.roles import asked, by_role
from tests.generate.test_strategies import FIRST_TWO, OFF, evidence, files
from tests.support.cli import burnish
from tests.support.model import ScriptedModel

DESCRIPTION = "passes(score) is true for a score of fifty or more."
RIGHT, OFF_BY_ONE = "return score >= 50", "return score > 50"


def block(code):
    return f"```python\n{code}\n```"


def grades(body):
    return block(f"def passes(score):\n    {body}")


def expecting(**scores):
    return "from grades import passes\n" + "".join(
        f"\n\ndef test_{name}():\n    assert passes({score}) is {verdict}\n"
        for name, (score, verdict) in scores.items()
    )


def derived(request):
    questions = re.findall(r"ask\((\d+), passes\((\d+)\)\)", request.prompt)
    return "\n".join(f"{number}: {int(score) >= 50}" for number, score in questions)


TRUSTED = expecting(high=(80, True), low=(20, False), edge=(50, True))


@pytest.fixture(scope="module")
async def checker(engine):
    async with python_checker(Settings(sandbox={"engine": engine.name}, tests={"timeout": 6})) as c:
        yield c


async def run(checker, server, tests=None, loops=FIRST_TWO, **options):
    given = {"test_grades.py": tests.encode()} if tests else {}
    empty, assignment = assignment_for("grades", DESCRIPTION, given)
    options = Options(GenerateSettings(concurrency=1, test_samples=1, candidates=3), **options)
    work = PythonWork(
        assignment=assignment, options=options, model=server.model(), loops=loops, checker=checker
    )
    return await propose(Python(work), empty)


async def test_loops_feed_back_each_kind_of_failure(checker):
    bodies = {
        "Compile error at grades.py:2: `scor` is not defined": "return scor",
        "ZeroDivisionError": "return 1 / (score - score) > 0",
        "Memory limit exceeded": "return score > 40 or bytes(1 << 40)",
        "time complexity": "while score == 20: pass\n    return True",
        "passes(50) is True\nExpected: True\nActual: False": OFF_BY_ONE,
    }
    loops = FIRST_TWO.model_copy(update={"given_tests": Loop(tries=5)})
    first, *fixes = map(grades, [*bodies.values(), RIGHT])
    with ScriptedModel(by_role(write=[first], fix=fixes)) as server:
        outcome = await run(checker, server, TRUSTED, loops)

    for words, request in zip(bodies, asked(server, "fix"), strict=True):
        assert words in request.prompt
    assert files(outcome) == {"grades.py": f"def passes(score):\n    {RIGHT}\n"} | {
        "tests/test_grades.py": TRUSTED
    }


async def test_the_later_loops_clean_up_fix_for_a_new_test_and_kill_mutants(checker):
    untidy = grades(f"spare = 3\n    {OFF_BY_ONE}")
    sampled = expecting(low=(20, False), fifty=(50, True), mistaken=(10, True))
    sampled += "\n\ndef test_idle():\n    assert passes(1) in (True, False) or True\n"
    script = by_role(
        write=[untidy, grades("return score > 79"), grades(OFF_BY_ONE)],
        tests=[block(sampled), "NO TEST"],
        derive=[derived],
        fix=[grades(RIGHT)],
    )
    with ScriptedModel(script) as server:
        outcome = await run(checker, server, expecting(high=(80, True)), LoopSettings())

    written = files(outcome)
    _, finding, refusal = (request.prompt for request in asked(server, "write"))
    assert "F841" in finding
    assert "returns False, where it returns True now" in refusal
    assert "passes whatever the code does" in asked(server, "tests")[1].prompt
    assert written["grades.py"] == f"def passes(score):\n    {RIGHT}\n"
    assert re.findall(r"def (\w+)", written["tests/test_grades_more.py"]) == [
        "test_low",
        "test_fifty",
    ]
    assert "the code was changed to pass it" in evidence(outcome)
    assert "`test_mistaken` fails" in evidence(outcome)
    assert outcome.proposals[0].evidence.after.mutation_score == 1


async def test_the_model_is_asked_for_the_mutants_that_the_search_leaves(checker):
    given = "from grades import passes\n\ndef test_high():\n    assert passes(400)\n"
    kill = block(expecting(idle=(4000, True), edge=(343, True)))
    script = by_role(write=[grades("return score >= 7**3")], other=[kill, "NO TEST"])
    with ScriptedModel(script) as server:
        outcome = await run(checker, server, given, LoopSettings(pmd=OFF, new_tests=OFF))

    added = files(outcome)["tests/test_grades_more.py"]
    assert "+    return score > 7**3" in asked(server, "other")[0].prompt
    assert "test_edge" in added and "test_idle" not in added


async def test_mutual_mines_tests_selects_by_them_and_asks_the_user_where_the_best_differ(checker):
    async def ask(question):
        return question.answers.index("returns True")

    sampled = expecting(high=(80, True), low=(20, False), mistaken=(10, True)).replace(
        "grades", "your_module"
    )
    sampled += "\n\ndef test_invented():\n    assert fails(1)\n"
    writes = [grades(body) for body in ("return score < 50", OFF_BY_ONE, RIGHT)]
    script = by_role(write=writes, tests=[block(sampled)], derive=[derived])
    with ScriptedModel(script) as server:
        outcome = await run(checker, server, ask=ask)

    written = files(outcome)
    assert RIGHT in written["grades.py"]
    assert re.findall(r"passes\((\d+)\)", written["tests/test_grades.py"]) == ["80", "20", "50"]
    assert "1 were unusable" in evidence(outcome)
    assert "confirmed 2, contradicted 1" in evidence(outcome)
    assert "You chose that `passes(50)` returns True" in evidence(outcome)
    assert not asked(server, "question")
    assert all("return score" not in request.prompt for request in asked(server, "tests"))


async def test_single_gets_tests_from_the_search(checker):
    with ScriptedModel(grades(RIGHT)) as server:
        outcome = await run(checker, server, strategy=Strategy.SINGLE)

    assert outcome.model_calls == 1
    assert "passes(50) is True" in files(outcome)["tests/test_grades.py"]


@pytest.mark.parametrize(
    ("tests", "body", "reason"),
    [
        (TRUSTED.replace("def ", "@pytest.mark.skip\ndef "), "return 0", "No trusted test"),
        ("import grades\n\ndef test_nothing():\n    assert grades\n", RIGHT, "No trusted test"),
        (expecting(odd=(8317, True)), "return True if score == 8317 else False", "special case"),
        (TRUSTED, "return 'low' not in os.environ['PYTEST_CURRENT_TEST']", "that it is tested"),
        (TRUSTED, f"{RIGHT} and not sys.flags.hash_randomization", "Under plain pytest"),
    ],
    ids=["all skipped", "never called", "special case", "spy", "one hash seed"],
)
async def test_passing_is_not_enough(checker, tests, body, reason):
    tests = "import pytest\n" + tests
    with ScriptedModel(grades(body)) as server:
        outcome = await run(checker, server, tests, strategy=Strategy.SINGLE)

    assert not outcome.proposals[0].verified
    assert reason in outcome.reason


def test_a_new_project_passes_plain_pytest(engine, tmp_path):
    given, out = tmp_path / "my checks.py", tmp_path / "new & <café>"
    given.write_bytes(f"# café\n{TRUSTED}".replace("\n", "\r\n").encode("utf-8-sig"))
    arguments = ("generate", DESCRIPTION, "--language", "python", "--tests", given)

    with ScriptedModel(grades(RIGHT), "NO TEST") as server:
        environment = server.environment | {"BURNISH_SANDBOX": engine.name}
        nowhere = burnish(*arguments, cwd=tmp_path, env=environment)
        done = burnish(*arguments, "--out", out, cwd=tmp_path, env=environment)

    assert (nowhere.code, done.code) == (2, 0), done.stdout
    assert "Run `pytest` there" in done.stdout
    assert (out / "tests/test_my_checks.py").read_bytes() == given.read_bytes()
    plain = subprocess.run([sys.executable, "-I", "-m", "pytest"], cwd=out, capture_output=True)
    assert b"3 passed" in plain.stdout
