"""A project's own build tool with all that it needs offline, as a folder for the sandbox."""

import asyncio
import contextlib
import shutil
import tempfile
from collections.abc import Iterable
from pathlib import Path

from filelock import AsyncFileLock

from burnish._build.build_files import build_inputs, outside_files
from burnish._build.cache import cache_key, least_used
from burnish._build.gradle import offline as gradle
from burnish._build.maven import offline as maven
from burnish._build.model import BuildModel
from burnish._build.private_copy import private_copy
from burnish._core.checksums import install_with_checksum, is_intact
from burnish._core.folders import cache_folder
from burnish._core.progress import Progress, Step
from burnish._core.snapshot import Blob, Snapshot

_KEPT_KITS = 6


async def kit_for(root: Path, model: BuildModel, paths: Iterable[str], progress: Progress) -> Path:
    """`paths` are read from the disk, so that nothing a model wrote runs on the host."""
    saved = _saved(root, paths)
    outside = outside_files(root, saved)
    kit = cache_folder() / "kits" / cache_key(outside | build_inputs(saved), (), model.jdk)
    kit.parent.mkdir(parents=True, exist_ok=True)
    async with AsyncFileLock(kit.parent / ".lock"):
        if not await asyncio.to_thread(is_intact, kit):
            progress(Step(f"Packing {model.tool.title()} for the sandbox (once)"))
            files = outside | {path: blob.data for path, blob in saved.files.items()}
            with tempfile.TemporaryDirectory(dir=kit.parent, prefix=".") as scratch:
                packed = Path(scratch, "kit")
                async with private_copy(root, files) as copy:
                    pack = maven.pack if model.tool == "maven" else gradle.pack
                    await pack(copy, model.jdk, packed, progress)
                install_with_checksum(packed, kit)
            for old in least_used(kit.parent.glob("[!.]*"), _KEPT_KITS):
                shutil.rmtree(old, ignore_errors=True)
    return kit


def _saved(root: Path, paths: Iterable[str]) -> Snapshot:
    files = {}
    for path in paths:
        with contextlib.suppress(OSError):
            files[path] = Blob.of((root / path).read_bytes())
    return Snapshot(files)
