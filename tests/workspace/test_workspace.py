import asyncio
import codecs

import pytest

from burnish._build.errors import BuildFileError
from burnish._core.errors import AnalysisError
from burnish._service import scanning
from burnish._service.workspace import Workspace
from tests.support.projects import pom


@pytest.fixture
async def workspace(root, write, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / "state"))
    write({"pom.xml": pom(), "A.java": "one"})
    async with Workspace(root) as workspace:
        yield workspace


async def test_broken_settings_keep_the_last_good_ones(workspace, write):
    write({"burnish.toml": "check.exclude = ['A.java']"})
    assert "A.java" not in (await workspace.refresh(["burnish.toml"])).files
    write({"burnish.toml": "check.exclud = []"})
    assert "A.java" not in (await workspace.refresh(["burnish.toml"])).files
    assert workspace.settings_problem.path == "burnish.toml"
    write({"burnish.toml": ""})
    assert "A.java" in (await workspace.refresh(["burnish.toml"])).files
    assert workspace.settings_problem is None


async def test_new_settings_apply_after_a_scan_that_failed(workspace, write, monkeypatch):
    write({"burnish.toml": "check.exclude = ['A.java']"})
    with monkeypatch.context() as patch:
        patch.setattr(scanning, "MAX_FILES", 1)
        with pytest.raises(AnalysisError):
            await workspace.refresh(["burnish.toml"])
    assert "A.java" not in (await workspace.refresh(["burnish.toml"])).files


async def test_a_close_that_was_cancelled_is_taken_up_again(workspace):
    begun, may_end, closed = asyncio.Event(), asyncio.Event(), []

    class SlowChecker:
        async def close(self):
            begun.set()
            await may_end.wait()
            closed.append(True)

    workspace._checker = SlowChecker()
    closing = asyncio.create_task(workspace.close())
    await begun.wait()
    closing.cancel()
    await asyncio.wait([closing])
    may_end.set()
    await workspace.close()
    assert closed == [True]


async def test_a_broken_build_file_keeps_the_last_good_model(workspace, write):
    checker = await workspace.checker()
    write({"pom.xml": "<project>"})
    await workspace.refresh(["pom.xml"])
    assert await workspace.checker() is checker
    assert isinstance(workspace.build_problem, BuildFileError)
    write({"pom.xml": pom(encoding="ISO-8859-1")})
    await workspace.refresh(["pom.xml"])
    assert await workspace.checker() is not checker
    assert workspace.build_problem is None
    assert codecs.lookup(workspace.saved.encoding.of("A.java")) == codecs.lookup("latin-1")
