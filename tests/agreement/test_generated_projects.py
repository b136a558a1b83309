"""On generated projects, tests end as under Maven, and mutants as in a run of the whole suite."""

from dataclasses import replace

import pytest

from tests.agreement.comparison import compare, pom_for, states_of

SEEDS = range(3)
EDITS = 3


@pytest.fixture(scope="module")
async def checked(open_project):
    projects = {}

    async def project_for(order):
        if order not in projects:
            projects[order] = await open_project({"pom.xml": pom_for(order)})
        return projects[order]

    states = [state for seed in SEEDS for state in await states_of(seed, EDITS, project_for)]
    for project in projects.values():
        await project.checker.close()
    return states, project.model.modules[0].tests.classpath


def test_there_is_no_disagreement(checked, tmp_path):
    states, classpath = checked
    found = compare(states, tmp_path, classpath)
    assert found.disagreements == []
    assert 0 < found.counts["red_states"] < found.counts["states"]
    assert 0 < found.counts["killed"] < found.counts["mutants"]


def test_a_wrong_status_and_a_wrong_verdict_would_be_found(checked, tmp_path):
    (state, *_), classpath = checked
    result, data = next(one for one in state.mutants if one[0].verdict == "killed")
    statuses = dict.fromkeys(state.statuses, "failed")
    wrong = replace(state, statuses=statuses, mutants=[(replace(result, verdict="survived"), data)])
    assert len(compare([wrong], tmp_path, classpath, jvm_per_mutant=True).disagreements) == 2
