import subprocess
import sys

import pytest

ASK = """
import asyncio, types
from burnish._cli.questions import ask_user

print(asyncio.run(ask_user(types.SimpleNamespace(text="Which?", answers=("a", "b")))))
"""


@pytest.mark.parametrize(("mode", "chosen"), [("r", "1"), ("a", "None")])
def test_input_that_cannot_be_read_leaves_a_question_to_the_model(tmp_path, mode, chosen):
    typed = tmp_path / "typed"
    typed.write_text("2\n")
    with typed.open(mode) as stdin:
        said = subprocess.check_output([sys.executable, "-c", ASK], stdin=stdin, timeout=120)
    assert said.decode().strip() == chosen
