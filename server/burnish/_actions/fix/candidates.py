"""From a reply to a snapshot that can go before the verifier."""

from collections.abc import Sequence
from dataclasses import dataclass

from burnish._actions.context import Context
from burnish._actions.mechanical.imports import with_imports
from burnish._actions.mechanical.unused import without_orphaned_imports
from burnish._build.source_sets import home_of
from burnish._core.diffs import text_in
from burnish._core.errors import AnalysisError
from burnish._core.proposals import Dependency
from burnish._core.snapshot import Snapshot
from burnish._llm.changes import read_change
from burnish._llm.errors import ReplyError
from burnish._llm.model import Reply
from burnish._llm.views import View
from burnish._verify.dependencies import checker_for, with_dependencies

_MOST_DEPENDENCIES = 3


@dataclass(frozen=True)
class Candidate:
    snapshot: Snapshot
    # All that it adds to the build files, those of earlier replies too.
    dependencies: tuple[Dependency, ...] = ()


async def candidate_from(
    context: Context, current: Candidate, reply: Reply, views: Sequence[View], base: Snapshot
) -> Candidate:
    """Raises `ReplyError`. Imports that the model forgot are added, and those it orphaned removed.

    The reply changes `current`, whose dependencies the build files of `base` do not name.
    """
    snapshot, earlier = current.snapshot, current.dependencies
    proposed = read_change(reply, snapshot, views)
    texts = {}
    for path, text in proposed.texts.items():
        if home_of(context.checker.model, path) is None:
            raise ReplyError(
                f"{path[:200]} is not a Java file in the project's source folders. Only those may "
                'change. If a library is missing, name it in "dependencies".'
            )
        texts[path] = without_orphaned_imports(text_in(snapshot, path), text)
    changed = snapshot.with_texts(texts)
    paths = [*texts, *(view.path for view in views)]
    async with checker_for(context, base, earlier) as known:
        changed = await with_imports(known.checker, changed, texts)
        # Models name libraries that the project has, or that their code never uses.
        is_needed = proposed.dependencies and not (await known.checker.compile(changed)).ok
    had = {each.coordinates for each in earlier}
    named = [
        Dependency(coordinates=c, needed_by=paths[0]) for c in proposed.dependencies if c not in had
    ]
    if not (is_needed and named):
        return Candidate(changed, earlier)
    dependencies = (*earlier, *named)
    changed = await _with_entries(context, base, changed, dependencies)
    async with checker_for(context, base, dependencies) as extended:
        return Candidate(await with_imports(extended.checker, changed, paths), dependencies)


async def _with_entries(
    context: Context, base: Snapshot, changed: Snapshot, dependencies: Sequence[Dependency]
) -> Snapshot:
    if len(dependencies) > _MOST_DEPENDENCIES:
        raise ReplyError(f"Name at most {_MOST_DEPENDENCIES} dependencies.")
    try:
        written, _ = await with_dependencies(context, base, dependencies)
    except AnalysisError as error:
        raise ReplyError(
            f"{error.cause} Do without that dependency, or name one that exists."
        ) from error
    return changed.with_files(
        {path: written.files[path].data for path in written.changed_from(base)}
    )
