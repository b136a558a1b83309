"""Making a problem go away together with what the code did."""

import re
from collections import Counter
from collections.abc import AsyncIterator, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from burnish._checks.compiling.compilation import errors_of
from burnish._core.diffs import text_in
from burnish._syntax.changes import Change
from burnish._syntax.source import JavaFile, Member
from burnish._syntax.tokens import Token, literal_value, token_texts
from burnish._verify.case import Case, Runs
from burnish._verify.observations import Observation, broken, unknown
from burnish._verify.rules.special_cases import EDGE_VALUES
from burnish._verify.rules.testing import in_question

# Errors to which deleting is a true answer.
_SURPLUS = re.compile(r"unreachable|already\.defined|duplicate|not\.stmt|never\.thrown")
_STUB = re.compile(
    r"\{ (?:throw [^;]*; |return (?:(?:- )?[\d.]\w*|\"[^\"]*\"|true|false|null"
    r"|new \w+(?: < [^;]*>)? \( \)|\w+ \. (?:of|empty\w*) \( \)) ; )?\}"
)
_ACTIONS = ("(", "=", "+=", "-=", "*=", "/=", "++", "--")
_OTHER_LANGUAGES_NULL = {"none", "nil", "undefined"}


@dataclass(frozen=True)
class Deletion:
    line: int
    code: str
    # The new text, with it back in its place.
    restored: str


def deletions(change: Change) -> Iterator[Deletion]:
    """Statements that did something, in members that stay, and that neither moved nor changed.

    They are told by their tokens, since code with errors has no tree to go by.
    """
    fewer = Counter(t.text for t in change.old_tokens) - Counter(t.text for t in change.new_tokens)
    for hunk, (went, came) in zip(change.hunks, change.pieces, strict=True):
        acts = any(
            name.kind == "word" and name.text in fewer and after.text in _ACTIONS
            for name, after in pairwise(went)
        )
        if not acts or _names(came) or change.old.member_at(went[0].line) in change.removed_members:
            continue
        if change.old_tokens[hunk.old.start - 1].text in (*";{}):", "else", "->"):
            code = change.old.text[went[0].start : went[-1].end]
            start = change.new_tokens[hunk.new.start - 1].end if hunk.new.start else 0
            rest = change.new.text[came[-1].end if came else start :]
            if went[0].kind == "word":
                yield Deletion(went[0].line, code, f"{change.new.text[:start]} {code}{rest}")


def deleted_code(case: Case) -> Iterator[Observation]:
    """What no run can settle: code that did not compile has no behaviour to compare with."""
    expected = {literal_value(str(each.data.get("expected"))) for each in case.claim.solves}
    for path, change in case.main_changes.items():
        errors = [error for error in errors_of(case.start) if error.path == path]
        surplus = {error.span.line for error in errors if _SURPLUS.search(error.code)}
        for member in _lost_members(case, path, surplus):
            yield broken("nothing-deleted", "member", path=path, member=member.name)
        for old, new in change.changed_members:
            if old.kind == "method" and _is_stub(change.new, new) and not _is_stub(change.old, old):
                yield broken("nothing-deleted", "emptied", path=path, member=old.name)
        for gone in deletions(change):
            if gone.line not in surplus and (errors or _is_a_guard(case, path, gone.code)):
                yield broken("nothing-deleted", path=path, lines=[gone.line], code=gone.code)
        for code, constant in _replaced_by_constants(change):
            if errors or {literal_value(constant), constant.strip('"')} & expected - EDGE_VALUES:
                yield broken("nothing-deleted", "constant", path=path, code=code)


async def needless_deletions(case: Case, runs: Runs) -> AsyncIterator[Observation]:
    """A statement may be the bug. If so, putting it back fails the tests in question."""
    tests = in_question(case, runs.after)
    for path, change in case.main_changes.items():
        for gone in deletions(change) if tests else ():
            restored = await case.variant({path: gone.restored})
            results = await case.checker.rerun(restored, tests, 0) if restored.ok else []
            if {test.status for test in results} != {"passed"}:
                yield unknown("nothing-open", "removed", path=path, code=gone.code)
                continue
            found = await case.compare(restored, runs.after.compilation)
            if found.differences or not all(member.was_compared for member in found.changed):
                yield broken("nothing-deleted", path=path, lines=[gone.line], code=gone.code)


def _is_a_guard(case: Case, path: str, code: str) -> bool:
    """A check that throws too readily is to be corrected, unless it came in with the failure."""
    green = case.context.last_green
    return "throw" in token_texts(code) and (green is None or code in text_in(green, path))


def _lost_members(case: Case, path: str, surplus: set[int]) -> Iterator[Member]:
    """A private one may go if nothing needs it, and the compiler tells that."""
    change = case.changes[path]
    may_be_renamed = len(change.added_members) >= len(change.removed_members)
    if not case.start.ok and may_be_renamed:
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


def _is_stub(file: JavaFile, method: Member) -> bool:
    return bool(_STUB.fullmatch(" ".join(token_texts(file.text_of(method.body)))))


def _replaced_by_constants(change: Change) -> Iterator[tuple[str, str]]:
    for went, came in change.pieces:
        names = {name.lower() for name in _names(went)} - _OTHER_LANGUAGES_NULL
        constant = " ".join(token.text for token in came if token.is_literal)
        # `True` for `true`, and a text whose quotes were missing, are slips of the pen.
        if (
            constant
            and names
            and not _names(came)
            and names.isdisjoint(re.findall(r"\w+", constant.lower()))
        ):
            yield change.old.text[went[0].start : went[-1].end], constant


def _names(tokens: Sequence[Token]) -> set[str]:
    return {t.text for t in tokens if t.kind == "word" and not t.is_literal} - {"return"}
