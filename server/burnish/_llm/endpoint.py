"""Which server and model to use: the configured one, else a running Ollama."""

import ipaddress
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import NamedTuple, Protocol
from urllib.parse import urlsplit

from pydantic import SecretStr

from burnish._core.settings.model import OPENAI_URL, ModelSettings
from burnish._llm.errors import EndpointError

NO_MODEL = (
    "No model is set up. Start Ollama, or set OPENAI_API_KEY, or OPENAI_BASE_URL and BURNISH_MODEL."
)
_LOCAL_CONTEXT = 8192
REMOTE_CONTEXT = 32768
SMALL_BELOW_PARAMETERS = 5e9
_SHORTEST_SECRET = 8

# Each has a `role` and its `content`.
Messages = list[dict[str, str]]


class SetBy(NamedTuple):
    """Where the user changes each part of an endpoint, as a message names it."""

    url: str
    name: str
    key: str


IN_VARIABLES = SetBy("OPENAI_BASE_URL", "BURNISH_MODEL", "OPENAI_API_KEY")
IN_SET_UP = SetBy(*(f"the {part} in Set Up Model" for part in ("URL", "model", "key")))


@dataclass(frozen=True)
class Endpoint:
    url: str
    name: str
    context_tokens: int = _LOCAL_CONTEXT
    key: SecretStr | None = None
    azure_api_version: str | None = None
    timeout: float = 600
    is_ollama: bool = False
    # Ollama passes this model's prompts on to another machine.
    is_cloud: bool = False
    # A model of a few billion parameters, which writes plain code better than JSON.
    is_small: bool = False
    # It is known to reason before it answers, and the `reasoning_effort` at which it does so least.
    thinks: bool = False
    least_effort: str = "none"
    set_by: SetBy = IN_VARIABLES
    # For one of an editor's own models, which is asked through the editor and not over HTTP.
    relay: Callable[[Messages], Awaitable[str]] | None = None

    @property
    def is_remote(self) -> bool:
        """Whether a prompt leaves this machine."""
        return self.is_cloud or self.relay is not None or not is_loopback(self.url)

    @property
    def context_advice(self) -> str:
        if self.is_ollama and not self.is_cloud:
            return (
                "Start Ollama with a larger OLLAMA_CONTEXT_LENGTH, or raise num_ctx if the model's "
                "Modelfile sets it. model.context_tokens can only lower Ollama's size."
            )
        return "Use a model with a larger context, or raise model.context_tokens if it has one."

    def without_key(self, text: str) -> str:
        """A key too short to be a secret stays: `x` or `test` would match ordinary code."""
        key = self.key.get_secret_value() if self.key else ""
        return text.replace(key, "[key]") if len(key) >= _SHORTEST_SECRET else text

    def __str__(self) -> str:
        return f"{self.name} in the editor" if self.relay else f"{self.name} at {self.url}"


class FindEndpoint(Protocol):
    async def __call__(self, settings: ModelSettings, *, load: bool = False) -> Endpoint | None: ...


def is_loopback(url: str) -> bool:
    host = urlsplit(url).hostname or ""
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


async def find_endpoint(settings: ModelSettings, *, load: bool = False) -> Endpoint | None:
    """`None` if nothing is configured and no Ollama with a model runs. Sends no code anywhere.
    With `load`, it may take as long as Ollama needs to load the model and tell its context size."""
    # Imported here, as the HTTP client would slow every command's start.
    from burnish._llm import discovery, ollama

    if settings.azure_api_version and not (settings.endpoint and settings.name):
        raise EndpointError(
            "Azure needs the resource's URL and the deployment's name.",
            "Set OPENAI_BASE_URL and BURNISH_MODEL.",
        )
    configured = settings.endpoint or (OPENAI_URL if settings.key else None)
    url = configured or f"{ollama.ollama_address()}/v1"
    endpoint = Endpoint(
        url=url,
        name=settings.name or "",
        context_tokens=settings.context_tokens
        or (_LOCAL_CONTEXT if is_loopback(url) else REMOTE_CONTEXT),
        key=settings.key,
        azure_api_version=settings.azure_api_version,
        timeout=settings.timeout,
    )
    if settings.azure_api_version or (url == OPENAI_URL and endpoint.name):
        return endpoint
    wanted = settings.context_tokens
    if url != OPENAI_URL and (found := await ollama.as_ollama(endpoint, wanted, load=load)):
        return found
    return await discovery.as_listed(endpoint, wanted) if configured else None
