"""Python replies, tests and names, in the forms that models and users give them."""

import pytest

from burnish._actions.generate.python.expectations import blanked, same_value
from burnish._actions.generate.python.new_project import assignment_for
from burnish._actions.generate.python.objections import special_cases
from burnish._actions.generate.python.reading import files_of_tests, read_module
from burnish._actions.generate.python.work import PythonAssignment, Stub
from burnish._core.errors import UsageError
from burnish._core.snapshot import Snapshot
from burnish._llm.errors import ReplyError
from burnish._llm.model import Reply
from burnish._syntax.python.cases import joined, split_tests
from burnish._syntax.python.source import parse, undefined_names

CODE = "def f(x):\n    return x\n"
HEAD = "import re\n\n\ndef helper():\n    return 1\n\n\n"
STUB = Stub("f", f'{HEAD}def f(x):\n    """Gives x."""\n', HEAD)


def read(reply, stub=None):
    return read_module(PythonAssignment(start=Snapshot({}), module="m", stub=stub), Reply(reply))


@pytest.mark.parametrize(
    "reply",
    [
        f"Here it is:\n```python\n{CODE}```\nAnd its use:\n```python\nprint(f(1))\n```",
        f"```py\n{CODE}\n# Example\nresult = f(1)\nprint(result)\nassert f(2) == 2\n```",
        f"```\n{CODE}\nif __name__ == '__main__':\n    f(1)\n```",
        f"```python\nimport pytest\n{CODE}\ndef test_f():\n    assert f(1)\ntest_f()\n```",
        f"It was:\n```python\ndef f(x):\n    return 0\n```\nNow:\n```python\n{CODE}",
        f"Sure.\n\n{CODE}\nThat's all there is to it.",
        "```python\r\n  def f(x):\r\n      return x\r\n```\n```python\ndef test_f(): pass\n```",
    ],
)
def test_only_the_module_is_taken_from_a_reply(reply):
    assert read(reply) == CODE


def test_what_the_code_sets_up_for_itself_stays():
    code = f"{CODE}T = {{}}\nfor i in range(3):\n    T[i] = f(i)\ng = f\ndef h():\n    return T\n"

    assert read(f"```python\n{code}```") == code


@pytest.mark.parametrize(
    "code", ["    return x\n", f"import re\ndef helper():\n    return 2\n{CODE}", CODE]
)
def test_a_stub_keeps_its_helpers(code):
    written = read(f"```python\n{code}```", STUB)

    assert written.startswith(HEAD)
    assert STUB.own_part(written) == CODE


def test_missing_imports_are_added_and_slips_are_not_taken_for_them():
    text = read("```python\ndef f(x: List):\n    return math.sqrt(Counter(reduce(x))) + count\n```")

    assert "from collections import Counter\n" in text
    assert [name.id for name in undefined_names(parse(text))] == ["count"]


@pytest.mark.parametrize(
    "reply", ["I cannot.", "```python\nprint(1)\n```", "```java\nclass A {}\n```"]
)
def test_a_reply_with_no_code_is_sent_back(reply):
    with pytest.raises(ReplyError):
        read(reply)


@pytest.mark.parametrize("text", ["x = " + "1+" * 5000 + "1", "(" * 500, "\0", "return 1"])
def test_what_the_compiler_cannot_take_is_a_syntax_error(text):
    with pytest.raises(SyntaxError):
        parse(text)


def test_tests_come_apart_and_meet_the_real_code():
    reply = (
        "```python\nfrom solution import f\ndef f(x):\n    return 7\nN = 1\nSPARE = 2\n"
        "class TestF:\n    def test_one(self):\n        assert f(N) == pytest.approx(1)\n"
        "def test_cut_off():\n    assert f("
    )

    [text] = files_of_tests(reply)

    assert joined(split_tests(text, "m", {"f"}), "m", {"f"}).split("\n\n\n") == [
        "import pytest\nfrom m import f",
        "N = 1",
        "def test_one():\n    assert f(N) == pytest.approx(1)\n",
    ]


@pytest.mark.parametrize(
    ("body", "code", "answer"),
    [
        ("assert f(3) == 7, 'is 7'  # 7", "ask(1, f(3))", "7.0"),
        ("want = ['a']; assert want == f(3)", "ask(1, f(3))", '["a"]'),
        ("assert not f(3)", "ask(1, bool(f(3)))", "false"),
        ("assert f(3) == pytest.approx(0.1)", "ask(1, f(3))", "0.1000000001"),
        ("with pytest.raises(ValueError): f(3)", "ask(1, f(3))", "raises ValueError"),
    ],
)
def test_the_input_stays_and_the_answer_goes(body, code, answer):
    blank = blanked(f"def test_gives_7():\n    {body}", {"f"}, 1)

    assert blank.code == code
    assert same_value(blank.expected[1], answer)
    assert not same_value(blank.expected[1], "8")


@pytest.mark.parametrize(
    ("body", "is_special"),
    [
        ("if s == 'XIV': return 14", True),
        ("return {'XIV': 14}[s]", True),
        ("return {'XIV': 14, 'XC': 90}[s]", False),
        ("if s == '': return 0", False),
        ("if s == 'nulla': return 0", False),
    ],
)
def test_a_special_case_is_told_from_a_table_and_a_rule(body, is_special):
    tests = parse("assert f('XIV') == 14\nassert f('') == 0\nassert f('nulla') == 0")

    found = special_cases(parse(f"def f(s):\n    {body}"), [tests], "nulla is zero. f('XIV') is 14")

    assert any(found) is is_special


@pytest.mark.parametrize(
    ("folder", "description", "module"),
    [
        ("roman-numerals", "Parses them.", "roman_numerals"),
        ("out", "A module roman.py", "roman"),
        ("pytest", "In conftest.py", "solution"),
        ("json", "", "solution"),
        ("2048", "", "solution"),
    ],
)
def test_the_module_shadows_nothing(folder, description, module):
    assert assignment_for(folder, description, {})[1].module == module


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("class GradesTest {}", "line 1 is not Python"),
        ("import grades", "hold no test"),
        ("import statistics\ndef test_it(): pass", "no module that could be written"),
        ("import grades, numpy\ndef test_it(): pass", "grades and numpy"),
    ],
)
def test_tests_that_cannot_serve_are_refused(text, message):
    with pytest.raises(UsageError, match=message):
        assignment_for("p", "", {"given.py": text.encode()})
