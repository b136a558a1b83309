"""A diff that `git apply` takes, whatever the file's line ends and encoding."""

import subprocess

import pytest

from burnish._core.diffs import changed_lines, line_hunks, moved_line, patch_of
from burnish._core.proposals import Edit


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (b"a\nb\n", b"a\nc\n"),
        (b"a\r\nb\r\n", b"a\r\nc\r\n"),
        (b"a\nb", b"a\nc"),
        (b"\xef\xbb\xbfa\n", b"\xef\xbb\xbfb\n"),
        ("a\x0cb\u2028c\n".encode(), "a\x0cb\u2028d\n".encode()),
        (b"caf\xe9\nb\n", b"caf\xe9\nc\xe8\n"),
        ("表\nb\n".encode("shift_jis"), "表\nソ\n".encode("shift_jis")),
        ("a\nb\n".encode("utf-16"), "a\nc\n".encode("utf-16")),
        ("a\nb\n".encode("utf-16"), b"a\nb\n"),
        (None, b"new\n"),
    ],
)
def test_git_applies_the_diff(tmp_path, before, after):
    file = tmp_path / "My Café.java"
    if before is not None:
        file.write_bytes(before)
    diff = patch_of([Edit(path=file.name, before=before, after=after)])
    command = ["git", "-c", "core.autocrlf=false", "apply", "--whitespace=nowarn"]
    subprocess.run(command, input=diff, cwd=tmp_path, check=True)
    assert file.read_bytes() == after


def test_lines_are_followed_through_a_change():
    old, new = "a\nb\nc\nd\n", "x\na\ny\nz\nc\n"
    changes = line_hunks(old, new)
    assert [list(moved_line(changes, line)) for line in (1, 2, 3, 4)] == [[2], [3, 4], [5], []]
    assert changed_lines(old, new) == {1, 3, 4}
