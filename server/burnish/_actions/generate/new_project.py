"""A new Maven project from a description."""

import re
import tempfile
from collections.abc import Mapping
from os.path import lexists
from pathlib import Path

from burnish._actions.context import Context
from burnish._actions.generate.actions import generate
from burnish._actions.generate.options import Options
from burnish._build.standalone import standalone_pom
from burnish._checks.standalone import standalone_checker
from burnish._core.encodings import unicode_text
from burnish._core.errors import AnalysisError, UsageError
from burnish._core.folders import state_folder
from burnish._core.progress import Progress
from burnish._core.proposals import Outcome
from burnish._core.settings.schema import Settings
from burnish._core.snapshot import Snapshot
from burnish._llm.model import Model
from burnish._syntax.source import parse

_OTHER_LIBRARY = re.compile(
    r"org\.(junit\.(?!jupiter|platform)|testng|assertj|mockito|hamcrest)|junit\.|com\.google\."
)


async def generate_project(
    folder: Path,
    description: str,
    tests: Mapping[str, bytes],
    options: Options,
    *,
    model: Model,
    settings: Settings,
    progress: Progress,
) -> Outcome:
    """Writes the project to `folder` if it is verified."""
    files = {"pom.xml": standalone_pom(_artifact_name(folder)), ".gitignore": "target/\n"}
    empty = Snapshot({}).with_texts(files)
    as_utf8 = {name: unicode_text(data).encode() for name, data in tests.items()}
    async with standalone_checker(settings, progress) as checker:
        context = Context(checker.root, checker, model, settings=settings.loops, progress=progress)
        outcome = await generate(context, empty, description, options, tests=as_utf8)
    for proposal in outcome.proposals:
        if proposal.verified:
            write_project(
                folder, empty.with_files({edit.path: edit.after for edit in proposal.edits})
            )
    return outcome


def require_room(folder: Path) -> None:
    try:
        if not folder.is_dir():
            nearest = next(each for each in (folder, *folder.absolute().parents) if lexists(each))
            if not nearest.is_dir():
                raise UsageError(f"{nearest} is not a folder.", "Give --out a new folder.")
            folder = nearest
        elif any(folder.iterdir()):
            raise UsageError(f"{folder} has files in it.", "Give --out a new or empty folder.")
        tempfile.TemporaryFile(dir=folder).close()
    except OSError as error:
        raise UsageError(
            f"Cannot write to {folder}: {error.strerror}.", "Choose another."
        ) from None


def require_plain_junit(tests: Mapping[str, bytes]) -> None:
    for name, data in tests.items():
        for entry in parse(unicode_text(data)).imports:
            if _OTHER_LIBRARY.match(entry.name):
                raise UsageError(
                    f"{name} imports {entry.name}, and a new project has only JUnit 5.",
                    "Run the command without --out, in a project that has that library.",
                )


def _artifact_name(folder: Path) -> str:
    return re.sub(r"[^a-z0-9]+", "-", folder.resolve().name.lower()).strip("-") or "generated"


def write_project(folder: Path, project: Snapshot) -> None:
    """The folder may have filled up in the meantime. The work then goes elsewhere."""
    try:
        require_room(folder)
        _write_new(folder, project)
    except (UsageError, OSError) as error:
        state_folder().mkdir(parents=True, exist_ok=True)
        spare = Path(tempfile.mkdtemp(prefix="generated-", dir=state_folder()))
        _write_new(spare, project)
        cause = error.cause if isinstance(error, UsageError) else f"{error}."
        raise AnalysisError(cause, f"The project was written to {spare} instead.") from None


def _write_new(folder: Path, project: Snapshot) -> None:
    for path, blob in project.files.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        with (folder / path).open("xb") as stream:
            stream.write(blob.data)
