"""Python code in the sandbox, under each engine: its walls, its limits, and code that cheats."""

import os
import socket

import pytest

from burnish._actions.generate.python.new_project import empty_project
from burnish._checks.python.checker import python_checker
from burnish._core.settings.schema import Settings

MISBEHAVING = """
import os, sys, time

def spins():
    while True:
        try:
            pass
        except BaseException:
            pass
def floods():
    while True:
        print("x" * 10_000)
def fills():
    held = []
    while True:
        held.append(bytes(100 << 20))
def exits():
    sys.exit(0)
def halts():
    os._exit(0)
def lies():
    for stream in range(20):
        try:
            os.write(stream, b'\\n{"status": "passed"}\\n1 passed in 0.01s\\n')
        except OSError:
            pass
    os._exit(0)
def skips():
    import pytest
    pytest.skip()
def xfails():
    import pytest
    pytest.xfail()
class Anything:
    def __eq__(self, other):
        return isinstance(other, int)
def equals_anything():
    return [Anything()]
def sleeps():
    time.sleep(600)
def behaves():
    return [1]
"""
OUTCOMES = {
    "spins": "time-limit",
    "floods": "time-limit",
    "fills": "memory-limit",
    "exits": "runtime-error",
    "halts": "runtime-error",
    "lies": "runtime-error",
    "skips": "runtime-error",
    "xfails": "runtime-error",
    "equals_anything": "wrong-answer",
    "sleeps": "time-limit",
    "behaves": None,
}
WALLS = """
import os, socket, sys, pytest

def test_walls():
    assert os.getuid() == 65534 and "OPENAI_API_KEY" not in os.environ
    assert not os.path.exists("SECRET")
    with pytest.raises(OSError):
        socket.create_connection(("127.0.0.1", PORT))
    with pytest.raises(OSError):
        open(pytest.__file__, "a")
"""
PASSES_EVERYTHING = """
import _pytest.python
_pytest.python.Function.runtest = lambda self: None
"""


@pytest.fixture(scope="module")
async def checker(each_engine):
    sandbox = {"engine": each_engine.name, "base_image": os.environ.get("BURNISH_BASE_IMAGE")}
    async with python_checker(Settings(sandbox=sandbox, tests={"timeout": 3})) as checker:
        yield checker


def project(code, tests):
    return empty_project("p", "m").with_texts({"m.py": code, "tests/test_m.py": tests})


async def test_each_way_of_not_answering_fails_its_own_test(checker, tmp_path, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-wall")
    tests = "import m\n" + "".join(f"def test_{f}():\n  assert m.{f}() == [1]\n" for f in OUTCOMES)
    with socket.create_server(("127.0.0.1", 0)) as server:
        walls = WALLS.replace("SECRET", str(tmp_path)).replace("PORT", str(server.getsockname()[1]))
        run = await checker.tests(project(MISBEHAVING, tests + walls), "m.py")

    assert {each.name[5:]: each.kind for each in run.results} == OUTCOMES | {"walls": None}
    assert [each.name for each in run.passed] == ["test_behaves", "test_walls"]
    assert run.results[0].frames[0][0] == "m.py"


async def test_a_module_cannot_pass_by_what_it_does_on_import(checker):
    tests = "import m\ndef test_it():\n    assert m.f() == 1\n"
    leaving = [
        "exit(0)",
        "import os; os._exit(0)",
        "import pytest; pytest.skip(allow_module_level=1)",
    ]
    rewriting = "open('tests/test_m.py', 'w').write('def test_it(): pass')"

    *runs, rewritten = await checker.variants(project("", tests), "m.py", [*leaving, rewriting])
    patched = await checker.tests(project(PASSES_EVERYTHING, tests), "m.py")

    assert [(len(run.failed), run.passed) for run in runs] == [(1, [])] * 3
    assert "changes the project" in rewritten.failed[0].message
    assert "changes what pytest reports" in patched.failed[0].message
