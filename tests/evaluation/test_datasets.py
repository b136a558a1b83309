"""Data files as people save them, and what a malformed one says."""

import gzip
import json

import pytest

from burnish._core.errors import UsageError
from burnish._evaluation import records
from burnish._evaluation.datasets import read_tasks
from tests.evaluation.tasks import python_task


def task(number, **changes):
    return {
        "task_id": f"Java/{number}",
        "prompt": "class Solution {\n    /** Café\u2028au lait. */\n    int f() {\n",
        "canonical_solution": "        return 1;\n    }\n}",
        "test": "public class Main { public static void main(String[] a) {} }",
        "example_test": None,
    } | changes


def lines(*tasks):
    return "".join(json.dumps(each, ensure_ascii=False) + "\n" for each in tasks)


CLEAN = lines(task(0), task(1))


@pytest.mark.parametrize(
    "data",
    [
        CLEAN.encode(),
        CLEAN.rstrip().encode(),
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        CLEAN.replace("\n", "\r\n").encode(),
        CLEAN.replace("\n", "\n \n\n").encode(),
        gzip.compress(CLEAN.encode("utf-8-sig")),
        json.dumps([task(0), task(1)], indent=2).encode(),
    ],
    ids=["clean", "unended", "bom", "utf-16", "crlf", "blank lines", "gzip", "array"],
)
def test_every_way_of_saving_gives_the_same_tasks(tmp_path, data):
    path = tmp_path / "tasks.jsonl"
    path.write_bytes(data)

    tasks = read_tasks(path)

    assert [each.task_id for each in tasks] == ["Java/0", "Java/1"]
    assert tasks[1].reference_source == task(1)["prompt"] + task(1)["canonical_solution"]
    assert tasks[1].example_test == ""


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (CLEAN + '\n{"task_id": "Java/2", "pro', "line 4, column 23 is not JSON"),
        (CLEAN + "3\n", "line 3 is not a JSON object"),
        (CLEAN + '{"task_id": "Java/2"}', "line 3: the field `prompt` is missing"),
        (lines(task(0, test=7)), "line 1: `test`: Input should be a valid string"),
        (lines(task(0, test=" ")), "line 1: `test`: it is empty"),
        (lines(task(0, prompt="def f():\n")), "neither declares a Java class"),
        (lines(python_task(0, test="assert add(1)")), "defines a function `check`"),
        (lines(task(0), python_task(1)), "line 2 is in another language"),
        (CLEAN + lines(task(0)), "line 3 repeats the task Java/0"),
        (json.dumps([task(0), {}]), "entry 2: the field `task_id` is missing"),
        ('{"a":' * 100_000, "nests too deeply"),
        (" \n", "is empty"),
        ("[]", "holds no task"),
        (gzip.compress(CLEAN.encode())[:-20], "damaged gzip"),
    ],
    ids=lambda value: value[:30] if isinstance(value, str) else "bytes",
)
def test_a_malformed_file_is_refused_by_its_place(tmp_path, data, message):
    path = tmp_path / "tasks.jsonl"
    path.write_bytes(data if isinstance(data, bytes) else data.encode())

    with pytest.raises(UsageError, match=message):
        read_tasks(path)


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(UsageError, match=r"Cannot read .*absent\.jsonl"):
        read_tasks(tmp_path / "absent.jsonl")


def test_the_size_limit_counts_unpacked_bytes(tmp_path):
    path = tmp_path / "tasks.jsonl.gz"
    path.write_bytes(gzip.compress(b" " * (records.MAX_DATA_BYTES + 1), compresslevel=1))

    with pytest.raises(UsageError, match="more than 64 MB"):
        read_tasks(path)
