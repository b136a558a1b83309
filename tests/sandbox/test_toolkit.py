"""The Maven build in `sandbox/` is for developers, and has to match what the product builds."""

import json
import re
from xml.etree import ElementTree

from burnish._sandbox import toolkit
from tests.support.cli import CHECKOUT
from tests.support.git import git

SANDBOX = CHECKOUT / "sandbox"
POM = {"": "http://maven.apache.org/POM/4.0.0"}


def libraries(module):
    """Those that the module's main code is compiled against, as `tools.json` names them."""
    properties = ElementTree.parse(SANDBOX / "pom.xml").find("properties", POM)
    values = {f"${{{each.tag.partition('}')[2]}}}": each.text for each in properties}
    pom = ElementTree.parse(SANDBOX / module / "pom.xml")
    found = set()
    for dependency in pom.iterfind("dependencies/dependency", POM):
        group, artifact, version, scope = (
            dependency.findtext(name, namespaces=POM)
            for name in ("groupId", "artifactId", "version", "scope")
        )
        if group != "burnish" and scope != "test":
            found.add(f"{group}:{artifact}:{values.get(version, version)}")
    return found


def test_maven_compiles_against_the_pinned_jars():
    pinned = json.loads((SANDBOX / "tools.json").read_text())

    assert libraries("boot") == set()
    assert set() < libraries("common") <= pinned["runner"].keys() & pinned["worker"].keys()
    assert set() < libraries("runner") <= pinned["runner"].keys() | pinned["runner_api"].keys()
    assert set() < libraries("worker") <= pinned["worker"].keys()


def test_the_toolkit_is_all_but_the_maven_build():
    listed = git(SANDBOX, "ls-files", "--cached", "--others", "--exclude-standard").splitlines()
    for_maven = re.compile(r"(\w+/)?pom\.xml|\.mvn/.*|\w+/src/.*|burnish\.toml|pmd\.xml")
    listed = [name for name in listed if not name.startswith("python/")]
    rest = {name for name in listed if not for_maven.fullmatch(name) and (SANDBOX / name).exists()}

    assert toolkit.source_files().keys() == rest


def test_what_maven_leaves_behind_is_no_source(tmp_path, monkeypatch):
    source = "boot/burnish/boot/Boot.java"
    for name in (source, "boot/target/classes/burnish/boot/Boot.class", "target/spotless-index"):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).touch()
    monkeypatch.setattr(toolkit, "sandbox_sources", lambda: tmp_path)

    assert list(toolkit.source_files()) == [source]
