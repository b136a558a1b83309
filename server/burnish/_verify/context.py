"""What the verifier works with."""

import time
from collections.abc import Awaitable, Callable
from dataclasses import KW_ONLY, dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from burnish._core.progress import Progress, no_progress
from burnish._core.proposals import Cost, Proposal
from burnish._core.settings.loops import LoopSettings
from burnish._core.snapshot import Snapshot

if TYPE_CHECKING:
    from burnish._build.dependencies import AddedDependency
    from burnish._checks.checker import Checker


@dataclass(frozen=True)
class VerifierContext:
    root: Path
    checker: "Checker"
    _: KW_ONLY
    settings: LoopSettings = field(default_factory=LoopSettings)
    progress: Progress = no_progress
    # The latest snapshots on which all tests passed, and that compiled.
    last_green: Snapshot | None = None
    last_compiled: Snapshot | None = None
    # Told of a proposal for a snapshot while it is early, and again once it is settled.
    preview: Callable[[Snapshot, Proposal], Awaitable[None]] | None = None
    # Dependencies that were resolved during this action. Each takes a start of the build tool.
    resolved: dict[object, "AddedDependency"] = field(default_factory=dict)
    started: float = field(default_factory=time.monotonic)

    @property
    def cost(self) -> Cost:
        """What was spent since this context was made."""
        return Cost(seconds=round(time.monotonic() - self.started, 2))
