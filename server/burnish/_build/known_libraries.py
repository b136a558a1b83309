"""The test libraries that Burnish supplies to a folder with no build file."""

from collections.abc import Iterable

from burnish._build.coordinates import Coordinates
from burnish._build.frameworks import (
    JUNIT4,
    JUNIT4_VERSION,
    JUPITER_API,
    JUPITER_VERSION,
    PLATFORM_COMMONS,
    PLATFORM_VERSION,
    TESTNG,
)

_JUPITER = "org.junit.jupiter."
_HAMCREST = "org.hamcrest:hamcrest:2.2"
_BYTE_BUDDY = "net.bytebuddy:byte-buddy:1.17.7"
# The first prefix that fits an import counts, so longer ones come first. Each entry lists its
# transitive dependencies too, as there may be no build tool to resolve them.
_BY_IMPORT = {
    _JUPITER: (
        f"{JUPITER_API}:{JUPITER_VERSION}",
        f"org.junit.jupiter:junit-jupiter-params:{JUPITER_VERSION}",
        f"{PLATFORM_COMMONS}:{PLATFORM_VERSION}",
        "org.opentest4j:opentest4j:1.3.0",
        "org.apiguardian:apiguardian-api:1.1.2",
    ),
    "org.junit.platform.": (),
    "org.junit.": (f"{JUNIT4}:{JUNIT4_VERSION}", _HAMCREST),
    "junit.": (f"{JUNIT4}:{JUNIT4_VERSION}", _HAMCREST),
    "org.testng.": (
        f"{TESTNG}:7.11.0",
        "org.jcommander:jcommander:1.83",
        "org.slf4j:slf4j-api:1.7.36",
    ),
    "org.hamcrest.": (_HAMCREST,),
    "org.assertj.": ("org.assertj:assertj-core:3.27.7", _BYTE_BUDDY),
    "org.mockito.": (
        "org.mockito:mockito-core:5.24.0",
        "org.mockito:mockito-junit-jupiter:5.24.0",
        _BYTE_BUDDY,
        "net.bytebuddy:byte-buddy-agent:1.17.7",
        "org.objenesis:objenesis:3.3",
    ),
}
_FRAMEWORKS = {_JUPITER, "org.junit.", "junit.", "org.testng."}


def imports_tests(imports: Iterable[str]) -> bool:
    return bool(_prefixes(imports))


def libraries_for(imports: Iterable[str]) -> list[Coordinates]:
    """With no framework among the imports, JUnit 5, so that tests can be proposed."""
    prefixes = _prefixes(imports)
    if prefixes.isdisjoint(_FRAMEWORKS):
        prefixes.add(_JUPITER)
    names = (name for prefix, names in _BY_IMPORT.items() if prefix in prefixes for name in names)
    return [Coordinates.parse(name) for name in dict.fromkeys(names)]


def _prefixes(imports: Iterable[str]) -> set[str]:
    found = (next(filter(name.startswith, _BY_IMPORT), None) for name in imports)
    return set(filter(None, found))
