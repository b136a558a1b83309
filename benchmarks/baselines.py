"""The same work by Maven and by Gradle, offline, in a copy of their own."""

import asyncio
import json
import shutil
import statistics
import subprocess
import sys
import time
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from xml.etree import ElementTree

from subject import Subject, with_statement

from burnish._build.describe import describe
from burnish._checks.launches import is_jar
from tests.support.maven import read_pit_report
from tests.support.projects import snapshot_of

_POM = "http://maven.apache.org/POM/4.0.0"
_PIT = f"""
<plugin xmlns="{_POM}">
  <groupId>org.pitest</groupId><artifactId>pitest-maven</artifactId><version>1.30.2</version>
  <dependencies><dependency>
    <groupId>org.pitest</groupId><artifactId>pitest-junit5-plugin</artifactId>
    <version>1.2.3</version>
  </dependency></dependencies>
  <configuration><skipFailingTests>true</skipFailingTests></configuration>
</plugin>
"""
_PMD = "org.apache.maven.plugins:maven-pmd-plugin:3.28.0:pmd"


class Maven:
    """Each figure is measured when it is first asked for, after an edit that Maven has not seen."""

    def __init__(
        self, subject: Subject, test_class: str, pit_tests: str | None = None, generated: str = ""
    ) -> None:
        self._subject = subject
        self._root = subject.root.with_name("maven")
        shutil.copytree(subject.root, self._root, symlinks=True)
        _add_pit(self._root / "pom.xml")
        # PIT refuses `org*`, which it is in itself.
        top_package = ".".join(subject.class_name.split(".")[:-1][:2])
        self._one_class = [f"-Dtest={test_class}"]
        self._pit = ["pitest:mutationCoverage", "-Dthreads=2", "-DoutputFormats=XML"]
        self._of_class = f"-DtargetClasses={subject.class_name},{subject.class_name}$*"
        self._of_all = f"-DtargetClasses={top_package}*"
        # PIT would also run the integration tests, which neither Surefire nor Burnish does.
        self._pit += [
            f"-DtargetTests={pit_tests or top_package + '*'}",
            "-DexcludedTestClasses=*IT",
            f"-DexcludedClasses={generated}",
        ]
        self.pit_verdicts: dict[tuple[object, ...], str] = {}
        self._run("test-compile")

    @cached_property
    def compile(self) -> float:
        return self._after_edit("compile")

    @cached_property
    def pmd(self) -> float:
        return self._run(_PMD)

    @cached_property
    def one_test_class(self) -> float:
        self._after_edit("compile")
        return self._run("test", *self._one_class)

    @cached_property
    def pit(self) -> float:
        return self._mutate(self._of_class)

    @cached_property
    def pit_on_all(self) -> float:
        return self._mutate(self._of_all)

    @property
    def each_step(self) -> float:
        return self.compile + self.pmd + self.one_test_class + self.pit

    @cached_property
    def one_call(self) -> float:
        return self._after_edit(
            "compile", _PMD, "test", *self._one_class, *self._pit, self._of_class
        )

    @cached_property
    def from_clean(self) -> float:
        """Compile, PMD and all tests, in one call."""
        self._restore()
        shutil.rmtree(self._root / "target")
        return self._run("test", _PMD)

    def _mutate(self, targets: str) -> float:
        self._restore()
        self._run("test-compile")
        seconds = self._run(*self._pit, targets)
        self.pit_verdicts = read_pit_report(self._root / "target/pit-reports/mutations.xml")
        return seconds

    def _restore(self) -> None:
        shutil.copy(self._subject.root / self._subject.path, self._root / self._subject.path)

    def _after_edit(self, *arguments: str) -> float:
        _edit(self._subject, self._root)
        return self._run(*arguments)

    def _run(self, *arguments: str) -> float:
        # A project may demand another format of the edits, or a newer Maven.
        command = ["mvn", "--batch-mode", "-Dspring-javaformat.skip", "-Denforcer.skip", *arguments]
        return _offline(command, self._root)


def gradle_seconds(subject: Subject, test_class: str) -> float:
    """Compile and one test class on a warm daemon, in a build made from Maven's description."""
    root = subject.root.with_name("gradle")
    shutil.copytree(subject.root / "src", root / "src")
    (module,) = asyncio.run(describe(subject.root, snapshot_of(subject.root))).modules
    assert module.tests
    jars = json.dumps(list(filter(is_jar, module.tests.classpath)))
    (root / "settings.gradle").touch()
    (root / "build.gradle").write_text(
        f"plugins {{ id 'java' }}\ndependencies {{ implementation files({jars}) }}\n"
        "tasks.withType(JavaCompile) { options.compilerArgs << '-parameters' }\n"
        "test { useJUnitPlatform() }\n"
    )
    # A home of its own, so that stopping its daemon stops no other.
    gradle = ["gradle", f"--gradle-user-home={root.with_name('gradle-home')}"]
    try:
        runs = []
        for _ in range(6):
            _edit(subject, root)
            runs.append(_offline([*gradle, "test", "--tests", test_class], root))
        return statistics.median(runs[3:])
    finally:
        subprocess.run([*gradle, "--stop"], cwd=root, capture_output=True, check=False)


def _edit(subject: Subject, root: Path) -> None:
    text = (subject.root / subject.path).read_text()
    (root / subject.path).write_text(with_statement(text, subject.methods(1)[0]))


def _offline(command: Sequence[str], root: Path) -> float:
    """If that fails, it goes online once for what is missing, and is measured again."""
    for options in (["--offline"], [], ["--offline"]):
        started = time.monotonic()
        done = subprocess.run([*command, *options], cwd=root, capture_output=True, text=True)
        if options and done.returncode == 0:
            return time.monotonic() - started
    sys.exit(f"{' '.join(command)} failed:\n{done.stdout[-3000:]}{done.stderr[-1000:]}")


def _add_pit(pom: Path) -> None:
    ElementTree.register_namespace("", _POM)
    tree = ElementTree.parse(pom)
    parent = tree.getroot()
    for name in (f"{{{_POM}}}build", f"{{{_POM}}}plugins"):
        found = parent.find(name)
        parent = ElementTree.SubElement(parent, name) if found is None else found
    if "pitest-maven" not in (text := pom.read_text()):
        plugin = ElementTree.fromstring(_PIT)
        if "<artifactId>junit</artifactId>" in text and "jupiter" not in text:
            # PIT runs JUnit 4 by itself, and its plugin for JUnit 5 would find no engine.
            plugin.remove(plugin.findall(f"{{{_POM}}}dependencies")[0])
        parent.append(plugin)
        tree.write(pom)
