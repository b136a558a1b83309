"""Measures Burnish against Maven on a one-module project, through the real server and sandbox.

    python benchmarks/speed.py examples/shop src/main/java/shop/Cart.java CartTest

Each row prints one JSON line. `ratio` is how many times sooner Burnish is than the baseline.
"""

import argparse
import asyncio
import json
import statistics
import time
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

from baselines import Maven, gradle_seconds
from subject import Editor, Subject, copy_of, megabytes_of, processes_of, with_statement

METHODS = 10
WARM_UP_EDITS = 3
MEMORY_EDITS = 500
IDLE_SECONDS = 20

Row = dict[str, Any]


def compared(ours: float, baseline: float, **more: Any) -> Row:
    return {
        "ratio": round(baseline / ours, 1),
        "seconds": round(ours, 2),
        "baseline": round(baseline, 1),
        **more,
    }


async def saves(subject: Subject, wanted: set[str], settled: bool = False) -> list[float]:
    """For each method, the seconds from saving an edit of it until these checks are current."""
    seconds = []
    methods = subject.methods(METHODS)

    def is_current(status: dict[str, Any]) -> bool:
        checks = status["checks"]
        return wanted <= checks.keys() and not (settled and checks["tests"].get("early"))

    async with subject.editor() as editor:
        for method in methods[:WARM_UP_EDITS] + methods:
            editor.change(subject.path, with_statement(editor.texts[subject.path], method))
            started = time.monotonic()
            editor.save(subject.path)
            status = await editor.status_where(is_current)
            seconds.append(time.monotonic() - started)
            assert all(status["checks"][name]["status"] in ("passed", "failed") for name in wanted)
            # The class's other mutants are still running. The next save cancels them.
            await asyncio.sleep(0.5)
    return seconds[WARM_UP_EDITS:]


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
    """Over edits of which every tenth is saved, and then at rest."""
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
        await editor.idle()
        fifths = [
            samples[start : start + len(samples) // 5]
            for start in range(0, len(samples), len(samples) // 5)
        ]
        return {
            "peak_mb_by_fifth": [round(max(fifth)) for fifth in fifths],
            "idle_percent": await idle_share(editor),
        }


async def idle_share(editor: Editor) -> float:
    def used() -> float:
        return sum(sum(process.cpu_times()[:2]) for process in processes_of(editor))

    await asyncio.sleep(2)
    before = used()
    await asyncio.sleep(IDLE_SECONDS)
    return round(100 * (used() - before) / IDLE_SECONDS, 2)


def save_row(subject: Subject, maven: Callable[[], Maven], _: str) -> Row:
    seconds = asyncio.run(saves(subject, {"compile", "pmd", "tests", "mutation"}))
    steps = {
        name: round(getattr(maven(), name), 1)
        for name in ("compile", "pmd", "one_test_class", "pit")
    }
    return compared(
        statistics.median(seconds), maven().each_step, worst=round(max(seconds), 2), steps=steps
    )


def settled_row(subject: Subject, maven: Callable[[], Maven], _: str) -> Row:
    seconds = asyncio.run(saves(subject, {"compile", "pmd", "tests", "mutation"}, settled=True))
    return compared(statistics.median(seconds), maven().each_step, worst=round(max(seconds), 2))


def tests_row(subject: Subject, maven: Callable[[], Maven], _: str) -> Row:
    seconds = asyncio.run(saves(subject, {"tests"}))
    return compared(
        statistics.median(seconds), maven().one_test_class, worst=round(max(seconds), 2)
    )


def keystroke_row(subject: Subject, maven: Callable[[], Maven], _: str) -> Row:
    return compared(statistics.median(asyncio.run(keystrokes(subject))), maven().compile)


def mutants_row(subject: Subject, maven: Callable[[], Maven], _: str) -> Row:
    subject.forget_results()
    seconds, report = subject.check(subject.path, "--only=mutation")
    baseline = maven().pit
    ours = sorted((one["line"], one["data"]["mutator"], one["code"]) for one in report["findings"])
    verdicts = maven().pit_verdicts
    theirs = sorted(
        (key[2], key[3], found)
        for key, found in verdicts.items()
        if found in ("survived", "uncovered")
    )
    return compared(
        seconds,
        baseline,
        counts=report["checks"]["mutation"],
        pit_total=len(verdicts),
        missed_only_by_us=[one for one in ours if ours.count(one) > theirs.count(one)],
        missed_only_by_pit=[one for one in theirs if theirs.count(one) > ours.count(one)],
    )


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
    "again": again_row,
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
    arguments = parser.parse_args()
    with copy_of(arguments.project, arguments.file) as subject:
        # Describing the build and building the sandbox happen only once, and are not timed.
        subject.check("--only=compile")
        maven = cache(lambda: Maven(subject, arguments.test_class))
        for name in arguments.rows:
            row = ROWS[name](subject, maven, arguments.test_class)
            print(json.dumps({"project": subject.root.name, "row": name, **row}), flush=True)


if __name__ == "__main__":
    main()
