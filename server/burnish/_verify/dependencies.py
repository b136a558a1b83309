"""Checking a candidate that needs jars which the project does not have yet."""

from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from dataclasses import replace
from typing import TypeVar

from burnish._build.dependencies import add_dependency
from burnish._build.model import BuildModel
from burnish._build.source_sets import home_of
from burnish._core.errors import AnalysisError
from burnish._core.proposals import Dependency
from burnish._core.snapshot import Snapshot
from burnish._verify.context import VerifierContext

_Context = TypeVar("_Context", bound=VerifierContext)


async def with_dependencies(
    context: VerifierContext, snapshot: Snapshot, dependencies: Sequence[Dependency]
) -> tuple[Snapshot, BuildModel]:
    """The project with these entries in its build files. Raises `AnalysisError` for a false one."""
    model = context.checker.model
    for count, dependency in enumerate(dependencies, 1):
        home = home_of(model, dependency.needed_by)
        if home is None:
            raise AnalysisError(f"{dependency.needed_by} belongs to no module.")
        module, source_set = home
        key = (*dependencies[:count], snapshot.files.get(module.build_file or ""))
        if key not in context.resolved:
            context.resolved[key] = await add_dependency(
                context.root,
                model,
                snapshot,
                module,
                dependency.coordinates,
                for_tests=source_set.is_test,
                progress=context.progress,
            )
        added = context.resolved[key]
        snapshot, model = snapshot.with_texts({added.path: added.text}), added.model
    return snapshot, model


@asynccontextmanager
async def checker_for(
    context: _Context, base: Snapshot, dependencies: Sequence[Dependency]
) -> AsyncIterator[_Context]:
    """A context whose checker has the jars. The build files of `base` do not name them yet."""
    if not dependencies:
        yield context
        return
    _, model = await with_dependencies(context, base, dependencies)
    async with context.checker.with_model(model) as checker:
        yield replace(context, checker=checker)
