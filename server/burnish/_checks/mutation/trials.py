"""What is known of mutants from earlier runs, and whether it still holds."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from functools import lru_cache

from burnish._checks.results import Mutant, MutantStatus, StaticUse, TestResult
from burnish._checks.testing.facts import ClassFacts
from burnish._checks.testing.module_tests import ModuleTests

# Of two or three versions of the code, each with a trial for every stage.
_KEPT = 6

# For each class that ran: its shape, and the fingerprints of its methods that ran.
Ran = Mapping[str, tuple[str, frozenset[str]]]


@dataclass(frozen=True, slots=True)
class Trial:
    """One mutant against some tests of one module. It holds while the code that ran is the same,
    which is more than the tests run without the mutant."""

    epoch: str
    # Says which change of which code it was.
    subject: tuple[str, str, tuple[int, ...]]
    ran: Ran
    verdict: MutantStatus
    killer: str | None
    by_assertion: bool
    # The ids of the tests that ran, and of those that passed.
    tests: frozenset[str]
    passed: frozenset[str]
    # By test, the static state that it changed under the mutant.
    changed: Mapping[str, Mapping[str, int]]

    def has_tried(self, test: TestResult) -> bool:
        """A test that was red then may kill the mutant now that it passes."""
        return test.id in (self.passed if test.status == "passed" else self.tests)


class Trials:
    def __init__(self) -> None:
        # By the mutant's key, the latest first.
        self.known: dict[str, list[Trial]] = {}
        self.recorded = 0

    def holding(self, mutant: Mutant, module: ModuleTests) -> list[Trial]:
        earlier = self.known.get(mutant.key, ())
        subject = subject_of(mutant, module) if earlier else None
        return [
            trial
            for trial in earlier
            if trial.epoch == module.epoch and trial.subject == subject and _holds(trial, module)
        ]

    def killers(self, mutant: Mutant) -> list[str]:
        """Also of trials that no longer hold: such a test is still the best guess."""
        return [trial.killer for trial in self.known.get(mutant.key, ()) if trial.killer]

    def record(self, mutant: Mutant, trial: Trial) -> None:
        self.known[mutant.key] = [trial, *self.known.get(mutant.key, ())][:_KEPT]
        self.recorded += 1

    def keep_only(self, keys: Collection[str]) -> None:
        self.known = {key: trials for key, trials in self.known.items() if key in keys}


def subject_of(mutant: Mutant, module: ModuleTests) -> tuple[str, str, tuple[int, ...]]:
    facts = module.facts_of(mutant.class_name)
    methods = facts.methods if facts else ()
    own = [m for m in methods if (m.name, m.descriptor) == (mutant.method, mutant.descriptor)]
    return "".join(method.fingerprint for method in own), mutant.mutator_id, mutant.indexes


def ran_of(hits: Mapping[str, int], module: ModuleTests) -> Ran:
    """`hits` has one bit for each method, or all ones."""
    classes = ((name, module.facts_of(name), mask) for name, mask in hits.items())
    return {name: _ran_in(facts, mask) for name, facts, mask in classes if facts}


# Most trials run the same methods, and so share these in memory and on disk.
@lru_cache(maxsize=4096)
def _ran_in(facts: ClassFacts, mask: int) -> tuple[str, frozenset[str]]:
    methods = (method for index, method in enumerate(facts.methods) if mask >> index & 1)
    return facts.shape, frozenset(method.fingerprint for method in methods)


def _holds(trial: Trial, module: ModuleTests) -> bool:
    for name, (shape, fingerprints) in trial.ran.items():
        facts = module.facts_of(name)
        if not facts or facts.shape != shape or not fingerprints <= facts.fingerprints:
            return False
    return not _lacks_tests(trial, module)


def _lacks_tests(trial: Trial, module: ModuleTests) -> bool:
    """Whether a test has since come to share static state with those that ran."""
    tests = module.tests
    if trial.killer:
        killer = {trial.killer: tests[trial.killer].statics} if trial.killer in tests else {}
        return not killer or bool(module.dependencies.unmet(killer, trial.tests))
    observed = {
        name: StaticUse(tests[name].statics.used, trial.changed.get(name, {}))
        for name in trial.tests
        if name in tests and (tests[name].statics.used or name in trial.changed)
    }
    return bool(observed and module.dependencies.missing(observed, trial.tests))
