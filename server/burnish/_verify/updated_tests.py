"""In an updated test, expectations may change, but it must be as sharp as it was."""

from collections import Counter
from collections.abc import Iterator
from typing import TYPE_CHECKING

from burnish._core.diffs import line_hunks
from burnish._core.findings import Check
from burnish._core.text import SourceText
from burnish._core.wording import file_name, shortened
from burnish._syntax.assertions import DISABLING, assertions_in, can_fail, chain_of, expectations_in
from burnish._syntax.changes import Change
from burnish._syntax.source import JavaFile, Member, parts_of, walk
from burnish._syntax.testing.members import TEST_ANNOTATIONS
from burnish._syntax.tokens import spelling
from burnish._verify.case import Case

if TYPE_CHECKING:
    from tree_sitter import Node

_EXACT = {"assertEquals", "assertArrayEquals", "assertSame", "assertIterableEquals", "assertNull"}
_EXACT |= {"isEqualTo", "isSameAs", "containsExactly", "isNull", "isEmpty", "equalTo", "is"}
_EXACT |= {"assertThrows", "assertThrowsExactly", "assertThatThrownBy"}


def loosened_tests(case: Case) -> Iterator[str]:
    if case.claim.kind != "update-test":
        return
    red = {failure.data["test"].partition("#")[2] for failure in case.problems(Check.TESTS)}
    for path, change in case.test_changes.items():
        name = file_name(path)
        yield from (f"It deletes {old.name} from {name}." for old in change.removed_members)
        if any(DISABLING.fullmatch(token.text) for token in change.added):
            yield f"It disables a test in {name}, or lets it skip itself."
        for old, new in change.changed_members:
            if TEST_ANNOTATIONS.intersection(old.annotations) and old.name not in red:
                yield f"It changes {old.name}, which is not the failing test."
            elif harm := _loosening(change, old, new, case.context.last_green is not None):
                yield f"It {harm} in {old.name}. Change what is expected, and check it as exactly."


def _loosening(change: Change, old: Member, new: Member, knows_kills: bool) -> str | None:
    """Where the old test's kills are known, they show whether a new input is as good."""
    before, after = _checks(change.old, old), _checks(change.new, new)
    if len(after) < len(before):
        return "drops an assertion"
    # Where a void method no longer throws, there is nothing else to expect of it.
    eased = min(_having("assertThrows", before), _having("assertDoesNotThrow", after))
    if _exact(after) + eased < _exact(before):
        return "makes an assertion vaguer"
    for node_type in ("if_statement", "try_statement", "return_statement"):
        if len([*walk(new.node, node_type)]) > len([*walk(old.node, node_type)]):
            return "adds a way around the assertions"
    if not knows_kills and _inputs(change.old, old) - _inputs(change.new, new):
        return "changes an input"
    if _tolerances(change.new, new) - _tolerances(change.old, old):
        return "changes a tolerance"
    return None


def _checks(file: JavaFile, member: Member) -> list[set[str]]:
    """The words of each assertion that can fail."""
    return [
        set(spelling(file.text_of([*chain_of(node)][-1])))
        for node in assertions_in(file, member)
        if can_fail(file, node)
    ]


def _having(word: str, checks: list[set[str]]) -> int:
    return sum(word in words for words in checks)


def _exact(checks: list[set[str]]) -> int:
    return sum(not _EXACT.isdisjoint(words) for words in checks)


def _inputs(file: JavaFile, member: Member) -> Counter[tuple[str, ...]]:
    """The calls that run the code, and the values that are checked. Not what is expected."""
    expected = [range(node.start_byte, node.end_byte) for node in expectations_in(file, member)]
    checking = [call for node in assertions_in(file, member) for call in chain_of(node)]
    nodes = [*walk(member.node, "method_invocation", "object_creation_expression")]
    nodes += [value for call in checking for value in _arguments(call)]
    return Counter(
        spelling(file.text_of(node))
        for node in nodes
        if node not in checking and not any(node.start_byte in each for each in expected)
    )


def _tolerances(file: JavaFile, member: Member) -> set[str]:
    """A number after the two values of an assertion, as in `assertEquals(1.5, half, 0.01)`."""
    found = set()
    for assertion in assertions_in(file, member):
        values = [file.text_of(v) for v in _arguments(assertion) if v.type != "string_literal"]
        found |= {value for value in values[2:] if value[:1].isdigit()}
    return found


def _arguments(call: "Node") -> list["Node"]:
    return parts_of(call.child_by_field_name("arguments"))


def note_expectations(case: Case) -> None:
    pairs = []
    for change in case.test_changes.values():
        old, new = SourceText(change.old.text), SourceText(change.new.text)
        for hunk in line_hunks(old.text, new.text):
            was, now = (
                shortened(" ".join(source.line(index + 1) for index in indexes), 200)
                for source, indexes in ((old, hunk.old), (new, hunk.new))
            )
            if was and not was.startswith("import "):
                pairs.append(f"Old expectation: `{was}`. New expectation: `{now}`.")
    case.shown[:0] = pairs
