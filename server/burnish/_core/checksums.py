"""Tells whether a file or folder in the cache is still as it was made.

A checksum holds two digests: one of the files' sizes and times, and one of their content. As in
git, the content is read only if the first no longer fits.
"""

import os
import zlib
from contextlib import suppress
from pathlib import Path

from burnish._core.files import write_atomically
from burnish._core.snapshot import digest_of

_SUFFIX = ".seal"


def write_with_checksum(file: Path, data: bytes) -> None:
    write_atomically(file, data)
    _write_checksum(file)


def install_with_checksum(made: Path, folder: Path) -> None:
    """Renames `made`, which lies in a scratch folder. What it replaces is left there."""
    _write_checksum(made)
    with suppress(FileNotFoundError):
        folder.rename(made.with_name("damaged"))
    made.rename(folder)


def is_intact(place: Path) -> bool:
    """False also if it is missing, or has no checksum."""
    try:
        recorded_stamps, recorded_content = _checksum_file(place).read_text("ascii").split()
        files = _files(place)
        stamps = _stamps(files)
        if stamps == recorded_stamps:
            return True
        if _content(files) != recorded_content:
            return False
    except (OSError, ValueError):
        return False
    # Only the times differ, as in a cache that CI has restored.
    with suppress(OSError):
        write_atomically(_checksum_file(place), f"{stamps} {recorded_content}".encode())
    return True


def _write_checksum(place: Path) -> None:
    files = _files(place)
    write_atomically(_checksum_file(place), f"{_stamps(files)} {_content(files)}".encode())


def _checksum_file(place: Path) -> Path:
    return place / _SUFFIX if place.is_dir() else place.with_name(place.name + _SUFFIX)


def _files(place: Path) -> list[Path]:
    """Without hidden ones: the checksum, its temporary file, and what a file manager leaves."""
    if not place.is_dir():
        return [place]
    found = (Path(folder, name) for folder, _, names in os.walk(place) for name in names)
    return sorted(file for file in found if not file.name.startswith("."))


def _stamps(files: list[Path]) -> str:
    return digest_of(*(f"{each.st_size} {each.st_mtime_ns}" for each in map(Path.stat, files)))


def _content(files: list[Path]) -> str:
    return digest_of(*(f"{file.name} {zlib.crc32(file.read_bytes())}" for file in files))
