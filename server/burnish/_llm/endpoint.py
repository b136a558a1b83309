"""Which server and model to use: the configured one, else a running Ollama."""

import ipaddress
from dataclasses import dataclass, replace
from urllib.parse import urlsplit

from pydantic import SecretStr

from burnish._core.settings.model import OPENAI_URL, ModelSettings
from burnish._llm.errors import EndpointError

NO_MODEL = (
    "No model is set up. Start Ollama, or set OPENAI_API_KEY, or OPENAI_BASE_URL and BURNISH_MODEL."
)
_LOCAL_CONTEXT = 8192
_REMOTE_CONTEXT = 32768
_SHORTEST_SECRET = 8


@dataclass(frozen=True)
class Endpoint:
    url: str
    name: str
    context_tokens: int = _LOCAL_CONTEXT
    key: SecretStr | None = None
    azure_api_version: str | None = None
    timeout: float = 600
    is_ollama: bool = False
    # A model of a few billion parameters, which writes plain code better than JSON.
    is_small: bool = False

    @property
    def is_remote(self) -> bool:
        """Whether a prompt leaves this machine. Ollama passes those for a cloud model on."""
        return not is_loopback(self.url) or (self.is_ollama and self.name.endswith("cloud"))

    def without_key(self, text: str) -> str:
        """A key too short to be a secret stays: `x` or `test` would match ordinary code."""
        key = self.key.get_secret_value() if self.key else ""
        return text.replace(key, "[key]") if len(key) >= _SHORTEST_SECRET else text

    def __str__(self) -> str:
        return f"{self.name} at {self.url}"


def is_loopback(url: str) -> bool:
    host = urlsplit(url).hostname or ""
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


async def find_endpoint(settings: ModelSettings) -> Endpoint | None:
    """`None` if nothing is configured and no Ollama with a model runs. Sends no code anywhere."""
    # Imported here, as the HTTP client would slow every command's start.
    from burnish._llm import discovery

    if settings.azure_api_version and not (settings.endpoint and settings.name):
        raise EndpointError(
            "Azure needs the resource's URL and the deployment's name.",
            "Set OPENAI_BASE_URL and BURNISH_MODEL.",
        )
    configured = settings.endpoint or (OPENAI_URL if settings.key else None)
    url = configured or f"{discovery.ollama_address()}/v1"
    endpoint = Endpoint(
        url=url,
        name=settings.name or "",
        context_tokens=settings.context_tokens
        or (_LOCAL_CONTEXT if is_loopback(url) else _REMOTE_CONTEXT),
        key=settings.key,
        azure_api_version=settings.azure_api_version,
        timeout=settings.timeout,
    )
    if settings.azure_api_version:
        return endpoint
    if url != OPENAI_URL and (
        found := await discovery.as_ollama(endpoint, settings.context_tokens)
    ):
        return found
    if not configured:
        return None
    return replace(endpoint, name=endpoint.name or await discovery.default_model(endpoint))
