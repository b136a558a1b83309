"""Finds the JDKs on this machine, without starting one."""

import os
import re
import shutil
from collections.abc import Iterator
from pathlib import Path

from burnish._build.model import Jdk
from burnish._core.errors import AnalysisError

# PMD, PIT and the worker need this much, whatever the project's own release is.
OLDEST_COMPILER = 17

_INSTALLED = (
    "/usr/lib/jvm/*",
    "/usr/java/*",
    "/opt/java/*",
    "/Library/Java/JavaVirtualMachines/*",
    "/opt/homebrew/opt/openjdk*/libexec/openjdk.jdk",
    "~/Library/Java/JavaVirtualMachines/*",
    "~/.sdkman/candidates/java/*",
    "~/.asdf/installs/java/*",
    "~/.local/share/mise/installs/java/*",
    "~/.jdks/*",
    "~/.gradle/jdks/*",
    "C:/Program Files/*/jdk*",
)
# Below a folder that is named as a JDK: itself, conda's two layouts, and macOS's.
_LAYOUTS = ("", "lib/jvm", "Library/lib/jvm", "Contents/Home")


def default_jdk() -> Jdk:
    """The one that the user's terminal builds with."""
    if home := os.environ.get("JAVA_HOME"):
        if jdk := jdk_at(Path(home)):
            return jdk
        raise AnalysisError(
            f"JAVA_HOME is {home}, which holds no JDK.",
            f"Point it at a JDK, {OLDEST_COMPILER} or later, or unset it.",
        )
    if javac := shutil.which("javac"):
        # macOS and version managers put a stub on the PATH, far from any JDK.
        if jdk := jdk_at(Path(javac).resolve().parents[1]):
            return jdk
        if newest := max(installed_jdks(), key=lambda jdk: jdk.version, default=None):
            return newest
    raise AnalysisError(
        "No JDK was found: JAVA_HOME is not set, and javac is not on the PATH.",
        f"Install a JDK, {OLDEST_COMPILER} or later, such as Eclipse Temurin.",
    )


def fitting_jdk(preferred: Jdk, release: int, exactly: bool = False) -> Jdk:
    """`preferred` if it can compile for `release`, else the oldest installed one that can."""

    def fits(jdk: Jdk) -> bool:
        return jdk.version == release if exactly else jdk.version >= release

    if fits(preferred):
        return preferred
    if found := min(filter(fits, installed_jdks()), key=lambda jdk: jdk.version, default=None):
        return found
    wanted = f"JDK {release}" if exactly else f"JDK {release} or later"
    raise AnalysisError(
        f"Checking this project needs {wanted}, but {preferred.home} is JDK {preferred.version} "
        "and no other that fits was found.",
        f"Install {wanted}, and point JAVA_HOME at it.",
    )


def installed_jdks() -> Iterator[Jdk]:
    # CI images name their JDKs as JAVA_HOME_17_X64 and the like.
    named = [Path(value) for name, value in os.environ.items() if name.startswith("JAVA_HOME")]
    on_path = [
        (Path(folder) / "javac").resolve().parent.parent for folder in os.get_exec_path() if folder
    ]
    places = [place for pattern in _INSTALLED for place in _expand(Path(pattern).expanduser())]
    return filter(None, map(jdk_at, [*named, *on_path, *places]))


def jdk_at(folder: Path) -> Jdk | None:
    for layout in _LAYOUTS:
        home = folder / layout
        version = _version_at(home)
        if version and shutil.which("javac", path=home / "bin"):
            return Jdk(home=str(home.resolve()), version=version)
    return None


def _version_at(home: Path) -> int | None:
    try:
        release = (home / "release").read_text(errors="replace")
    except OSError:
        # Debian's and conda's JDK 8 have no such file, and no later one has this jar.
        return 8 if any(home.glob("jre/lib/rt.jar")) else None
    version = re.search(r'^JAVA_VERSION="?(?:1\.)?(\d+)', release, re.MULTILINE)
    return int(version[1]) if version else None


def _expand(pattern: Path) -> list[Path]:
    if not pattern.is_absolute():
        return []
    return sorted(Path(pattern.anchor).glob(str(pattern.relative_to(pattern.anchor))))
