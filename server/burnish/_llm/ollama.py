"""What only Ollama's own API tells: where a model runs, and the size at which it cuts a prompt
without a word."""

import os
import re
from dataclasses import replace

from pydantic import BaseModel

from burnish._llm.discovery import query
from burnish._llm.endpoint import REMOTE_CONTEXT, SMALL_BELOW_PARAMETERS, Endpoint

_PORT = 11434
_SMALLEST_DEFAULT_CONTEXT = 4096
_CLOUD = re.compile(r"[:-]cloud$", re.IGNORECASE)
# These continue a text, and follow no instruction: `qwen2.5-coder:1.5b-base`, `codellama:code`.
_BASE = re.compile(r"[:-]base\b|:(.*-)?(text|code)\b", re.IGNORECASE)
_FOR_CODE = re.compile("code|devstral", re.IGNORECASE)


class _Details(BaseModel):
    parameter_size: str = ""
    family: str = ""

    @property
    def parameters(self) -> float:
        size = re.fullmatch(r"(\d+(?:\.\d+)?)([MBT])", self.parameter_size)
        return float(size[1]) * {"M": 1e6, "B": 1e9, "T": 1e12}[size[2]] if size else 0


class _Listed(BaseModel):
    name: str
    details: _Details = _Details()
    capabilities: list[str] = ["completion"]
    context_length: int | None = None
    remote_host: str | None = None


class _Listing(BaseModel):
    models: list[_Listed]

    def named(self, name: str) -> _Listed | None:
        spellings = (name.lower(), f"{name.lower()}:latest")
        return next((model for model in self.models if model.name.lower() in spellings), None)

    def preferred(self) -> str | None:
        """One for chat, then for code, then the largest. Never one that runs elsewhere."""
        local = [m for m in self.models if not (m.remote_host or _CLOUD.search(m.name))]
        writers = [m for m in local if "completion" in m.capabilities and "embed" not in m.name]
        return max(writers, key=_merit).name if writers else None


class _Shown(BaseModel):
    parameters: str = ""
    details: _Details = _Details()
    capabilities: list[str] = []
    model_info: dict[str, object] | None = None
    remote_host: str | None = None


class _Loaded(BaseModel):
    done: bool


def ollama_address() -> str:
    """OLLAMA_HOST, in any of the forms that Ollama takes: `host`, `:port`, `http://host:port`."""
    scheme, _, rest = os.environ.get("OLLAMA_HOST", "").strip().strip("\"'").rpartition("://")
    place = re.fullmatch(r"(.*?)(:\d+)?(/.*)?", rest)
    host, port, path = place.groups("") if place else ("", "", "")
    if host in ("", "0.0.0.0", "[::]"):
        host = "127.0.0.1"
    port = port or ("" if scheme else f":{_PORT}")
    return f"{scheme or 'http'}://{host}{port}{path.rstrip('/')}"


async def as_ollama(
    endpoint: Endpoint, wanted_context: int | None, *, load: bool
) -> Endpoint | None:
    """The endpoint with what Ollama says of it, or `None` if no Ollama with a model is there."""
    address = endpoint.url.removesuffix("/v1")
    if endpoint.url.startswith("https:") and address != ollama_address():
        return None
    listing = await query(_Listing, f"{address}/api/tags")
    if not listing or not (name := endpoint.name or listing.preferred()):
        return None
    shown = await query(_Shown, f"{address}/api/show", body={"model": name}) or _Shown()
    listed = listing.named(name)
    is_cloud = bool(shown.remote_host or (listed and listed.remote_host) or _CLOUD.search(name))
    declared = re.search(r"^num_ctx\s+(\d+)", shown.parameters, re.MULTILINE)
    known = int(declared[1]) if declared else None
    if load and not (known or is_cloud):
        known = await _loaded_context(address, name, endpoint.timeout)
    assumed = REMOTE_CONTEXT if is_cloud else _SMALLEST_DEFAULT_CONTEXT
    facts = shown.model_info or {}
    trained = [size for key, size in facts.items() if key.endswith(".context_length")]
    sizes = [known or wanted_context or assumed, wanted_context, *trained]
    thinks = "thinking" in shown.capabilities
    return replace(
        endpoint,
        url=f"{address}/v1",
        name=name,
        context_tokens=min(size for size in sizes if isinstance(size, int)),
        is_ollama=True,
        is_cloud=is_cloud,
        is_small=0 < shown.details.parameters < SMALL_BELOW_PARAMETERS and not thinks,
        thinks=thinks,
        # This family ignores `none`.
        least_effort="low" if shown.details.family in ("gptoss", "gpt-oss") else "none",
    )


async def _loaded_context(address: str, name: str, seconds: float) -> int | None:
    """Loads the model as a prompt would. Only then does Ollama choose a size, by GPU memory."""
    request = {"model": name, "stream": False}
    await query(_Loaded, f"{address}/api/generate", body=request, seconds=seconds)
    running = await query(_Listing, f"{address}/api/ps")
    loaded = running.named(name) if running else None
    return loaded.context_length if loaded else None


def _merit(model: _Listed) -> tuple[bool, bool, float]:
    name = model.name
    return not _BASE.search(name), bool(_FOR_CODE.search(name)), model.details.parameters
