import pytest

from burnish._build.patterns import below, matches
from burnish._core.errors import AnalysisError


@pytest.mark.parametrize(
    ("pattern", "matching", "other"),
    [
        ("**/*Test.class", "CartTest.class", "CartTests.class"),
        ("**/*Test.class", "a/b/CartTest.class", "a/CartTest.class/b"),
        ("*.xml", "pom.xml", "core/pom.xml"),
        ("src/", "src/a/b.txt", "srcs/a.txt"),
        ("a/**/b/?.txt", "a/b/c.txt", "a/b/cd.txt"),
        ("a\\b\\*", "a/b/c", "a/b/c/d"),
        ("c++/#1 (é)/*", "c++/#1 (é)/x", "cc/#1 é/x"),
        ("%regex[.*(Cat|Dog)\\.class]", "pets/Dog.class", "pets/Cow.class"),
        ("%regex[(?i).*dog.class]", "pets/Dog.class", "pets/Cow.class"),
    ],
)
def test_patterns_mean_what_they_do_in_ant(pattern, matching, other):
    assert matches(matching, [pattern])
    assert not matches(other, [pattern])


def test_one_patterns_flags_do_not_reach_another():
    assert not matches("B", ["%regex[(?i)a]", "b"])


def test_a_regular_expression_that_python_cannot_read_is_named():
    with pytest.raises(AnalysisError, match="javaUpperCase"):
        matches("A.class", ["*.class", r"%regex[\p{javaUpperCase}.*]"])


def test_an_exclude_wins():
    assert not matches("a/Old.java", ["**/*.java"], ["**/Old*"])


def test_a_folder_does_not_hold_its_namesakes():
    assert below("src/main/java", "src/main/java/A.java") == "A.java"
    assert below("src/main/java", "src/main/java11/A.java") is None
