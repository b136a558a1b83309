"""Past a stated limit, input is refused with the limit's name."""

import os

import pytest

from burnish._actions.fix.candidates import _with_entries
from burnish._build.private_copy import private_copy
from burnish._cli.actions import _read_tests
from burnish._core.errors import AnalysisError, UsageError
from burnish._core.snapshot import Snapshot
from burnish._llm.errors import ReplyError
from burnish._service.shards import read_report


def hollow(file, size):
    """It takes no room on the disk."""
    file.touch()
    os.truncate(file, size)
    return file


async def test_what_a_build_generates(root):
    async with private_copy(root, {}) as copy:
        hollow(copy.root / "huge.bin", (256 << 20) + 1)
        with pytest.raises(AnalysisError, match=r"more than 256 MB.*huge\.bin"):
            copy.written()


def test_the_report_of_a_shard(root):
    with pytest.raises(UsageError, match="limit of 256 MB"):
        read_report(hollow(root / "1.json", (256 << 20) + 1))


@pytest.mark.parametrize("size", [0, 10_000])
def test_the_tests_that_are_given_to_generate(root, size):
    for number in range(20):
        hollow(root / f"Test{number}.java", size)
    assert len(_read_tests(root, None, "java")) == 20
    hollow(root / ("Test0.java" if size else "Test20.java"), size + 1)
    with pytest.raises(UsageError, match="more than 20 files or 200 kB"):
        _read_tests(root, None, "java")


async def test_the_dependencies_that_a_reply_names():
    with pytest.raises(ReplyError, match="at most 3 dependencies"):
        await _with_entries(None, Snapshot({}), Snapshot({}), [object()] * 4)
