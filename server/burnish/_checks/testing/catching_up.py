"""The tests that a selection turns out to have needed, and what has to run again with them."""

from burnish._checks.results import StaticUse, TestResult
from burnish._checks.testing.module_tests import ModuleTests
from burnish._checks.testing.selection import Selection
from burnish._checks.testing.suite_runs import BatchResults


def left_out(old: ModuleTests, chosen: Selection, outcome: BatchResults) -> list[TestResult]:
    """Kept tests that share static state with those that ran, or that went."""
    ran = old.tests.keys() - chosen.kept.keys()
    observed = dict.fromkeys(ran, StaticUse()) | {t.id: t.statics for t in outcome.tests.values()}
    return old.dependencies.missing(observed, ran, ignored=old.dependencies.churning)


def catching_up(so_far: ModuleTests, chosen: Selection, missing: list[TestResult]) -> Selection:
    """A test that has run, and that these do not affect, keeps its result. It may be a slow one."""
    dependencies = so_far.dependencies
    ran = [test for test in dependencies.tests if test.id not in chosen.kept]
    affected = dependencies.with_readers(missing, ran)
    return Selection(set(), dependencies.with_prerequisites(affected))
