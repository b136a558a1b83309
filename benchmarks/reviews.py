"""Looks for a differing call in real commits, as `burnish review` does, with their tests withheld.

Each line of the list has a label (`fix` or `refactoring`), a project, a commit, and the commit that
lends its build files. Those run on this machine. Every call that is found is then compiled, and run
on both versions in a plain JVM. A run goes on from where `--results` ends.
"""

import argparse
import asyncio
import json
import subprocess
import sys
import tempfile
import time
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from commits import files_at, snapshot_of

from burnish._actions.review.behaviour import BehaviourChange, BehaviourSearch
from burnish._actions.review.versions import files_of, main_compiles
from burnish._actions.review.wording import behaviour_message
from burnish._build.describe import describe
from burnish._checks.checker import Checker
from burnish._checks.since.change import Change
from burnish._core.progress import no_progress
from burnish._core.settings.loading import load_settings
from burnish._core.snapshot import Snapshot
from burnish._sandbox.engines import choose_engine

sys.path.insert(0, str(Path(__file__).parents[1]))
from tests.support.shown_calls import wrong_claims

TARGET_FIXES = 0.8
# The folder to take as the project, and the files that its lent build cannot compile.
PROJECTS = {
    "jsoup": ("", ["**/Fuzz*.java", "**/ProxyTest.java", "src/test/java11/**"]),
    "gson": ("gson", ["**/EnumWithObfuscatedTest.java"]),
}


class Commit(NamedTuple):
    label: str
    project: str
    name: str
    build: str


async def review(checker: Checker, before: Snapshot, after: Snapshot) -> dict[str, object]:
    after = after.with_files(dict.fromkeys(files_of(checker.model, after.files, tests=True)))
    old, new = await checker.compile(before), await checker.compile(after)
    if not (main_compiles(old) and main_compiles(new)):
        return {"error": "It does not compile with these build files."}
    search = BehaviourSearch(checker, Change(before, after, {}), old, new, lambda _: True, 0)
    found: list[BehaviourChange] = []
    async for searched in search.results(no_progress):
        found += searched.changes
    shown = [each for each in found if each.compiles]
    wrong, unchecked = await wrong_claims(checker, old, new, [each.difference for each in shown])
    calls = [f"{each.path}:{each.line}: {behaviour_message(each)}" for each in shown]
    counts = {"unchecked": unchecked, "withheld": len(found) - len(shown)}
    return {"calls": calls, "wrong": wrong, **counts, "has_old_tests": old.ok}


async def run(arguments: argparse.Namespace, commits: list[Commit], deadline: float) -> None:
    """These share a project and its build files."""
    module, without = PROJECTS[commits[0].project]
    source = argparse.Namespace(repository=getattr(arguments, commits[0].project), without=without)
    build = files_at(source, commits[0].build)
    with tempfile.TemporaryDirectory() as folder:
        for path, content in build.items():
            Path(folder, path).parent.mkdir(parents=True, exist_ok=True)
            Path(folder, path).write_bytes(content)
        root = Path(folder, module)
        model = await describe(root, snapshot_of(module, build, dict(build)))
        engine = await choose_engine(load_settings(None).sandbox)
        async with Checker(root, model, engine, runners=1) as checker:
            for commit in commits:
                if (started := time.monotonic()) > deadline:
                    return
                trees = (files_at(source, name) for name in (f"{commit.name}^", commit.name))
                files = (snapshot_of(module, build, tree).files for tree in trees)
                result = await review(checker, *(Snapshot(one, model.encoding) for one in files))
                result |= {**commit._asdict(), "seconds": round(time.monotonic() - started)}
                with arguments.results.open("a") as results:
                    print(json.dumps(result), file=results)
                print(json.dumps(result, indent=1), flush=True)


def results_in(file: Path) -> list[dict]:
    return [json.loads(line) for line in file.read_text().splitlines()] if file.exists() else []


def only_withheld(result: dict) -> bool:
    return bool(result["withheld"]) and not result["calls"]


def summary(commits: list[Commit], results: list[dict]) -> bool:
    """Says whether the targets are met."""
    shares = {}
    for label in ("fix", "refactoring"):
        ran = [each for each in results if each["label"] == label and "calls" in each]
        found, listed = sum(bool(r["calls"]) for r in ran), sum(c.label == label for c in commits)
        print(f"{label}: a differing call in {found} of {len(ran)} that ran, of {listed} listed")
        print(f"  and only one that does not compile in {sum(map(only_withheld, ran))}")
        shares[label] = found / listed if listed else 0
    calls, wrong = (sum(len(each.get(key, ())) for each in results) for key in ("calls", "wrong"))
    unchecked = sum(each.get("unchecked", 0) for each in results)
    print(f"calls: {calls}, wrong claims: {wrong}, claims that only words state: {unchecked}")
    is_whole = len(results) == len(commits)
    return is_whole and shares["fix"] >= TARGET_FIXES and not shares["refactoring"] and not wrong


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    for project in PROJECTS:
        parser.add_argument(project, type=Path, help="its git repository")
    parser.add_argument("--commits", type=Path, default=Path(__file__).with_suffix(".txt"))
    parser.add_argument("--results", type=Path, required=True, help="a file of JSON lines")
    parser.add_argument("--minutes", type=float, default=600, help="start no commit after this")
    arguments = parser.parse_args()
    commits = [Commit(*line.split()) for line in arguments.commits.read_text().splitlines()]
    done = {each["name"] for each in results_in(arguments.results)}
    deadline = time.monotonic() + 60 * arguments.minutes

    def order(commit: Commit) -> tuple[str, str, str]:
        """Neighbours in time have the least to compile again."""
        command = ["git", "-C", getattr(arguments, commit.project), "log", "-1", "--format=%ct"]
        return (
            commit.project,
            commit.build,
            subprocess.check_output([*command, commit.name], text=True),
        )

    waiting = sorted((commit for commit in commits if commit.name not in done), key=order)
    for _, group in groupby(waiting, key=lambda commit: commit.build):
        if time.monotonic() < deadline:
            asyncio.run(run(arguments, [*group], deadline))
    return 0 if summary(commits, results_in(arguments.results)) else 1


if __name__ == "__main__":
    sys.exit(main())
