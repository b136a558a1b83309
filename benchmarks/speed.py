"""Measures Burnish against Maven on a one-module project, through the real server and sandbox.

    python benchmarks/speed.py examples/shop src/main/java/shop/Cart.java CartTest

Each row prints one JSON line. `ratio` is how many times sooner Burnish is than the baseline.
"""

import argparse
import asyncio
import json
import statistics
import time
from collections import Counter
from collections.abc import Callable
from contextlib import chdir
from functools import cache
from pathlib import Path
from typing import Any
from unittest.mock import patch

from baselines import Maven, gradle_seconds
from subject import Editor, Subject, copy_of, megabytes_of, processes_of, with_statement
from typer.testing import CliRunner

from burnish._actions.cover import killing
from burnish._cli.main import app
from burnish._search.witnesses import find_tests

METHODS = 10
WARM_UP_EDITS = 3
MEMORY_EDITS = 500
IDLE_SECONDS = 20
# The review of the edits follows the checks, and has 30 s.
REVIEW_SECONDS = 35

CHECKS = ("compile", "pmd", "tests", "mutation")

Row = dict[str, Any]
# Says of the results in a status whether it has come.
Moment = Callable[[dict[str, Any]], bool]


def compared(ours: float, baseline: float, **more: Any) -> Row:
    return {
        "ratio": round(baseline / ours, 1),
        "seconds": round(ours, 2),
        "baseline": round(baseline, 1),
        **more,
    }


def has(*checks: str) -> Moment:
    return lambda results: all(name in results for name in checks)


def is_past_early(*checks: str) -> Moment:
    return lambda results: has(*CHECKS)(results) and not any("early" in results[c] for c in checks)


async def saves(subject: Subject, *moments: Moment) -> list[list[float]]:
    """For each moment, the seconds until it from saving an edit of each method."""
    seconds: list[list[float]] = [[] for _ in moments]
    methods = subject.methods(METHODS)
    async with subject.editor() as editor:
        for method in methods[:WARM_UP_EDITS] + methods:
            editor.change(subject.path, with_statement(editor.texts[subject.path], method))
            started = time.monotonic()
            editor.save(subject.path)
            for moment, own in zip(moments, seconds, strict=True):
                status = await editor.status_where(lambda status, at=moment: at(status["checks"]))
                own.append(time.monotonic() - started)
            assert all(result["status"] != "error" for result in status["checks"].values())
            # Other tests and mutants are still running. The next save cancels them.
            await asyncio.sleep(0.5)
    return [own[WARM_UP_EDITS:] for own in seconds]


async def keystrokes(subject: Subject) -> list[float]:
    """Seconds from a keystroke that breaks the code until its error is shown."""
    seconds = []
    async with subject.editor() as editor:
        original = editor.texts[subject.path]
        for index, method in enumerate(subject.methods(WARM_UP_EDITS + METHODS)):
            name = f"missing{index}x"
            started = time.monotonic()
            editor.change(subject.path, with_statement(original, method, f"{name}();"))
            await editor.until(lambda name=name: name in str(editor.diagnostics.get(subject.path)))
            seconds.append(time.monotonic() - started)
            await editor.idle()
    return seconds[WARM_UP_EDITS:]


async def memory(subject: Subject) -> Row:
    """Over edits of which every tenth is saved, until the whole suite has run, and at rest."""
    samples = []
    async with subject.editor() as editor:
        original = editor.texts[subject.path]
        for index, method in enumerate(subject.methods(MEMORY_EDITS), 1):
            editor.change(subject.path, with_statement(original, method))
            wanted = "pmd" if index % 10 else "tests"
            if wanted == "tests":
                editor.save(subject.path)
            await editor.status_where(lambda status, wanted=wanted: wanted in status["checks"])
            samples.append(megabytes_of(editor))
        settling, last = asyncio.ensure_future(editor.idle()), []
        while not settling.done():
            last.append(megabytes_of(editor))
            await asyncio.wait([settling], timeout=0.5)
        fifths = [
            samples[start : start + len(samples) // 5]
            for start in range(0, len(samples), len(samples) // 5)
        ]
        return {
            "peak_mb_by_fifth": [round(max(fifth)) for fifth in fifths],
            "peak_mb_until_settled": round(max(last)),
            "idle_percent": await idle_share(editor),
        }


async def idle_share(editor: Editor) -> float:
    def used() -> float:
        return sum(sum(process.cpu_times()[:2]) for process in processes_of(editor))

    await asyncio.sleep(REVIEW_SECONDS)
    before = used()
    await asyncio.sleep(IDLE_SECONDS)
    return round(100 * (used() - before) / IDLE_SECONDS, 2)


def median_of(seconds: list[float], baseline: float) -> Row:
    return compared(statistics.median(seconds), baseline, worst=round(max(seconds), 2))


def early_row(subject: Subject, maven: Callable[[], Maven], _: str) -> Row:
    [seconds] = asyncio.run(saves(subject, has(*CHECKS)))
    steps = {
        name: round(getattr(maven(), name), 1)
        for name in ("compile", "pmd", "one_test_class", "pit")
    }
    return {**median_of(seconds, maven().each_step), "steps": steps}


def save_row(subject: Subject, maven: Callable[[], Maven], _: str) -> Row:
    """Until every test that reaches the method has run on it and on its mutants."""
    [seconds] = asyncio.run(saves(subject, is_past_early("mutation")))
    return median_of(seconds, maven().each_step)


def settled_row(subject: Subject, maven: Callable[[], Maven], _: str) -> Row:
    [seconds] = asyncio.run(saves(subject, is_past_early("tests", "mutation")))
    return median_of(seconds, maven().each_step)


def tests_row(subject: Subject, maven: Callable[[], Maven], _: str) -> Row:
    [seconds] = asyncio.run(saves(subject, has("tests")))
    return median_of(seconds, maven().one_test_class)


def keystroke_row(subject: Subject, maven: Callable[[], Maven], _: str) -> Row:
    return compared(statistics.median(asyncio.run(keystrokes(subject))), maven().compile)


def mutants_row(subject: Subject, maven: Callable[[], Maven], _: str) -> Row:
    return against_pit(subject, maven, [subject.path], lambda: maven().pit)


def all_mutants_row(subject: Subject, maven: Callable[[], Maven], _: str) -> Row:
    return against_pit(subject, maven, [], lambda: maven().pit_on_all)


def against_pit(
    subject: Subject, maven: Callable[[], Maven], paths: list[str], pit: Callable[[], float]
) -> Row:
    subject.forget_results()
    seconds, report = subject.check(*paths, "--only=mutation")
    baseline = pit()
    ours = sorted(
        (Path(one["path"]).stem, one["line"], one["data"]["mutator"], one["code"])
        for one in report["findings"]
    )
    verdicts = maven().pit_verdicts
    theirs = sorted(
        (str(key[0]).rpartition(".")[2].partition("$")[0], key[2], key[3], found)
        for key, found in verdicts.items()
        if found in ("survived", "uncovered")
    )
    return compared(
        seconds,
        baseline,
        counts=report["checks"]["mutation"],
        pit_counts=Counter(verdicts.values()),
        missed_only_by_us=[one for one in ours if ours.count(one) > theirs.count(one)],
        missed_only_by_pit=[one for one in theirs if theirs.count(one) > ours.count(one)],
    )


def cover_row(subject: Subject, *_: object) -> Row:
    """All that `cover` does after its search, against that search. It must have no model."""
    moments = []

    async def timed_search(*arguments: Any, **options: Any) -> Any:
        moments.append(time.monotonic())
        found = await find_tests(*arguments, **options)
        moments.append(time.monotonic())
        return found

    subject.forget_results()
    state = {"XDG_STATE_HOME": str(subject.root.parent / "state")}
    with patch.object(killing, "find_tests", timed_search), chdir(subject.root):
        output = CliRunner().invoke(app, ["cover", subject.path], env=state).stdout
    started, ended = moments
    return compared(time.monotonic() - ended, ended - started, proposal=output.partition("\n")[0])


def cold_row(subject: Subject, maven: Callable[[], Maven], _: str) -> Row:
    subject.forget_results()
    seconds, report = subject.check("--only=compile,pmd,tests")
    return compared(seconds, maven().from_clean, tests=report["checks"]["tests"]["run"])


def again_row(subject: Subject, maven: Callable[[], Maven], _: str) -> Row:
    runs = [subject.check(subject.path)[0] for _ in range(4)]
    return compared(statistics.median(runs[1:]), maven().each_step)


ROWS: dict[str, Callable[[Subject, Callable[[], Maven], str], Row]] = {
    "cold": cold_row,
    "mutants": mutants_row,
    "all-mutants": all_mutants_row,
    "cover": cover_row,
    "again": again_row,
    "early": early_row,
    "save": save_row,
    "settled": settled_row,
    "keystroke": keystroke_row,
    "tests": tests_row,
    "one-call": lambda _, maven, __: {"baseline": round(maven().one_call, 1)},
    "gradle": lambda subject, _, tests: {"baseline": round(gradle_seconds(subject, tests), 1)},
    "memory": lambda subject, *_: asyncio.run(memory(subject)),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("project", type=Path)
    parser.add_argument("file", help="the source file to edit, relative to the project")
    parser.add_argument("test_class", help="its test class, for the baseline")
    parser.add_argument("--rows", nargs="+", choices=ROWS, default=list(ROWS))
    parser.add_argument("--pit-tests", help="a glob of the tests that PIT is given; by default all")
    parser.add_argument("--generated", default="", help="globs of classes with no source to mutate")
    arguments = parser.parse_args()
    with copy_of(arguments.project, arguments.file) as subject:
        # Describing the build and building the sandbox happen only once, and are not timed.
        subject.check("--only=compile")
        options = (arguments.test_class, arguments.pit_tests, arguments.generated)
        maven = cache(lambda: Maven(subject, *options))
        for name in arguments.rows:
            row = ROWS[name](subject, maven, arguments.test_class)
            print(json.dumps({"project": subject.root.name, "row": name, **row}), flush=True)


if __name__ == "__main__":
    main()
