"""A run of a strategy on a Java project."""

from collections.abc import Sequence
from contextlib import AsyncExitStack
from dataclasses import dataclass, field

from burnish._actions.context import Context
from burnish._actions.generate.java.assignment import JavaAssignment
from burnish._actions.generate.options import Options
from burnish._actions.generate.work import Work
from burnish._core.proposals import Dependency
from burnish._verify.dependencies import checker_for


@dataclass(kw_only=True)
class JavaWork(Work):
    assignment: JavaAssignment
    context: Context
    _contexts: dict[tuple[Dependency, ...], Context] = field(default_factory=dict)
    _checkers: AsyncExitStack = field(default_factory=AsyncExitStack)

    @classmethod
    def of(cls, context: Context, assignment: JavaAssignment, options: Options) -> "JavaWork":
        assert context.model is not None
        return cls(
            assignment=assignment,
            options=options,
            model=context.model,
            loops=context.settings,
            progress=context.progress,
            started=context.started,
            context=context,
        )

    async def context_with(self, dependencies: Sequence[Dependency]) -> Context:
        """One whose checker has these jars too. It stays warm until the work is closed."""
        key = tuple(dependencies)
        if key not in self._contexts:
            opening = checker_for(self.context, self.assignment.start, key)
            self._contexts[key] = await self._checkers.enter_async_context(opening)
        return self._contexts[key]

    async def aclose(self) -> None:
        await self._checkers.aclose()
