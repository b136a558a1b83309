"""Where a new class goes."""

import pytest

from burnish._actions.generate.java.place import place_near
from burnish._build.model import BuildModel, Jdk, Module, SourceSet
from burnish._core.snapshot import Snapshot

FILES = [
    "app/src/main/java/app/Main.java",
    "core/src/main/java/core/a/One.java",
    "core/src/main/java/core/b/Two.java",
    "core/src/main/java/core/b/Three.java",
]


def module(name):
    source_sets = [
        SourceSet(
            name=kind,
            is_test=kind == "test",
            roots=[f"{name}/src/{kind}/java"],
            output="",
            release=17,
        )
        for kind in ("main", "test")
    ]
    return Module(name=name, directory=name, source_sets=source_sets)


@pytest.mark.parametrize(
    ("near", "name", "package"),
    [
        (None, "core", "core.b"),
        ("README.md", "core", "core.b"),
        ("app", "app", "app"),
        ("app/pom.xml", "app", "app"),
        ("core/src/main/java/core/a/One.java", "core", "core.a"),
        ("core/src/test/java/core/c", "core", "core.c"),
        ("empty/pom.xml", "empty", "example"),
    ],
)
def test_the_nearest_module_and_package_else_the_fullest(near, name, package):
    jdk = Jdk(home="", version=17)
    modules = [module(each) for each in ("app", "core", "empty")]
    build = BuildModel(tool="maven", modules=modules, jdk=jdk, compiler_jdk=jdk)

    place = place_near(build, Snapshot({}).with_texts(dict.fromkeys(FILES, "")), near)

    assert (place.module.name, place.package) == (name, package)
