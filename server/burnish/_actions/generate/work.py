"""One run of a strategy: what it works with, and what it has come to so far."""

from collections.abc import Sequence
from contextlib import AsyncExitStack
from dataclasses import dataclass, field

from burnish._actions.context import Context
from burnish._actions.generate.assignment import Assignment
from burnish._actions.generate.history import History
from burnish._actions.generate.options import Options
from burnish._core.findings import Finding
from burnish._core.progress import Step
from burnish._core.proposals import Dependency
from burnish._llm.errors import BudgetError
from burnish._llm.model import Model
from burnish._verify.dependencies import checker_for


@dataclass
class Work:
    """Close it with `contextlib.aclosing`."""

    context: Context
    assignment: Assignment
    options: Options
    history: History = field(default_factory=History)
    # For the evidence and the outcome.
    shown: list[str] = field(default_factory=list)
    not_shown: list[str] = field(default_factory=list)
    findings: list[Finding] = field(default_factory=list)
    # Some step was left out for want of calls.
    budget_spent: bool = False
    # Why the last unusable reply was so.
    complaint: str = ""
    _contexts: dict[tuple[Dependency, ...], Context] = field(default_factory=dict)
    _checkers: AsyncExitStack = field(default_factory=AsyncExitStack)

    @property
    def model(self) -> Model:
        assert self.context.model is not None
        return self.context.model

    def announce(self, title: str) -> None:
        self.context.progress(Step(title))

    async def ask_if_affordable(self, prompt: str, temperature: float = 0) -> str:
        """For a step that can be left out: with the budget spent, the reply is empty."""
        try:
            return (await self.model.ask(prompt, temperature=temperature)).text
        except BudgetError:
            self.budget_spent = True
            return ""

    async def context_with(self, dependencies: Sequence[Dependency]) -> Context:
        """One whose checker has these jars too. It stays warm until the work is closed."""
        key = tuple(dependencies)
        if key not in self._contexts:
            opening = checker_for(self.context, self.assignment.start, key)
            self._contexts[key] = await self._checkers.enter_async_context(opening)
        return self._contexts[key]

    async def aclose(self) -> None:
        await self._checkers.aclose()
