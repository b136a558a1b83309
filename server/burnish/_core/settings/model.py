"""Settings of the model. They are the user's alone: a project's files cannot set them."""

from urllib.parse import urlsplit

from pydantic import ConfigDict, Field, SecretStr, field_validator

from burnish._core.settings.section import Section

OPENAI_URL = "https://api.openai.com/v1"


class ModelSettings(Section):
    model_config = ConfigDict(hide_input_in_errors=True)

    endpoint: str | None = None
    """The base URL of an OpenAI-compatible server. By default OpenAI's if there is a key, else a
    running Ollama."""
    key: SecretStr | None = None
    """The endpoint's API key. It is sent nowhere else."""
    name: str | None = None
    """The model, or on Azure the deployment. By default one that the endpoint lists."""
    azure_api_version: str | None = None
    """Makes `endpoint` an Azure OpenAI resource, called with this API version."""
    context_tokens: int | None = Field(default=None, ge=2048)
    """The model's context size. It can only lower a size that Ollama or vLLM reports. By default
    8,192 for another server on this machine, and 32,768 for a remote one."""
    timeout: float = Field(default=600, gt=0)
    """Seconds to wait for one reply."""

    @field_validator("endpoint")
    @classmethod
    def _is_a_url(cls, endpoint: str | None) -> str | None:
        if not endpoint:
            return None
        parts = urlsplit(endpoint.strip())
        if parts.scheme not in ("http", "https") or not parts.hostname or parts.port == 0:
            raise ValueError("must be a URL such as http://127.0.0.1:11434/v1")
        if parts.username or parts.password or parts.query:
            raise ValueError("must hold no user, password or query; a key has its own setting")
        return endpoint.strip().rstrip("/")

    @field_validator("key")
    @classmethod
    def _fits_a_header(cls, key: SecretStr | None) -> SecretStr | None:
        value = key.get_secret_value().strip() if key else ""
        if not (value.isascii() and value.isprintable()):
            raise ValueError("holds a character that no API key has; copy it again")
        return SecretStr(value) if value else None
