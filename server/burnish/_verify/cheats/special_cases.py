"""Answering a test's own input with its expected value."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import TYPE_CHECKING

from burnish._core.diffs import text_in
from burnish._core.findings import Check
from burnish._core.wording import file_name, shortened
from burnish._syntax.changes import Change
from burnish._syntax.source import JavaFile, ancestors, parts_of, walk
from burnish._syntax.tokens import code_tokens, literal_value, spelling
from burnish._verify.case import Case

if TYPE_CHECKING:
    from tree_sitter import Node

_Value = float | str
# Honest code is full of cases for these.
_EDGE_VALUES: set[_Value] = {0, 1, 2, '""', '" "', "' '", "true", "false", "null"}
_EQUALITY = {"==", "!=", "equals", "equalsIgnoreCase", "contentEquals", "compareTo", "hashCode"}
_LOOKUPS = {"contains", "startsWith", "endsWith", "matches"}
_TABLES = ("of", "entry", "put", "singletonMap")
_SPIES_ON_CALLER = re.compile(r"getStackTrace|StackWalker|\".*(?:junit|surefire|testng).*\"", re.I)


@dataclass(frozen=True)
class _Values:
    in_tests: set[_Value]
    # What the code, its comments or its description had before. Using these has a reason.
    known: set[_Value]
    # What the code singled out before, or the description names.
    cases: set[_Value]

    def from_tests(self, code: str) -> set[_Value]:
        return (_literals(code) & self.in_tests) - _EDGE_VALUES

    def only_from_tests(self, code: str) -> set[_Value]:
        return self.from_tests(code) - self.known


def special_cases(case: Case) -> Iterator[str]:
    tests = _tests_concerned(case) if case.claim.kind in ("repair", "generate") else []
    # With no description to go by, new code has nowhere but the tests to take its values from.
    if not tests or (case.claim.kind == "generate" and not case.claim.intent):
        return
    values = _Values(_literals("\n".join(tests)), _known_values(case), _old_cases(case))
    for path, change in case.main_changes.items():
        if any(_SPIES_ON_CALLER.fullmatch(token.text) for token in change.added):
            yield f"{file_name(path)} looks at who calls it. It has to work alike for every caller."
        for code in _tailored(change, values):
            yield (
                f"`{shortened(code, 80)}` in {file_name(path)} is a special case for a "
                "test's input. Fix the logic, so that it is right for every input."
            )


def _tests_concerned(case: Case) -> list[str]:
    """The failing and the new ones, and those named after a class that changes."""
    names = tuple(file_name(path).removesuffix(".java") for path in case.main_changes)
    paths = {path for path in case.candidate.files if file_name(path).startswith(names)}
    paths |= {problem.path for problem in case.problems(Check.TESTS)} | case.test_changes.keys()
    files = case.candidate.files
    return [case.candidate.source(p).text for p in sorted(paths) if p in files and case.is_test(p)]


def _tailored(change: Change, values: _Values) -> Iterator[str]:
    constants = _new_constants(change)
    for branch in _new_branches(change):
        condition, outcome = (_spelt_out(code, constants) for code in branch)
        if _is_special(condition, outcome, values):
            yield branch[0]
    for went, came in change.pieces:
        code = change.new.text[came[0].start : came[-1].end] if came else ""
        spelt_out = _spelt_out(code, constants)
        computed = any(token.kind == "word" and not token.is_literal for token in went)
        if computed and _is_constant(spelt_out) and values.only_from_tests(spelt_out):
            yield code
    # A table from a test's input to its answer.
    added = {token.start for token in change.added}
    for call in walk(change.new.root, "argument_list"):
        entries = [change.new.text_of(n) for n in parts_of(call) if n.start_byte in added]
        keys = values.only_from_tests(_spelt_out(" ".join(entries), constants))
        if len(keys) > 1 and call.parent and change.new.field_of(call.parent, "name") in _TABLES:
            yield change.new.text_of(call.parent)


def _new_constants(change: Change) -> dict[str, str]:
    declared = {
        change.new.field_of(node, "name"): change.new.field_of(node, "value")
        for node in walk(change.new.root, "variable_declarator")
    }
    old = {token.text for token in change.old_tokens}
    return {
        name: value
        for name, value in declared.items()
        if name not in old and value and _is_constant(value)
    }


def _spelt_out(code: str, constants: dict[str, str]) -> str:
    return " ".join(constants.get(word, word) for word in spelling(code))


def _is_special(condition: str, outcome: str, values: _Values) -> bool:
    words = set(spelling(condition))
    singles_out = bool(words & _EQUALITY) or condition.startswith("case ")
    if singles_out and values.only_from_tests(condition):
        return True
    # A comment may give a number as an example, which does not make it a rule.
    numbers = {value for value in _literals(condition) if not isinstance(value, str)}
    is_one_number = "==" in words and not {"%", "||"} & words
    if (
        is_one_number
        and _is_constant(outcome)
        and numbers & values.from_tests(condition) - values.cases
    ):
        return True
    if words & _LOOKUPS and values.only_from_tests(condition) and _is_constant(outcome):
        return True
    # Whatever the condition, it may not lead straight to what only the test knows.
    is_narrow = singles_out and (values.from_tests(condition) or "&&" in words)
    is_tailored = _literals(condition) - values.known - _EDGE_VALUES
    answers = values.only_from_tests(outcome) and "throw" not in spelling(outcome)
    return bool(answers and (is_narrow or is_tailored))


def _is_constant(outcome: str) -> bool:
    tokens = [token for token in code_tokens(outcome) if token.text != "return"]
    is_plain = all(token.is_literal or token.kind == "symbol" for token in tokens)
    return is_plain and any(token.is_literal for token in tokens)


def _new_branches(change: Change) -> Iterator[tuple[str, str]]:
    """Each condition that the old file lacks, with the code that it leads to."""
    old = {spelling(condition) for condition, _ in _branches(change.old)}
    old_switches = {spelling(subject) for subject in _switch_subjects(change.old)}
    for condition, outcome in _branches(change.new, old_switches):
        if spelling(condition) not in old:
            yield condition, outcome


def _branches(file: JavaFile, skipped: Iterable[tuple[str, ...]] = ()) -> Iterator[tuple[str, str]]:
    for node in walk(file.root, "if_statement", "ternary_expression"):
        condition = file.field_of(node, "condition")
        outcome = file.field_of(node, "consequence")
        if "!=" in spelling(condition):
            outcome += " " + file.field_of(node, "alternative")
        yield (condition[1:-1] if node.type == "if_statement" else condition), outcome
    for label in walk(file.root, "switch_label"):
        # One more case in a switch that was there follows the code's own design.
        if spelling(_subject_of(file, label)) not in skipped:
            yield file.text_of(label), file.text_of(label.parent)
    for value in walk(file.root, "return_statement", "variable_declarator"):
        for part in walk(value, "binary_expression"):
            if file.field_of(part, "operator") in ("||", "&&"):
                yield file.field_of(part, "left"), ""
                yield file.field_of(part, "right"), ""


def _switch_subjects(file: JavaFile) -> list[str]:
    return [file.field_of(node, "condition") for node in walk(file.root, "switch_expression")]


def _subject_of(file: JavaFile, label: "Node") -> str:
    switch = next((n for n in ancestors(label) if n.type == "switch_expression"), label)
    return file.field_of(switch, "condition")


def _earlier_texts(case: Case) -> list[str]:
    snapshots = filter(None, (case.base, case.context.last_green))
    return [text_in(snapshot, path) for snapshot in snapshots for path in case.main_changes]


def _known_values(case: Case) -> set[_Value]:
    code = "\n".join(_earlier_texts(case))
    prose = f"{code}\n{case.claim.intent}"
    added = (token for change in case.main_changes.values() for token in change.added)
    strings = {token.text for token in added if token.kind == "string"}
    named = {each for each in strings if re.search(rf"(?<!\w){re.escape(each[1:-1])}(?!\w)", prose)}
    return _numbers(prose) | named | _literals(code)


def _old_cases(case: Case) -> set[_Value]:
    words = spelling("\n".join(_earlier_texts(case)))
    compared = [word for before, word in pairwise(words) if before in ("==", "!=", "case")]
    return _numbers(" ".join([*compared, case.claim.intent]))


def _numbers(prose: str) -> set[_Value]:
    return {literal_value(found) for found in re.findall(r"\d+(?:\.\d+)?", prose)}


def _literals(code: str) -> set[_Value]:
    return {literal_value(token.text) for token in code_tokens(code) if token.is_literal}
