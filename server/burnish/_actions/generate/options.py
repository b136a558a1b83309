"""What a caller chooses, and what it may be asked."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from enum import StrEnum

from burnish._core.errors import UsageError
from burnish._core.settings.generate import GenerateSettings

_MAX_DESCRIPTION = 20_000


class LanguageName(StrEnum):
    JAVA = "java"
    PYTHON = "python"


class Strategy(StrEnum):
    SINGLE = "single"
    LOOPS = "loops"
    MUTUAL = "mutual"


@dataclass(frozen=True)
class Question:
    """An input on which two candidates differ, and what each of them does with it."""

    text: str
    answers: tuple[str, str]


# Gives the index of the answer that is meant, or `None` to leave it to the model.
Ask = Callable[[Question], Awaitable[int | None]]


@dataclass(frozen=True)
class Options:
    settings: GenerateSettings = field(default_factory=GenerateSettings)
    # By default `loops` where there are trusted tests, else `mutual`.
    strategy: Strategy | None = None
    ask: Ask | None = None


def checked_description(description: str) -> str:
    """Raises `UsageError` before anything is started or paid for."""
    text = description.strip()
    if not any(character.isalnum() for character in text):
        raise UsageError(
            "The description is empty.",
            'Say what the code should do, such as "a class that parses Roman numerals".',
        )
    if len(text) > _MAX_DESCRIPTION:
        raise UsageError(
            f"The description has {len(text):,} characters, and the limit is {_MAX_DESCRIPTION:,}.",
            "Describe one class at a time.",
        )
    return text
