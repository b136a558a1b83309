"""What "Refine this class" may spend, to be shown before it starts."""

from burnish._actions.context import Context
from burnish._core.wording import counted


def call_budget(context: Context) -> str:
    model = context.model
    if model is None or model.calls_left == 0:
        return "No model is called: the mechanical fixes and the search run alone."
    if model.calls_left is None:
        return f"There is no limit on the calls to {model.endpoint}."
    return f"At most {counted(model.calls_left, 'call')} will go to {model.endpoint}."
