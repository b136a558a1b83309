"""Keeps build models on disk, by the content of everything that shaped them."""

import contextlib
import os
import re
import shutil
from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from pathlib import Path

from burnish._build.model import BuildModel, Jdk
from burnish._build.patterns import matches
from burnish._core.checksums import is_intact
from burnish._core.files import write_atomically
from burnish._core.folders import cache_folder
from burnish._core.snapshot import Snapshot, digest_of
from burnish._core.values import Value

_KEPT_MODELS = 200
_USER_FILES = (
    *(".m2/settings.xml", ".m2/toolchains.xml", ".mavenrc"),
    *(".gradle/gradle.properties", ".gradle/init.gradle", ".gradle/init.gradle.kts"),
)
_VARIABLES = ("MAVEN_ARGS", "MAVEN_OPTS", "MAVEN_CONFIG", "GRADLE_OPTS", "GRADLE_USER_HOME")
_FAILED_DOWNLOAD = re.compile(r"resolve|could not find|transfer|download|offline", re.IGNORECASE)
_VARIABLE_USE = re.compile(rb"""(?:\benv\.|(?:getenv|environmentVariable)\(\s*["'])(\w+)""")


class _Entry(Value):
    inputs: str
    model: BuildModel


def _variables_read(build_files: Mapping[str, bytes]) -> list[str]:
    """The environment variables that the build files name."""
    names = {name for data in build_files.values() for name in _VARIABLE_USE.findall(data)}
    return sorted(name.decode() for name in names)


def cache_key(build_files: Mapping[str, bytes], shape: Iterable[str], jdk: Jdk) -> str:
    """Where the project lies plays no part, so its copies share a key."""
    parts: list[bytes | str] = [_own_source_digest(), jdk.home, str(jdk.version), *shape]
    parts += [os.path.realpath(shutil.which(name) or os.devnull) for name in ("mvn", "gradle")]
    for path, data in sorted(build_files.items()):
        parts += [path, data]
    for name in (*_VARIABLES, *_variables_read(build_files)):
        parts.append(os.environ.get(name, ""))
    for name in _USER_FILES:
        with contextlib.suppress(OSError):
            parts += [(Path.home() / name).read_bytes(), name]
    return digest_of(*parts)


def cache_entry(key: str) -> Path:
    return cache_folder() / "models" / f"{key}.json"


def least_used(places: Iterable[Path], keep: int) -> list[Path]:
    """All but the `keep` newest."""
    times = {}
    for place in places:
        with contextlib.suppress(OSError):
            times[place] = place.stat().st_mtime
    return sorted(times, key=lambda place: -times[place])[keep:]


def load_model(entry: Path, saved: Snapshot) -> BuildModel | None:
    """`None` if there is none, it is damaged, or what it rests on has changed or gone."""
    try:
        stored = _Entry.model_validate_json(entry.read_bytes())
    except (OSError, ValueError):
        return None
    model = stored.model
    if stored.inputs != _inputs_digest(model, saved):
        return None
    ours = cache_folder() / "jars"
    places = map(Path, set(_host_files(model)))
    usable = (is_intact(each) if each.is_relative_to(ours) else each.exists() for each in places)
    return model if all(usable) else None


def store_model(entry: Path, model: BuildModel, saved: Snapshot) -> None:
    """Unless a download failed, which may well work the next time."""
    reasons = (f"{one.problem} {one.no_tests_reason} {one.differs}" for one in model.modules)
    if any(map(_FAILED_DOWNLOAD.search, reasons)):
        return
    stored = _Entry(inputs=_inputs_digest(model, saved), model=model)
    write_atomically(entry, stored.model_dump_json().encode())
    for old in least_used(entry.parent.glob("*.json"), _KEPT_MODELS):
        old.unlink(missing_ok=True)
        old.with_suffix(".lock").unlink(missing_ok=True)


def _inputs_digest(model: BuildModel, saved: Snapshot) -> str:
    patterns = model.generator_inputs
    inputs = {
        path: blob for path, blob in saved.files.items() if patterns and matches(path, patterns)
    }
    return Snapshot(inputs).digest


def _host_files(model: BuildModel) -> Iterator[str]:
    yield from (model.jdk.home, model.compiler_jdk.home)
    for module in model.modules:
        entries = [*module.pmd.jars, *(module.tests.classpath if module.tests else ())]
        for source_set in module.source_sets:
            entries += source_set.classpath + source_set.processor_path
        yield from (entry for entry in entries if os.path.isabs(entry))  # noqa: PTH117


@cache
def _own_source_digest() -> str:
    """Another version of this package may describe the same build differently."""
    package = Path(__file__).parent
    patterns = ("*.py", "*/*.py", "*/*.gradle", "maven/extension/*.java")
    places = sorted(place for pattern in patterns for place in package.glob(pattern))
    return digest_of(*(place.read_bytes() for place in places))
