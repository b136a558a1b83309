"""What a model was shown of the files, and what its reply has made of them so far."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from burnish._core.diffs import line_hunks, moved_line, text_in
from burnish._core.encodings import readable
from burnish._core.snapshot import Snapshot
from burnish._llm.errors import ReplyError


@dataclass(frozen=True)
class View:
    """A file that a reply may change. One that the snapshot lacks is to be created."""

    path: str
    # If not, whatever a reply leaves out stays as it is.
    is_whole: bool = True
    # The lines that the request is about.
    focus: frozenset[int] = frozenset()


@dataclass
class EditedFiles:
    snapshot: Snapshot
    views: Sequence[View]
    texts: dict[str, str] = field(default_factory=dict)

    def original(self, path: str) -> str:
        """As the model saw it."""
        return readable(text_in(self.snapshot, path))

    def text(self, path: str) -> str:
        return self.texts.get(path, self.original(path))

    def view(self, path: str) -> View:
        return next((view for view in self.views if view.path == path), View(path, is_whole=False))

    def focus(self, path: str) -> set[int]:
        """Where the view's lines are after the edits so far."""
        changes = line_hunks(self.original(path), self.text(path))
        return {now for line in self.view(path).focus for now in moved_line(changes, line)}

    def resolve(self, named: str) -> str:
        """The project's path for one that a model wrote, perhaps short or with a diff's prefix."""
        path = re.sub(r"^(?:\./|[ab]/(?=.*/))", "", named.strip().replace("\\", "/"))
        if named in self.snapshot.files or path in self.snapshot.files:
            return named if named in self.snapshot.files else path
        if path.startswith(("/", "~")) or ".." in path.split("/") or ":" in path:
            raise ReplyError(
                f"{named[:200]} is outside the project. Use the paths that were given."
            )
        for known in ([view.path for view in self.views], self.snapshot.files):
            if len(matching := [each for each in known if f"/{each}".endswith(f"/{path}")]) == 1:
                return matching[0]
        return path
