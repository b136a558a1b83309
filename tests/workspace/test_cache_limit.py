import os
import subprocess
import sys
import time

import pytest

from burnish._actions.generate.new_project import generate_project
from burnish._core.cache_limit import trim, trim_if_due, using_cache
from burnish._core.errors import AnalysisError
from burnish._core.folders import cache_folder
from burnish._core.progress import no_progress
from burnish._core.settings.loading import load_settings
from burnish._evaluation.benches import open_bench
from burnish._sandbox.bubblewrap import Bubblewrap
from burnish._service.workspace import Workspace
from tests.support.projects import write_project


def fill(folder):
    """Entries of 100 bytes, last used this many days ago."""
    for path, days in {
        "jars/old": 9,
        "kits/older/a/b": 10,
        "jars/recent": 0.5,
        "kits/new": 0,
    }.items():
        file = folder / path
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(b"x" * 100)
        os.utime(file, (time.time() - days * 86400,) * 2)


def entries(folder):
    return {path.name for kind in ("jars", "kits") for path in (folder / kind).iterdir()}


def test_what_was_used_longest_ago_goes_first(tmp_path):
    fill(tmp_path)
    trim(tmp_path, 400)
    assert entries(tmp_path) == {"older", "old", "recent", "new"}
    trim(tmp_path, 300)
    assert entries(tmp_path) == {"old", "recent", "new"}
    trim(tmp_path, 100)
    assert entries(tmp_path) == {"new"}


def test_what_a_running_burnish_may_use_stays(tmp_path):
    fill(tmp_path)
    with using_cache(tmp_path):
        trim(tmp_path, 0)
    assert entries(tmp_path) == {"recent", "new"}


def test_a_burnish_that_was_killed_holds_nothing(tmp_path):
    fill(tmp_path)
    killed = (
        "import os, pathlib, sys; from burnish._core.cache_limit import using_cache\n"
        "with using_cache(pathlib.Path(sys.argv[1])): os._exit(0)"
    )
    subprocess.run([sys.executable, "-c", killed, tmp_path], check=True)
    trim(tmp_path, 0)
    assert entries(tmp_path) == set()


def test_not_every_start_pays_for_a_look_at_the_folder(tmp_path):
    fill(tmp_path)
    trim_if_due(tmp_path, 300)
    trim_if_due(tmp_path, 0)
    assert entries(tmp_path) == {"old", "recent", "new"}


async def check(root):
    async with Workspace(root) as workspace:
        await workspace.checker()


async def evaluate(root):
    async with open_bench("java", load_settings(root).sandbox):
        pass


async def generate(root):
    settings = load_settings(root)
    await generate_project(root, "", {}, None, model=None, settings=settings, progress=no_progress)


@pytest.mark.parametrize("start", [check, evaluate, generate])
async def test_a_start_trims_to_the_setting_and_holds_the_rest(start, root, tmp_path, monkeypatch):
    async def stop_here(settings):
        raise AnalysisError(f"{len(list(cache_folder().glob('users/*')))} user")

    monkeypatch.setattr(Bubblewrap, "find", stop_here)
    monkeypatch.setenv("BURNISH_SANDBOX", "bubblewrap")
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path))
    write_project(tmp_path, {"burnish/settings.toml": "cache.limit_mb = 100"})
    fill(cache_folder())
    huge = cache_folder() / "jars/huge"
    huge.touch()
    os.truncate(huge, 100 << 20)
    os.utime(huge, (1, 1))

    with pytest.raises(AnalysisError, match="1 user"):
        await start(root)

    assert entries(cache_folder()) == {"older", "old", "recent", "new"}
    assert not list(cache_folder().glob("users/*"))
