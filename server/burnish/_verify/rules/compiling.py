"""It compiles, or at least no error is its doing."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import compress

from burnish._checks.checker import Compilation
from burnish._checks.compiling.compilation import errors_of, is_compiled
from burnish._core.finding_matches import beyond, identity, relocated
from burnish._core.findings import Check, Finding, described
from burnish._syntax.tokens import token_texts
from burnish._verify.case import Case
from burnish._verify.observations import Observation, broken, held, unknown


def errors(case: Case, after: Compilation) -> Iterator[Observation]:
    before, left = case.start, errors_of(after)
    new = [e for e in beyond(errors_of(before), left) if before.ok or _may_be_its_doing(case, e)]
    if after.stopped_at_syntax and not before.stopped_at_syntax:
        new = new or left
    if new:
        own = [error for error in left if error.path in case.changes]
        yield from (broken("compiles", findings=[error]) for error in own or new)
        return
    yield from unsolved(case, Check.COMPILE, before.result.findings, after.result.findings)
    for path in sorted(case.changes.keys() & case.candidate.files.keys()):
        compiled = after.set_of(path)
        # Only a repair of compile errors can be judged without its classes.
        can_be_judged = compiled and compiled.status != "blocked" and case.problems(Check.COMPILE)
        if not (is_compiled(after, path) or can_be_judged):
            cause = described(left[0]) if left else after.result.reason
            yield unknown("compiles", path=path, findings=left, reason=cause)
    yield held("compiles", "no-worse") if left else held("compiles")
    if left:
        yield unknown("nothing-open", "errors", findings=left)
    if after.stopped_at_syntax:
        yield unknown("nothing-open", "syntax")
    if after.result.status == "error":
        yield unknown("nothing-open", "uncompiled", reason=after.result.reason)


def unsolved(
    case: Case, check: Check, before: Sequence[Finding], after: Sequence[Finding]
) -> Iterator[Observation]:
    """The claim's problems of this check have to be gone, and not just like ones."""
    problems = case.problems(check)
    allowed = Counter(map(identity, before)) - Counter(map(identity, problems))
    excess = Counter(map(identity, after)) - allowed
    moved = relocated(problems, case.base, case.candidate)
    standing = [_stands(case, was, now, after) for was, now in zip(problems, moved, strict=True)]
    excess.subtract(identity(problem) for problem in compress(problems, standing))
    for problem, now, stands in zip(problems, moved, standing, strict=True):
        # On a line that changed, only the count of its like tells whether it went.
        if stands or excess[identity(problem)] > 0:
            excess[identity(problem)] -= not stands
            alike = [finding for finding in after if identity(finding) == identity(problem)]
            nearest = min(alike, key=lambda each: abs(each.span.line - now.span.line))
            yield broken("problem-solved", findings=[nearest], unsolved=[problem])


def _stands(case: Case, was: Finding, now: Finding, after: Sequence[Finding]) -> bool:
    """Whether its line is as it was, with the same finding on it."""
    if not any(identity(each) == identity(now) and each.span == now.span for each in after):
        return False
    change = case.changes.get(was.path)
    return change is None or all(token.line != was.span.line for token in change.removed)


def _may_be_its_doing(case: Case, error: Finding) -> bool:
    """One error hides others from javac. One that comes to light elsewhere is not the candidate's,
    unless it is about a name that the candidate touched."""
    if error.path in case.changes or error.path not in case.candidate.files:
        return True
    redeclared = {
        member.name
        for path, change in case.changes.items()
        for member in (*change.removed_members, *change.added_members)
        if path not in case.unparsed
    }
    for change in case.changes.values():
        lines = {token.line for token in change.added if token.kind == "word"}
        redeclared |= {token.text for token in change.removed if token.kind == "word"}
        redeclared |= {m.name for m in change.new.members if lines & set(m.header_lines)}
    line = case.candidate.source(error.path).line(error.span.line)
    return not redeclared.isdisjoint(token_texts(f"{line}\n{error.message}"))
