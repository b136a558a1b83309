"""Starts Gradle with one of Burnish's init scripts."""

import json
import os
import re
from collections.abc import Mapping, Sequence
from pathlib import Path

from burnish._build import processes
from burnish._build.build_files import GRADLE_SCRIPTS, gradle_files, launcher_files
from burnish._build.coordinates import Coordinates
from burnish._build.errors import BuildFileError
from burnish._build.jdks import default_jdk
from burnish._build.model import Jdk
from burnish._build.private_copy import PrivateCopy, private_copy
from burnish._core.errors import AnalysisError
from burnish._core.progress import Progress, Step

# No daemon outlives the call, and none of Gradle's caches of a configuration hides the answer.
OPTIONS = (
    *("--no-daemon", "--console=plain", "--no-parallel", "--no-configure-on-demand"),
    *("--no-scan", "--no-build-cache", "--warning-mode=none"),
    *("-Dorg.gradle.configuration-cache=false", "-Dorg.gradle.unsafe.configuration-cache=false"),
    *("-Dorg.gradle.isolated-projects=false", "-Dorg.gradle.unsafe.isolated-projects=false"),
)
_WRAPPER = "gradlew.bat" if os.name == "nt" else "gradlew"
_WRAPPER_FAILURE = re.compile(r"org\.gradle\.wrapper\.|gradle-wrapper\.(jar|properties)")
_TASK = re.compile(r"> Task (\S+)$")
_WHERE = re.compile(r"^\* Where:\n.*? '(.+)'(?: line: (\d+))?", re.MULTILINE)
_WRONG = re.compile(r"^\* What went wrong:\n(.*?)(?:^\* Try:|\Z)", re.MULTILINE | re.DOTALL)


def is_available(root: Path) -> bool:
    return (root / _WRAPPER).is_file() or _installed() is not None


async def resolve(
    root: Path, jars: Sequence[Coordinates], transitive: bool, progress: Progress
) -> list[Path]:
    """With the user's saved scripts, as those name the repositories."""
    request = {"jars": ",".join(map(str, jars)), "transitive": str(transitive).lower()}

    async def answer(files: Mapping[str, bytes]) -> bytes:
        async with private_copy(root, files) as copy:
            report = await ask(copy, default_jdk(), "resolve", request, progress)
            return report.read_bytes()

    scripts = gradle_files(root)
    bare = launcher_files(root) | {"settings.gradle": b""}
    try:
        report = json.loads(await answer(scripts or bare))
    except BuildFileError:
        # The scripts are broken just now, or read more of the project than was copied.
        report = json.loads(await answer(bare))
    if report["problem"]:
        raise AnalysisError(
            f"Gradle could not fetch a jar: {report['problem']}",
            "Check its name, the network, and the build's repositories.",
        )
    return [Path(jar) for jar in report["jars"]]


async def ask(
    copy: PrivateCopy, jdk: Jdk, question: str, request: Mapping[str, str], progress: Progress
) -> Path:
    """Where the script named `question` has written its answer."""
    report = copy.scratch / "report"
    properties = {"report": report, **request}
    arguments: list[str | Path] = [
        *(*OPTIONS, "--continue", "--init-script", Path(__file__).parent / f"{question}.gradle"),
        *(f"-Pburnish.{name}={value}" for name, value in properties.items()),
        f"burnish{question.title()}",
    ]

    def show(line: str) -> None:
        if (task := _TASK.match(line)) and "burnish" not in task[1]:
            progress(Step(f"Gradle is running {task[1]}"))

    wrapper = copy.root / _WRAPPER
    failure = "No Gradle was found: the project has no gradlew, and gradle is not on the PATH."
    for launcher in filter(None, (str(wrapper) if wrapper.is_file() else None, _installed())):
        finished = await processes.run([launcher, *arguments], copy.root, jdk.home, show)
        if report.exists():
            return report
        if "What went wrong" in finished.output or not _WRAPPER_FAILURE.search(finished.output):
            raise _refusal(copy, finished.output)
        said = copy.readable(" ".join(finished.output.splitlines()[:3]))
        failure = f"{_WRAPPER} does not start: {said}"
    raise AnalysisError(failure, "Install Gradle 8 or later, and put gradle on the PATH.")


def _installed() -> str | None:
    return processes.installed("gradle", "GRADLE_HOME")


def _refusal(copy: PrivateCopy, output: str) -> BuildFileError:
    output = copy.readable(output)
    wrong = _WRONG.search(output)
    problem = " ".join((wrong[1] if wrong else output).replace("\n> ", " ").split())
    where = _WHERE.search(output)
    catalogue = re.search(r"[\w/.-]+\.versions\.toml", problem)
    named = (where and where[1], catalogue and catalogue[0], *GRADLE_SCRIPTS)
    path = next((path for path in named if path and path in copy.files), GRADLE_SCRIPTS[0])
    line = (where and where[1] == path and where[2]) or None
    if not line and (stated := re.search(r"at line (\d+)", problem)):
        line = stated[1]
    return BuildFileError(
        f"Gradle cannot read {path}: {problem[:1000]}",
        "Correct it; `gradle help` shows the whole message.",
        path,
        int(line or 1),
    )
