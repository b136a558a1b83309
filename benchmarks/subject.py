"""A private copy of the project under measurement, and Burnish running on it."""

import contextlib
import json
import os
import random
import secrets
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import AsyncIterator, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import psutil

from burnish._core.folders import cache_folder, project_key
from burnish._syntax.source import Member, parse

sys.path.insert(0, str(Path(__file__).parents[1]))
from tests.support.lsp import Editor

# An installed package has its bytecode.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)


@dataclass(frozen=True)
class Subject:
    root: Path
    # The file that is edited.
    path: str

    @property
    def class_name(self) -> str:
        java = parse((self.root / self.path).read_text())
        assert java.main_type
        return java.binary_name(java.main_type)

    def methods(self, count: int) -> list[str]:
        """A seeded sample of the file's methods, repeated if it has too few."""
        methods = parse((self.root / self.path).read_text()).methods
        keys = [method.key for method in methods if method.kind == "method" and method.body]
        random.Random(0).shuffle(keys)
        return (keys * count)[:count]

    def forget_results(self) -> None:
        (cache_folder() / "results" / project_key(self.root)).unlink(missing_ok=True)
        shutil.rmtree(cache_folder() / "own-build", ignore_errors=True)

    def check(self, *arguments: str) -> tuple[float, dict[str, Any]]:
        """The seconds that `burnish check` takes, and its report."""
        command = [Path(sys.executable).with_name("burnish"), "check", "--format=json", *arguments]
        started = time.monotonic()
        done = subprocess.run(command, cwd=self.root, capture_output=True, text=True, check=False)
        seconds = time.monotonic() - started
        if done.returncode > 1:
            sys.exit(f"burnish check failed: {done.stdout[-2000:]}{done.stderr[-2000:]}")
        return seconds, json.loads(done.stdout)

    @contextlib.asynccontextmanager
    async def editor(self) -> AsyncIterator[Editor]:
        """The language server, idle, with the file open. The file is put back afterwards."""
        original = (self.root / self.path).read_bytes()
        state = {"XDG_STATE_HOME": str(self.root.parent / "state")}
        try:
            async with Editor(self.root, environment=state) as editor:
                editor.open(self.path)
                await editor.idle()
                yield editor
        finally:
            (self.root / self.path).write_bytes(original)


@contextlib.contextmanager
def copy_of(project: Path, path: str) -> Iterator[Subject]:
    with tempfile.TemporaryDirectory() as scratch:
        root = Path(scratch, project.resolve().name)
        shutil.copytree(project, root, ignore=shutil.ignore_patterns("target"), symlinks=True)
        subject = Subject(root, path)
        yield subject
        subject.forget_results()


def with_statement(text: str, method: str, statement: str | None = None) -> str:
    """By default a statement that no cache has seen, and that changes no result."""
    member: Member | None = parse(text).member(method)
    assert member and member.body
    start = member.body.start_byte + 1
    statement = statement or f"Long.hashCode({secrets.randbits(60)}L);"
    return f"{text[:start]} {statement}{text[start:]}"


def processes_of(editor: Editor) -> list[psutil.Process]:
    """Under Docker the JVMs are not among them."""
    server = psutil.Process(editor.process.pid)
    return [server, *server.children(recursive=True)]


def megabytes_of(editor: Editor) -> float:
    total = 0
    for process in processes_of(editor):
        with contextlib.suppress(psutil.NoSuchProcess):
            total += process.memory_info().rss
    return total / 1e6
