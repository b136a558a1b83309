"""The gate's first check: it compiles, or at least no error is its doing."""

from itertools import chain

from burnish._checks.checker import Compilation
from burnish._checks.compiling.compilation import errors_of, is_compiled
from burnish._core.finding_matches import beyond
from burnish._core.findings import Check, Finding, described
from burnish._core.wording import counted, file_name, listed
from burnish._syntax.tokens import spelling
from burnish._verify.case import Case, RefusedError


def unparsed_files(case: Case, start: Compilation) -> frozenset[str]:
    """Both parsers have to object, as ours lags behind the language and refuses valid code."""
    stopped = {
        finding.path
        for compiled in start.sets
        if compiled.status == "syntax"
        for finding in chain(*compiled.findings.values())
        if finding.severity == "error"
    }
    return frozenset(p for p in stopped & case.changes.keys() if case.changes[p].old.has_errors)


def check_compilation(case: Case, before: Compilation, after: Compilation) -> None:
    errors = errors_of(after)
    new = [e for e in beyond(errors_of(before), errors) if before.ok or _may_be_its_doing(case, e)]
    if new:
        own = [error for error in errors if error.path in case.changes]
        raise RefusedError((f"It does not compile: {described(e)}." for e in new), own or new)
    case.require_solved(Check.COMPILE, before.result.findings, after.result.findings)
    for path in case.changes:
        compiled = after.set_of(path)
        # Only a repair of compile errors can be judged without its classes.
        can_be_judged = compiled and compiled.status != "blocked" and case.problems(Check.COMPILE)
        if not (is_compiled(after, path) or can_be_judged):
            cause = described(errors[0]) if errors else after.result.reason
            raise RefusedError([f"{file_name(path)} cannot be compiled: {cause}"], errors)
    if after.stopped_at_syntax and not before.stopped_at_syntax:
        raise RefusedError(["It adds a syntax error."], errors)
    _note_compilation(case, after)


def _note_compilation(case: Case, after: Compilation) -> None:
    if errors := errors_of(after):
        files = listed(dict.fromkeys(file_name(error.path) for error in errors))
        case.shown.append("It adds no compile error.")
        case.not_shown.append(f"Partial: {counted(len(errors), 'compile error')} left, in {files}.")
    else:
        case.shown.append("It compiles, with everything that depends on it.")
    if after.stopped_at_syntax:
        case.not_shown.append("The compiler stopped at a syntax error, before it checked types.")
    if after.result.status == "error":
        case.not_shown.append(f"Part of the project was not compiled. {after.result.reason}")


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
    return not redeclared.isdisjoint(spelling(f"{line}\n{error.message}"))
