"""What is to be written. A strategy knows nothing but this."""

from dataclasses import dataclass

from burnish._core.snapshot import Snapshot


@dataclass(frozen=True, kw_only=True)
class Assignment:
    # The project, with the trusted tests. Until the code exists, they may not compile.
    start: Snapshot
    description: str = ""
    # The paths of the trusted tests.
    trusted: tuple[str, ...] = ()
    # Otherwise the model learns of a trusted test only by failing it.
    shows_trusted: bool = True
    # Several runs are to differ, so even the first reply is sampled.
    is_sampled: bool = False
