"""What is damaged in the cache is made again, and what is whole is not."""

import os
import shutil
import zlib
from pathlib import Path

import pytest

from burnish._build import kits
from burnish._build.artifacts import fetch_jars
from burnish._build.cache import cache_entry, load_model, store_model
from burnish._build.coordinates import Coordinates
from burnish._build.maven import launch
from burnish._build.model import Jdk
from burnish._build.standalone import standalone_model
from burnish._core.checksums import is_intact, write_with_checksum
from burnish._core.folders import cache_folder
from burnish._core.progress import no_progress
from burnish._core.settings.checks import SandboxSettings
from burnish._core.snapshot import Snapshot
from burnish._sandbox.bubblewrap import Bubblewrap
from burnish._sandbox.interface import Needs
from tests.support.projects import write_project

JAR = Coordinates.parse("an:example:1")


@pytest.fixture(scope="module")
async def model():
    return await standalone_model()


@pytest.fixture(autouse=True)
def _own_cache(model, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    monkeypatch.setenv("HOME", str(tmp_path))
    write_project(tmp_path / ".m2/repository", {JAR.repository_path: "whole"})


def overwrite(file):
    """With as many bytes, and at a time that differs however coarse the clock is."""
    file.write_bytes(bytes(file.stat().st_size))
    os.utime(file, (1, 1))


def program(file, script):
    write_project(file.parent, {file.name: f"#!/bin/sh\n{script}\n"})
    file.chmod(0o755)
    return file


async def jar(folder, model, monkeypatch):
    return (await fetch_jars(folder, [JAR], no_progress))[0]


async def extension(folder, model, monkeypatch):
    program(folder / "jdk/bin/javac", ":")
    return await launch._extension(folder, Jdk(home=str(folder / "jdk"), version=17), folder)


async def toolkit(folder, model, monkeypatch):
    building = 'while [ "$1" != --bind ]; do shift; done; echo whole > "$2/worker.jar"'
    engine = Bubblewrap(str(program(folder / "bwrap", building)), SandboxSettings(), False)
    write_project(folder, {"release": "17"})
    sandbox = await engine.prepare(Needs(str(folder), 17, 17, {}, {}), no_progress)
    return sandbox.built / "worker.jar"


async def kit(folder, model, monkeypatch):
    async def pack(copy, jdk, kit, progress):
        write_project(kit, {"maven/bin/mvn": "whole", "repository/a.pom": "whole"})

    monkeypatch.setattr(kits.maven, "pack", pack)
    return await kits.kit_for(folder, model, (), no_progress) / "repository/a.pom"


@pytest.mark.parametrize("damage", [lambda file: os.truncate(file, 2), overwrite, Path.unlink])
@pytest.mark.parametrize("make", [jar, extension, toolkit, kit])
async def test_it_is_made_again_once_it_is_damaged(make, damage, tmp_path, model, monkeypatch):
    file = await make(tmp_path, model, monkeypatch)
    first, start = file.stat(), file.read_bytes()[:4]
    assert (await make(tmp_path, model, monkeypatch)).stat().st_ino == first.st_ino
    damage(file)
    assert await make(tmp_path, model, monkeypatch) == file
    assert (file.stat().st_size, file.read_bytes()[:4]) == (first.st_size, start)


async def test_a_build_model_does_not_outlast_its_jar(tmp_path, model, monkeypatch):
    file = await jar(tmp_path, model, monkeypatch)
    [module] = model.modules
    module = module.replace(tests=module.tests.replace(classpath=(str(file),)))
    model, entry, saved = model.replace(modules=(module,)), cache_entry("key"), Snapshot({})
    store_model(entry, model, saved)
    assert load_model(entry, saved) == model
    overwrite(file)
    assert load_model(entry, saved) is None


def test_a_restored_cache_is_read_once_and_kept(tmp_path, monkeypatch):
    write_with_checksum(cache_folder() / "a.jar", b"whole")
    restored = shutil.copytree(cache_folder(), tmp_path / "restored") / "a.jar"
    os.utime(restored, (1, 1))
    assert is_intact(restored)
    monkeypatch.delattr(zlib, "crc32")
    assert is_intact(restored)
