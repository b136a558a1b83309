"""Making a problem go away together with what the code did."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from burnish._checks.checker import TestRun
from burnish._checks.testing.queries import lines_run, tests_behind
from burnish._core.findings import Check, Finding
from burnish._core.wording import file_name, shortened
from burnish._syntax.changes import Change
from burnish._syntax.effects import is_inert, is_inert_declaration
from burnish._syntax.losses import (
    has_names,
    is_a_call,
    lost_statements,
    lost_without_syntax,
    successors,
    with_restored,
)
from burnish._syntax.source import JavaFile, Member, line_of, parts_of, walk
from burnish._syntax.tokens import spelling
from burnish._verify.bug_rules import is_about_a_bug
from burnish._verify.case import Case, RefusedError

if TYPE_CHECKING:
    from tree_sitter import Node

# Errors to which deleting is a true answer.
_SURPLUS = re.compile(r"unreachable|already\.defined|duplicate|not\.stmt|never\.thrown")
_PLACEHOLDER = re.compile(r"new \w+(?: < .*>)? \( \)|\w+ \. (?:of|empty\w*) \( \)")
_OTHER_LANGUAGES_NULL = {"none", "nil", "undefined"}


def deleted_behaviour(case: Case, errors: Sequence[Finding], run: TestRun) -> Iterator[str]:
    """`errors` and `run` are those of the start."""
    if case.claim.kind not in ("repair", "clean-up"):
        return
    # In any other clean-up the search is the judge, of all but calls that it may not see.
    may_change = case.claim.kind == "repair" or any(map(is_about_a_bug, case.claim.solves))
    for path, change in case.main_changes.items():
        name = file_name(path)
        flagged = [*case.problems(Check.PMD), *(e for e in errors if _SURPLUS.search(e.code))]
        surplus = {finding.span.line for finding in flagged if finding.path == path}
        suspect = lines_run(run, path, tests_behind(case.problems(Check.TESTS), run))
        for member in _lost_members(case, path, surplus):
            yield f"It deletes {member.name} from {name}. Keep every member."
        for old, new in change.changed_members:
            if may_change and _is_stub(change.new, new) and _computes(change.old, old):
                yield f"It empties {old.name} in {name}. Keep what the method does, and fix it."
        for statement in lost_statements(change, parsed=path not in case.unparsed):
            line = line_of(statement)
            may_be_the_bug = line in suspect and not _is_a_guard(case, path, statement)
            if (may_change or is_a_call(statement)) and line not in surplus and not may_be_the_bug:
                yield _deletes(path, change.old.text_of(statement))
        if case.problems(Check.COMPILE):
            yield from _lost_with_the_error(path, change)


async def require_deletions_needed(case: Case, after: TestRun) -> None:
    """A statement that a failing test ran may be the bug. If so, putting it back fails the test."""
    checker, tests = case.context.checker, tests_behind(case.problems(Check.TESTS), after)
    if case.claim.kind != "repair" or not tests:
        return
    for path, change in case.main_changes.items():
        for statement in lost_statements(change, parsed=path not in case.unparsed):
            code = shortened(change.old.text_of(statement), 80)
            case.not_shown.append(f"It removes `{code}`. Only the tests say that nothing needs it.")
            if statement.type != "expression_statement":
                continue
            text = with_restored(change, statement)
            restored = await checker.compile(case.candidate.with_texts({path: text}))
            results = await checker.rerun(restored, tests, 0) if restored.ok else []
            if {test.status for test in results} == {"passed"}:
                raise RefusedError([_deletes(path, code)])


def _deletes(path: str, code: str) -> str:
    return f"It deletes `{shortened(code, 80)}` from {file_name(path)}. Keep that behaviour."


def _lost_with_the_error(path: str, change: Change) -> Iterator[str]:
    for code in _replaced_by_constants(change):
        yield f"It puts a constant in place of `{code}` in {file_name(path)}. Keep the computation."
    if change.old.has_errors:
        yield from (_deletes(path, code) for code in lost_without_syntax(change))


def _is_a_guard(case: Case, path: str, statement: "Node") -> bool:
    """A check that throws too readily is to be corrected, unless it came in with the failure."""
    change, green = case.changes[path], case.context.last_green
    member = change.old.member_at(line_of(statement))
    if statement.type != "throw_statement" or member is None or statement.parent == member.body:
        return False
    if (
        green
        and path in green.files
        and change.old.text_of(statement) not in green.source(path).text
    ):
        return False
    thrown = change.old.text_of(next(walk(statement, "type_identifier"), None))
    return f"@throws {thrown}" in member.javadoc or not has_names(successors(change, statement))


def _lost_members(case: Case, path: str, surplus: set[int]) -> Iterator[Member]:
    """A private one may go if nothing needs it, and the compiler tells that."""
    change = case.changes[path]
    may_be_renamed = len(change.added_members) >= len(change.removed_members)
    if case.problems(Check.COMPILE) and may_be_renamed:
        return
    fewer = Counter(member.name for member in change.old.members)
    fewer.subtract(member.name for member in change.new.members)
    # What a file with syntax errors declares is a guess, so there the name must be gone too.
    still_named = {token.text for token in change.new_tokens if path in case.unparsed}
    for member in change.removed_members:
        is_own = "private" in member.modifiers and not member.annotations
        is_gone = fewer[member.name] > 0 and member.name not in still_named
        if is_gone and not is_own and surplus.isdisjoint(member.header_lines):
            yield member


def _is_stub(file: JavaFile, member: Member) -> bool:
    statements = parts_of(member.body)
    if member.kind != "method" or member.body is None or len(statements) > 1:
        return False
    if not statements or statements[0].type == "throw_statement":
        return True
    if statements[0].type != "return_statement":
        return False
    value = next(iter(parts_of(statements[0])), None)
    is_constant = value is None or (
        is_inert(file, value) and not any(walk(value, "identifier", "this"))
    )
    return is_constant or bool(_PLACEHOLDER.fullmatch(" ".join(spelling(file.text_of(value)))))


def _computes(file: JavaFile, member: Member) -> bool:
    statements = [s for s in parts_of(member.body) if not is_inert_declaration(file, s)]
    return bool(statements) and not _is_stub(file, member)


def _replaced_by_constants(change: Change) -> Iterator[str]:
    for went, came in change.pieces:
        names = {t.text.lower() for t in went if t.kind == "word"} - _OTHER_LANGUAGES_NULL
        constant = " ".join(token.text.lower() for token in came if token.is_literal)
        # `True` for `true`, and a text whose quotes were missing, are slips of the pen.
        is_a_slip = not names or any(name in re.findall(r"\w+", constant) for name in names)
        if constant and has_names(went) and not has_names(came) and not is_a_slip:
            yield shortened(change.old.text[went[0].start : went[-1].end], 80)
