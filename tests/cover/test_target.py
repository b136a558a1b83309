import pytest

from burnish._actions.cover.target import is_heading, member_target
from burnish._actions.fix.solving import by_member
from burnish._core.findings import Check, Finding
from burnish._core.snapshot import Snapshot
from burnish._core.text import SourceText

PATH = "src/Cart.java"
CART = """\
package shop;

class Cart {
    int count = 1;

    /** Adds. */
    @Deprecated
    int add(int more) {
        return count + more;
    }

    static class Line {
        int one() { return 1; }
    }
}
"""
SNAPSHOT = Snapshot({}).with_texts({PATH: CART, "pom.xml": ""})


@pytest.mark.parametrize(
    ("line", "end_line", "label", "lines"),
    [
        (None, None, "Cart", None),
        (1, None, "Cart", None),
        (4, None, "Cart", None),
        (9, None, "Cart.add", range(6, 11)),
        (9, 9, "Cart.add", range(6, 11)),
        (12, None, "Cart.Line", range(12, 15)),
        (9, 4, "lines 4 to 9 of Cart", range(4, 10)),
    ],
)
def test_a_line_stands_for_what_is_around_it(line, end_line, label, lines):
    target = member_target(SNAPSHOT, PATH, line, end_line)
    assert (str(target), target.lines) == (label, lines)


def test_code_lines_are_no_headings():
    assert [line for line in range(1, 12) if not is_heading(SNAPSHOT, PATH, line)] == [4, 9, 10]


def test_a_target_follows_its_code():
    later = SNAPSHOT.with_texts({PATH: CART.replace("class Cart", "import a.B;\n\nclass Cart")})
    assert member_target(SNAPSHOT, PATH, 9, None).moved(SNAPSHOT, later).lines == range(8, 13)


def test_findings_are_portioned_by_member():
    def on(line, count):
        span = SourceText(CART).line_span(line)
        fields = {"check": Check.PMD, "code": "R", "severity": "warning", "message": ""}
        return [Finding(path=PATH, span=span, **fields)] * count

    cut = by_member(SNAPSHOT, on(13, 20) + on(9, 5) + on(4, 2) + on(1, 2), 8)

    assert [[finding.span.line for finding in each] for each in cut] == [
        [1, 1, 4, 4],
        [9] * 5,
        [13] * 20,
    ]
