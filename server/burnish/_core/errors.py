"""Errors that are shown to the user as they are, without a traceback."""


class BurnishError(Exception):
    """Something the user can act on: what went wrong, and what to do next."""

    def __init__(self, cause: str, next_step: str = "") -> None:
        super().__init__(cause, next_step)
        self.cause = cause
        self.next_step = next_step

    def __str__(self) -> str:
        return f"{self.cause} {self.next_step}".strip()


class UsageError(BurnishError):
    """Wrong arguments or settings. The command line exits with 2."""


class AnalysisError(BurnishError):
    """The project could not be analysed. The command line exits with 3."""


class NotAcceptedError(BurnishError):
    """No file was changed, and the proposal is still pending. The command line exits with 1."""
