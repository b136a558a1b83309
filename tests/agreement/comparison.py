"""Edits generated projects, and holds Burnish's settled results against runs without Burnish."""

import os
import subprocess
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path
from xml.etree import ElementTree

from burnish._checks.launches import is_jar
from tests.agreement.generator import GeneratedProject
from tests.support.maven import mvn
from tests.support.projects import pom, write_project

_AGGREGATOR = """<project><modelVersion>4.0.0</modelVersion><groupId>test</groupId>
<artifactId>all</artifactId><version>1</version><packaging>pom</packaging>
<modules>{}</modules></project>"""
# Thousands of short runs are mostly the JVM's start.
_QUICK = (
    "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC "
    "-XX:+UnlockDiagnosticVMOptions -XX:-BytecodeVerificationRemote"
)


@dataclass
class State:
    """One project after some edits, and what Burnish says of it."""

    name: str
    run_order: str
    files: dict
    statuses: dict
    # Each is a `MutantResult` and its class file.
    mutants: list


@dataclass
class Comparison:
    counts: Counter = field(default_factory=Counter)
    disagreements: list = field(default_factory=list)


def pom_for(run_order):
    """Surefire's default order is the file system's, so the projects name theirs."""
    return pom(surefire=f"<runOrder>{run_order}</runOrder><argLine>{_QUICK}</argLine>")


async def states_of(seed, edits, project_for):
    """`project_for` opens a run order's pom. Its checker goes from each state to the next."""
    generated = GeneratedProject(seed)
    project = await project_for(generated.run_order)
    checker, states = project.checker, []
    for step in range(edits + 1):
        if step:
            generated.edit()
        files = generated.files()
        compilation = await checker.compile(project.snapshot.with_texts(files))
        assert compilation.ok, compilation.result.findings
        # As in an editor, the early answer comes first and leaves its verdicts in the cache.
        await checker.mutation(await checker.early_tests(compilation))
        run = await checker.tests(compilation)
        results = (await checker.mutation(run)).results
        classes = await checker.mutant_classes(compilation, [one.mutant for one in results])
        statuses = {test.name: test.status for test in run.tests}
        mutants = [(one, classes[one.mutant.key]) for one in results]
        states.append(
            State(f"seed{seed}-edit{step}", generated.run_order, files, statuses, mutants)
        )
    return states


def compare(states, folder, classpath, *, jvm_per_mutant=False):
    """`classpath` is that of the projects' tests. Each state is built below `folder`."""
    by_maven = _maven_statuses(states, folder)
    jobs = [job for state in states for job in _jobs(state, folder / state.name)]
    failures = iter(_run_plainly(jobs, folder, classpath, jvm_per_mutant))
    found = Comparison()
    for state in states:
        expected = by_maven[state.name]
        red = {name for name, status in expected.items() if status == "failed"}
        assert next(failures) == red, f"{state.name}: the plain run is not Maven's."
        found.counts.update(states=1, red_states=bool(red), tests=len(expected))
        if state.statuses != expected:
            differing = sorted(state.statuses.items() ^ expected.items())
            found.disagreements.append(f"{state.name}: {differing}")
        # Only what passes without a mutant can kill it: a test, or the set-up of its class.
        passing = expected.keys() - red
        passing |= {name[: name.index("#") + 1] for name in passing}
        for result, _ in state.mutants:
            killers = next(failures) & passing
            found.counts.update(mutants=1, killed=bool(killers))
            if result.verdict not in (("killed",) if killers else ("survived", "uncovered")):
                place = f"{result.mutant.class_name}:{result.mutant.line}"
                found.disagreements.append(
                    f"{state.name}: {place}, {result.mutant.change}: {result.verdict}, "
                    f"but these fail: {sorted(killers)}"
                )
    return found


def _maven_statuses(states, folder):
    """One start of Maven builds them all. Each module's tests still get a JVM of their own."""
    for state in states:
        own = pom_for(state.run_order).replace(">project<", f">{state.name}<")
        write_project(folder / state.name, {**state.files, "pom.xml": own})
    modules = "".join(f"<module>{state.name}</module>" for state in states)
    write_project(folder, {"pom.xml": _AGGREGATOR.format(modules)})
    done = mvn(folder, "--quiet", "test", "-Dmaven.test.failure.ignore")
    assert done.returncode == 0, done.stdout
    return {state.name: dict(_reported(folder / state.name)) for state in states}


def _reported(root):
    for report in root.glob("target/surefire-reports/TEST-*.xml"):
        for case in ElementTree.parse(report).iter("testcase"):
            is_red = case.find("failure") is not None or case.find("error") is not None
            yield f"{case.get('classname')}#{case.get('name')}", "failed" if is_red else "passed"


def _jobs(state, root):
    """The suite as it is, and then with each mutant ahead of Maven's classes."""
    suites = [Path(path).stem for path in state.files if path.endswith("Test.java")]
    suites.sort(reverse=state.run_order != "alphabetical")
    built = [root / "target/test-classes", root / "target/classes"]
    mutated = [
        [write_project(root / f"mutant{index}", {f"{result.mutant.class_name}.class": data})]
        for index, (result, data) in enumerate(state.mutants)
    ]
    paths = (os.pathsep.join(map(str, [*first, *built])) for first in [[], *mutated])
    return ["\t".join([path, *suites]) for path in paths]


def _run_plainly(jobs, folder, classpath, jvm_per_mutant):
    jars = os.pathsep.join([str(folder), *filter(is_jar, classpath)])
    source = Path(__file__).with_name("PlainSuite.java")
    subprocess.run(["javac", "-proc:none", "-cp", jars, "-d", folder, source], check=True)
    for some in [[job] for job in jobs] if jvm_per_mutant else [jobs]:
        (folder / "jobs").write_text("\n".join(some))
        command = ["java", "-ea", *_QUICK.split(), "-cp", jars, "PlainSuite", folder / "jobs"]
        printed = subprocess.run(command, check=True, capture_output=True, text=True).stdout
        yield from (set(line.split()) for line in printed.splitlines())
