"""The error for a proposal that cannot be accepted."""

from burnish._core.errors import BurnishError


class NotAcceptedError(BurnishError):
    """No file was changed, and the proposal is still pending. The command line exits with 1."""
