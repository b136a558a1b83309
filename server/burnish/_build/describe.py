"""Asks the project's build tool what the project is, once for each change of its build files."""

from pathlib import Path

from burnish._build.build_files import (
    build_inputs,
    is_build_file,
    may_shape,
    outside_files,
    shaping_files,
    tool_of,
)
from burnish._build.cache import cache_entry, cache_key, load_model, store_model
from burnish._build.jdks import default_jdk
from burnish._build.model import BuildModel
from burnish._build.patterns import matches
from burnish._core.progress import Progress, no_progress
from burnish._core.snapshot import Snapshot


async def describe(root: Path, saved: Snapshot, progress: Progress = no_progress) -> BuildModel:
    """`saved` must hold the user's own saved files, as the build files in it run on the host.

    Raises `BuildFileError` if the tool refuses them, and `AnalysisError` if it cannot be run.
    """
    jdk = default_jdk()
    tool = tool_of(saved)
    if tool == "none":
        from burnish._build.loose import describe_loose

        return await describe_loose(root, saved, jdk, progress)
    outside = outside_files(root, saved)
    entry = cache_entry(cache_key(outside | build_inputs(saved), shaping_files(saved), jdk))
    if model := load_model(entry, saved):
        return model

    # Only a cache miss pays for these imports.
    from filelock import AsyncFileLock

    from burnish._build.build_tool import ask_build_tool

    entry.parent.mkdir(parents=True, exist_ok=True)
    async with AsyncFileLock(entry.with_suffix(".lock")):
        if model := load_model(entry, saved):
            return model
        files = outside | {path: blob.data for path, blob in saved.files.items()}
        model = await ask_build_tool(tool, root, files, jdk, progress)
        store_model(entry, model, saved)
        return model


def is_build_input(path: str, model: BuildModel | None) -> bool:
    """Whether a change of this file calls for describing the project again."""
    if is_build_file(path) or may_shape(path):
        return True
    if model is None or model.tool == "none":
        return path.endswith((".java", ".jar"))
    return matches(path, model.generator_inputs)
