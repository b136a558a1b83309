"""One answer to an assignment."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from burnish._core.proposals import Dependency
from burnish._core.snapshot import Snapshot


@dataclass(frozen=True)
class Version:
    """The files that were written, which can be laid over the project with or without tests."""

    files: Mapping[str, bytes]
    # Those of them that are main code, with the class or method that was asked for first.
    sources: tuple[str, ...]
    dependencies: tuple[Dependency, ...] = ()

    @property
    def path(self) -> str:
        return self.sources[0]

    def on(self, ground: Snapshot) -> Snapshot:
        return ground.with_files(self.files)

    def becoming(self, changed: Snapshot, ground: Snapshot) -> "Version":
        files = {path: changed.files[path].data for path in changed.changed_from(ground)}
        return replace(self, files=files)
