import os
import shutil

import pytest

from burnish._core.errors import AnalysisError
from burnish._core.snapshot import Snapshot
from burnish._service import scanning
from burnish._service.scanning import Scanner


def scan(root, **options):
    return Scanner(root, **options).rescan(Snapshot({}), [""])


def test_what_a_build_reads_is_kept_and_its_output_is_not(root, write):
    kept = [
        "pom.xml",
        ".mvn/maven.config",
        "src/main/java/target/A.java",
        "src/main/java/build/B.java",
        "src/test/resources/.well-known/a.txt",
    ]
    left_out = ["target/A.class", ".git/HEAD", ".idea/a.xml", "src/.A.java.swp", "src/A.java~"]
    write(dict.fromkeys(kept + left_out, ""))
    assert set(scan(root).files) == set(kept)


def test_excluded_files_are_not_read_and_named_ones_always_are(root, write):
    write(dict.fromkeys(["data/big.csv", "a.log", ".config/pmd.xml", "A.java", "../secret"], ""))
    snapshot = scan(root, exclude=["data/", "*.log"], also=[".config/pmd.xml", "../secret"])
    assert set(snapshot.files) == {"A.java", ".config/pmd.xml"}


def test_links_are_followed_but_not_in_circles_and_a_pipe_is_not_read(root, write):
    write({"src/A.java": "a", "../shared/B.java": "b"})
    (root / "src/shared").symlink_to(root.parent / "shared")
    (root / "src/again").symlink_to(root)
    (root / "src/Broken.java").symlink_to("nowhere")
    os.mkfifo(root / "src/Pipe.java")
    assert set(scan(root).files) == {"src/A.java", "src/shared/B.java"}


def test_a_rescan_equals_a_fresh_scan(root, write):
    write({"a/A.java": "a", "b/B.java": "b", "b/c/C.java": "c"})
    before = scan(root)
    assert Scanner(root).rescan(before, ["a", "b/B.java", "missing"]) is before
    write({"a/A.java": "changed", "d/D.java": "d"})
    shutil.rmtree(root / "b")
    assert Scanner(root).rescan(before, ["a/A.java", "b", "d"]).files == scan(root).files


@pytest.mark.parametrize(
    ("limit", "value", "files", "said"),
    [
        ("MAX_FILES", 2, {"a": "", "b": "", "c": ""}, "limit of 2 files"),
        ("MAX_DEPTH", 3, {"a/b/c/d/e": ""}, "deeper than the limit of 3"),
        ("MAX_SOURCE_BYTES", 3, {"A.java": "1234"}, "A.java exceeds the limit"),
        ("MAX_TOTAL_BYTES", 3, {"a": "12", "b": "12"}, "files exceed the limit"),
    ],
)
def test_past_a_limit_the_project_is_refused(root, write, monkeypatch, limit, value, files, said):
    write(files)
    monkeypatch.setattr(scanning, limit, value)
    with pytest.raises(AnalysisError, match=said):
        scan(root)


def test_a_huge_file_that_is_not_java_is_left_out_with_a_warning(root, write, caplog):
    write({"A.java": "", "dump.bin": ""})
    os.truncate(root / "dump.bin", scanning.MAX_FILE_BYTES + 1)
    assert set(scan(root).files) == {"A.java"}
    assert "dump.bin exceeds the limit of 64 MB" in caplog.text
