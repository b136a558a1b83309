"""Real engines, and projects opened in them."""

import os
from dataclasses import dataclass
from pathlib import Path

import pytest

from burnish._build.describe import describe
from burnish._build.model import BuildModel
from burnish._checks.checker import Checker
from burnish._core.cache_limit import using_cache
from burnish._core.errors import AnalysisError
from burnish._core.folders import cache_folder
from burnish._core.settings.checks import SandboxSettings
from burnish._core.snapshot import Snapshot
from burnish._sandbox.engines import choose_engine
from tests.support.projects import quick_pom, snapshot_of, write_project
from tests.support.quick import Quick


def pytest_addoption(parser):
    parser.addoption("--quick", action="store_true", help="only tests that start no JVM or editor")


def pytest_configure(config):
    if config.getoption("quick"):
        config.pluginmanager.register(Quick())


@dataclass
class Project:
    root: Path
    snapshot: Snapshot
    model: BuildModel
    checker: Checker


@pytest.fixture(scope="session", autouse=True)
def _nothing_of_the_users(tmp_path_factory):
    """Their settings, proposals and model stay out. The cache is shared, for its jars."""
    # As the product does, or a command that trims a full cache takes the jars of open checkers.
    with pytest.MonkeyPatch.context() as patch, using_cache(cache_folder()):
        for name in ("XDG_CONFIG_HOME", "XDG_STATE_HOME"):
            patch.setenv(name, str(tmp_path_factory.mktemp("user")))
        for name in list(os.environ):
            if name.startswith(("OPENAI_", "AZURE_OPENAI_", "BURNISH_MODEL")):
                patch.delenv(name)
        yield


async def _engine(name):
    image = os.environ.get("BURNISH_BASE_IMAGE")
    return await choose_engine(SandboxSettings(engine=name, base_image=image))


async def _engine_or_skip(name):
    try:
        return await _engine(name)
    except AnalysisError as error:
        if os.environ.get("CI"):
            raise
        pytest.skip(str(error))


@pytest.fixture(scope="session")
async def engine():
    """bubblewrap where it works, since it starts sooner."""
    try:
        return await _engine("bubblewrap")
    except AnalysisError:
        return await _engine("docker")


@pytest.fixture(scope="session")
async def docker_engine():
    return await _engine_or_skip("docker")


@pytest.fixture(scope="session", params=["bubblewrap", "docker"])
async def each_engine(request):
    return await _engine_or_skip(request.param)


@pytest.fixture(scope="session")
async def open_project(engine, tmp_path_factory):
    """Writes `files`, with a plain pom if they have no build file, and opens a checker on them."""
    checkers = []
    default_engine = engine

    async def open_project(files, engine=default_engine, **settings):
        builds = any(name.endswith(("pom.xml", ".gradle", ".gradle.kts")) for name in files)
        root = tmp_path_factory.mktemp("project")
        write_project(root, files if builds else {"pom.xml": quick_pom(), **files})
        snapshot = snapshot_of(root)
        model = await describe(root, snapshot)
        # Checkers last for the session, so their JVMs must not.
        settings.setdefault("sandbox", SandboxSettings(idle_minutes=1))
        checkers.append(Checker(root, model, engine, **settings))
        return Project(root, Snapshot(snapshot.files, model.encoding), model, checkers[-1])

    yield open_project
    for checker in checkers:
        await checker.close()
