"""An evaluation's figures as rows of text, which the terminal and the page both show."""

from collections.abc import Sequence
from math import isfinite
from typing import NamedTuple

from burnish._core.wording import counted
from burnish._evaluation.estimates import Estimate
from burnish._evaluation.metrics import Metrics

INTERVAL = "95% interval"


class Table(NamedTuple):
    title: str
    head: tuple[str, ...]
    rows: Sequence[tuple[str, ...]]


def headline(metrics: Metrics) -> str:
    experiment = metrics.experiment
    mode = " (repairing bugs)" if experiment.repair else ""
    tasks = counted(len(metrics.tasks), "task")
    samples = f", {experiment.samples} samples each" if experiment.samples > 1 else ""
    return f"{experiment.strategy}{mode} with {experiment.model} on {tasks}{samples}"


def caveats(metrics: Metrics) -> list[str]:
    notes = []
    if metrics.unscored:
        notes.append(f"Tasks without a result, which no figure counts: {metrics.unscored}.")
    if metrics.reason:
        notes.append(metrics.reason)
    if metrics.budget_spent:
        notes.append(
            f"Samples that spent their call budget, scored on the answer they had by then: "
            f"{metrics.budget_spent}. Raise it with --max-calls."
        )
    return notes


def tables(metrics: Metrics) -> dict[str, Table]:
    """Those that have rows, by a short name."""
    if not metrics.tasks:
        return {}
    shown = [k for k in metrics.isr if k in (1, 2, 3, 5, 10, len(metrics.isr))]
    found = {
        "success": Table(
            "Success",
            ("Metric", "Value", INTERVAL),
            [
                *((f"pass@{k}", *percent(each)) for k, each in metrics.pass_at.items()),
                *((f"ISR@{k}", *percent(metrics.isr[k])) for k in shown),
                ("MIS, solved tasks", *_iterations(metrics.mis)),
                ("MIS, all tasks", *_iterations(metrics.mis_all)),
            ],
        ),
        "stages": Table(
            "After each stage",
            ("Stage", "Passing", INTERVAL, "Gain", INTERVAL),
            [(stage, *percent(passing), *points(gain)) for stage, passing, gain in metrics.stages],
        ),
        "repairs": Table(
            "Repairs by kind of error",
            ("Kind", "Attempts", "Fixed", INTERVAL),
            [(_words(kind), str(count), *percent(rate)) for kind, count, rate in metrics.fix_rates],
        ),
        "bugs": Table(
            "Repairs by kind of bug",
            ("Kind", "Samples", "Fixed", INTERVAL),
            [(kind, str(count), *percent(rate)) for kind, count, rate in metrics.bug_fix_rates],
        ),
        "verdicts": Table(
            "Verdicts of the hidden tests",
            ("Verdict", "Samples"),
            [(_words(verdict), str(count)) for verdict, count in metrics.verdicts.items()],
        ),
        "cost": Table(
            "Cost",
            ("Measure", "Total", "A sample", INTERVAL),
            [
                (_words(name), f"{metrics.total(name):,.0f}", *amount(each))
                for name, each in metrics.cost_per_sample.items()
            ],
        ),
    }
    return {name: table for name, table in found.items() if table.rows}


def percent(estimate: Estimate) -> tuple[str, str]:
    return f"{estimate.value:.1%}", f"{100 * estimate.low:.1f} to {100 * estimate.high:.1f}"


def points(estimate: Estimate | None) -> tuple[str, str]:
    if estimate is None:
        return "", ""
    value, low, high = (f"{100 * number:+.1f}" for number in estimate)
    return value, f"{low} to {high}"


def amount(estimate: Estimate) -> tuple[str, str]:
    value, low, high = (f"{number:,.{0 if estimate.value >= 100 else 1}f}" for number in estimate)
    return value, f"{low} to {high}"


def _iterations(estimate: Estimate | None) -> tuple[str, str]:
    if estimate is None:
        return "none solved", ""
    value, low, high = (f"{number:g}" if isfinite(number) else "never" for number in estimate)
    return value, "too few tasks" if estimate.low < 0 else f"{low} to {high}"


def _words(name: str) -> str:
    return name.replace("-", " ").replace("_", " ")
