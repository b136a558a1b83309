import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from burnish._core.errors import NotAcceptedError
from burnish._core.snapshot import Snapshot
from burnish._service.merging import merge_lines, merged

BEFORE = b"one\ntwo\nthree\n"
AFTER = b"one\ntwo\nTHREE\n"


def merge(change, now):
    path = change.edits[0].path
    return merged(change, Snapshot({}).with_files({path: now})).files[path].data


@pytest.mark.parametrize(
    ("now", "expected"),
    [
        (BEFORE, AFTER),
        (b"zero\n" + BEFORE, b"zero\n" + AFTER),
        (b"\xef\xbb\xbfone\r\ntwo\r\nthree\r\n", b"\xef\xbb\xbfone\r\ntwo\r\nTHREE\r\n"),
        (b"caf\xe9\ntwo\nthree\n", b"caf\xe9\ntwo\nTHREE\n"),
    ],
)
def test_changes_elsewhere_in_the_file_are_kept(proposal, now, expected):
    assert merge(proposal(("A.java", BEFORE, AFTER)), now) == expected


@pytest.mark.parametrize(
    ("before", "now", "said"),
    [(BEFORE, b"one\ntwo\n3\n", "changed"), (BEFORE, None, "deleted"), (None, b"x", "created")],
)
def test_a_conflict_is_refused(proposal, before, now, said):
    with pytest.raises(NotAcceptedError, match=f"A.java was {said} since"):
        merge(proposal(("A.java", before, AFTER)), now)


def test_two_proposals_may_each_add_a_test_to_one_class(proposal):
    def with_tests(*names):
        tests = (
            f"\n    @Test\n    void {name}() {{\n        {name}Run();\n    }}\n" for name in names
        )
        return (
            f"import org.junit.jupiter.api.Test;\n\nclass ATest {{\n{''.join(tests)}}}\n".encode()
        )

    edit = ("ATest.java", with_tests("a"), with_tests("a", "c"))
    change = proposal(edit, new_tests=("ATest#c",))
    assert merge(change, with_tests("a", "b")) == with_tests("a", "b", "c")


lines = st.lists(st.sampled_from("abc"), max_size=6)


@settings(derandomize=True, deadline=None)
@given(lines, lines, lines)
def test_a_merge_is_symmetric_and_one_sided_changes_pass_through(base, ours, theirs):
    assert merge_lines(base, ours, theirs) == merge_lines(base, theirs, ours)
    assert merge_lines(base, ours, base) == merge_lines(base, ours, ours) == ours
