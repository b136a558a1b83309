import pytest

from burnish._build.coordinates import Coordinates
from burnish._build.dependencies import add_dependency
from burnish._build.gradle.editing import script_with
from burnish._build.maven.editing import pom_with
from burnish._build.standalone import standalone_model, standalone_pom
from burnish._core.errors import AnalysisError
from burnish._core.text import SourceText
from tests.builds.samples import describe_files, jar_names, write

JAR = Coordinates("g", "a", "1")
ENTRY = (
    "\t\t<dependency>\n\t\t\t<groupId>g</groupId>\n\t\t\t<artifactId>a</artifactId>\n"
    "\t\t\t<version>1</version>\n\t\t</dependency>\n"
)
SECTION = f"\t<dependencies>\n{ENTRY}\t</dependencies>\n"
BLOCK = "dependencies {\n    implementation 'g:a:1'\n}\n"
DECOYS = (
    "<project>\n\t<name>Bj&oslash;rn é 🙂</name>\n\t<!-- <dependencies></dependencies> -->\n"
    "\t<dependencyManagement><dependencies></dependencies></dependencyManagement>\n"
)


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("\t<dependencies>\n\t</dependencies>\n", SECTION),
        ("\t<dependencies/>\n", SECTION),
        ("", SECTION),
        ("\t<build/>\n", f"{SECTION}\t<build/>\n"),
    ],
)
def test_only_the_entry_is_added_to_a_pom(before, after, newline):
    def pom(middle):
        return f"{DECOYS}{middle}</project>".replace("\n", newline)

    assert pom_with(SourceText(pom(before)), JAR, for_tests=False) == pom(after)


def test_a_pom_keeps_its_mark_and_bytes_that_are_not_utf_8():
    head = b"\xef\xbb\xbf<project><!-- Bj\xf8rn -->\n"
    pom = SourceText.decode(head + b"</project>")
    assert pom.encode(pom_with(pom, JAR, for_tests=False)).startswith(head + b"  <dependencies>")


def test_a_dependency_is_not_declared_twice():
    with pytest.raises(AnalysisError, match="already declares g:a"):
        pom_with(SourceText(f"<project>\n{SECTION}</project>"), JAR, for_tests=True)


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("before", "after"),
    [
        (
            "dependencies {\n\tapi('x:y:1') {\n\t}\n\n}\ntest {\n}\n",
            "dependencies {\n\tapi('x:y:1') {\n\t}\n\n\timplementation 'g:a:1'\n}\ntest {\n}\n",
        ),
        (
            "buildscript {\n  dependencies {\n  }\n}",
            "buildscript {\n  dependencies {\n  }\n}\n\n" + BLOCK,
        ),
        (
            "/*\ndependencies {\n}\n*/\n",
            "/*\ndependencies {\n}\n*/\n\n" + BLOCK,
        ),
    ],
)
def test_the_entry_goes_to_the_top_level_of_a_script(before, after, newline):
    script = SourceText(before.replace("\n", newline))
    assert script_with(script, JAR, False, is_kotlin=False) == after.replace("\n", newline)


def test_a_kotlin_script_gets_kotlin():
    text = script_with(SourceText(""), JAR, for_tests=True, is_kotlin=True)
    assert text == 'dependencies {\n    testImplementation("g:a:1")\n}\n'


async def add(root, named):
    model = await standalone_model()
    snapshot = write(root, {"pom.xml": standalone_pom()})
    return await add_dependency(root, model, snapshot, model.modules[0], named, for_tests=False)


async def test_the_new_model_has_the_jars_that_maven_finds_in_the_new_pom(tmp_path):
    added = await add(tmp_path / "before", "org.apache.commons:commons-text:1.14.0")
    described = await describe_files(tmp_path / "after", {added.path: added.text})

    assert (tmp_path / "before/pom.xml").read_text() == standalone_pom()
    ours, mavens = added.model.modules[0], described.modules[0]
    assert "commons-lang3-3.18.0.jar" in jar_names(ours.source_sets[0].classpath)
    assert ours.source_sets[0].classpath == mavens.source_sets[0].classpath
    assert set(ours.tests.classpath) == set(mavens.tests.classpath)


@pytest.mark.parametrize(
    ("named", "complaint"),
    [
        ("org.apache.commons:commons-text:0.0.0", "could not fetch.*commons-text"),
        ("g:a:1</version><scope>system", "does not name a dependency"),
        ("g:a:1'; println '", "does not name a dependency"),
        ("g:a:${env.HOME}", "does not name a dependency"),
        ("g:a", "does not name a dependency"),
        ("g:a:LATEST", "one released version"),
        ("g:a:1.+", "one released version"),
    ],
)
async def test_what_is_no_existing_jar_is_refused(tmp_path, named, complaint):
    with pytest.raises(AnalysisError, match=complaint):
        await add(tmp_path, named)
