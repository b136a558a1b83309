"""Gradle, packed so that it builds one project with no network and none of the user's settings."""

import json
import shutil
from collections.abc import Sequence
from pathlib import Path

from burnish._build.gradle import launch
from burnish._build.model import Jdk, Module
from burnish._build.private_copy import PrivateCopy, link_or_copy
from burnish._core.progress import Progress

REPORTS = r".*/test-results/test/TEST-[^/]*\.xml"


async def pack(copy: PrivateCopy, jdk: Jdk, kit: Path, progress: Progress) -> None:
    report = await launch.ask(copy, jdk, "prefetch", {}, progress)
    answer = json.loads(report.read_bytes())
    for name in ("bin", "lib"):
        shutil.copytree(
            Path(answer["home"], name), kit / "gradle" / name, copy_function=link_or_copy
        )
    cache, packed = Path(answer["user_home"], "caches", "modules-2"), kit / "cache" / "modules-2"
    # Gradle changes these in place, so they are copied.
    for metadata in cache.glob("metadata-*"):
        shutil.copytree(metadata, packed / metadata.name)
    for library in answer["libraries"]:
        for file in (cache / "files-2.1" / library).glob("*/*"):
            link_or_copy(file, packed / file.relative_to(cache))


def test_command(kit: str, module: Module, classes: Sequence[str]) -> list[str]:
    project = f":{module.name}" if module.directory else ""
    return [
        *("env", f"GRADLE_RO_DEP_CACHE={kit}/cache", "GRADLE_USER_HOME=/tmp/gradle"),
        # Only this variable reaches the daemon too.
        "JAVA_TOOL_OPTIONS=-XX:TieredStopAtLevel=1 -Duser.home=/tmp",
        *("sh", f"{kit}/gradle/bin/gradle", *launch.OPTIONS, "--offline", f"{project}:test"),
        *(word for name in classes for word in ("--tests", name, "--tests", f"{name}$*")),
    ]
