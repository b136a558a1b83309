"""Moves the jars that a project holds itself into the cache, where all other jars are."""

import re
from collections.abc import Iterable, Mapping
from pathlib import PurePosixPath

from burnish._build.model import ROOT, BuildModel, Module
from burnish._core.checksums import is_intact, write_with_checksum
from burnish._core.folders import cache_folder
from burnish._core.snapshot import digest_of

_IN_OPTION = re.compile(rf"{re.escape(ROOT)}/([^:;,=]+\.jar)")


def with_cached_jars(model: BuildModel, files: Mapping[str, bytes]) -> BuildModel:
    """A JVM reads its jars when it starts. Stored by content, a changed jar is another model."""
    inputs = set(model.generator_inputs)

    def cached(entry: str) -> str | None:
        data = files.get(entry, model.generated.get(entry)) if entry.endswith(".jar") else None
        if data is None:
            return None
        inputs.add(entry)
        place = cache_folder() / "jars" / "local" / digest_of(data) / PurePosixPath(entry).name
        if not is_intact(place):
            write_with_checksum(place, data)
        return str(place)

    def entries(classpath: Iterable[str]) -> tuple[str, ...]:
        return tuple(cached(entry) or entry for entry in classpath)

    def option(text: str) -> str:
        return _IN_OPTION.sub(lambda found: cached(found[1]) or found[0], text)

    def moved(module: Module) -> Module:
        source_sets = tuple(
            one.replace(
                classpath=entries(one.classpath), processor_path=entries(one.processor_path)
            )
            for one in module.source_sets
        )
        if tests := module.tests:
            arguments = tuple(map(option, tests.jvm_arguments))
            tests = tests.replace(classpath=entries(tests.classpath), jvm_arguments=arguments)
        return module.replace(source_sets=source_sets, tests=tests)

    modules = tuple(map(moved, model.modules))
    return model.replace(modules=modules, generator_inputs=tuple(sorted(inputs)))
