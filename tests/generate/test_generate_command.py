"""`burnish generate --out`, as a user runs it."""

import pytest

from burnish._actions.generate.new_project import write_project
from burnish._core.errors import AnalysisError
from burnish._core.snapshot import Snapshot
from tests.generate.roles import DESCRIPTION, OFF_BY_ONE, RIGHT, TRUSTED, grades
from tests.support.cli import burnish, tree
from tests.support.maven import maven_totals
from tests.support.model import ScriptedModel


def test_a_new_project_passes_maven(tmp_path):
    given, out = tmp_path / "my tests.java", tmp_path / "new & <café>"
    given.write_bytes(TRUSTED.replace("\n", "\r\n").encode("utf-8-sig"))

    with ScriptedModel(grades(OFF_BY_ONE), grades(RIGHT), "Nothing more.") as server:
        done = burnish(
            *("generate", DESCRIPTION, "--tests", given, "--out", out, "--format", "json"),
            cwd=tmp_path,
            env=server.environment,
        )

    assert done.code == 0, done.stdout
    assert done.json["proposals"][0]["verified"]
    assert RIGHT in (out / "src/main/java/school/Grades.java").read_text()
    assert maven_totals(out) == {"run": 3, "failed": 0, "skipped": 0}


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([" \n", "--out", "new"], "The description is empty"),
        (["x" * 20_001, "--out", "new"], "the limit is 20,000"),
        ([DESCRIPTION, "--out", "."], "has files in it"),
        ([DESCRIPTION, "--out", "OldTest.java/new"], "is not a folder"),
        ([DESCRIPTION, "--out", "new", "--tests", "absent"], "does not exist"),
        ([DESCRIPTION, "--out", "new", "--tests", "OldTest.java"], "only JUnit 5"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_input_is_refused_before_any_call(tmp_path, arguments, message):
    (tmp_path / "OldTest.java").write_text("import org.junit.Test;\nclass OldTest {}")
    before = tree(tmp_path)

    with ScriptedModel(grades(RIGHT)) as server:
        done = burnish("generate", *arguments, cwd=tmp_path, env=server.environment)

    assert (done.code, server.requests, tree(tmp_path)) == (2, [], before)
    assert message in done.stderr


def test_work_is_kept_elsewhere_if_the_folder_has_filled_up(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / "state"))
    (tmp_path / "pom.xml").write_text("mine")

    with pytest.raises(AnalysisError, match="was written to"):
        write_project(tmp_path, Snapshot({}).with_texts({"pom.xml": "generated"}))

    assert sorted(tree(tmp_path).values()) == [b"generated", b"mine"]
