"""`benchmarks/strategies.py`, which gives each strategy the same time and compares them."""

import json
import os
import subprocess
import sys

from tests.evaluation.tasks import number_in, right, solution, task, write_tasks
from tests.support.cli import CHECKOUT
from tests.support.model import ScriptedModel

# So short that it ends while a strategy is on its first task.
A_MOMENT = ("--minutes", "0.0005")


def experiment(path, server, *arguments):
    script = [sys.executable, CHECKOUT / "benchmarks/strategies.py"]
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
    path = write_tasks(tmp_path, task(1), task(2))

    with ScriptedModel(solution("y"), right) as server:
        first = experiment(path, server, *A_MOMENT)
        again = experiment(path, server, *A_MOMENT)
        # Now only `single` and `loops` have time left for the second task.
        spend_an_hour(tmp_path / "out/mutual")
        only_shared = experiment(path, server, "--only-shared")

    assert again == first
    assert len({number_in(request) for request in server.requests if "Adds" in request.prompt}) == 1
    for rows in map(rows_of, (first, only_shared)):
        assert [rows[name][:2] for name in ("single", "loops", "mutual")] == [
            ["1", "0.0%"],
            ["1", "100.0%"],
            ["1", "100.0%"],
        ]
        assert "+100.0" in rows["loops"]
