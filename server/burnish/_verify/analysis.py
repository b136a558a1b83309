"""No PMD finding is new, and those that were to be cleaned up are gone."""

from burnish._core.finding_matches import beyond
from burnish._core.findings import Check, CheckResult, Finding, described
from burnish._core.wording import listed
from burnish._syntax.tokens import spelling
from burnish._verify.case import Case, RefusedError


def has_run(result: CheckResult) -> bool:
    return result.status in ("passed", "failed")


def check_pmd(case: Case, before: CheckResult, after: CheckResult) -> None:
    """`before` is of the start or, if that does not compile, of the last snapshot that did."""
    if not has_run(after):
        if case.problems(Check.PMD) or (has_run(before) and after.status == "error"):
            raise RefusedError([f"PMD could not analyse it: {after.reason}"])
        case.not_shown.append(f"PMD did not run. {after.reason}")
        return
    known = before.findings
    found = [_in_old_names(case, finding) for finding in after.findings]
    new = [after.findings[found.index(finding)] for finding in beyond(known, found)]
    if case.claim.kind == "generate":
        refused = []
    elif has_run(before) and not case.problems(Check.COMPILE):
        refused = new
    else:
        refused = [finding for finding in new if _is_its_doing(case, finding)]
    if refused:
        raise RefusedError((f"It adds a PMD finding: {described(f)}." for f in refused), refused)
    case.require_solved(Check.PMD, known, found)
    if solved := case.problems(Check.PMD):
        case.shown.append(f"PMD no longer reports {listed(dict.fromkeys(f.code for f in solved))}.")
    if new:
        case.not_shown.append(f"PMD reports {listed(map(described, new))}.")
    else:
        case.shown.append("No PMD finding is new.")


def _in_old_names(case: Case, finding: Finding) -> Finding:
    """A finding about a local variable is the same one after that is renamed."""
    change = case.changes.get(finding.path)
    for old, new in change.changed_members if change else ():
        if change and finding.span.line in new.lines and change.only_renames_locals(old, new):
            was = dict(zip(spelling(new.text), spelling(old.text), strict=True))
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
