import pytest

from burnish._actions.cover.host import find_host
from burnish._actions.cover.target import NothingToDoError
from burnish._build.model import Module, SourceSet, TestSetup
from burnish._core.snapshot import Snapshot

CART = "src/main/java/shop/Cart.java"
TESTS = "src/test/java/shop"
USUAL = ("**/*Test.class", "**/*Tests.class", "**/Test*.class")


def java(name, before="", header=""):
    return (
        f"{header}package shop;\n\nimport org.junit.Test;\n\n{before}public class {name} {{\n"
        "  @Test\n  public void a() {}\n}\n"
    )


def host_among(files, includes=USUAL):
    tests = SourceSet(name="test", is_test=True, roots=("src/test/java",), output="t", release=11)
    setup = TestSetup(classpath=(), includes=includes, working_directory="", framework="junit4")
    module = Module(name="shop", directory="", source_sets=(tests,), tests=setup)
    texts = {f"{TESTS}/{name}.java": text for name, text in files.items()}
    snapshot = Snapshot({}).with_texts({CART: "package shop;\n\nclass Cart {}\n", **texts})
    return find_host(snapshot, module, CART)


@pytest.mark.parametrize(
    ("files", "name", "is_new"),
    [
        ({}, "CartTest", True),
        ({"TestCart": java("TestCart")}, "TestCart", False),
        ({"TillTests": java("TillTests")}, "CartTests", True),
        ({"CartTest": java("CartTest", "@RunWith(Parameterized.class)\n")}, "CartMoreTest", True),
        (
            {"CartTest": java("CartTest", "@Ignore\n"), "CartMoreTest": java("CartMoreTest")},
            "CartMoreTest",
            False,
        ),
    ],
)
def test_the_host_is_the_class_own_test_or_is_named_like_the_others(files, name, is_new):
    host = host_among(files)
    assert host.path == f"{TESTS}/{name}.java"
    assert ("@Test" not in host.text) == is_new


def test_a_new_class_has_the_licence_header_of_the_others():
    header = "/*\n * Licensed under the Apache License.\n */\n"
    host = host_among({"TillTest": java("TillTest", header=header)})
    assert host.text == f"{header}package shop;\n\npublic class CartTest {{\n}}\n"
    assert (host.style.indent, host.style.framework, host.style.release) == ("  ", "junit4", 11)


def test_a_name_is_chosen_that_the_build_runs():
    assert host_among({}, includes=("**/Test*.class",)).name == "TestCart"
    with pytest.raises(NothingToDoError, match="would not run"):
        host_among({}, includes=("**/*Spec.class",))
