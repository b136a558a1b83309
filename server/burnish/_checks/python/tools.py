"""What a sandbox for Python is made of, pinned in `sandbox/python/tools.json`.

The interpreter is among it, since neither the host nor the image need have a suitable one. On the
host the packages are only downloaded.
"""

import asyncio
import hashlib
import io
import json
import platform
import tarfile
from pathlib import Path

from burnish._core.checksums import is_intact, write_with_checksum
from burnish._core.concurrency import gather
from burnish._core.errors import AnalysisError
from burnish._core.folders import cache_folder, sandbox_sources
from burnish._core.progress import Progress, Step
from burnish._core.wording import file_name
from burnish._sandbox.interface import PYTHON, Needs

_MACHINES = {"amd64": "x86_64", "arm64": "aarch64"}
_INSTALLER = "micromamba"
_DOWNLOAD_SECONDS = 60


async def python_needs(progress: Progress) -> Needs:
    """Downloads what the cache lacks."""
    sources = sandbox_sources() / PYTHON.folder
    pinned: dict[str, dict[str, str]] = json.loads((sources / "tools.json").read_bytes())
    machine = platform.machine().lower()
    checksums = pinned.get(_MACHINES.get(machine, machine))
    if checksums is None:
        raise AnalysisError(f"Python's tools are for {' and '.join(pinned)}, not for {machine}.")
    places = {url: cache_folder() / "python" / sha256 for url, sha256 in checksums.items()}
    if missing := [url for url, place in places.items() if not is_intact(place)]:
        progress(Step("Fetching Python, pytest, ruff and mutmut (once)"))
        await gather(asyncio.to_thread(_fetch, url, checksums[url], places[url]) for url in missing)
    tools = {_name_of(url): place for url, place in places.items()}
    runner = {f"burnish_runner/{file.name}": file for file in sources.glob("burnish_runner/*.py")}
    return Needs("", 0, 0, tools, runner, PYTHON)


def _name_of(url: str) -> str:
    return _INSTALLER if file_name(url).startswith(_INSTALLER) else file_name(url)


def _fetch(url: str, sha256: str, place: Path) -> None:
    from http.client import HTTPException
    from urllib.request import urlopen

    try:
        with urlopen(url, timeout=_DOWNLOAD_SECONDS) as reply:
            data = reply.read()
    except (OSError, HTTPException) as error:
        raise AnalysisError(
            f"{url} could not be downloaded: {error}.",
            "Check the network. Behind a proxy, set HTTPS_PROXY.",
        ) from error
    if hashlib.sha256(data).hexdigest() != sha256:
        raise AnalysisError(
            f"{url} does not have the checksum that Burnish expects.", "Check your proxy."
        )
    if _name_of(url) == _INSTALLER:
        with tarfile.open(fileobj=io.BytesIO(data)) as archive:
            program = archive.extractfile(f"bin/{_INSTALLER}")
            assert program is not None
            data = program.read()
    write_with_checksum(place, data)
