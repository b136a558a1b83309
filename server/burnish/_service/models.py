"""Finding, describing and trying a model. None of this sends code."""

from pydantic import ValidationError

from burnish._core.errors import UsageError
from burnish._core.settings.model import ModelSettings
from burnish._core.settings.schema import Settings
from burnish._core.values import Value
from burnish._llm.endpoint import NO_MODEL, Endpoint, find_endpoint
from burnish._llm.errors import ModelError
from burnish._llm.model import Hooks, Model, open_model, try_connection
from burnish._service.requests import ActionRequest, TryModelRequest


class ModelInfo(Value):
    url: str
    name: str
    remote: bool
    # The most calls that an action makes.
    max_calls: int | None = None


async def model_for(
    request: ActionRequest, settings: Settings, hooks: Hooks
) -> tuple[Model | None, str]:
    """Also what to tell the user if there is none and one is needed."""
    if request.no_model:
        return None, "This needs a model, and was run without one."
    max_calls = settings.loops.max_calls if request.max_calls is None else request.max_calls
    try:
        return await open_model(settings.model, max_calls, hooks), NO_MODEL
    except ModelError as error:
        return None, str(error)


async def configured_model(settings: Settings) -> ModelInfo | None:
    try:
        endpoint = await find_endpoint(settings.model)
    except ModelError:
        return None  # An action gives the reason.
    return _info(endpoint, settings.loops.max_calls) if endpoint else None


async def local_models() -> list[ModelInfo]:
    endpoint = await find_endpoint(ModelSettings())
    return [_info(endpoint)] if endpoint else []


async def try_model(request: TryModelRequest) -> ModelInfo:
    try:
        values = {"endpoint": request.url, "name": request.name, "key": request.key}
        settings = ModelSettings.model_validate(values)
    except ValidationError as error:
        first = error.errors()[0]
        problem = first["msg"].removeprefix("Value error, ")
        raise UsageError(f"The {first['loc'][0]} {problem}.") from None
    return _info(await try_connection(settings))


def _info(endpoint: Endpoint, max_calls: int | None = None) -> ModelInfo:
    url, name = endpoint.url, endpoint.name
    return ModelInfo(url=url, name=name, remote=endpoint.is_remote, max_calls=max_calls)
