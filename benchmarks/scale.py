"""Compares the cost of an edit and of a full check between two sizes of a generated project."""

import argparse
import asyncio
import json
import statistics
import tempfile
from pathlib import Path

from speed import CHECKS, has, saves
from subject import Subject

from tests.support.projects import pom, write_project

PER_PACKAGE = 50
PER_TEST_CLASS = 10

CLASS = """package p{package};

public class C{number} {{
    public int clamp(int value) {{
        return value > {number} ? {number} : {inner};
    }}
}}
"""
TEST_CLASS = """package p{package};

import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.api.Test;

class C{number}Test {{
{methods}
}}
"""
TEST = """    @Test
    void clamps{number}() {{
        assertEquals({number}, new C{number}().clamp({number} + 1));
        assertEquals(-1, new C{number}().clamp(-1));
    }}"""


def generated(classes: int) -> dict[str, str]:
    """Each class calls the one before it in its group, and each group has one test class."""
    files = {"pom.xml": pom()}
    for number in range(classes):
        names = {"package": number // PER_PACKAGE, "number": number}
        folder = f"java/p{names['package']}"
        first = number % PER_TEST_CLASS == 0
        inner = "value" if first else f"new C{number - 1}().clamp(value)"
        files[f"src/main/{folder}/C{number}.java"] = CLASS.format(inner=inner, **names)
        if first:
            methods = "\n\n".join(TEST.format(number=number + i) for i in range(PER_TEST_CLASS))
            test = TEST_CLASS.format(methods=methods, **names)
            files[f"src/test/{folder}/C{number}Test.java"] = test
    return files


def measure(classes: int) -> dict[str, float]:
    with tempfile.TemporaryDirectory() as scratch:
        root = write_project(Path(scratch, "generated"), generated(classes))
        subject = Subject(root, "src/main/java/p0/C5.java")
        subject.check("--only=compile")
        subject.forget_results()
        full, report = subject.check()
        [edits] = asyncio.run(saves(subject, has(*CHECKS)))
        subject.forget_results()
    mutants = report["checks"]["mutation"]["total"]
    return {"classes": classes, "mutants": mutants, "full": full, "edit": statistics.median(edits)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sizes", type=int, nargs="*", default=[500, 5000])
    small, large = map(measure, parser.parse_args().sizes)
    ratios = {f"{name}_ratio": round(large[name] / small[name], 2) for name in ("edit", "full")}
    print(json.dumps({"row": "scale", **ratios, "small": small, "large": large}))


if __name__ == "__main__":
    main()
