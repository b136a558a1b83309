"""The figures, their reports, and the folder that keeps samples."""

import json
from itertools import combinations
from math import inf
from statistics import fmean

import pytest

from burnish._actions.generate.history import Stage
from burnish._core.errors import UsageError
from burnish._core.proposals import Cost
from burnish._evaluation import estimates
from burnish._evaluation.metrics import Metrics
from burnish._evaluation.page import render_page
from burnish._evaluation.results import Experiment, Sample, ScoredIteration
from burnish._evaluation.store import ResultStore

EXPERIMENT = Experiment(strategy="loops", model="m", data="d", settings="s")
STAGES = {"f": Stage.FIRST, "c": Stage.COMPILE, "t": Stage.TESTS, "p": Stage.PMD}


def sample(steps, task_id="Java/0", **fields):
    """A letter for each iteration's stage, a capital where the answer was right."""
    return Sample(
        task_id=task_id,
        iterations=[ScoredIteration(stage=STAGES[x.lower()], correct=x.isupper()) for x in steps],
        verdict="passed" if steps[-1].isupper() else "wrong-answer",
        cost=Cost(calls=len(steps), prompt_tokens=100),
        **fields,
    )


@pytest.mark.parametrize("k", [1, 2, 5])
def test_pass_at_k_is_the_mean_over_every_choice_of_k(k):
    outcomes = [True, True, False, False, False, False]

    assert estimates.pass_at(k, 6, 2) == pytest.approx(fmean(map(any, combinations(outcomes, k))))


def test_intervals_equal_the_textbook_values():
    assert estimates.share([1] * 8 + [0] * 2) == pytest.approx((0.8, 0.4902, 0.9433), abs=1e-4)
    assert estimates.share([0] * 10) == pytest.approx((0, 0, 0.2775), abs=1e-4)
    assert estimates.middle(range(1, 21)) == (10.5, 6, 15)
    assert estimates.middle([1, 2, 3]) == (2, -inf, inf)
    assert estimates.gain([0] * 8, [0] * 8) == pytest.approx((0, -0.196, 0.196), abs=1e-3)
    value, low, high = estimates.mean(range(100))
    assert (value, low, high) == pytest.approx((49.5, 43.8, 55.2), abs=0.7)


@pytest.mark.parametrize(
    ("steps", "iteration"), [("F", 1), ("FP", 1), ("fcT", 3), ("FtT", 3), ("fTp", None)]
)
def test_a_task_is_solved_when_its_answer_is_right_and_stays_so(steps, iteration):
    assert sample(steps).solved_at == iteration


def test_the_published_figures():
    repairs = [("compile-error", True), ("wrong-answer", False), ("wrong-answer", True)]
    tasks = [sample("FP"), sample("fC"), sample("fctcT", repairs=repairs), sample("ftt")]
    tasks.append(sample("fTp"))

    report = Metrics(EXPERIMENT, [[each] for each in tasks]).to_json()

    assert (report["tasks"], report["pass_at"], report["model_calls"]) == (5, {"1": 0.6}, 15)
    assert [report["isr"][k] for k in ("1", "2", "4", "5", "10")] == [0.2, 0.4, 0.4, 0.6, 0.6]
    assert (report["mis"], report["mis_all"]) == (2, 5)
    assert [(each["stage"], each["passing"]["value"]) for each in report["stages"]] == [
        ("first attempt", 0.2),
        ("compile", 0.4),
        ("given tests", 0.8),
        ("static analysis", 0.6),
        ("new tests", 0.6),
        ("mutation", 0.6),
    ]
    assert report["stages"][3]["gain"]["value"] == -0.2
    assert report["fix_rates"]["wrong-answer"]["fixed"]["value"] == 0.5


def test_several_samples_give_pass_at_k():
    tasks = [[sample("F"), sample("f")], [sample("f"), sample("f")]]

    report = Metrics(EXPERIMENT.model_copy(update={"samples": 2}), tasks).to_json()

    assert report["pass_at"] == {"1": 0.25, "2": 0.5}
    assert report["mis_all"] is None


@pytest.mark.parametrize("tasks", [[], [[sample("f")]]])
def test_little_or_nothing_is_still_reported(tasks):
    metrics = Metrics(EXPERIMENT, tasks, unscored=3, reason="The endpoint failed.")

    assert json.loads(json.dumps(metrics.to_json(), allow_nan=False))["mis"] is None
    assert "The endpoint failed." in render_page(metrics)


def test_the_page_stands_alone_and_shows_code_as_text():
    answer = sample("fT", "<i>id</i>", source="</pre><script>x()</script>", repairs=[("a", True)])

    page = render_page(Metrics(EXPERIMENT, [[answer]]))

    assert page.count("<svg") == 3
    assert "&lt;script&gt;x()" in page
    assert not any(part in page for part in ("<script", "<i>", "http", "src=", "href="))


def test_samples_are_kept_apart_whatever_their_ids(tmp_path):
    ids = ["Java/1", "Java-1", "java/1", "../../Java/1"]
    for task_id in ids:
        ResultStore(EXPERIMENT, tmp_path).save(sample("F", task_id))

    store = ResultStore(EXPERIMENT, tmp_path)

    assert [store.load(task_id, 0) for task_id in ids] == [sample("F", each) for each in ids]
    assert store.load("Java/1", 1) is None
    assert len(list((tmp_path / "samples").iterdir())) == 4


def test_a_damaged_sample_runs_again(tmp_path):
    store = ResultStore(EXPERIMENT, tmp_path)
    store.save(sample("F"))
    next((tmp_path / "samples").iterdir()).write_text('{"task_')

    assert store.load("Java/0", 0) is None


def test_a_folder_of_something_else_is_refused(tmp_path):
    ResultStore(EXPERIMENT, tmp_path / "run")

    with pytest.raises(UsageError, match="differs in: model"):
        ResultStore(EXPERIMENT.model_copy(update={"model": "other"}), tmp_path / "run")
    with pytest.raises(UsageError, match="not an evaluation's results"):
        ResultStore(EXPERIMENT, tmp_path)
    (tmp_path / "run/experiment.json").write_text('{"version": 2}')
    with pytest.raises(UsageError, match="format version 2"):
        ResultStore(EXPERIMENT, tmp_path / "run")
