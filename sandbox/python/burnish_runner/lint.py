"""ruff: what it can fix safely is fixed, and the rest is reported."""

import json
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

from burnish_runner.protocol import Message


def answer(path: str, text: str, settings: str) -> Iterator[Message]:
    """`settings` is the project's pyproject.toml."""
    Path("pyproject.toml").write_text(settings)
    file = Path(path)
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(text)
    # A comment that silences a rule fixes nothing.
    check = ("check", "--ignore-noqa", "--exit-zero", "--output-format=json", path)
    _ruff(*check, "--fix")
    _ruff("format", path)
    findings = [
        {"code": each["code"] or "", "line": each["location"]["row"], "message": each["message"]}
        for each in json.loads(_ruff(*check))
    ]
    yield {"text": file.read_text(), "findings": findings}


def _ruff(*arguments: str) -> bytes:
    ruff = Path(sys.executable).with_name("ruff")
    return subprocess.run([ruff, *arguments], stdout=subprocess.PIPE, check=True).stdout
