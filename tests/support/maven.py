"""What Maven itself says of a project, as the reference for Burnish's results."""

import os
import re
import subprocess
from collections import Counter
from xml.etree import ElementTree

_PIT = """
<plugin>
  <groupId>org.pitest</groupId><artifactId>pitest-maven</artifactId><version>1.30.2</version>
  <dependencies>
    <dependency>
      <groupId>org.pitest</groupId><artifactId>pitest-junit5-plugin</artifactId>
      <version>1.2.3</version>
    </dependency>
  </dependencies>
</plugin>
"""
_VERDICTS = {"KILLED": "killed", "SURVIVED": "survived", "NO_COVERAGE": "uncovered"}


def mvn(root, *arguments):
    command = ["mvn", "--batch-mode", "--no-transfer-progress", *arguments]
    # It reaches the JVMs that Surefire and PIT start, whose runs are as short as Maven's.
    env = {**os.environ, "JAVA_TOOL_OPTIONS": "-XX:TieredStopAtLevel=1"}
    return subprocess.run(command, cwd=root, env=env, capture_output=True, text=True, check=False)


def maven_totals(root):
    """`run`, `failed` and `skipped` of `mvn test`, over all modules. It builds in `root`."""
    output = mvn(root, "test", "-Dmaven.test.failure.ignore").stdout
    pattern = r"Tests run: (\d+), Failures: (\d+), Errors: (\d+), Skipped: (\d+)$"
    modules = [tuple(map(int, found)) for found in re.findall(pattern, output, re.MULTILINE)]
    assert modules, output
    run, failures, errors, skipped = map(sum, zip(*modules, strict=True))
    return {"run": run, "failed": failures + errors, "skipped": skipped}


def pit_verdicts(root, classes="*"):
    """Verdicts of `mvn pitest` by class, method, line, mutator and instruction."""
    text = (root / "pom.xml").read_text()
    if "pitest-maven" not in text:
        text = text.replace("</plugins>", f"{_PIT}</plugins>", 1)
    (root / "pit.xml").write_text(text)
    tests = {path.name for path in (root / "src/test/java").iterdir()}
    options = [f"-DtargetClasses={classes}", "-DoutputFormats=XML", "-Dthreads=2"]
    options.append("-DtargetTests=" + ",".join(f"{name.removesuffix('.java')}*" for name in tests))
    done = mvn(root, "-f", "pit.xml", "test-compile", "pitest:mutationCoverage", *options)
    (root / "pit.xml").unlink()
    assert done.returncode == 0, done.stdout + done.stderr
    return read_pit_report(root / "target/pit-reports/mutations.xml")


def read_pit_report(file):
    return {
        (
            mutation.findtext("mutatedClass"),
            mutation.findtext("mutatedMethod"),
            int(mutation.findtext("lineNumber")),
            mutation.findtext("mutator").rpartition(".")[2],
            int(mutation.findtext("indexes/index")),
        ): _VERDICTS.get(mutation.get("status"), "timed_out")
        for mutation in ElementTree.parse(file).getroot()
    }


def our_verdicts(mutation_run):
    """In the form of `pit_verdicts`."""
    results = [(result.mutant, result.verdict) for result in mutation_run.results]
    return {(m.class_name, m.method, m.line, m.mutator, m.index): found for m, found in results}


def detected_share(verdicts):
    counts = Counter(verdicts.values())
    return (counts["killed"] + counts["timed_out"]) / len(verdicts)
