"""A project's files at one moment. Every result is a function of one of these."""

import hashlib
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from itertools import chain, compress
from operator import is_not

from burnish._core.encodings import Encodings
from burnish._core.text import SourceText


def digest_of(*parts: bytes | str) -> str:
    """A content hash. Parts are delimited, so ("ab", "c") differs from ("a", "bc")."""
    hasher = hashlib.sha256()
    for part in parts:
        data = part.encode("utf-8", "surrogatepass") if isinstance(part, str) else part
        hasher.update(len(data).to_bytes(8))
        hasher.update(data)
    return hasher.hexdigest()[:32]


@dataclass(frozen=True, slots=True)
class Blob:
    """Bytes, compared by their hash."""

    digest: str
    data: bytes = field(compare=False, repr=False)

    @classmethod
    def of(cls, data: bytes) -> "Blob":
        return cls(digest_of(data), data)


@dataclass(frozen=True, eq=False)
class Snapshot:
    """Maps paths, relative to the project and with `/`, to their content."""

    files: Mapping[str, Blob]
    encoding: Encodings = field(default_factory=Encodings)

    @cached_property
    def digest(self) -> str:
        listing = sorted(f"{path}\0{blob.digest}" for path, blob in self.files.items())
        folders = chain(*self.encoding.folders)
        return digest_of(self.encoding.default, "\0".join(listing), *folders)

    def source(self, path: str) -> SourceText:
        return _decode(self.files[path], self.encoding.of(path))

    def with_files(self, changes: Mapping[str, bytes | None]) -> "Snapshot":
        """These files laid over ours. `None` deletes."""
        files = dict(self.files)
        for path, data in changes.items():
            if data is None:
                files.pop(path, None)
            else:
                files[path] = Blob.of(data)
        return Snapshot(files, self.encoding)

    def with_texts(self, texts: Mapping[str, str]) -> "Snapshot":
        """As `with_files`, keeping the bytes of what stays in each file."""

        def encoded(path: str) -> bytes:
            blank = SourceText("", self.encoding.of(path))
            return (self.source(path) if path in self.files else blank).encode(texts[path])

        return self.with_files({path: encoded(path) for path in texts})

    def changed_from(self, other: "Snapshot") -> set[str]:
        """Paths that were added, removed or changed."""
        return changed_paths(other.files, self.files)


def changed_paths(old: Mapping[str, Blob], new: Mapping[str, Blob]) -> set[str]:
    """An edit asks this many times over all files, so the unchanged ones are passed over in C."""
    counterparts = old.values() if list(old) == list(new) else map(old.get, new)
    replaced = compress(new, map(is_not, counterparts, new.values()))
    changed = {path for path in replaced if path not in old or old[path].digest != new[path].digest}
    added = sum(path not in old for path in changed)
    return changed if len(old) + added == len(new) else changed | (old.keys() - new.keys())


def in_chunks(paths: Iterable[str], files: Mapping[str, Blob], size: int) -> Iterator[list[str]]:
    """Each chunk ends with the file that takes it past `size` bytes."""
    chunk: list[str] = []
    filled = 0
    for path in paths:
        chunk.append(path)
        filled += len(files[path].data)
        if filled > size:
            yield chunk
            chunk, filled = [], 0
    if chunk:
        yield chunk


@lru_cache(maxsize=64)
def _decode(blob: Blob, encoding: str) -> SourceText:
    return SourceText.decode(blob.data, encoding)
