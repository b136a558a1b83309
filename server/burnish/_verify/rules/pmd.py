"""No PMD finding is new, and those that were to be cleaned up are gone."""

from collections.abc import Iterator

from burnish._core.finding_matches import beyond
from burnish._core.findings import Check, CheckResult, Finding
from burnish._syntax.tokens import token_texts
from burnish._verify.case import Case
from burnish._verify.observations import Observation, broken, held, unknown
from burnish._verify.rules.compiling import unsolved


def has_run(result: CheckResult) -> bool:
    return result.status in ("passed", "failed")


def findings(case: Case, before: CheckResult, after: CheckResult) -> Iterator[Observation]:
    """`before` is of the start or, if that does not compile, of the last snapshot that did."""
    problems = case.problems(Check.PMD)
    if not has_run(after):
        if problems:
            yield unknown("problem-solved", reason=after.reason)
        elif has_run(before) and after.status == "error":
            yield unknown("no-new-finding", reason=after.reason)
        else:
            yield unknown("nothing-open", "no-pmd", reason=after.reason)
        return
    found = [_in_old_names(case, finding) for finding in after.findings]
    new = [after.findings[found.index(finding)] for finding in beyond(before.findings, found)]
    is_comparable = has_run(before) and not case.problems(Check.COMPILE)
    own = [finding for finding in new if is_comparable or _is_its_doing(case, finding)]
    yield from (broken("no-new-finding", findings=[finding]) for finding in own)
    left = [*unsolved(case, Check.PMD, before.findings, found)]
    yield from left
    if problems and not left:
        yield held("problem-solved", findings=problems)
    if not new:
        yield held("no-new-finding")
    elif others := [finding for finding in new if finding not in own]:
        yield unknown("nothing-open", "findings", findings=others)


def _in_old_names(case: Case, finding: Finding) -> Finding:
    """A finding about a local variable is the same one after that is renamed."""
    change = case.changes.get(finding.path)
    for old, new in change.changed_members if change else ():
        if change and finding.span.line in new.lines and change.only_renames_locals(old, new):
            was = dict(zip(token_texts(new.text), token_texts(old.text), strict=True))
            parts = [was.get(part, part) for part in finding.message.split("'")]
            return finding.model_copy(update={"message": "'".join(parts)})
    return finding


def _is_its_doing(case: Case, finding: Finding) -> bool:
    """Code that did not compile has findings of its own, such as a variable just being typed."""
    change = case.changes.get(finding.path)
    if change is None:
        return False
    start = case.candidate.source(finding.path).offset(finding.span.line, finding.span.column)
    flagged = next((token for token in change.new_tokens if token.start >= start), None)
    lost_a_use = (
        flagged and flagged.kind == "word" and flagged.text in {t.text for t in change.removed}
    )
    return bool(lost_a_use) or flagged in change.added
