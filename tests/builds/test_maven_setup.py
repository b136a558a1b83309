"""How Maven is found, configured and started, and what happens when it refuses."""

import codecs
import re
import shutil
from pathlib import Path

import pytest

from burnish._build import processes
from burnish._build.artifacts import fetch_jars
from burnish._build.coordinates import Coordinates
from burnish._build.describe import describe, is_build_input
from burnish._build.errors import BuildFileError
from burnish._build.standalone import standalone_model, standalone_pom
from burnish._core.errors import AnalysisError
from burnish._core.folders import cache_folder
from tests.builds.samples import describe_files, jar_names, module_named, sample, write

POM = standalone_pom()
MISSING = (
    "<dependency><groupId>org.apache.commons</groupId>\n"
    "<artifactId>commons-text</artifactId><version>0.0.0</version></dependency>"
)


def line_of(text, part):
    return text[: text.index(part)].count("\n") + 1


def with_missing_jar(pom):
    return pom.replace("<dependencies>", f"<dependencies>{MISSING}")


async def test_a_known_build_starts_no_program(tmp_path, monkeypatch):
    known = await standalone_model()
    monkeypatch.delattr(processes, "run")

    model = await describe_files(tmp_path, {"pom.xml": POM, "src/main/java/A.java": "class A {}"})

    assert model == known
    assert is_build_input("core/pom.xml", model)
    assert not is_build_input("src/main/java/A.java", model)
    assert not is_build_input("src/test/resources/pom.xml", model)


@pytest.mark.parametrize(
    "saved",
    [
        codecs.BOM_UTF8 + POM.replace("\n", "\r\n").encode(),
        POM.replace('"UTF-8"?>', '"ISO-8859-1"?><!-- Bjørn -->').encode("latin-1"),
    ],
    ids=["mark and CRLF", "Latin-1"],
)
async def test_a_pom_as_people_save_it_gives_the_same_model(tmp_path, saved):
    assert await describe_files(tmp_path, {"pom.xml": saved}) == await standalone_model()


async def test_the_users_settings_and_wrapper_hold_and_a_damaged_cache_is_rebuilt(
    tmp_path, monkeypatch
):
    jupiter = Path((await standalone_model()).modules[0].source_sets[1].classpath[1])
    home, root = tmp_path / "home", tmp_path / "project"
    settings = f"""<settings>
      <mirrors><mirror>
        <id>office</id><mirrorOf>*</mirrorOf><url>{jupiter.parents[5].as_uri()}</url>
      </mirror></mirrors>
      <profiles><profile><id>mine</id><properties><argLine>-Dmine</argLine></properties></profile>
      </profiles><activeProfiles><activeProfile>mine</activeProfile></activeProfiles>
    </settings>"""
    write(home, {".m2/settings.xml": settings})
    monkeypatch.setenv("HOME", str(home))
    monkeypatch.setenv("XDG_CACHE_HOME", str(home / "cache"))
    monkeypatch.setenv("MAVEN_OPTS", f"-Duser.home={home}")
    monkeypatch.setenv("OPENAI_API_KEY", "for the model only")
    seen = tmp_path / "seen"
    wrapper = f'#!/bin/sh\r\nenv > {seen}\r\nexec {shutil.which("mvn")} "$@"\r\n'
    pom = re.sub(r"<dependencies>.*</dependencies>", "", POM, flags=re.DOTALL)
    files = {"pom.xml": pom, "mvnw": wrapper}

    await describe_files(root, files)
    for entry in cache_folder().glob("models/*.json"):
        entry.write_text("{")
    model = await describe_files(root, {"pom.xml": POM})

    module = model.modules[0]
    assert "-Dmine" in module.tests.jvm_arguments
    assert module.source_sets[1].classpath[1].startswith(str(home / ".m2"))
    assert "MAVEN_OPTS" in seen.read_text()
    assert "for the model only" not in seen.read_text()
    assert sorted(path.name for path in root.iterdir()) == ["mvnw", "pom.xml"]
    assert not (home / ".m2/repository/example").exists()


async def test_a_wrapper_that_cannot_download_gives_way_to_the_installed_maven(tmp_path):
    wrapper = f"#!/bin/sh\n# {tmp_path}\necho 'wget: Failed to fetch'\nexit 1\n"
    model = await describe_files(tmp_path, {"pom.xml": POM, "mvnw": wrapper})
    assert model == await standalone_model()


async def test_a_quiet_maven_gives_the_same_model(tmp_path):
    model = await describe_files(tmp_path, {"pom.xml": POM, ".mvn/maven.config": "-q\n"})
    assert model.modules == (await standalone_model()).modules


async def test_with_no_maven_the_message_says_so(tmp_path, monkeypatch):
    monkeypatch.setenv("JAVA_HOME", (await standalone_model()).jdk.home)
    monkeypatch.setenv("PATH", str(tmp_path))
    for name in ("MAVEN_HOME", "M2_HOME"):
        monkeypatch.delenv(name, raising=False)
    with pytest.raises(AnalysisError, match=r"No Maven was found.*Install Maven"):
        await describe_files(tmp_path, {"pom.xml": POM})


async def test_a_java_home_without_a_jdk_is_named(tmp_path, monkeypatch):
    monkeypatch.setenv("JAVA_HOME", str(tmp_path))
    with pytest.raises(AnalysisError, match="holds no JDK"):
        await describe_files(tmp_path, {"pom.xml": POM})


async def test_a_release_beyond_every_jdk_is_named(tmp_path):
    with pytest.raises(AnalysisError, match="needs JDK 99 or later"):
        await describe_files(tmp_path, {"pom.xml": POM.replace("release>17<", "release>99<")})


async def test_a_broken_pom_is_named_with_its_line(tmp_path):
    files = sample("reactor")
    files["core/pom.xml"] = broken = files["core/pom.xml"].replace("</filtering>", "</filter>")
    with pytest.raises(BuildFileError, match="filter") as caught:
        await describe_files(tmp_path, files)
    assert (caught.value.path, caught.value.line) == ("core/pom.xml", line_of(broken, "</filter>"))


async def test_a_jar_that_does_not_resolve_is_named_with_its_line(tmp_path):
    pom = with_missing_jar(POM)
    with pytest.raises(BuildFileError, match=r"commons-text:jar:0\.0\.0") as caught:
        await describe_files(tmp_path, {"pom.xml": pom})
    assert (caught.value.path, caught.value.line) == ("pom.xml", line_of(pom, "commons-text"))


async def test_a_module_that_is_opened_by_itself_finds_its_parent(tmp_path):
    write(tmp_path, sample("reactor"))
    model = await describe(tmp_path / "legacy", write(tmp_path / "legacy", {}))
    assert module_named(model, "legacy").source_sets[0].roots == ("code",)
    assert "testng-7.11.0.jar" in jar_names(model.modules[0].tests.classpath)


async def test_a_jar_with_the_wrong_checksum_is_refused(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    jar = Coordinates.parse("org.opentest4j:opentest4j:1.3.0")
    with pytest.raises(AnalysisError, match="does not have the checksum"):
        await fetch_jars(tmp_path, [jar], lambda _: None, {jar: "0" * 64})
    assert not list(tmp_path.rglob("opentest4j*.jar"))
