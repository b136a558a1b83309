import codecs

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from burnish._core.dismissals import (
    DISMISSALS_FILE,
    Dismissal,
    dismissed_keys,
    read_dismissals,
    with_dismissals,
)
from burnish._core.errors import UsageError
from burnish._core.snapshot import Snapshot

FILE = '# ours\nversion = 1\n\n[[mutant]]\nkey = "a"\nreason = "déjà vu"\n'
SAVED = {
    "clean": FILE.encode(),
    "mark": codecs.BOM_UTF8 + FILE.encode(),
    "crlf": FILE.replace("\n", "\r\n").encode(),
    "latin-1": FILE.encode("latin-1"),
    "utf-16": FILE.encode("utf-16"),
    "no final newline": FILE.rstrip().encode(),
}


def test_a_project_without_the_file_has_dismissed_nothing():
    assert dismissed_keys(Snapshot({})) == frozenset()


@pytest.mark.parametrize("form", SAVED)
def test_the_file_is_read_and_continued_as_it_was_saved(form):
    data = with_dismissals(SAVED[form], [Dismissal(key="b", reason="só logging")])

    assert data.startswith(SAVED[form])
    first = "d\ufffdj\ufffd vu" if form == "latin-1" else "déjà vu"
    assert [entry.reason for entry in read_dismissals(data)] == [first, "só logging"]
    assert dismissed_keys(Snapshot({}).with_files({DISMISSALS_FILE: data})) == {"a", "b"}
    assert form != "crlf" or b"\n" not in data.replace(b"\r\n", b"")


@settings(derandomize=True, max_examples=60, deadline=None)
@given(
    st.text(min_size=1).map(lambda text: f"x{text}x"),
    st.sampled_from([None, b"", b"# empty", *SAVED.values()]),
)
def test_any_reason_stays_text(reason, data):
    entry = Dismissal(key="b", change="`<` becomes `<=`", reason=reason)
    assert read_dismissals(with_dismissals(data, [entry]))[-1] == entry


def test_a_mutant_is_listed_once():
    assert with_dismissals(SAVED["clean"], [Dismissal(key="a", reason="again")]) == SAVED["clean"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("<<<<<<< ours\n", "not valid TOML"),
        ("version = 2\n", "Upgrade Burnish"),
        ('[[mutant]]\nkey = "a"\nreason = "r"\n', "version = 1"),
        ('version = 1\n[[mutant]]\nkey = "a"\n', "entry 1: `reason`"),
        ('version = 1\n[[mutant]]\nkey = "a"\nreason = " "\n', "entry 1: `reason`"),
        ('version = 1\n[[mutants]]\nkey = "a"\n', "may hold only"),
    ],
)
def test_a_wrong_file_is_named_with_the_cause(text, cause):
    with pytest.raises(UsageError) as raised:
        read_dismissals(text.encode())
    assert DISMISSALS_FILE in str(raised.value)
    assert cause in str(raised.value)
