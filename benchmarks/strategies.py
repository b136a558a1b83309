"""Runs all three strategies on one seeded order of the tasks, and compares them on those shared.

The model is the one that Burnish is set up with. Run it again to resume, or to add time.
"""

import argparse
import sys
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from operator import attrgetter
from pathlib import Path

from resumable import exit_status_of

from burnish._actions.generate.options import Strategy
from burnish._cli.evaluate import print_table
from burnish._cli.output.progress import showing_progress
from burnish._core.settings.loading import load_settings
from burnish._evaluation import estimates
from burnish._evaluation.benches import open_bench
from burnish._evaluation.datasets import read_tasks
from burnish._evaluation.metrics import Metrics
from burnish._evaluation.recipes import make_recipe
from burnish._evaluation.running import Evaluation, Executor, in_order
from burnish._evaluation.store import ResultStore
from burnish._evaluation.tables import INTERVAL, Table, amount, percent, points


def on_shared_tasks(runs: Sequence[Metrics]) -> list[Metrics]:
    """Each with the same tasks, in the same order."""
    by_id = [{task[0].task_id: task for task in run.tasks} for run in runs]
    shared = [task_id for task_id in by_id[0] if all(task_id in each for each in by_id)]
    return [
        replace(run, tasks=[tasks[task_id] for task_id in shared], unscored=0)
        for run, tasks in zip(runs, by_id, strict=True)
    ]


def comparison(runs: Sequence[Metrics]) -> Table:
    """The lift is over the first run, paired by task. There must be a shared task."""
    shared = on_shared_tasks(runs)
    correct = [run.per_task(attrgetter("correct")) for run in shared]
    rows = []
    for run, whole, scores in zip(shared, runs, correct, strict=True):
        lift = None if run is shared[0] else estimates.gain(correct[0], scores)
        costs = [amount(each)[0] for each in run.cost_per_sample.values()]
        finished = str(len(whole.tasks))
        rows.append(
            (run.experiment.strategy, finished, *percent(run.pass_at[1]), *points(lift), *costs)
        )
    head = ("Strategy", "Finished", "pass@1", INTERVAL, "Lift", INTERVAL)
    return Table(
        f"{runs[0].experiment.model}, tasks that all strategies finished: {len(correct[0])}",
        (*head, "Calls", "Tokens in", "Tokens out", "Seconds"),
        rows,
    )


async def experiment(arguments: argparse.Namespace) -> int:
    settings = load_settings(None)
    everything = read_tasks(arguments.data_file)
    tasks = in_order(everything, arguments.seed)[: arguments.limit]
    # The slowest goes first if it is to set the number of tasks.
    order = reversed(Strategy) if arguments.only_shared else Strategy
    language = tasks[0].language
    recipes = [await make_recipe(settings, strategy, language=language) for strategy in order]
    by_strategy = {}
    with showing_progress() as progress:
        async with open_bench(language, settings.sandbox, progress) as bench:
            for recipe in recipes:
                folder = arguments.out and arguments.out / recipe.strategy
                evaluation = Evaluation(tasks, ResultStore(recipe.experiment(everything), folder))
                seconds = 60 * arguments.minutes - evaluation.seconds_spent / arguments.jobs
                executor = Executor(partial(bench.run, recipe), arguments.jobs)
                await evaluation.run(executor, progress, seconds)
                by_strategy[recipe.strategy] = evaluation.write_reports()
                print(f"{recipe.strategy}: {evaluation.store.page_path}")
                if evaluation.failure:
                    raise evaluation.failure
                if arguments.only_shared:
                    tasks = tasks[: len(by_strategy[recipe.strategy].tasks)]
    runs = [by_strategy[strategy] for strategy in Strategy]
    if not on_shared_tasks(runs)[0].tasks:
        print("No task was finished by all strategies. Give more --minutes.", file=sys.stderr)
        return 1
    print_table(comparison(runs))
    return 0


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data_file", type=Path, help="HumanEval-X tasks")
    parser.add_argument("--minutes", type=float, default=60, help="for each strategy, in all runs")
    parser.add_argument("--seed", type=int, default=1, help="of the order of the tasks")
    parser.add_argument("--limit", type=int, help="the most tasks")
    parser.add_argument(
        "--only-shared", action="store_true", help="skip tasks that a slower strategy did not reach"
    )
    parser.add_argument("--jobs", type=int, default=1, help="tasks that run at once")
    parser.add_argument("--out", type=Path, help="a folder for the results")
    arguments = parser.parse_args()
    numbers = (arguments.minutes, arguments.jobs, arguments.limit)
    if not all(number is None or number > 0 for number in numbers):
        parser.error("--minutes, --limit and --jobs take a number above 0")
    return exit_status_of(experiment(arguments))


if __name__ == "__main__":
    sys.exit(main())
