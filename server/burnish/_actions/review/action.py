"""The review of a change. What matters most comes first, and the time budget cuts off the rest."""

import asyncio
from collections import Counter
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, field, replace

from burnish._actions.review import brought, wording
from burnish._actions.review.behaviour import BehaviourChange, BehaviourSearch, Searched
from burnish._actions.review.budget import Budget
from burnish._actions.review.changed_tests import CrossedRuns, TestChange
from burnish._actions.review.findings import behaviour_finding, test_finding
from burnish._actions.review.gaps import gaps_of
from burnish._actions.review.mutants import MutantReview
from burnish._actions.review.noticing import with_tests
from burnish._actions.review.reading import read_change
from burnish._actions.review.versions import crossed, main_compiles
from burnish._build.build_files import is_build_file
from burnish._checks.checker import Checker, Compilation, TestRun
from burnish._checks.since.change import Change
from burnish._checks.since.merge_base import MergeBase, merge_base_of
from burnish._core.concurrency import gather
from burnish._core.errors import AnalysisError
from burnish._core.findings import Check, CheckResult, Finding
from burnish._core.progress import Step
from burnish._core.settings.loading import PROJECT_FILE
from burnish._core.wording import counted, file_name, listed
from burnish._verify.context import VerifierContext

# Searching ends here, which leaves time to ask the tests about what it found.
_SEARCHING_SHARE = 0.7
_PARTS = ("the tests", "PMD", "whether tests notice", "mutants")
_UNFINISHED = "The review has not got this far."


@dataclass(frozen=True)
class Options:
    seconds: float
    # Whether a file's changes count.
    wants: Callable[[str], bool] = lambda path: True
    # Leaves out the whole suite, PMD, mutants, and the changes of tests and signatures.
    behaviour_only: bool = False


@dataclass(frozen=True)
class Reviewed:
    # With only what the change brought. Those that were not asked for are missing.
    checks: dict[Check, CheckResult]
    own: CheckResult
    behaviour: Sequence[BehaviourChange] = ()


async def review(
    context: VerifierContext,
    change: Change,
    options: Options,
    on_update: Callable[[Reviewed], None] | None = None,
) -> Reviewed:
    budget, checker, progress = Budget(options.seconds), context.checker, context.progress
    async with merge_base_of(change, checker, progress) as base:
        old = await checker.compile(change.base, progress)
        new = await checker.compile(change.now, progress)
        work = _Review(context, change, options, budget, base, old, new, on_update)
        await work.run()
        work.has_ended = True
        # The latest is the one that is kept for the next run.
        await checker.compile(change.now)
        return work.result()


@dataclass
class _Review:
    context: VerifierContext
    change: Change
    options: Options
    budget: Budget
    # Under its own build files, or why it cannot be had.
    base: MergeBase | str
    # Both under today's.
    old: Compilation
    new: Compilation
    on_update: Callable[[Reviewed], None] | None
    checks: dict[Check, CheckResult] = field(default_factory=dict)
    search: BehaviourSearch | None = None
    searched: list[Searched] = field(default_factory=list)
    behaviour: list[BehaviourChange] = field(default_factory=list)
    after: TestRun | None = None
    runs: CrossedRuns | None = None
    tests: list[TestChange] = field(default_factory=list)
    mutants: MutantReview | None = None
    signatures: list[Finding] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    # Sentences on what more time would not have compared.
    not_compared: list[str] = field(default_factory=list)
    left_out: list[str] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)
    has_ended: bool = False

    @property
    def checker(self) -> Checker:
        return self.context.checker

    async def run(self) -> None:
        earlier = self.old if isinstance(self.base, str) else self.base.compilation
        self.checks[Check.COMPILE] = brought.new_diagnostics(self.change, earlier, self.new)
        self._open_search()
        if builds := sorted(filter(is_build_file, self.change.paths)):
            self.not_compared.append(
                f"What the change of {listed(builds)} does was not compared: old and new code ran "
                "with today's dependencies."
            )
        if self.options.behaviour_only:
            await self._part("", self._compare_behaviour, _SEARCHING_SHARE)
            await self._part("whether tests notice", self._ask_the_tests)
            return
        later = (Check.PMD, Check.TESTS, Check.MUTATION)
        self.checks |= dict.fromkeys(later, CheckResult.skipped(_UNFINISHED))
        signatures, self.notes[:0] = read_change(self.context, self.old, self.change)
        self.signatures = [each for each in signatures if self.options.wants(each.path)]
        testing = asyncio.ensure_future(self._part("the tests", self._run_tests))

        async def behaviour() -> None:
            await self._part("", self._compare_behaviour, _SEARCHING_SHARE)
            await testing
            await self._part("whether tests notice", self._ask_the_tests)

        async def mutants() -> None:
            """A search keeps one runner for as long as it needs, and these get the others."""
            await testing
            await self._part("mutants", self._try_mutants)

        await gather([behaviour(), testing, self._part("PMD", self._run_pmd), mutants()])

    def result(self) -> Reviewed:
        checks = dict(self.checks)
        if self.mutants and (mutation := self.mutants.result()):
            checks[Check.MUTATION] = mutation
        harmed = [test for test in self.tests if test.fate not in wording.HARMLESS_FATES]
        findings = [behaviour_finding(each, self.change) for each in self.behaviour]
        findings += [*(test_finding(each, self.change) for each in harmed), *self.signatures]
        counts = Counter(finding.code.replace("-", "_") for finding in findings)
        counts["untested"] = sum(not each.noticed_by for each in self.behaviour)
        members = (member for each in self.searched for member in each.comparison.changed)
        counts["members_not_compared"] = sum(not member.was_compared for member in members)
        broken_off = sum(not each.comparison.is_complete for each in self.searched)
        counts["parts_not_compared"] = len(self.not_compared) + broken_off + (not self.has_ended)
        counts["files_left_out"] = len(self.search.waiting) if self.search else 0
        counts["parts_left_out"] = len(self.left_out)
        is_harmful = any(finding.severity == "warning" for finding in findings)
        own = CheckResult(status="failed" if is_harmful else "passed")
        if self.errors:
            own = CheckResult.error(" ".join(self.errors))
        elif not is_harmful and (reason := self._why_not_compared()):
            own = CheckResult.skipped(reason)
        fields = {"findings": tuple(findings), "counts": dict(+counts), "notes": self._notes(own)}
        return Reviewed(checks, own.model_copy(update=fields), self.behaviour)

    async def _part(self, name: str, work: Callable[[], Awaitable[None]], share: float = 1) -> None:
        """One that breaks down does not stop the others."""
        try:
            if not await self.budget.allows(work, share) and name:
                self.left_out.append(name)
        except AnalysisError as error:
            self.errors.append(str(error))
        self._announce()

    def _announce(self) -> None:
        if self.on_update:
            self.on_update(self.result())

    def _open_search(self) -> None:
        if main_compiles(self.old) and main_compiles(self.new):
            seed, wants = self.context.settings.seed, self.options.wants
            self.search = BehaviourSearch(
                self.checker, self.change, self.old, self.new, wants, seed
            )

    async def _compare_behaviour(self) -> None:
        if self.search:
            async for searched in self.search.results(self.context.progress):
                self.searched.append(searched)
                self.behaviour += searched.changes
                self._announce()

    async def _run_pmd(self) -> None:
        self.checks[Check.PMD] = await brought.new_violations(
            self.context, self.change, self.base, self.new, self.options.wants
        )

    async def _run_tests(self) -> None:
        checker, progress, base = self.checker, self.context.progress, self.base
        after = await checker.check_tests(self.new, progress, for_mutation=True)
        self.checks[Check.TESTS] = after.result
        if not self.new.ok or after.errors or after.unfinished:
            reason = after.result.reason or "The tests could not run."
            self.checks[Check.MUTATION] = CheckResult.skipped(reason)
            return
        self.after = after
        if isinstance(base, str):
            self.checks[Check.MUTATION] = CheckResult.skipped("There are no old results.")
            self.not_compared.append(f"The tests were not compared with the merge base's. {base}")
            return
        # A failure is excused only if the whole suite had it before the change.
        run_base = base.checker.tests if after.result.findings else base.checker.early_tests
        progress(Step("Testing the merge base"))
        before = await run_base(base.compilation, progress)
        if before.errors:
            raise AnalysisError(f"In the merge base: {' '.join(before.errors)}")
        self.checks[Check.TESTS] = brought.new_failures(before, after)
        old_on_new = new_on_old = replace(after, modules=(), unmeasured=())
        if self.old.ok:
            old_on_new = await checker.early_tests(await crossed(checker, self.new, self.old))
        if main_compiles(self.old):
            new_on_old = await checker.early_tests(await crossed(checker, self.old, self.new))
        if old_on_new.errors or new_on_old.errors or not self.old.ok:
            self.not_compared.append("Not all tests could run on the other version's code.")
        self.runs = CrossedRuns(self.change, before, after, old_on_new, new_on_old)
        self.tests = [test for test in self.runs.changes() if self.options.wants(test.old.path)]

    async def _ask_the_tests(self) -> None:
        checker = self.checker
        if self.options.behaviour_only and self.behaviour and self.new.ok:
            self.after = await checker.early_tests(self.new, self.context.progress)
        if not self.behaviour or not self.after or self.after.errors:
            return
        on_old = await checker.early_tests(await crossed(checker, self.old, self.new))
        for index, each in enumerate([] if on_old.errors else self.behaviour):
            self.context.progress(Step("Asking whether a test notices", index, len(self.behaviour)))
            self.behaviour[index] = await with_tests(checker, each, self.after, on_old)

    async def _try_mutants(self) -> None:
        if self.runs is None or isinstance(self.base, str):
            return
        wants, progress = self.options.wants, self.context.progress
        self.mutants = MutantReview(self.runs, self.checker, self.base.checker, wants, progress)
        await self.mutants.try_new_code(self.tests)
        await self.mutants.try_old_code(self.tests)
        for index, test in enumerate(self.tests):
            self.tests[index] = await self.mutants.judged(test)

    def _why_not_compared(self) -> str | None:
        if self.search:
            is_untouched = self.search.waiting and not self.searched
            when = "in the time" if self.has_ended else "so far"
            return f"No behaviour was compared {when}." if is_untouched else None
        if not main_compiles(self.new):
            return "Behaviour was not compared, since the code does not compile."
        where = "" if isinstance(self.base, str) else " under today's build files"
        return f"Behaviour was not compared, since the merge base does not compile{where}."

    def _notes(self, own: CheckResult) -> tuple[str, ...]:
        notes = [*filter(None, [None if own.reason else self._why_not_compared()]), *self.notes]
        notes += self.not_compared
        if PROJECT_FILE in self.change.paths:
            notes.append(
                f"{PROJECT_FILE} has changed, and this review has kept to its new settings."
            )
        notes += gaps_of(self.searched, self.after)
        for fate, words in wording.HARMLESS_FATES.items():
            tests = [t for t in self.tests if t.fate == fate and not t.is_in_doubt]
            if tests:
                notes.append(f"{words}: {listed(wording.name_of(t.new or t.old) for t in tests)}.")
        if doubted := [wording.name_of(t.new or t.old) for t in self.tests if t.is_in_doubt]:
            notes.append(f"Edited, and not tried on mutants: {listed(doubted)}.")
        left_out = sorted(self.left_out, key=_PARTS.index)
        if self.search and (waiting := self.search.waiting):
            names = listed(file_name(path) or "generated code" for path in waiting)
            left_out.insert(0, f"the behaviour of {counted(len(waiting), 'file')} ({names})")
        if left_out:
            when = f"in {self.budget.seconds:g} s" if self.has_ended else "so far"
            notes.append(f"Not done {when}: {'; '.join(left_out)}.")
        return tuple(notes)
