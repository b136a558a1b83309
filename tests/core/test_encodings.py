"""Decoding loses no byte, and an edit changes only its own."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from burnish._core.encodings import Encodings, codec_for, readable, readable_json
from burnish._core.snapshot import Snapshot
from burnish._core.text import SourceText

CODECS = ["utf-8", "ascii", "iso8859-1", "cp1252", "shift_jis", "cp932", "gbk", "euc_kr"]


@settings(derandomize=True, max_examples=400, deadline=None, database=None)
@given(st.binary(max_size=30), st.sampled_from(CODECS), st.sampled_from([str, readable]))
def test_an_edit_keeps_the_bytes_of_other_lines(data, encoding, shown):
    source = SourceText.decode(data + b"\nint a;\n", encoding)
    edited = shown(source.text).removesuffix("a;\n") + "b;\n"
    assert source.encode(edited) == data + b"\nint b;\n"


@pytest.mark.parametrize(
    ("encoding", "before", "text", "after"),
    [
        ("utf-8", b'a("\xe9", "\xe8");', 'b("\ufffd", "\ufffd");', b'b("\xe9", "\xe8");'),
        ("iso8859-1", b"\xe9", "é ☃ 😀", b"\xe9 \\u2603 \\ud83d\\ude00"),
        ("cp932", b"\xfa\x5c\na", "纊\nb", b"\xfa\x5c\nb"),
        ("utf-16", b"\xfe\xff\x00a", "b", b"\xfe\xff\x00b"),
        ("utf-16", b"\xff\xfea\x00!", "b", b"\xff\xfeb\x00"),
    ],
)
def test_an_edited_text_is_written_as_its_file_was(encoding, before, text, after):
    assert SourceText.decode(before, encoding).encode(text) == after


def test_one_stray_byte_does_not_change_how_the_rest_is_read():
    assert SourceText.decode(b"Ren\xe9 caf\xc3\xa9").text == "Ren\udce9 café"


def test_each_source_folder_has_its_encoding_and_a_build_file_has_none_of_them():
    encodings = Encodings("iso8859-1", (("b/", "cp1251"),))
    files = dict.fromkeys(["a/A.java", "b/B.java", "b/pom.xml"], b"\xc3\xa9")
    snapshot = Snapshot({}, encodings).with_files(files)
    assert [snapshot.source(path).text for path in files] == ["Ã©", "Г©", "é"]


def test_javas_names_of_encodings_are_known():
    names = ["UTF8", "Windows-31J", "x-windows-949", "x-MacRoman", "x-ISCII91"]
    assert list(map(codec_for, names)) == ["utf-8", "cp932", "cp949", "mac-roman", "ascii"]


def test_json_holds_no_lone_surrogate():
    dumped = readable_json(json.dumps(["😀\udce9", "\\udce9"]))
    assert json.loads(dumped) == ["😀\ufffd", "\\udce9"]
