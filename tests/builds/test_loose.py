"""Folders with no build file. They also carry the tests of how files are named and saved."""

import shutil

import pytest

from burnish._build.artifacts import fetch_jars
from burnish._build.coordinates import Coordinates
from burnish._build.describe import is_build_input
from burnish._checks.checker import Checker
from burnish._core.errors import AnalysisError
from tests.builds.samples import describe_files, jar_names, run_tests, statuses
from tests.support.projects import snapshot_of

PRICE = """\
// package wrong;
package shop.money;

public class Price {
    public static String of(int euros) {
        return org.apache.commons.lang3.StringUtils.leftPad(euros + " é", 5);
    }
}"""
PRICE_CHECKS = """\
package shop.money;

import static org.assertj.core.api.Assertions.assertThat;
import org.junit.Test;

public class PriceChecks {
    @Test
    public void pads() {
        assertThat(Price.of(3)).isEqualTo("  3 \\u00e9");
    }
}
"""
MAIN_TEST = """\
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.mockito.Mockito.mock;
import org.junit.jupiter.api.Test;

class MainTest {
    @Test
    void greets() {
        assertEquals("\\u00fc", Main.greeting(mock(Runnable.class)));
    }
}
"""
MAIN = 'class Main { static String greeting(Runnable unused) { return "ü"; } }'


async def test_a_folder_as_people_keep_it_is_checked(tmp_path, engine):
    real, root = tmp_path / "c++ & java #1 é", tmp_path / "link"
    (real / "lib").mkdir(parents=True)
    root.symlink_to(real)
    lang = Coordinates.parse("org.apache.commons:commons-lang3:3.21.0")
    shutil.copy(*await fetch_jars(root, [lang], lambda _: None), real / "lib")
    files = {
        "my code+ #é/shop/money/Price.java": PRICE.replace("\n", "\r\n"),
        "my code+ #é/shop/money/PriceChecks.java": PRICE_CHECKS,
        "Main.java": MAIN,
        "test/MainTest.java": MAIN_TEST,
    }
    model = await describe_files(root, files)

    async with Checker(root, model, engine) as checker:
        run = await run_tests(checker, snapshot_of(root))

    assert run.compilation.source_paths(test=False) == [
        "Main.java",
        "my code+ #é/shop/money/Price.java",
    ]
    assert statuses(run, "main") == {"pads": "passed", "greets": "passed"}
    assert run.compilation.is_test("my code+ #é/shop/money/NewTest.java")
    assert not run.compilation.is_test("my code+ #é/shop/money/New.java")
    assert is_build_input("Other.java", model)


async def test_exercises_with_the_same_class_are_kept_apart(tmp_path):
    files = {"one/src/Main.java": MAIN, "one/test/MainTest.java": MAIN_TEST, "two/Main.java": MAIN}
    model = await describe_files(tmp_path, files)
    roots = {module.name: [one.roots for one in module.source_sets] for module in model.modules}
    assert roots == {"one": [("one/src",), ("one/test",)], "two": [("two",), ("two",)]}


@pytest.mark.parametrize(
    ("imports", "framework", "jar"),
    [
        ("", "jupiter", "junit-jupiter-engine-5.14.5.jar"),
        ("import org.junit.Test;", "junit4", "junit-vintage-engine-5.14.5.jar"),
        ("import org.testng.annotations.*;", "testng", "testng-7.11.0.jar"),
    ],
)
async def test_the_framework_is_that_of_the_imports(tmp_path, imports, framework, jar):
    model = await describe_files(tmp_path, {"A.java": f"{imports} class A {{}}"})
    assert model.modules[0].tests.framework == framework
    assert jar in jar_names(model.modules[0].tests.classpath)


async def test_a_folder_with_no_java_is_refused(tmp_path):
    with pytest.raises(AnalysisError, match="no Java file"):
        await describe_files(tmp_path, {"notes.txt": ""})
