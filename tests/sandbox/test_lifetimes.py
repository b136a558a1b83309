"""JVMs die, are replaced, are released, and do not outlive Burnish."""

import asyncio
import contextlib
import os
import secrets
import sys
import threading

import psutil
import pytest

from burnish._core.settings.checks import SandboxSettings
from burnish._sandbox.channel import Jvm
from burnish._sandbox.interface import Launch
from tests.support.polling import eventually
from tests.support.projects import edited, quick_pom

MAIN = "src/main/java/A.java"
TEST = """
class ATest {
  @org.junit.jupiter.api.Test void waits() throws Exception { Thread.sleep(A.millis()); }
}
"""
OWNER = """
import asyncio, os, sys
from pathlib import Path
from burnish._checks.checker import Checker
from burnish._core.settings.checks import SandboxSettings
from burnish._build.describe import describe
from burnish._sandbox.engines import choose_engine
from tests.support.projects import edited, snapshot_of

async def main(root, name):
    image = os.environ.get("BURNISH_BASE_IMAGE")
    engine = await choose_engine(SandboxSettings(engine=name, base_image=image))
    snapshot = snapshot_of(root)
    checker = Checker(root, await describe(root, snapshot), engine, sandbox=SETTINGS)
    slow = edited(snapshot, "src/main/java/A.java", "return 1", "return 50000")
    await checker.tests(await checker.compile(slow))

asyncio.run(main(Path(sys.argv[1]), sys.argv[2]))
"""


class Marked:
    """A project whose JVMs can be told from all others, by an odd heap size."""

    def __init__(self):
        self.memory_mb = 8 * (130 + secrets.randbelow(5000))
        self.files = {
            "pom.xml": quick_pom(),
            MAIN: "class A { static int millis() { return 1; } }",
            "src/test/java/ATest.java": TEST,
        }

    def settings(self, **more):
        return SandboxSettings(memory_mb=self.memory_mb, **more)

    def jvms(self):
        heap = f"-Xmx{self.memory_mb * 5 // 8}m"
        found = psutil.process_iter(["name", "cmdline"])
        return [p for p in found if p.info["name"] == "java" and heap in (p.info["cmdline"] or ())]

    async def until(self, count):
        await eventually(lambda: len(self.jvms()) == count)


@pytest.fixture
def marked(each_engine):
    if each_engine.name == "docker" and os.geteuid() != 0:
        pytest.skip("Only root can see and signal the processes of a container.")
    return Marked()


async def test_jvms_killed_in_mid_run_are_replaced(each_engine, open_project, marked):
    project = await open_project(marked.files, engine=each_engine, sandbox=marked.settings())
    checker = project.checker
    # The child shows that the test is running.
    child = ["sleep", f"2.{marked.memory_mb}"]
    waits = f'new ProcessBuilder("{child[0]}", "{child[1]}").start().waitFor()'
    slow = edited(project.snapshot, "src/test/java/ATest.java", "Thread.sleep(A.millis())", waits)
    testing = asyncio.create_task(checker.tests(await checker.compile(slow)))
    await eventually(
        lambda: any(p.info["cmdline"] == child for p in psutil.process_iter(["cmdline"]))
    )
    for jvm in marked.jvms():
        jvm.kill()
    assert (await testing).result.to_json() == {
        "status": "passed",
        "run": 1,
        "failed": 0,
        "skipped": 0,
    }
    broken = await checker.compile(edited(project.snapshot, MAIN, "return 1", "return x"))
    assert broken.result.status == "failed"
    await checker.close()
    await marked.until(0)


async def test_idle_jvms_are_released_and_come_back(each_engine, open_project, marked):
    settings = marked.settings(idle_minutes=0.01)
    project = await open_project(marked.files, engine=each_engine, sandbox=settings)
    assert (await project.checker.compile(project.snapshot)).ok
    assert len(marked.jvms()) == 1
    await marked.until(0)
    assert (await project.checker.compile(edited(project.snapshot, MAIN, "1", "2"))).ok


@pytest.fixture(scope="module")
async def sandbox(each_engine, open_project):
    project = await open_project(Marked().files, engine=each_engine)
    return (await project.checker.jvms.sandbox())[1]


async def test_a_process_can_be_stopped_while_it_starts(sandbox):
    for milliseconds in (0, 1, 3):
        process = Jvm(await sandbox.spawn(Launch(["sleep", "60"])))
        await asyncio.sleep(milliseconds / 1000)
        await asyncio.wait_for(process.close(), 30)
        assert not process.usable


async def test_a_stop_that_was_cancelled_can_be_asked_for_again(sandbox):
    process = Jvm(await sandbox.spawn(Launch(["sleep", "60"])))
    # With every thread taken, the first stop cannot have begun when it is cancelled.
    free = threading.Event()
    busy = [asyncio.get_running_loop().run_in_executor(None, free.wait) for _ in range(32)]
    first = asyncio.create_task(process.close())
    await asyncio.sleep(0)
    first.cancel()
    await asyncio.wait([first])
    free.set()
    await asyncio.gather(*busy)

    await asyncio.wait_for(process.close(), 30)
    assert not process.usable


async def test_closing_straight_after_a_run_loses_no_runner(open_project):
    project = await open_project(Marked().files, runners=1)
    compilation = await project.checker.compile(project.snapshot)
    for _ in range(2):
        async with (
            asyncio.timeout(120),
            project.checker.runner(compilation, project.model.modules[0]) as runner,
        ):
            assert runner.usable
        await project.checker.close()


async def test_nothing_outlives_a_killed_owner(each_engine, open_project, marked):
    project = await open_project(marked.files, engine=each_engine)
    script = OWNER.replace("SETTINGS", f"SandboxSettings(memory_mb={marked.memory_mb})")
    owner = await asyncio.create_subprocess_exec(
        sys.executable, "-c", script, project.root, each_engine.name
    )
    try:
        await eventually(lambda: len(marked.jvms()) >= 2)
    finally:
        with contextlib.suppress(ProcessLookupError):
            owner.kill()
        await owner.wait()
    await marked.until(0)
    if each_engine.name == "docker":
        heap, containers = f"-Xmx{marked.memory_mb * 5 // 8}", each_engine.api.containers
        await eventually(lambda: all(heap not in one["Command"] for one in containers(all=True)))
