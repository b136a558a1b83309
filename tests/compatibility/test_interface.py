"""The commands, options and settings of version 0.1.0 may be added to, and that is all."""

import json
from pathlib import Path

import pytest

from burnish._core.settings.loading import VARIABLES
from tests.compatibility.interface import commands, settings_choices

RELEASED = json.loads((Path(__file__).parent / "released/interface.json").read_bytes())


@pytest.mark.parametrize("command", RELEASED["commands"])
def test_a_command_takes_all_that_it_took(command):
    before, now = RELEASED["commands"][command], commands()[command]

    assert before.keys() - now.keys() == set()
    for name, old in before.items():
        new = now[name]
        assert (new["flag"], new["default"]) == (old["flag"], old["default"]), name
        assert new["repeats"] or not old["repeats"], name
        assert not new["choices"] or set() < set(old["choices"]) <= set(new["choices"]), name
    required = {name for name, new in now.items() if new["required"]}
    assert required <= {name for name, old in before.items() if old["required"]}


def test_settings_keep_their_choices_and_variables():
    """That every key is still read is shown with the stored files."""
    now = settings_choices()

    for name, choices in RELEASED["choices"].items():
        assert set(choices) <= set(now[name]), name
    for variable, setting in RELEASED["variables"].items():
        assert list(VARIABLES[variable]) == setting
