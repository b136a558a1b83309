"""The tests that an action has kept so far, and what is still missing."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal, get_args

from burnish._actions.context import Context
from burnish._actions.cover.gaps import Gaps, Survey, branches_of, fewest, survey
from burnish._actions.cover.host import Host, find_host
from burnish._actions.cover.neighbours import types_around
from burnish._actions.cover.portability import machine_bound
from burnish._actions.cover.screening import RanTest, Rejected, Screening, by_run
from burnish._actions.cover.suspects import SuspectedBug, blame, failure_phrase, lines_covered
from burnish._actions.cover.target import NothingToDoError, Target
from burnish._actions.fix.formatting import Formatted, formatted, unformatted
from burnish._build.model import Module
from burnish._checks.checker import Compilation, TestRun
from burnish._checks.compiling.compilation import errors_of
from burnish._core.progress import Step
from burnish._core.snapshot import Snapshot
from burnish._syntax.source import JavaFile, Member, parse
from burnish._syntax.testing.cases import Sharing, TestCase
from burnish._syntax.testing.words import free_name

# What a test is for. A model writes the first two, from what is documented and with the code in
# view. The search records the others: for a gap, and for a call whose behaviour has changed.
Origin = Literal["intent", "mutant", "search", "change"]


@dataclass(frozen=True)
class ChosenTest:
    case: TestCase
    origin: Origin
    gain: Gaps


@dataclass(frozen=True)
class Judged:
    """What became of the tests that were not kept."""

    failed: Sequence[RanTest]
    rejected: Sequence[Rejected]
    # They pass, and kill no mutant and cover no branch that was missing.
    idle: Sequence[TestCase]

    def then(self, retried: Sequence[TestCase], later: "Judged") -> "Judged":
        """The last try of each test counts."""
        names = {case.name for case in retried}
        return Judged(
            [*(ran for ran in self.failed if ran.case.name not in names), *later.failed],
            [*(each for each in self.rejected if each.case.name not in names), *later.rejected],
            [*(case for case in self.idle if case.name not in names), *later.idle],
        )


@dataclass
class TestDraft:
    context: Context
    start: TestRun
    target: Target
    host: Host
    # Of the start.
    survey: Survey
    # By path, the class and its neighbours, with their generated members.
    types: Mapping[str, str]
    most_tests: int | None = None
    gaps: Gaps = field(init=False)
    chosen: list[ChosenTest] = field(default_factory=list)
    suspects: list[SuspectedBug] = field(default_factory=list)
    # The methods that the project's own failing tests point at, and those that have a fix.
    red: list[Member] = field(default_factory=list)
    fixed: list[Member] = field(default_factory=list)
    # Sentences for the evidence: each expectation that changed, and what could not be done.
    revisions: list[str] = field(default_factory=list)
    obstacles: list[str] = field(default_factory=list)
    rejected: list[Rejected] = field(default_factory=list)
    # The names of a model's tests that pass, and add nothing to the others.
    needless: list[str] = field(default_factory=list)
    _alternatives: list[TestRun] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.gaps = self.survey.gaps

    @property
    def base(self) -> Snapshot:
        return self.start.compilation.snapshot

    @property
    def snapshot(self) -> Snapshot:
        return self.host.holding(self.cases, self.base)[0]

    @property
    def test_class(self) -> str:
        """What the next test will join."""
        return self.snapshot.source(self.host.path).text if self.chosen else self.host.text

    @property
    def cases(self) -> list[TestCase]:
        return [each.case for each in self.chosen]

    @property
    def subject(self) -> JavaFile:
        return parse(self.base.source(self.target.path).text)

    @property
    def is_full(self) -> bool:
        return self.most_tests is not None and len(self.chosen) >= self.most_tests

    @property
    def doubted_lines(self) -> set[int]:
        """Of methods that may be wrong, with no fix to tell right behaviour from wrong."""
        blamed = [suspect.blame.member for suspect in self.suspects if suspect.blame]
        fixed = {member.key for member in self.fixed}
        doubted = [member for member in (*self.red, *blamed) if member.key not in fixed]
        return {line for member in doubted for line in member.lines}

    @property
    def open_gaps(self) -> Gaps:
        """Those that a further test could be written for."""
        return Gaps() if self.is_full else self.gaps - self.gaps.on(self.doubted_lines)

    async def offer(self, cases: Sequence[TestCase], origin: Origin) -> Judged:
        """Keeps those that pass and earn their place.

        Each is tried on the class's fixture. One that is of no use there shares less of it.
        """
        named = waiting = self._with_free_names(cases)
        forms = {each: self._placed(named, each) for each in get_args(Sharing)}
        judged, tried = Judged((), (), ()), set[str]()
        for sharing, texts in forms.items():
            now = [replace(c, sharing=sharing) for c in waiting if texts[c.name] not in tried]
            tried.update(texts.values())
            judged = judged.then(now, await self._keep_the_best(now, origin))
            settled = {case.name for case in (*self.cases, *(() if self.gaps else judged.idle))}
            waiting = [case for case in waiting if case.name not in settled]
        self.rejected += judged.rejected
        if origin in ("intent", "mutant"):
            unfit = {ran.case.name for ran in judged.failed} | {
                r.case.name for r in judged.rejected
            }
            self.needless += [case.name for case in named if case.name not in unfit]
        else:
            self.rejected += [
                Rejected(ran.case, failure_phrase(ran.result.failures[0])) for ran in judged.failed
            ]
        return judged

    async def must_hold_on(self, alternative: Snapshot) -> None:
        """Tests have to pass on this version too, as the user may accept it first or last."""
        checker = self.context.checker
        self._alternatives.append(await checker.early_tests(await checker.compile(alternative)))
        holding = await self._holding_everywhere(self.cases)
        await self.drop([case for case in self.cases if case not in holding])

    async def drop(self, cases: Collection[TestCase]) -> None:
        if cases:
            self.chosen = [each for each in self.chosen if each.case not in cases]
            await self.measure()

    async def measure(self) -> None:
        """A mutant that a kept test sends into an endless loop is detected, and no longer a gap."""
        checker = self.context.checker
        run = await checker.early_tests(await checker.compile(self.snapshot))
        target = replace(self.target, lines=sorted(self.survey.gaps.lines))
        self.gaps = (await survey(self.context, run, target)).gaps & self.survey.gaps

    async def formatted(self, candidate: Snapshot) -> Formatted:
        """Of a format check that Burnish cannot run, such as Checkstyle, the evidence says so."""
        result = await formatted(self.context, self.base, candidate)
        if self.host.style.formatter and not (result.shown or result.not_shown):
            return unformatted(candidate, "it was not run.")
        return result

    async def _keep_the_best(self, cases: Sequence[TestCase], origin: Origin) -> Judged:
        screening = Screening(self.context, self.start, self.host, self.cases)
        await screening.hold(cases)
        passed = [ran for ran in screening.ran if ran.result.status == "passed"]
        usable = [ran for ran in passed if origin == "intent" or not self._runs_doubted(ran)]
        holding = await self._holding_everywhere([ran.case for ran in usable])
        usable = [ran for ran in usable if ran.case in holding]
        gains = await self._gains(usable)
        is_pinning = origin == "change"
        useful = [ran for ran in usable if gains[ran.case] or is_pinning]
        bound = await machine_bound(self.context, useful)
        left = [ran.case for ran in useful if all(ran.case != each.case for each in bound)]
        room = None if self.most_tests is None else self.most_tests - len(self.chosen)
        best = [left[index] for index in sorted(fewest([gains[case] for case in left], room))]
        for case in left if is_pinning else best:
            self.chosen.append(ChosenTest(case, origin, gains[case]))
            self.gaps -= gains[case]
        return Judged(
            failed=[ran for ran in screening.ran if ran.result.status == "failed"],
            rejected=[*screening.rejected, *bound],
            idle=[ran.case for ran in usable if not gains[ran.case]],
        )

    def _placed(self, cases: Sequence[TestCase], sharing: Sharing) -> dict[str, str]:
        """By name, each as it would stand in the class."""
        added = [replace(case, sharing=sharing) for case in cases]
        placed = self.host.holding([*self.cases, *added], self.base)[1][len(self.chosen) :]
        return {case.name: place.text for case, place in zip(cases, placed, strict=True)}

    def _with_free_names(self, cases: Sequence[TestCase]) -> list[TestCase]:
        """Free among the suspects too, whose tests reach the same class in other proposals."""
        taken = self.host.taken_names()
        taken |= {each.case.name for each in self.chosen} | {s.case.name for s in self.suspects}
        named = []
        for case in cases:
            name = free_name(case.name, taken)
            taken.add(name)
            named.append(case if name == case.name else case.renamed(name))
        return named

    def _runs_doubted(self, ran: RanTest) -> bool:
        doubted = self.doubted_lines
        return bool(doubted and doubted & lines_covered(ran.run, self.target.path, ran.result))

    async def _holding_everywhere(self, cases: list[TestCase]) -> list[TestCase]:
        for alternative in self._alternatives:
            screening = Screening(self.context, alternative, self.host, ())
            await screening.hold(cases)
            passing = [ran.case for ran in screening.ran if ran.result.status == "passed"]
            cases = [case for case in cases if case in passing]
        return cases

    async def _gains(self, passed: list[RanTest]) -> dict[TestCase, Gaps]:
        mutants = self.gaps.ordered_mutants
        gains: dict[TestCase, Gaps] = {}
        for run, together in by_run(passed):
            tests = [ran.result for ran in together]
            self.context.progress(Step("Running the new tests on the mutants"))
            killers = await self.context.checker.kills(run, mutants, tests) if mutants else {}
            for ran in together:
                killed = (each for each in mutants if ran.result.id in killers.get(each.key, ()))
                taken = branches_of(run.coverage(self.target.path, [ran.result]), taken=True)
                gains[ran.case] = Gaps(frozenset(killed), taken & self.gaps.branches)
        return gains


async def open_draft(
    context: Context,
    snapshot: Snapshot,
    target: Target,
    most_tests: int | None = None,
    closed: Collection[str] = (),
) -> TestDraft:
    """Raises `NothingToDoError` where no test could be added or run."""
    module = module_to_test(
        await context.checker.compile(snapshot, progress=context.progress), target
    )
    start = await tested(context, snapshot)
    # A condition on the class, or a service that it needs, would stop a new test too.
    running = {test.path for test in start.tests if test.status in ("passed", "failed")}
    stopped = {test.path for test in start.tests} - running
    types = await types_around(context, start.compilation, target.path)
    host = find_host(snapshot, module, target.path, {*closed, *stopped})
    host = replace(host, subject=types[target.path])
    found = await survey(context, start, target)
    draft = TestDraft(context, start, target, host, found, types, most_tests)
    if draft.survey.problem:
        draft.obstacles.append(f"No mutants were run. {draft.survey.problem}")
    for test in start.tests:
        if test.status == "failed" and (blamed := blame(start, target.path, test)):
            draft.red.append(blamed.member)
            draft.obstacles.append(
                f"`{test.method}` fails, so what `{blamed.member.name}` does now was not recorded."
            )
    return draft


async def tested(context: Context, snapshot: Snapshot) -> TestRun:
    compilation = await context.checker.compile(snapshot, progress=context.progress)
    if not compilation.ok:
        errors = errors_of(compilation)
        place = next((f" ({each.path}:{each.span.line})" for each in errors), "")
        raise NothingToDoError(
            f"The project does not compile{place}, so no test can run.",
            compilation.result.reason or "Fix that first.",
        )
    run = await context.checker.early_tests(compilation, progress=context.progress)
    if run.result.status == "error":
        raise NothingToDoError("The tests could not run.", run.result.reason or "")
    return run


def module_to_test(compilation: Compilation, target: Target) -> Module:
    """Raises `NothingToDoError` for what is no main code that a test could run."""
    name, module = target.class_name, compilation.module_of(target.path)
    if module is None:
        raise NothingToDoError(f"The build does not compile {target.path}.")
    if module.problem:
        raise NothingToDoError(f"Module {module.name} cannot be analysed.", module.problem)
    if compilation.is_test(target.path):
        raise NothingToDoError(f"{name} is test code.", "Name the class that it tests.")
    file = parse(compilation.snapshot.source(target.path).text)
    kind = file.main_type.node.type if file.main_type else None
    is_bare = not any(each.body for each in file.methods) and not file.has_errors
    if is_bare and kind in ("interface_declaration", "annotation_type_declaration"):
        raise NothingToDoError(f"{name} is an interface with no code of its own to test.")
    return module
