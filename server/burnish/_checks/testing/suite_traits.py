"""What the class files of a suite say about the ties between its tests."""

import re
from collections.abc import Iterable
from functools import cache

from burnish._checks.testing.module_view import ModuleView

# An order, one instance for all of a class's tests, or TestNG, which has both. JUnit 3's `suite()`
# runs whole, whichever of its tests is asked for.
_ORDERED = (
    *(b"MethodOrder", b"TestClassOrder", b"PER_CLASS", b"org/testng/"),
    b"()Ljunit/framework/Test;",
)
_ORDERED_BY_DEFAULT = re.compile(r"(?i)testmethod\.order\.default|lifecycle\.default\W+per_class")
_PLATFORM_SETTINGS = "junit-platform.properties"
_CLASS_FIXTURE = (
    *(b"BeforeAll", b"AfterAll", b"BeforeClass", b"AfterClass", b"ClassRule"),
    *(b"ExtendWith", b"RegisterExtension", b"RunWith"),
)
_CONTEXT = (
    *(b"org/springframework/test/context/", b"org/springframework/boot/"),
    *(b"io/quarkus/test/", b"io/micronaut/test/"),
)
_CONTAINER_JAR = re.compile(r"spring|quarkus|micronaut")
_TYPE = re.compile(rb"L([\w/$]+);")


def is_ordered(view: ModuleView, classes: Iterable[str]) -> bool:
    """Whether the tests that ran these classes are declared to lean on each other."""
    outputs = view.compilation.outputs
    files = (outputs.get(f"{folder}/{_PLATFORM_SETTINGS}") for folder in view.folders)
    settings = [*view.setup.jvm_arguments, *(file.data.decode("latin-1") for file in files if file)]
    return any(map(_ORDERED_BY_DEFAULT.search, settings)) or _has_sign(view, classes, _ORDERED)


def has_class_fixture(view: ModuleView, classes: Iterable[str]) -> bool:
    """Whether something may run once before or after all those tests."""
    return _has_sign(view, classes, _CLASS_FIXTURE)


def shares_context(view: ModuleView, classes: Iterable[str]) -> bool:
    """Whether those tests use a container of singletons, which their framework keeps for others."""
    return _has_container(view.setup.classpath) and _has_sign(view, classes, _CONTEXT)


@cache
def _has_container(classpath: tuple[str, ...]) -> bool:
    return any(map(_CONTAINER_JAR.search, classpath))


def _has_sign(view: ModuleView, classes: Iterable[str], signs: tuple[bytes, ...]) -> bool:
    """In one of the test classes, or in a type that it names, such as an annotation of its own."""

    def contents(names: Iterable[str]) -> list[bytes]:
        blobs = (view.blob_of(name) for name in names if view.is_test_class(name))
        return [blob.data for blob in blobs if blob]

    own = contents(classes)
    named = {name.decode().replace("/", ".") for data in own for name in _TYPE.findall(data)}
    return any(sign in data for data in (*own, *contents(named)) for sign in signs)
