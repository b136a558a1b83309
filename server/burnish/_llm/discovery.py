"""Asking a server what it serves. Ollama also has to be asked for its context size, because it
cuts a longer prompt without a word."""

import os
import re
from dataclasses import replace
from typing import TypeVar

import httpx2
from pydantic import BaseModel, ValidationError

from burnish._llm.catalogue import FALLBACK_MODEL, Catalogue
from burnish._llm.endpoint import Endpoint, is_loopback

_OLLAMA_PORT = 11434
_OLLAMA_DEFAULT_CONTEXT = 4096
_SMALL_BELOW_PARAMETERS = 5e9
_SECONDS = 5


class _Details(BaseModel):
    parameter_size: str = ""

    @property
    def parameters(self) -> float:
        size = re.fullmatch(r"(\d+(?:\.\d+)?)([MBT])", self.parameter_size)
        return float(size[1]) * {"M": 1e6, "B": 1e9, "T": 1e12}[size[2]] if size else 0


class _Listed(BaseModel):
    name: str
    details: _Details = _Details()
    context_length: int | None = None
    remote_host: str | None = None


class _Listing(BaseModel):
    models: list[_Listed]


class _Shown(BaseModel):
    parameters: str = ""
    details: _Details = _Details()
    capabilities: list[str] = []
    model_info: dict[str, object] = {}


_Answer = TypeVar("_Answer", bound=BaseModel)


def ollama_address() -> str:
    """OLLAMA_HOST, in any of the forms that Ollama takes: `host`, `:port`, `http://host:port`."""
    scheme, _, rest = os.environ.get("OLLAMA_HOST", "").strip().strip("\"'").rpartition("://")
    place = re.fullmatch(r"(.*?)(:\d+)?(/.*)?", rest)
    host, port, path = place.groups("") if place else ("", "", "")
    if host in ("", "0.0.0.0", "[::]"):
        host = "127.0.0.1"
    port = port or ("" if scheme else f":{_OLLAMA_PORT}")
    return f"{scheme or 'http'}://{host}{port}{path.rstrip('/')}"


async def as_ollama(endpoint: Endpoint, wanted_context: int | None) -> Endpoint | None:
    """The endpoint with what Ollama says of it, or `None` if no Ollama with a model is there."""
    address = endpoint.url.removesuffix("/v1")
    if endpoint.url.startswith("https:") and address != ollama_address():
        return None
    listing = await _ask(_Listing, f"{address}/api/tags")
    name = listing and (endpoint.name or _best(listing.models))
    if not name:
        return None
    shown = await _ask(_Shown, f"{address}/api/show", body={"model": name}) or _Shown()
    running = await _ask(_Listing, f"{address}/api/ps") or _Listing(models=[])
    loaded = [m.context_length for m in running.models if m.name in (name, f"{name}:latest")]
    declared = re.search(r"^num_ctx\s+(\d+)", shown.parameters, re.MULTILINE)
    known = int(declared[1]) if declared else next(iter(loaded), None)
    trained = [size for key, size in shown.model_info.items() if key.endswith(".context_length")]
    sizes = [known or wanted_context or _OLLAMA_DEFAULT_CONTEXT, wanted_context, *trained]
    return replace(
        endpoint,
        url=f"{address}/v1",
        name=name,
        context_tokens=min(size for size in sizes if isinstance(size, int)),
        is_ollama=True,
        is_small=0 < shown.details.parameters < _SMALL_BELOW_PARAMETERS
        and "thinking" not in shown.capabilities,
    )


async def default_model(endpoint: Endpoint) -> str:
    headers = {"Authorization": f"Bearer {endpoint.key.get_secret_value()}"} if endpoint.key else {}
    catalogue = await _ask(Catalogue, f"{endpoint.url}/models", headers=headers)
    served = catalogue.preferred() if catalogue else None
    return served.id if served else FALLBACK_MODEL


def _best(models: list[_Listed]) -> str | None:
    """A model for code before any other, then the largest. Never one that runs elsewhere."""
    local = [m for m in models if not m.remote_host and not re.search("embed|cloud$", m.name)]
    local.sort(key=lambda m: (bool(re.search("code|devstral", m.name)), m.details.parameters))
    return local[-1].name if local else None


async def _ask(
    shape: type[_Answer],
    url: str,
    body: dict[str, str] | None = None,
    headers: dict[str, str] | None = None,
) -> _Answer | None:
    try:
        async with httpx2.AsyncClient(trust_env=not is_loopback(url), timeout=_SECONDS) as client:
            method = "POST" if body else "GET"
            response = await client.request(method, url, json=body, headers=headers)
        return shape.model_validate_json(response.raise_for_status().content)
    except (httpx2.HTTPError, httpx2.InvalidURL, ValidationError):
        return None
