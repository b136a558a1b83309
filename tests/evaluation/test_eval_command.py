"""`burnish eval` as a user runs it: resuming, a failing endpoint, and a cluster."""

import os
import signal
import threading

import pytest

from tests.evaluation.tasks import number_in, python_task, right, solution, task, write_tasks
from tests.support.cli import burnish
from tests.support.model import ScriptedModel, Status


def evaluate(folder, server, *arguments):
    return burnish(
        *("eval", folder / "tasks.jsonl", "--strategy", "single", "--out", folder / "results"),
        *arguments,
        cwd=folder,
        env=server.environment,
    )


def test_a_failed_request_is_not_scored_and_the_next_run_makes_up_for_it(tmp_path):
    write_tasks(tmp_path, task(1), task(2), task(3))
    both_asked = threading.Barrier(2, timeout=120)

    def flawed(request):
        if number_in(request) == 3:
            return Status(401)
        both_asked.wait()
        return solution("x + 1")

    with ScriptedModel(flawed) as server:
        first = evaluate(tmp_path, server, "--format", "json", "--jobs", 2)
    with ScriptedModel("I cannot do that.") as server:
        second = evaluate(tmp_path, server, "--format", "json")
        third = evaluate(tmp_path, server)

    assert (first.code, first.json["tasks"], first.json["unscored"]) == (3, 2, 1)
    assert first.json["pass_at"] == {"1": 0.5}
    assert "Java/3 was not scored" in first.stderr
    assert [number_in(request) for request in server.requests] == [3]
    assert (second.code, second.json["tasks"], second.json["model_calls"]) == (0, 3, 3)
    assert "pass@1" in third.stdout and "33.3%" in third.stdout
    assert "33.3%" in (tmp_path / "results/report.html").read_text()


def test_an_endpoint_that_is_down_ends_the_run_early(tmp_path):
    write_tasks(tmp_path, *map(python_task, range(20)))

    with ScriptedModel(Status(401)) as server:
        done = evaluate(tmp_path, server, "--format", "json", "--jobs", 1)

    assert (done.code, done.json["tasks"], done.json["pass_at"]) == (3, 0, {})
    assert len(server.requests) == 3


def test_bad_input_is_refused_before_any_call(tmp_path):
    path = write_tasks(tmp_path, task(1, buggy_solution=None))

    with ScriptedModel(right) as server:
        no_bug = evaluate(tmp_path, server, "--repair")
        path.write_text(path.read_text() + "{oops\n")
        malformed = evaluate(tmp_path, server, "--format", "json")

    assert (no_bug.code, malformed.code, server.requests) == (2, 2, [])
    assert "HumanEvalPack" in no_bug.stderr
    assert "line 2" in malformed.json["reason"]


def test_a_cluster_finishes_the_run_when_a_worker_is_killed(tmp_path):
    distributed = pytest.importorskip("distributed", reason="the `cluster` extra is not installed")
    write_tasks(tmp_path, *map(python_task, (1, 2, 3)))
    options = {"host": "127.0.0.1", "dashboard_address": None, "local_directory": str(tmp_path)}
    with (
        distributed.LocalCluster(n_workers=2, threads_per_worker=1, **options) as cluster,
        distributed.Client(cluster) as client,
    ):
        pids = client.run(os.getpid)

        def kill_the_asker(request):
            busy = next(address for address, keys in client.processing().items() if keys)
            os.kill(pids[busy], signal.SIGKILL)
            return ScriptedModel.HANG

        with ScriptedModel(kill_the_asker, right) as server:
            address = cluster.scheduler_address
            done = evaluate(
                tmp_path, server, "--format", "json", "--scheduler", address, "--jobs", 1
            )

    assert (done.code, done.json["tasks"], done.json["pass_at"]) == (0, 3, {"1": 1})
    assert [number_in(request) for request in server.requests] == [1, 1, 2, 3]
