"""Maven, packed so that it builds one project with no network and none of the user's settings."""

import re
import shutil
from collections.abc import Sequence
from pathlib import Path

from burnish._build.maven import launch
from burnish._build.model import Jdk, Module
from burnish._build.private_copy import PrivateCopy, link_or_copy
from burnish._core.progress import Progress

REPORTS = r".*/surefire-reports/TEST-[^/]*\.xml"


async def pack(copy: PrivateCopy, jdk: Jdk, kit: Path, progress: Progress) -> None:
    answer = await launch.ask(copy, jdk, "prefetch", {}, progress)
    shutil.copytree(answer["home"], kit / "maven", ignore=_left_out)
    shutil.copyfile(answer["extension"], kit / "extension.jar")
    repository = Path(answer["repository"])
    for file in map(Path, answer["files"]):
        if file.is_file() and file.is_relative_to(repository):
            place = kit / "repository" / file.relative_to(repository)
            link_or_copy(file, place)
            if file.name.startswith("maven-metadata"):
                # It is named after a mirror that the sandbox does not know.
                link_or_copy(file, place.with_name("maven-metadata-local.xml"))


def _left_out(folder: str, names: list[str]) -> list[str]:
    """Links that lead nowhere, and the files that hold passwords and the host's paths."""
    private = (name for name in names if re.fullmatch(r"(settings.*|toolchains)\.xml", name))
    return [*private, *(name for name in names if not Path(folder, name).exists())]


def test_command(kit: str, module: Module, classes: Sequence[str]) -> list[str]:
    chosen = ",".join(f"{name},{name}$*" for name in classes)
    return [
        *_command(kit, module),
        *("--also-make", "-Dmaven.test.failure.ignore=true", "-DtrimStackTrace=false"),
        *([f"-Dtest={chosen}"] if classes else []),
        f"-Dsurefire.runOrder={(module.tests and module.tests.run_order) or 'alphabetical'}",
        # The modules that it needs have none of those classes.
        *("-DfailIfNoTests=false", "-Dsurefire.failIfNoSpecifiedTests=false"),
        "test",
    ]


def format_command(kit: str, module: Module, paths: Sequence[str]) -> list[str]:
    assert module.formatter
    # Spotless takes regular expressions, in which `\Q` quotes. The others format every file.
    chosen = ",".join(rf".*/\Q{path}\E" for path in paths)
    options = [f"-DspotlessFiles={chosen}", "-DratchetFrom=NONE"]
    return [*_command(kit, module), *options, module.formatter]


def _command(kit: str, module: Module) -> list[str]:
    return [
        *("sh", f"{kit}/maven/bin/mvn", "--batch-mode", "--offline"),
        *(f"-Dmaven.repo.local={kit}/repository", f"-Dmaven.ext.class.path={kit}/extension.jar"),
        *("-Dburnish.trim", "--projects", f":{module.name}"),
    ]
