"""`released/` holds what version 0.1.0 stored, and what it printed of that. Never change it."""

import json
import shutil
import tomllib
from base64 import urlsafe_b64decode
from pathlib import Path

import pytest

from burnish._core.dismissals import DISMISSALS_FILE, read_dismissals
from burnish._core.settings.loading import VARIABLES, load_settings
from burnish._service.workspace import Workspace
from tests.support.cli import burnish
from tests.support.model import ScriptedModel, Status

RELEASED = Path(__file__).parent / "released"
# The folder of a project's state is named for its path.
KNOWN_PATH, ITS_FOLDER = "/nowhere/post", "projects/post-079e0d7d5b23ea04/proposals"


def read(name):
    return json.loads((RELEASED / name).read_bytes())


def as_much_as(old, new):
    """`new` without the keys that were added since `old`."""
    if isinstance(old, dict) and isinstance(new, dict):
        return {key: as_much_as(old[key], new[key]) for key in old if key in new}
    if isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        return list(map(as_much_as, old, new))
    return new


@pytest.fixture
def state(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / "state"))
    return tmp_path / "state/burnish"


@pytest.fixture
def project(tmp_path, state):
    root = shutil.copytree(RELEASED / "project", tmp_path / "post")
    shutil.copytree(RELEASED / "proposals", Workspace(root).store.folder)
    return root


def test_every_setting_keeps_its_value(tmp_path, monkeypatch):
    """Between them, the two files set every key, and none to its default."""
    shutil.copytree(RELEASED / "settings", tmp_path / "burnish")
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path))
    for variable in VARIABLES:
        monkeypatch.delenv(variable, raising=False)

    settings = load_settings(RELEASED / "settings")

    loaded = settings.model_dump(mode="json")
    loaded["model"]["key"] = settings.model.key.get_secret_value()
    for name in ("burnish.toml", "settings.toml"):
        written = tomllib.loads((RELEASED / "settings" / name).read_text(encoding="utf-8"))
        assert as_much_as(written, loaded) == written


def test_a_dismissal_is_read_whole():
    data = (RELEASED / "project" / DISMISSALS_FILE).read_bytes()
    written = tomllib.loads(data.decode())["mutant"]

    assert as_much_as(written, [each.model_dump() for each in read_dismissals(data)]) == written


def test_a_dismissal_still_names_its_mutant(project, engine):
    done = burnish("check", "--format=json", cwd=project, env={"BURNISH_SANDBOX": engine.name})

    printed = read("printed/check.json")
    assert as_much_as(printed["checks"], done.json["checks"]) == printed["checks"]
    assert done.json["checks"]["mutation"]["dismissed"] == 1
    for old, new in zip(printed["findings"], done.json["findings"], strict=True):
        assert old.keys() <= new.keys()
        assert old["data"].get("mutant") == new["data"].get("mutant")


def test_proposals_are_looked_for_where_they_were_left(state):
    assert Workspace(Path(KNOWN_PATH)).store.folder == state / ITS_FOLDER


def test_pending_proposals_are_listed_as_they_were(project):
    printed = read("printed/proposals.json")

    assert as_much_as(printed, burnish("proposals", "--format=json", cwd=project).json) == printed


def test_pending_proposals_are_accepted_the_second_after_a_new_verification(project, engine):
    for listed in read("printed/proposals.json")["proposals"]:
        done = burnish("accept", listed["id"], cwd=project, env={"BURNISH_SANDBOX": engine.name})

        assert done.code == 0, done.stderr
        [edit] = read(f"proposals/{listed['id']}.json")["proposal"]["edits"]
        assert (project / edit["path"]).read_bytes() == urlsafe_b64decode(edit["after"])


def test_a_finished_evaluation_is_found_and_reported_with_no_call(state, tmp_path):
    shutil.copytree(RELEASED / "evaluations", state / "evaluations")
    arguments = ("eval", RELEASED / "tasks.jsonl", "--strategy=single", "--format=json")

    with ScriptedModel(Status(401)) as server:
        done = burnish(*arguments, cwd=tmp_path, env=server.environment)

    printed = read("printed/eval.json")
    assert (done.code, server.requests) == (0, [])
    assert as_much_as(printed, done.json) == printed
