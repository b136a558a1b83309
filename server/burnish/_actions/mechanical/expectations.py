"""Writing the value that a test got in place of the literal that it expected."""

import json
import re
from collections.abc import Iterable

from burnish._core.findings import Finding
from burnish._core.snapshot import Snapshot
from burnish._syntax.assertions import expectations_in
from burnish._syntax.source import line_of, parse
from burnish._syntax.tokens import literal_value

_NUMBER = re.compile(r"(?P<digits>-?\d[\d_]*(?:\.\d+)?(?:[eE]-?\d+)?)(?P<suffix>[lLfFdD]?)")
_IN_QUOTES = re.compile(r'".*"', re.DOTALL)


def with_actual_values(snapshot: Snapshot, failures: Iterable[Finding]) -> Snapshot:
    """Only where the failing assertion has one literal that spells the expected value."""
    for failure in failures:
        expected, actual = failure.data.get("expected"), failure.data.get("actual")
        if expected is None or actual is None or failure.path not in snapshot.files:
            continue
        file = parse(snapshot.source(failure.path).text)
        test = file.member_at(failure.span.line)
        changes = [
            (node, written)
            for node in (expectations_in(file, test) if test else ())
            if failure.span.line <= line_of(node) <= failure.span.end_line
            if (written := _respelt(file.text_of(node), str(expected), str(actual)))
        ]
        if len(changes) == 1:
            node, written = changes[0]
            text = file.text[: node.start_byte] + written + file.text[node.end_byte :]
            snapshot = snapshot.with_texts({failure.path: text})
    return snapshot


def _respelt(literal: str, expected: str, actual: str) -> str | None:
    """JUnit reports bare values, and AssertJ adds the suffix or the quotes: `5L`, `"five"`."""
    if (old := _NUMBER.fullmatch(literal)) and (new := _NUMBER.fullmatch(actual)):
        is_it = literal_value(literal) == literal_value(expected)
        return new["digits"] + (old["suffix"] or new["suffix"]) if is_it else None
    if literal == expected and {literal, actual} == {"true", "false"}:
        return actual
    if literal == _quoted(expected):
        return _quoted(actual)
    if all(map(_IN_QUOTES.fullmatch, (expected, actual))) and literal == _quoted(expected[1:-1]):
        return _quoted(actual[1:-1])
    return None


def _quoted(text: str) -> str:
    # JSON's escapes are Java's too.
    return json.dumps(text, ensure_ascii=False)
