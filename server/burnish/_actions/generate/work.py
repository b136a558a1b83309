"""One run of a strategy: what it works with, and what it has come to so far."""

import time
from dataclasses import dataclass, field

from burnish._actions.generate.assignment import Assignment
from burnish._actions.generate.history import History
from burnish._actions.generate.options import Options
from burnish._core.findings import Finding
from burnish._core.progress import Progress, Step, no_progress
from burnish._core.proposals import Cost
from burnish._core.settings.loops import LoopSettings
from burnish._llm.errors import BudgetError
from burnish._llm.model import Model


@dataclass(kw_only=True)
class Work:
    assignment: Assignment
    options: Options
    model: Model
    loops: LoopSettings
    progress: Progress = no_progress
    started: float = field(default_factory=time.monotonic)
    history: History = field(default_factory=History)
    # For the evidence and the outcome.
    shown: list[str] = field(default_factory=list)
    not_shown: list[str] = field(default_factory=list)
    findings: list[Finding] = field(default_factory=list)
    # Some step was left out for want of calls.
    budget_spent: bool = False
    # Why the last unusable reply was so.
    complaint: str = ""

    @property
    def cost(self) -> Cost:
        seconds = round(time.monotonic() - self.started, 2)
        return self.model.cost.model_copy(update={"seconds": seconds})

    def announce(self, title: str) -> None:
        self.progress(Step(title))

    async def ask_if_affordable(self, prompt: str, temperature: float = 0) -> str:
        """For a step that can be left out: with the budget spent, the reply is empty."""
        try:
            return (await self.model.ask(prompt, temperature=temperature)).text
        except BudgetError:
            self.budget_spent = True
            return ""
