"""Burnish as users get it: installed outside the checkout, with its cache empty."""

import os
import shutil
import subprocess
import sys
import zipfile

import pytest

from burnish._sandbox.toolkit import source_files
from tests.support.cli import CHECKOUT, burnish, copy_shop, replace_in
from tests.support.git import commit_all, git
from tests.support.model import ScriptedModel, fenced
from tests.support.projects import ASK_THE_MODEL

LOYALTY = "src/main/java/shop/Loyalty.java"


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    """The checkout as it is now, committed or not."""
    copy = tmp_path_factory.mktemp("repository")
    listed = git(CHECKOUT, "ls-files", "-z", "--cached", "--others", "--exclude-standard")
    for name in listed.split("\0"):
        if (CHECKOUT / name).is_file():
            (copy / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(CHECKOUT / name, copy / name)
    commit_all(copy)
    return copy


def pip(*arguments):
    subprocess.run([sys.executable, "-m", "pip", "--quiet", *map(str, arguments)], check=True)


def wheel_of(source, folder):
    pip("wheel", "--no-deps", "--wheel-dir", folder, source)
    return next(folder.glob("burnish-*.whl"))


def contents(wheel):
    with zipfile.ZipFile(wheel) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


@pytest.fixture(scope="module")
def wheel(repository, tmp_path_factory):
    left_behind = repository / "sandbox/boot/target/classes/Boot.class"
    left_behind.parent.mkdir(parents=True)
    left_behind.touch()
    return wheel_of(repository, tmp_path_factory.mktemp("wheel"))


def test_a_git_url_gives_the_same_files_as_the_wheel(repository, wheel, tmp_path):
    assert contents(wheel_of(f"git+{repository.as_uri()}", tmp_path)) == contents(wheel)


def test_the_wheel_holds_the_toolkits_without_the_maven_build(repository, wheel):
    names = contents(wheel)

    folder = "burnish/_sandbox/sources/"
    packaged = {name.removeprefix(folder) for name in names if name.startswith(folder)}
    for_python = git(repository / "sandbox", "ls-files", "python").split()
    assert packaged == {*source_files(), *for_python}


def test_it_checks_and_then_fixes_offline(wheel, tmp_path):
    venv = tmp_path / "venv"
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", venv], check=True)
    pip("--python", venv, "install", "--no-compile", wheel)
    shop = copy_shop(tmp_path, "Loyalty", "Tier")
    right = (shop / LOYALTY).read_text()
    empty = {f"XDG_{name}_HOME": tmp_path / name for name in ("CACHE", "STATE", "CONFIG")}

    maven = tmp_path / "mvn"
    maven.write_text(f'#!/bin/sh\nexec "{shutil.which("mvn")}" "$@"\n')
    maven.chmod(0o755)
    empty["PATH"] = f"{tmp_path}{os.pathsep}{os.environ['PATH']}"

    def installed(*arguments, env):
        return burnish(*arguments, cwd=shop, env=env, command=[venv / "bin" / "burnish"])

    checks = installed("check", "--format=json", env=empty).json["checks"]
    assert [each["status"] for each in checks.values()] == ["passed", "failed", "passed", "failed"]

    replace_in(shop / LOYALTY, "points * 2", "points * 3")
    (shop / "burnish.toml").write_text(ASK_THE_MODEL)
    # Maven is all that downloads, so with a Maven that fails, nothing can.
    maven.write_text("#!/bin/sh\nexit 1\n")
    with ScriptedModel(fenced(right)) as model:
        fixed = installed("fix", LOYALTY, "--apply", env=empty | model.environment)
    assert fixed.code == 0, fixed.stdout + fixed.stderr
    assert (shop / LOYALTY).read_text() == right
