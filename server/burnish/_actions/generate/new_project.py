"""A new project from a description."""

import re
import tempfile
from collections.abc import Mapping
from os.path import lexists
from pathlib import Path

from burnish._actions.generate.java import new_project as java
from burnish._actions.generate.options import LanguageName, Options
from burnish._actions.generate.python import new_project as python
from burnish._core.errors import AnalysisError, UsageError
from burnish._core.folders import state_folder
from burnish._core.progress import Progress
from burnish._core.proposals import Outcome
from burnish._core.settings.schema import Settings
from burnish._core.snapshot import Snapshot
from burnish._llm.model import Model

_REQUIREMENTS = {
    LanguageName.JAVA: java.require_usable_tests,
    LanguageName.PYTHON: python.require_usable_tests,
}
_PROPOSERS = {LanguageName.JAVA: java.propose_project, LanguageName.PYTHON: python.propose_project}


def require_usable_tests(tests: Mapping[str, bytes], language: LanguageName) -> None:
    _REQUIREMENTS[language](tests)


async def generate_project(
    folder: Path,
    description: str,
    tests: Mapping[str, bytes],
    options: Options,
    *,
    model: Model,
    settings: Settings,
    progress: Progress,
    language: LanguageName = LanguageName.JAVA,
) -> Outcome:
    """Writes the project to `folder` if it is verified."""
    empty, outcome = await _PROPOSERS[language](
        _project_name(folder), description, tests, options, model, settings, progress
    )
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


def _project_name(folder: Path) -> str:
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
