"""The projects beside this file, and small ones made on the spot."""

import shutil
from pathlib import Path

import pytest

from burnish._build.describe import describe
from tests.support.projects import read_project, snapshot_of, write_project

needs_gradle = pytest.mark.skipif(not shutil.which("gradle"), reason="Gradle is not on the PATH")


def sample(name):
    files = read_project(Path(__file__).parent / "projects" / name)
    return {path: data.decode() for path, data in files.items()}


def write(root, files):
    return snapshot_of(write_project(root, files))


async def describe_files(root, files):
    return await describe(root, write(root, files))


def module_named(model, name):
    return next(module for module in model.modules if module.name == name)


def jar_names(classpath):
    return [Path(entry).name for entry in classpath if entry.endswith(".jar")]


async def run_tests(checker, snapshot):
    compilation = await checker.compile(snapshot)
    assert compilation.result.status != "failed", compilation.result.findings
    return await checker.tests(compilation)


def statuses(run, module):
    return {test.method: test.status for test in run.tests if test.module == module}
