"""`burnish eval`. It imports the evaluation only when it runs."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from burnish._cli.options import Format, FormatOption, ProjectOption, project_root
from burnish._cli.output.progress import showing_progress
from burnish._cli.output.terminal import print_json, say
from burnish._cli.running import Exit, command
from burnish._core.errors import UsageError
from burnish._core.settings.loading import load_settings
from burnish._core.wording import counted
from burnish._service.requests import Strategy

if TYPE_CHECKING:
    from burnish._core.settings.checks import SandboxSettings
    from burnish._evaluation.datasets import Task
    from burnish._evaluation.metrics import Metrics
    from burnish._evaluation.running import Evaluation
    from burnish._evaluation.tables import Table


def _count(name: str, help_text: str, least: int = 1, most: int | None = None) -> Any:
    return typer.Option(name, min=least, max=most, metavar="N", help=help_text)


def _failure_json(message: str) -> dict[str, Any]:
    figures = {"tasks": 0, "pass_at": {}, "isr": {}, "mis": None, "model_calls": 0}
    return {"version": 1, **figures, "reason": message}


@command(json=_failure_json)
async def evaluate(
    data_file: Annotated[
        Path,
        typer.Argument(
            metavar="DATA_FILE", help="HumanEval-X Java or Python tasks, gzipped or not."
        ),
    ],
    strategy: Annotated[Strategy, typer.Option(help="How the code is made.")] = Strategy.LOOPS,
    limit: Annotated[
        int | None, _count("--limit", "Run only N tasks: the first, after any shuffle by `--seed`.")
    ] = None,
    seed: Annotated[
        int | None, _count("--seed", "Shuffle the tasks with this seed.", least=0)
    ] = None,
    samples: Annotated[int, _count("--samples", "Runs of each task, for pass@N.", most=200)] = 1,
    repair: Annotated[
        bool, typer.Option("--repair", help="Start from the bugs of a HumanEvalPack file.")
    ] = False,
    max_calls: Annotated[int | None, _count("--max-calls", "Model calls for one sample.")] = None,
    jobs: Annotated[int | None, _count("--jobs", "Samples that run at once.", most=1024)] = None,
    scheduler: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Run on this Dask cluster.")
    ] = None,
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Keep the results here, and resume from it.")
    ] = None,
    check_data: Annotated[
        bool, typer.Option("--check-data", help="Score the file's own solutions, with no model.")
    ] = False,
    output: FormatOption = Format.TEXT,
    project: ProjectOption = None,
) -> Exit:
    """Measure a strategy and a model on HumanEval-X: pass@k, ISR@k, MIS and cost."""
    from burnish._evaluation.datasets import read_tasks
    from burnish._evaluation.executors import open_executor
    from burnish._evaluation.recipes import make_recipe
    from burnish._evaluation.running import Evaluation, in_order
    from burnish._evaluation.store import ResultStore

    settings = load_settings(project_root(project))
    everything = read_tasks(data_file, with_bugs=repair)
    tasks = in_order(everything, seed)[:limit]
    if check_data:
        return await _check_data(tasks, settings.sandbox, output)
    recipe = await make_recipe(
        settings, strategy, max_calls, repair=repair, samples=samples, language=tasks[0].language
    )
    evaluation = Evaluation(tasks, ResultStore(recipe.experiment(everything), out))
    _announce(evaluation, str(recipe.endpoint), recipe.most_calls)
    try:
        if evaluation.missing:
            with showing_progress() as progress:
                async with open_executor(
                    recipe, settings.sandbox, scheduler=scheduler, jobs=jobs, progress=progress
                ) as executor:
                    await evaluation.run(executor, progress)
    finally:
        metrics = evaluation.write_reports()
    _print_metrics(metrics, evaluation.store.page_path, output)
    return Exit.NOT_ANALYSED if evaluation.missing else Exit.OK


def print_table(table: "Table") -> None:
    """In plain columns, as a narrow terminal would fold a number in the middle."""
    widths = [max(map(len, column)) for column in zip(table.head, *table.rows, strict=True)]

    def line(cells: tuple[str, ...]) -> str:
        first, *figures = zip(cells, widths, strict=True)
        return "  ".join([str.ljust(*first), *(str.rjust(*each) for each in figures)]).rstrip()

    say()
    say((table.title, "bold"))
    say((line(table.head), "dim"))
    for row in table.rows:
        say(line(row))


async def _check_data(tasks: list["Task"], sandbox: "SandboxSettings", output: Format) -> Exit:
    from burnish._evaluation.audit import audit
    from burnish._evaluation.benches import open_bench

    if not any(task.canonical_solution or task.buggy_solution for task in tasks):
        raise UsageError("The file has no solutions to score.", "Leave out --check-data.")
    with showing_progress() as progress:
        async with open_bench(tasks[0].language, sandbox, progress) as bench:
            found = await audit(bench, tasks, progress)
    if output == Format.JSON:
        print_json(found.to_json())
    else:
        print_table(found.table())
    return Exit.FINDINGS if any(found.exceptions.values()) else Exit.OK


def _announce(evaluation: "Evaluation", model: str, calls_a_sample: int) -> None:
    say(
        f"Samples to run: {evaluation.missing}, with at most "
        f"{counted(evaluation.missing * calls_a_sample, 'call')} to {model}.\n"
        f"Results are kept in {evaluation.store.folder}, and the same command resumes from them.",
        stderr=True,
    )


def _print_metrics(metrics: "Metrics", page: Path, output: Format) -> None:
    from burnish._evaluation import tables

    if output == Format.JSON:
        print_json({**metrics.to_json(), "page": str(page.absolute())})
        return
    say((tables.headline(metrics), "bold"))
    for table in tables.tables(metrics).values():
        print_table(table)
    say()
    for caveat in tables.caveats(metrics):
        say((caveat, "yellow"))
    say(f"The page with plots: {page}")
