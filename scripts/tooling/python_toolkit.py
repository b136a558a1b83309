"""Renews `sandbox/python/tools.json`: what a sandbox for Python is made of, for each processor.

`PYTHONPATH=scripts .tools/venv/bin/python -m tooling.python_toolkit`
"""

import asyncio
import json
import subprocess
import sys
import tempfile
from pathlib import Path

import rattler

from tooling.bootstrap import CHECKOUT, TOOLS

_LOCK = CHECKOUT / "sandbox" / "python" / "tools.json"
_CHANNEL = "https://conda.anaconda.org/conda-forge"
_SUBDIRS = {"x86_64": "linux-64", "aarch64": "linux-aarch64"}
# The oldest that Burnish runs on, so that it can parse whatever the sandbox can.
_PYTHON = "3.11"
_GLIBC = 28
# Each with what it imports. Of mutmut only the operators are used, which need just libcst.
_WHEELS = (
    *("pytest==9.2.0", "iniconfig", "packaging", "pluggy", "pygments"),
    *("mutmut==3.10.0", "libcst", "pyyaml", "coverage", "ruff"),
)


def _conda_packages(subdir: str) -> dict[str, str]:
    system = {"__glibc": f"2.{_GLIBC}", "__unix": "0", "__linux": "4"}
    virtual = [
        rattler.GenericVirtualPackage(
            rattler.PackageName(name), rattler.Version(version), rattler.BuildString("0")
        )
        for name, version in system.items()
    ]
    solving = rattler.solve(
        [_CHANNEL],
        # That build of micromamba is a .tar.bz2, which Python can unpack with no more than itself.
        [f"python={_PYTHON}", "micromamba ==2.9.0 0"],
        platforms=[rattler.Subdir(subdir), rattler.Subdir("noarch")],
        gateway=rattler.Gateway(cache_dir=TOOLS / "packages"),
        virtual_packages=virtual,
    )
    records = asyncio.run(solving)
    return {f"{_CHANNEL}/{r.subdir}/{r.file_name}": (r.sha256 or b"").hex() for r in records}


def _wheels(machine: str) -> dict[str, str]:
    platforms = [f"--platform=manylinux_2_{minor}_{machine}" for minor in range(17, _GLIBC + 1)]
    with tempfile.TemporaryDirectory() as scratch:
        report = Path(scratch, "report.json")
        command = [sys.executable, "-m", "pip", "--isolated", "install", "--quiet", "--dry-run"]
        command += ["--no-deps", "--ignore-installed", "--only-binary=:all:", *platforms]
        command += [f"--python-version={_PYTHON}", f"--target={scratch}", f"--report={report}"]
        subprocess.run([*command, *_WHEELS], check=True)
        found = [each["download_info"] for each in json.loads(report.read_text())["install"]]
    return {each["url"]: each["archive_info"]["hashes"]["sha256"] for each in found}


if __name__ == "__main__":
    lock = {name: _conda_packages(subdir) | _wheels(name) for name, subdir in _SUBDIRS.items()}
    _LOCK.write_text(json.dumps(lock, indent=1, sort_keys=True) + "\n")
