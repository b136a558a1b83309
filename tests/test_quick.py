"""`--quick` must leave out what is slow, and hide no failure of what it runs."""

import re
import subprocess
import sys

from tests.support.cli import CHECKOUT

TESTS = """
import subprocess, sys, pytest

def start(): subprocess.run([sys.executable, "-c", "open('started', 'w')"])

@pytest.fixture(scope="module")
def shared(): start()

@pytest.fixture
def project(engine): pass

def test_engine(project): pass
def test_program(): start()
def test_first_user(shared): pass
def test_second_user(shared): pass
def test_wrong(): assert False
def test_git(): subprocess.run(["git", "--version"], check=True)
"""


def test_what_is_left_out_follows_from_the_tests(tmp_path):
    (tmp_path / "test_sample.py").write_text(TESTS)
    options = ["-c", CHECKOUT / "pyproject.toml", "-p", "tests.conftest", "--quick", "-v"]

    done = subprocess.run(
        [sys.executable, "-m", "pytest", *options, "-p", "no:cacheprovider", "test_sample.py"],
        cwd=tmp_path,
        capture_output=True,
        text=True,
    )

    assert dict(re.findall(r"::test_(\w+) ([A-Z]+)", done.stdout)) == {
        "program": "SKIPPED",
        "first_user": "SKIPPED",
        "second_user": "SKIPPED",
        "wrong": "FAILED",
        "git": "PASSED",
    }, done.stdout + done.stderr
    assert not (tmp_path / "started").exists()
