"""A module's results, from a run and from what still holds of the earlier ones."""

from burnish._checks.testing.facts import Facts
from burnish._checks.testing.module_tests import ModuleTests
from burnish._checks.testing.module_view import ModuleView, merged
from burnish._checks.testing.ordering import spliced
from burnish._checks.testing.selection import Selection
from burnish._checks.testing.suite_runs import BatchResults


def in_epoch(
    epoch: str,
    old: ModuleTests | None,
    view: ModuleView,
    facts: Facts,
    chosen: Selection,
    outcome: BatchResults,
) -> ModuleTests:
    """A new epoch keeps nothing of `old`."""
    if old and old.epoch == epoch:
        return combined(old, view, facts, chosen, outcome)
    return of_one_run(view, facts, outcome, epoch)


def of_one_run(view: ModuleView, facts: Facts, outcome: BatchResults, epoch: str) -> ModuleTests:
    return ModuleTests(
        view,
        facts,
        outcome.tests,
        outcome.shared,
        outcome.initialisers,
        epoch,
        outcome.initialiser_steps,
        is_one_run=not outcome.was_split,
    )


def combined(
    old: ModuleTests, view: ModuleView, facts: Facts, chosen: Selection, outcome: BatchResults
) -> ModuleTests:
    return ModuleTests(
        view,
        facts,
        tests=spliced(view, old.tests, chosen.kept, outcome.tests, chosen.suites),
        shared=merged(chosen.shared, outcome.shared),
        initialisers=merged(chosen.initialisers, outcome.initialisers),
        epoch=old.epoch,
        initialiser_steps=max(old.initialiser_steps, outcome.initialiser_steps),
        churned=old.dependencies.churning,
    )
