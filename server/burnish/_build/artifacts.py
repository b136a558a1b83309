"""Fetches single jars into Burnish's cache, the way the user's own build would."""

import asyncio
import hashlib
from collections.abc import Mapping, Sequence
from pathlib import Path

from burnish._build.coordinates import Coordinates
from burnish._build.resolvers import resolver_for
from burnish._core.checksums import is_intact, write_with_checksum
from burnish._core.errors import AnalysisError
from burnish._core.folders import cache_folder
from burnish._core.progress import Progress, Step
from burnish._core.wording import counted

_CENTRAL = "https://repo.maven.apache.org/maven2"
_DOWNLOAD_SECONDS = 60


async def fetch_jars(
    root: Path,
    wanted: Sequence[Coordinates],
    progress: Progress,
    checksums: Mapping[Coordinates, str] | None = None,
) -> list[Path]:
    """Each jar by itself, without its dependencies. `checksums` are SHA-256."""
    folder = cache_folder() / "jars"
    places = {jar: folder / jar.repository_path for jar in wanted}

    def keep(jar: Coordinates, data: bytes) -> bool:
        if checksums and hashlib.sha256(data).hexdigest() != checksums[jar]:
            return False
        write_with_checksum(places[jar], data)
        return True

    def keep_local(jar: Coordinates) -> bool:
        local = Path.home() / ".m2" / "repository" / jar.repository_path
        return local.is_file() and keep(jar, local.read_bytes())

    missing = [jar for jar, place in places.items() if not (is_intact(place) or keep_local(jar))]
    if missing:
        progress(Step(f"Fetching {counted(len(missing), 'jar')}"))
        for jar, data in zip(missing, await _fetch(root, missing, progress), strict=True):
            if not keep(jar, data):
                raise AnalysisError(
                    f"{jar} does not have the checksum that Burnish expects.",
                    "Delete it from your local repository, and check your mirror.",
                )
    return [places[jar] for jar in wanted]


async def _fetch(root: Path, jars: list[Coordinates], progress: Progress) -> list[bytes]:
    if resolve := resolver_for(root):
        return [place.read_bytes() for place in await resolve(root, jars, False, progress)]
    return list(await asyncio.gather(*(asyncio.to_thread(_download, jar) for jar in jars)))


def _download(jar: Coordinates) -> bytes:
    from http.client import HTTPException
    from urllib.request import urlopen

    try:
        with urlopen(f"{_CENTRAL}/{jar.repository_path}", timeout=_DOWNLOAD_SECONDS) as reply:
            return bytes(reply.read())
    except (OSError, HTTPException) as error:
        raise AnalysisError(
            f"{jar} could not be downloaded from Maven Central: {error}.",
            "Check the network. To use a mirror, install Maven and name it in settings.xml.",
        ) from error
