"""What feedback gains over a single shot: `loops` with loops 1 and 2, and four iterations.

The first attempt is the single shot, so one run gives both figures on the same tasks. The data file
tells the language, and the model is the one that Burnish is set up with. Run it again to resume.
"""

import argparse
import re
import sys
from pathlib import Path

from resumable import exit_status_of

from burnish._actions.generate.options import Strategy
from burnish._cli.evaluate import print_table
from burnish._cli.output.progress import showing_progress
from burnish._core.settings.generate import GenerateSettings
from burnish._core.settings.loading import load_settings
from burnish._core.settings.loops import Loop, LoopSettings
from burnish._evaluation import estimates, tables
from burnish._evaluation.benches import open_bench
from burnish._evaluation.datasets import Task, read_tasks
from burnish._evaluation.metrics import Metrics
from burnish._evaluation.recipes import make_recipe
from burnish._evaluation.results import Sample
from burnish._evaluation.running import Evaluation, Executor, in_order
from burnish._evaluation.store import ResultStore
from burnish._evaluation.tables import INTERVAL, Table
from burnish._llm.model import Hooks

ITERATIONS = 4
OFF = Loop(enabled=False)
SETTINGS = {
    "loops": LoopSettings(pmd=OFF, new_tests=OFF, mutation=OFF),
    "generate": GenerateSettings(iterations=ITERATIONS),
}


def at_first(sample: Sample) -> bool:
    return bool(sample.iterations) and sample.iterations[0].correct


def lift(metrics: Metrics) -> Table:
    before, after = metrics.per_task(at_first), metrics.per_task(lambda sample: sample.correct)
    changes = [new - old for old, new in zip(before, after, strict=True)]
    rows = [
        ("pass@1, first attempt", *tables.percent(estimates.share(before))),
        ("pass@1, with feedback", *tables.percent(estimates.share(after))),
        ("Lift", *tables.points(estimates.gain(before, after))),
        ("Tasks gained, and lost", f"{changes.count(1)}, {changes.count(-1)}", ""),
        *((f"ISR@{k}", *tables.percent(metrics.isr[k])) for k in range(1, ITERATIONS + 1)),
        *(row for row in tables.tables(metrics)["success"].rows if row[0].startswith("MIS")),
        *(
            (f"{name.replace('_', ' ').capitalize()} a task", *tables.amount(each))
            for name, each in metrics.cost_per_sample.items()
        ),
    ]
    return Table(tables.headline(metrics), ("Metric", "Value", INTERVAL), rows)


def transcript_path(store: ResultStore, task_id: str) -> Path:
    return store.folder / "transcripts" / (re.sub(r"\W+", "-", task_id) + ".txt")


def print_failures(metrics: Metrics, store: ResultStore) -> None:
    for sample in metrics.samples:
        if not (at_first(sample) and sample.correct):
            steps = ", ".join("right" if step.correct else "wrong" for step in sample.iterations)
            print(f"=== {sample.task_id}: {sample.verdict} ({steps}) ===")
            print(transcript_path(store, sample.task_id).read_text("utf-8"))


async def measure(arguments: argparse.Namespace) -> int:
    settings = load_settings(None).model_copy(update=SETTINGS)
    everything = read_tasks(arguments.data_file)
    tasks = in_order(everything, arguments.seed)[arguments.skip :][: arguments.limit]
    language = everything[0].language
    recipe = await make_recipe(settings, Strategy.LOOPS, language=language)
    store = ResultStore(recipe.experiment(everything), arguments.out)
    evaluation = Evaluation(tasks, store)
    if arguments.failures:
        print_failures(evaluation.metrics(), store)
        return 0
    seconds = 60 * arguments.minutes - evaluation.seconds_spent / arguments.jobs
    if seconds > 0 and evaluation.missing:
        with showing_progress() as progress:
            async with open_bench(language, settings.sandbox, progress) as bench:

                async def run(task: Task, index: int) -> Sample:
                    said: list[str] = []
                    hooks = Hooks(log=lambda what, text: said.append(f"--- {what} ---\n{text}\n"))
                    sample = await bench.run(recipe, task, index, hooks)
                    store.write(transcript_path(store, task.task_id), "".join(said))
                    return sample

                await evaluation.run(Executor(run, arguments.jobs), progress, seconds)
    metrics = evaluation.write_reports()
    if metrics.tasks:
        print_table(lift(metrics))
        if repairs := tables.tables(metrics).get("repairs"):
            print_table(repairs)
        done = {sample.task_id for sample in metrics.samples}
        reached = max(at for at, task in enumerate(tasks, 1) if task.task_id in done)
        print(f"\nFor tasks that this run has not seen: --skip {arguments.skip + reached}")
    print(f"Results, prompts and replies: {store.folder}")
    if evaluation.failure:
        raise evaluation.failure
    return 0 if metrics.tasks else 1


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data_file", type=Path, help="HumanEval-X tasks, in Java or Python")
    parser.add_argument("--minutes", type=float, default=90, help="in all runs on these tasks")
    parser.add_argument("--seed", type=int, default=1, help="of the order of the tasks")
    parser.add_argument("--skip", type=int, default=0, help="tasks at the start of that order")
    parser.add_argument("--limit", type=int, help="the most tasks")
    parser.add_argument("--jobs", type=int, default=1, help="as many as the server has slots")
    parser.add_argument("--out", type=Path, help="a folder for the results")
    parser.add_argument(
        "--failures",
        action="store_true",
        help="run nothing, and print the prompts and replies of tasks with a wrong answer",
    )
    arguments = parser.parse_args()
    if min(arguments.minutes, arguments.skip, arguments.limit or 0, arguments.jobs - 1) < 0:
        parser.error("--jobs takes no number below 1, and the others none below 0")
    return exit_status_of(measure(arguments))


if __name__ == "__main__":
    sys.exit(main())
