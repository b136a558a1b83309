"""The prompts of generation, filled with no more than the model has room for."""

from collections.abc import Mapping, Sequence

from burnish._llm.model import Model
from burnish._llm.templates import render


def fitted(
    model: Model,
    template: str,
    values: Mapping[str, object],
    tests: Sequence[str],
    related: Sequence[str] = (),
) -> str:
    """The last of `related` go first, and then the last of `tests`."""
    tests, related = list(tests), list(related)
    values = {**values, "is_small": model.endpoint.is_small}
    while True:
        text = render(f"generate/{template}", related=related, tests=tests, **values)
        if model.fits(text) or not (related or tests):
            return text
        (related or tests).pop()
