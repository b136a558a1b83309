"""Taking away a byte-order mark that javac refuses."""

from collections.abc import Iterable

from burnish._core.diffs import text_in
from burnish._core.encodings import BYTE_ORDER_MARK, Mark
from burnish._core.findings import REFUSED_MARK, Finding
from burnish._core.snapshot import Snapshot
from burnish._core.text import SourceText


def without_marks(snapshot: Snapshot, errors: Iterable[Finding]) -> Snapshot:
    paths = {error.path for error in errors if error.code == REFUSED_MARK}
    return snapshot.with_files({path: unmarked_bytes(snapshot, path) for path in paths})


def unmarked_bytes(snapshot: Snapshot, path: str) -> bytes:
    """Where a mark announces another encoding than the build's, its file is converted."""
    data = snapshot.files[path].data
    blank = SourceText("", snapshot.encoding.of(path))
    return blank.encode(unmarked_text(snapshot, path)) if Mark.of(data) else data


def unmarked_text(snapshot: Snapshot, path: str) -> str:
    """What its author sees in a file, where a mark keeps javac from reading that."""
    blob = snapshot.files.get(path)
    if blob and (mark := Mark.of(blob.data)):
        return SourceText.decode(blob.data, mark.encoding).text.lstrip(BYTE_ORDER_MARK)
    return text_in(snapshot, path)
