"""What every loop works with during one action."""

import time
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING

from burnish._core.progress import Progress, no_progress
from burnish._core.proposals import Cost, Proposal
from burnish._core.settings.loops import LoopSettings
from burnish._core.snapshot import Snapshot
from burnish._llm.endpoint import NO_MODEL
from burnish._llm.model import Model

if TYPE_CHECKING:
    from burnish._checks.checker import Checker
    from burnish._project.dependencies import AddedDependency


@dataclass(frozen=True)
class Context:
    root: Path
    checker: "Checker"
    model: Model | None = None
    settings: LoopSettings = field(default_factory=LoopSettings)
    progress: Progress = no_progress
    # The latest snapshots on which all tests passed, and that compiled.
    last_green: Snapshot | None = None
    last_compiled: Snapshot | None = None
    # What to tell the user where a model is needed and `model` is `None`.
    no_model_reason: str = NO_MODEL
    # Told of a proposal for a snapshot while it is early, and again once it is settled.
    preview: Callable[[Snapshot, Proposal], Awaitable[None]] | None = None
    # Dependencies that were resolved during this action. Each takes a start of the build tool.
    resolved: dict[object, "AddedDependency"] = field(default_factory=dict)
    started: float = field(default_factory=time.monotonic)

    @property
    def cost(self) -> Cost:
        """Calls, tokens and time since this context was made."""
        spent = self.model.cost if self.model else Cost()
        return spent.model_copy(update={"seconds": round(time.monotonic() - self.started, 2)})

    def metered(self) -> "Context":
        """For one proposal of several: its cost starts at zero, and the budget is still shared."""
        return replace(self, model=self.model and self.model.metered(), started=time.monotonic())
