"""Why a model gave no reply, or none that can be used."""

from burnish._core.errors import BurnishError


class ModelError(BurnishError):
    """Asking again will not help. An action ends with what it has, and gives this as its reason."""


class EndpointError(ModelError):
    """The endpoint failed, which says nothing about the model's skill."""


class BudgetError(ModelError):
    """The action has made all the calls that it may."""


class PromptSizeError(ModelError):
    """The prompt does not fit. `Model.prompt_tokens` now says what would."""


class ReplyError(Exception):
    """A reply that cannot be used. The message is written for the model."""


class NoChangeError(ReplyError):
    """A reply with no code in it, or with the code as it was."""


class CopyError(NoChangeError):
    """A reply with the code as it was."""
