"""Completes a test classpath so that its tests run through the JUnit Platform launcher."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from burnish._build.artifacts import fetch_jars
from burnish._build.coordinates import Coordinates
from burnish._build.model import Framework
from burnish._core.progress import Progress

JUNIT4 = "junit:junit"
TESTNG = "org.testng:testng"
JUPITER_API = "org.junit.jupiter:junit-jupiter-api"
JUPITER_ENGINE = "org.junit.jupiter:junit-jupiter-engine"
VINTAGE_ENGINE = "org.junit.vintage:junit-vintage-engine"
TESTNG_ENGINE = "org.junit.support:testng-engine"
PLATFORM_ENGINE = "org.junit.platform:junit-platform-engine"
PLATFORM_COMMONS = "org.junit.platform:junit-platform-commons"

# For projects that bring no platform of their own. It is the last line that runs on Java 8.
PLATFORM_VERSION = "1.14.5"
JUPITER_VERSION = "5.14.5"
JUNIT4_VERSION = "4.13.2"
# The vintage engine refuses an older JUnit, whose tests the last JUnit 4 runs unchanged.
_OLDEST_JUNIT4 = (4, 12)
# From here on, Surefire runs every framework that it finds, and not just the one that it prefers.
_SUREFIRE_FOR_ALL = (3, 6)
_VERSIONS = {
    JUNIT4: JUNIT4_VERSION,
    TESTNG_ENGINE: "1.0.6",
    "org.hamcrest:hamcrest-core": "1.3",
    "org.opentest4j:opentest4j": "1.3.0",
}
NO_FRAMEWORK = "The module has no JUnit or TestNG among its dependencies."


@dataclass(frozen=True)
class Launch:
    """What a test classpath needs besides the project's own jars."""

    framework: Framework
    first: tuple[Coordinates, ...]
    last: tuple[Coordinates, ...]

    async def classpath(self, root: Path, own: Sequence[str], progress: Progress) -> list[str]:
        jars = [str(jar) for jar in await fetch_jars(root, self.first + self.last, progress)]
        return list(dict.fromkeys([*jars[: len(self.first)], *own, *jars[len(self.first) :]]))


def default_engines(versions: Mapping[str, str]) -> set[str]:
    """The engines to add for the frameworks in `versions`, in Surefire's order of preference."""
    if JUPITER_API in versions and JUPITER_ENGINE not in versions:
        return {JUPITER_ENGINE, VINTAGE_ENGINE} if JUNIT4 in versions else {JUPITER_ENGINE}
    if PLATFORM_ENGINE in versions:
        return set()
    if TESTNG in versions:
        return {TESTNG_ENGINE}
    return {VINTAGE_ENGINE} if JUNIT4 in versions else set()


def surefire_engines(
    surefire: str, versions: Mapping[str, str], chosen: set[str], properties: Mapping[str, str]
) -> set[str]:
    """The engines of that version of Surefire, given those `chosen` by its own dependencies."""
    if _numbers(surefire) < _SUREFIRE_FOR_ALL:
        return chosen or default_engines(versions)
    runs_junit4 = (properties.get("junit") or "true").lower() == "true"
    added = {
        JUPITER_ENGINE: JUPITER_API in versions and not chosen,
        VINTAGE_ENGINE: JUNIT4 in versions and runs_junit4,
        TESTNG_ENGINE: TESTNG in versions,
    }
    return chosen | {engine for engine, is_added in added.items() if is_added}


def surefire_refusal(surefire: str, versions: Mapping[str, str], engines: set[str]) -> str | None:
    """Why that version of Surefire fails where Burnish could run the tests, if it does."""
    is_too_old = (
        VINTAGE_ENGINE in engines
        and _numbers(versions.get(JUNIT4, JUNIT4_VERSION)) < _OLDEST_JUNIT4
    )
    if is_too_old and _numbers(surefire) >= _SUREFIRE_FOR_ALL:
        return f"Surefire {surefire} refuses JUnit {versions[JUNIT4]}. Use JUnit 4.12 or later."
    return None


def plan_launch(versions: Mapping[str, str], engines: set[str]) -> Launch | None:
    """`versions` maps `group:artifact` to the version on the classpath. `None` if nothing on it
    could run a test."""
    if not engines and PLATFORM_ENGINE not in versions:
        return None
    platform = versions.get(PLATFORM_ENGINE) or versions.get(PLATFORM_COMMONS, PLATFORM_VERSION)
    # Until JUnit 6, platform 1.x came with Jupiter and Vintage 5.x.
    jupiter = versions.get(JUPITER_API) or re.sub(r"^1\.", "5.", platform)
    known = _VERSIONS | {JUPITER_ENGINE: jupiter, VINTAGE_ENGINE: jupiter}
    needed = [
        *sorted(engines),
        *("org.junit.platform:junit-platform-launcher", PLATFORM_ENGINE, PLATFORM_COMMONS),
        "org.opentest4j:opentest4j",
    ]
    first = []
    if VINTAGE_ENGINE in engines and _numbers(versions.get(JUNIT4, "0")) < _OLDEST_JUNIT4:
        first.append(JUNIT4)
        needed.append("org.hamcrest:hamcrest-core")

    def jars(names: list[str]) -> tuple[Coordinates, ...]:
        return tuple(Coordinates.parse(f"{name}:{known.get(name, platform)}") for name in names)

    last = [name for name in needed if name not in versions]
    return Launch(_framework({*versions, *engines}), jars(first), jars(last))


def _framework(names: set[str]) -> Framework:
    """The one that a new test should be written in."""
    if JUPITER_ENGINE in names:
        return "jupiter"
    return "testng" if TESTNG_ENGINE in names else "junit4"


def _numbers(version: str) -> tuple[int, ...]:
    return tuple(int(number) for number in re.findall(r"\d+", version))
