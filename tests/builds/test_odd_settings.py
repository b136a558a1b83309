"""Values that Maven passes on without reading them, and so may be anything."""

from pathlib import PurePosixPath, PureWindowsPath

import pytest

from burnish._build.maven.analysers import pmd_setup
from burnish._build.maven.report import Dependency, ModuleReport
from burnish._build.maven.surefire import setup_of
from burnish._build.model import ROOT
from burnish._build.private_copy import PrivateCopy
from burnish._core.progress import no_progress

JUNIT = Dependency(name="junit:junit", version="4.13.2", scope="test", file="/junit.jar")


@pytest.fixture
def copy(tmp_path):
    return PrivateCopy(tmp_path, tmp_path, tmp_path, {})


def plugin(name, **settings):
    children = [{"name": key, "value": value} for key, value in settings.items()]
    return {
        "plugin": name,
        "version": "1",
        "dependencies": [],
        "configuration": {"children": children},
    }


def report(**parts):
    return ModuleReport(name="a", pom="pom.xml", packaging="jar", dependencies=[JUNIT], **parts)


async def test_an_open_quote_in_the_argument_line_is_the_reason_for_no_tests(copy):
    surefire = plugin("maven-surefire-plugin", argLine="-Duser.name=O'Brien")
    step = {**surefire, "goal": "test", "id": "default-test", "phase": "test", "role": "mirrored"}
    assert "argLine" in await setup_of(report(steps=[step]), "", copy, no_progress)


@pytest.mark.parametrize(("stated", "priority"), [("2", 2), (None, 5), ("high", 5)])
def test_a_priority_that_is_no_number_hides_no_finding(copy, stated, priority):
    pmd = plugin("maven-pmd-plugin", minimumPriority=stated)
    assert pmd_setup(report(consulted=[pmd]), "", copy).minimum_priority == priority


@pytest.mark.parametrize(
    ("root", "text", "expected"),
    [
        (PureWindowsPath("C:/A b/p"), r"-Dout=C:\A b\p\my app\target", "-Dout=@/my app/target"),
        (PureWindowsPath("C:/A b/p"), r"C:\A b\p\target/a.jar=only=\d", r"@/target/a.jar=only=\d"),
        (PureWindowsPath("C:/A b/p"), r"C:/A b/p/one,C:\A b\p\two", "@/one,@/two"),
        (PureWindowsPath("C:/A b/p"), r"C:\A b\p\one C:\A b\p\two", "@/one @/two"),
        (PureWindowsPath("C:/A b/p"), r"-Dpattern=\w+", r"-Dpattern=\w+"),
        (PurePosixPath("/p"), r"/p/target/a\.b", r"@/target/a\.b"),
    ],
)
def test_a_path_in_the_project_reaches_the_sandbox_as_a_linux_path(root, text, expected):
    assert PrivateCopy(root, root, root, {}).portable(text) == expected.replace("@", ROOT)
