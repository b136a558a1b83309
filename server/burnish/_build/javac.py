"""Turns a build's javac arguments into options that the worker's compiler can take."""

import re
from collections.abc import Iterable
from itertools import pairwise

from burnish._build.jdks import OLDEST_COMPILER, fitting_jdk
from burnish._build.model import Jdk, Module

_OLDEST_RELEASE = 8

# Each takes a value. The model carries paths, encoding and level in fields of their own.
_REPLACED = {
    *("-d", "-s", "-h", "-encoding", "-cp", "-classpath", "--class-path", "-sourcepath"),
    *("--source-path", "-processorpath", "--processor-path", "-bootclasspath", "-p"),
    *("--module-path", "--release", "-source", "--source", "-target", "--target"),
}
# Error Prone needs a JVM of its own, and only adds findings. `-J` is for such a JVM.
_DROPPED = re.compile(r"-J|-g$|-g:|-verbose$|-Xplugin:ErrorProne|-Xep|-XDcompilePolicy|--should-")


def _release_number(level: str) -> int:
    """8 for `1.8`. Today's compilers refuse older levels, whose code is nearly always valid 8."""
    found = re.match(r"(?:1\.)?(\d+)", level.strip())
    return max(int(found[1]) if found else 0, _OLDEST_RELEASE)


def javac_options(
    arguments: Iterable[str], jdk: Jdk, *, release: str | None, source: str | None
) -> tuple[tuple[str, ...], int]:
    """The options, and the release that they compile for."""
    kept: list[str] = []
    stated: dict[str, str] = {}
    remaining = iter(arguments)
    for argument in remaining:
        name, equals, value = argument.partition("=")
        if name in _REPLACED:
            stated[name] = value if equals else next(remaining, "")
        elif argument and not _DROPPED.match(argument):
            kept.append(argument)
    release = stated.get("--release", release)
    source = stated.get("-source") or stated.get("--source", source)
    level = _release_number(release or source or str(jdk.version))
    # A newer compiler stands in for an old JDK, and must not offer its own newer library.
    opens_jdk = any(option.startswith("--add-exports") for option in kept)
    if release or (jdk.version == level < OLDEST_COMPILER and not opens_jdk):
        levels = ["--release", str(level)]
    else:
        levels = ["-source", str(level), "-target", str(level)]
    # Warnings about the options themselves belong to no line of the user's code.
    return (*levels, *kept, "-Xlint:-options"), level


def stated_encoding(arguments: Iterable[str]) -> str | None:
    stated = [value for name, value in pairwise(arguments) if name == "-encoding"]
    return stated[-1] if stated else None


def java_patterns(includes: Iterable[str]) -> tuple[str, ...]:
    """A build's includes, narrowed to Java files."""

    def narrowed(pattern: str) -> str:
        if pattern.endswith(("/", "**")):
            return f"{pattern.rstrip('/*')}/**/*.java".lstrip("/")
        return f"{pattern}.java" if re.search(r"(?<!\.)\*$", pattern) else pattern

    return tuple(map(narrowed, includes)) or ("**/*.java",)


def jdk_for(modules: Iterable[Module], preferred: Jdk) -> Jdk:
    """A JDK that compiles and runs all of them. Preview features tie a class to one version."""
    source_sets = [source_set for module in modules for source_set in module.source_sets]
    previews = [one.release for one in source_sets if "--enable-preview" in one.options]
    newest = max((one.release for one in source_sets), default=_OLDEST_RELEASE)
    return fitting_jdk(preferred, newest, exactly=newest in previews)
