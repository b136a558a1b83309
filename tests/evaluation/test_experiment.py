"""`benchmarks/strategies.py` and `benchmarks/lift.py`, which run for a time and then report."""

import json
import os
import subprocess
import sys

from tests.evaluation.tasks import number_in, python_solution, python_task, right, write_tasks
from tests.support.cli import CHECKOUT
from tests.support.model import ScriptedModel

# So short that it ends while a strategy is on its first task.
A_MOMENT = ("--minutes", "0.0005")


def experiment(path, server, *arguments, name="strategies"):
    script = [sys.executable, CHECKOUT / f"benchmarks/{name}.py"]
    done = subprocess.run(
        [*script, path, "--out", path.parent / "out", *arguments],
        env=os.environ | server.environment,
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
    return done.stdout


def rows_of(output):
    return {line.split()[0]: line.split()[1:] for line in output.splitlines() if "%" in line}


def spend_an_hour(folder):
    [path] = folder.glob("samples/*.json")
    sample = json.loads(path.read_text())
    sample["cost"]["seconds"] = 3600
    path.write_text(json.dumps(sample))


def test_the_strategies_are_compared_on_the_tasks_that_they_share(tmp_path):
    path = write_tasks(tmp_path, python_task(1), python_task(2))

    with ScriptedModel(python_solution("y"), right) as server:
        first = experiment(path, server, *A_MOMENT)
        # Now only `single` and `loops` have time left for the second task.
        spend_an_hour(tmp_path / "out/mutual")
        only_shared = experiment(path, server, "--only-shared")

    assert len({number_in(request) for request in server.requests if "Adds" in request.prompt}) == 1
    for rows in map(rows_of, (first, only_shared)):
        assert [rows[name][:2] for name in ("single", "loops", "mutual")] == [
            ["1", "0.0%"],
            ["1", "100.0%"],
            ["1", "100.0%"],
        ]
        assert "+100.0" in rows["loops"]


def test_the_lift_is_paired_resumes_and_keeps_what_was_said(tmp_path):
    path = write_tasks(tmp_path, *map(python_task, (1, 2, 3)))
    wrong = python_solution("x * 7")

    with ScriptedModel(wrong, right, wrong) as server:
        both = experiment(path, server, "--skip", "1", name="lift")
        failures = experiment(path, server, "--skip", "1", "--failures", name="lift")

    # The second task has had its four iterations, and neither run asks about the skipped one.
    assert len(server.requests) == 2 + 4
    assert len(set(map(number_in, server.requests))) == 2
    lines = [" ".join(line.split()) for line in both.splitlines()]
    for start in ("pass@1, first attempt 0.0%", "pass@1, with feedback 50.0%", "Lift +50.0"):
        assert any(line.startswith(start) for line in lines), both
    assert any(line.startswith("Calls a task 3.0") for line in lines)
    assert failures.count("--- reply ---") == 6
