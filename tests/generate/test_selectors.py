"""The selectors, and the benchmark that scores them."""

import json
import subprocess
import sys
from math import log

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.selection import SELECTORS, codet
from burnish._actions.generate.selectors import PassMatrix, b4, first_choices
from tests.support.cli import CHECKOUT


def matrix(**groups):
    """`_110=3` is three candidates that pass the first two tests."""
    rows = [tuple(digit == "1" for digit in name[1:]) for name in groups]
    return PassMatrix(rows, list(groups.values()), [1] * len(rows[0]))


def benchmark(*arguments):
    command = [sys.executable, CHECKOUT / "benchmarks/selection.py", *arguments]
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout


def test_codet_multiplies_the_root_of_a_group_by_its_tests():
    assert list(codet(matrix(_110=9, _001=4)).values()) == [6, 2]


def test_b4_with_flat_priors_is_the_chance_of_the_matrix():
    # 1 of 2 candidates and 1 of 2 tests right: 1/6 each. The other's two results: 1/2 each.
    assert b4(matrix(_10=1, _01=1), beta=1, alpha=1)[True, False] == pytest.approx(log(1 / 144))


@pytest.mark.parametrize("selector", SELECTORS.values())
def test_an_agreeing_group_beats_one_candidate_that_passes_wrong_tests(selector):
    assert first_choices(matrix(_1110000=6, _1000000=2, _0001111=1), selector) == [0]


def test_agreeing_to_fail_everything_earns_nothing():
    crowd = matrix(_0000=90, _1100=1, _0010=1)

    assert first_choices(crowd, b4) == [0]
    assert first_choices(crowd) == [1]


@pytest.mark.parametrize("selector", SELECTORS.values())
def test_without_evidence_all_tie(selector):
    assert first_choices(PassMatrix([(), ()], [1, 3], []), selector) == [0, 1]
    assert first_choices(PassMatrix([(False,), (False,)], [1, 3], [2]), selector) == [0, 1]


@settings(derandomize=True, deadline=None, max_examples=50)
@given(st.lists(st.tuples(*[st.booleans()] * 4), min_size=1, max_size=6))
def test_a_count_means_the_same_as_copies_in_any_order(rows):
    counted = PassMatrix(rows, [2] * len(rows), [3, 1, 1, 1])
    copied = PassMatrix(
        [(*row, row[0], row[0]) for row in rows[::-1] * 2], [1] * 2 * len(rows), [1] * 6
    )

    for selector in SELECTORS.values():
        chosen = {copied.rows[index][:4] for index in first_choices(copied, selector)}
        assert chosen == {rows[index] for index in first_choices(counted, selector)}


def test_choices_need_no_answer_key_and_ignore_one(tmp_path):
    candidates = [{"count": 1, "passes": "001"}, *[{"count": 2, "passes": "110"}] * 2]
    bare = {"test_counts": [1, 1, 1], "candidates": candidates}
    keyed = bare | {
        "test_valid": "001",
        "candidates": [each | {"correct": each["count"] == 1} for each in candidates],
    }
    path = tmp_path / "matrix.jsonl"
    path.write_text(f"{json.dumps(bare)}\n{json.dumps(keyed)}\n")

    assert benchmark(path, "--choices") == "[1, 2]\n[1, 2]\n"


def test_the_benchmark_scores_the_share_of_right_choices(tmp_path):
    def problem(is_crowd_right):
        crowd = {"count": 4, "passes": "110", "correct": is_crowd_right}
        loner = {"count": 1, "passes": "001", "correct": not is_crowd_right}
        valid = "110" if is_crowd_right else "001"
        return {"test_counts": [1, 1, 1], "test_valid": valid, "candidates": [crowd, loner]}

    path = tmp_path / "matrix.jsonl"
    path.write_text("".join(f"{json.dumps(problem(n % 4 > 0))}\n" for n in range(12)))
    lines = benchmark(path).splitlines()[1:]
    scores = {line[:28].strip(): float(line[28:].partition("%")[0]) for line in lines}

    assert (scores["mutual scoring"], scores["CodeT"], scores["scaled B4 (default)"]) == (75,) * 3
