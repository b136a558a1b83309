"""Starts Maven with Burnish's extension, which reports on the build in place of running it."""

import io
import json
import os
import re
import zipfile
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from burnish._build import processes
from burnish._build.build_files import launcher_files
from burnish._build.coordinates import Coordinates
from burnish._build.errors import BuildFileError
from burnish._build.jdks import default_jdk
from burnish._build.model import Jdk
from burnish._build.private_copy import PrivateCopy, private_copy
from burnish._core.checksums import is_intact, write_with_checksum
from burnish._core.errors import AnalysisError
from burnish._core.folders import cache_folder
from burnish._core.progress import Progress, Step
from burnish._core.snapshot import digest_of

_WRAPPER = "mvnw.cmd" if os.name == "nt" else "mvnw"
_SOURCES = Path(__file__).parent / "extension"
_COMPONENTS = "burnish.maven.Recorder\nburnish.maven.Reporter\nburnish.maven.Trimmer\n"
_EMPTY_POM = (
    b"<project><modelVersion>4.0.0</modelVersion><groupId>burnish</groupId>"
    b"<artifactId>fetch</artifactId><version>1</version><packaging>pom</packaging></project>"
)
_HOME = re.compile(r"^Maven home: (.+)$", re.MULTILINE)
_DOWNLOAD = re.compile(r"Downloading from \S+ \S*/([^/\s]+\.jar)")
_PROBLEM = re.compile(r"\[(?:ERROR|FATAL)\]\s+(?:\[(?:ERROR|FATAL)\]\s+)?(.*)")
_ADVICE = re.compile(r"To see the full stack|Re-run Maven|For more information|\[Help \d")
_HEADING = re.compile(r"Some problems were encountered|The build could not read|The project ")


def is_available(root: Path) -> bool:
    return (root / _WRAPPER).is_file() or _installed() is not None


async def resolve(
    root: Path, jars: Sequence[Coordinates], transitive: bool, progress: Progress
) -> list[Path]:
    """With the user's settings and wrapper, but with no pom of theirs."""
    async with private_copy(root, launcher_files(root) | {"pom.xml": _EMPTY_POM}) as copy:
        request = {"jars": ",".join(map(str, jars)), "transitive": str(transitive).lower()}
        report = await ask(copy, default_jdk(), "resolve", request, progress)
    if report["problem"]:
        raise AnalysisError(
            f"Maven could not fetch a jar: {report['problem']}",
            "Check its name, the network, and the mirrors in settings.xml.",
        )
    return [Path(jar) for jar in report["jars"]]


async def ask(
    copy: PrivateCopy, jdk: Jdk, question: str, request: Mapping[str, str], progress: Progress
) -> Any:
    """The extension's answer, as JSON."""
    launcher, home = await _working_maven(copy, jdk)
    report = copy.scratch / "report.json"
    properties = {"question": question, "report": report, **request}

    def show(line: str) -> None:
        if download := _DOWNLOAD.search(line):
            progress(Step(f"Maven is downloading {download[1]}"))

    finished = await processes.run(
        [
            *(launcher, "--batch-mode", "--builder", "burnish"),
            f"-Dmaven.ext.class.path={await _extension(home, jdk, copy.scratch)}",
            *(f"-Dburnish.{name}={value}" for name, value in properties.items()),
            "validate",
        ],
        copy.root,
        jdk.home,
        show,
    )
    if not report.exists():
        raise _refusal(copy, finished.output)
    return json.loads(report.read_bytes())


def _installed() -> str | None:
    return processes.installed("mvn", "MAVEN_HOME", "M2_HOME")


async def _working_maven(copy: PrivateCopy, jdk: Jdk) -> tuple[str, Path]:
    """The wrapper if it can get its Maven, else the installed one, and that Maven's home."""
    wrapper = copy.root / _WRAPPER
    failure = "No Maven was found: the project has no mvnw, and mvn is not on the PATH."
    for launcher in filter(None, (str(wrapper) if wrapper.is_file() else None, _installed())):
        finished = await processes.run([launcher, "--batch-mode", "-v"], copy.root, jdk.home)
        if finished.status == 0 and not _HOME.search(finished.output):
            # A `-q` in maven.config or MAVEN_ARGS cuts `-v` down to a number, but not `-V`. That
            # goes on to build, unless it is stopped by settings that do not exist.
            shown = [launcher, "--batch-mode", "-V", "--settings", str(copy.scratch / "none")]
            finished = await processes.run(shown, copy.root, jdk.home)
        if home := _HOME.search(finished.output):
            return launcher, Path(home[1])
        said = copy.readable(" ".join(finished.output.splitlines()[:3]))
        failure = f"{Path(launcher).name} does not start: {said}"
    raise AnalysisError(failure, "Install Maven 3.8 or later, and put mvn on the PATH.")


async def _extension(home: Path, jdk: Jdk, scratch: Path) -> Path:
    """Compiled once for each Maven, against its own jars."""
    sources = sorted(_SOURCES.glob("*.java"))
    libraries = sorted(map(str, [*home.glob("lib/*.jar"), *home.glob("boot/*.jar")]))
    key = digest_of(*libraries, *(source.read_bytes() for source in sources))
    jar = cache_folder() / "maven" / f"extension-{key}.jar"
    if is_intact(jar):
        return jar
    classes = scratch / "extension"
    classes.mkdir(exist_ok=True)
    release = ["--release", "8"] if jdk.version > 8 else []
    options = [*release, "-proc:none", "-nowarn", "-cp", os.pathsep.join(libraries)]
    javac = Path(jdk.home, "bin", "javac")
    finished = await processes.run([javac, *options, "-d", classes, *sources], scratch, jdk.home)
    if finished.status:
        raise AnalysisError(
            f"Burnish cannot work with the Maven in {home}: {finished.output[:500]}",
            "Use Maven 3.8 or later.",
        )
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        archive.writestr("META-INF/sisu/javax.inject.Named", _COMPONENTS)
        for place in classes.rglob("*.class"):
            archive.write(place, place.relative_to(classes))
    write_with_checksum(jar, content.getvalue())
    return jar


def _refusal(copy: PrivateCopy, output: str) -> BuildFileError:
    output = copy.readable(output)
    lines = [found[1] for found in map(_PROBLEM.match, output.splitlines()) if found]
    problems = [
        line for line in lines if line and not (_ADVICE.match(line) or _HEADING.match(line))
    ]
    problem = problems[0] if problems else " ".join(output.splitlines()[:3])
    problem = re.sub(r"\s*(@\s*)?(-> \[Help \d+\])?$", "", problem)
    # The problem names its file only when that is not the one in the heading above it.
    named = re.findall(r"[^\s(,]*pom\.xml", problem) + re.findall(r"\((.*pom\.xml)\) has", output)
    path = next((path for path in named if path in copy.files), "pom.xml")
    line = re.search(r"line (\d+), column \d+", problem)
    return BuildFileError(
        f"Maven cannot read {path}: {problem[:1000]}",
        "Correct it; `mvn validate` shows the whole message.",
        path,
        int(line[1]) if line else 1,
    )
