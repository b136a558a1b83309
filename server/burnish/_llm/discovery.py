"""Asking a server what it serves. No code is sent."""

from dataclasses import replace
from typing import TypeVar

import httpx2
from pydantic import BaseModel, ValidationError

from burnish._llm.catalogue import FALLBACK_MODEL, Catalogue
from burnish._llm.endpoint import SMALL_BELOW_PARAMETERS, Endpoint, is_loopback

_SECONDS = 5

_Answer = TypeVar("_Answer", bound=BaseModel)


async def as_listed(endpoint: Endpoint, wanted_context: int | None) -> Endpoint:
    """The endpoint with a model if it had none, and with the sizes that the list gives."""
    headers = {"Authorization": f"Bearer {endpoint.key.get_secret_value()}"} if endpoint.key else {}
    listed = await query(Catalogue, f"{endpoint.url}/models", headers=headers) or Catalogue(data=[])
    served = listed.named(endpoint.name) if endpoint.name else listed.preferred()
    if served is None:
        return replace(endpoint, name=endpoint.name or FALLBACK_MODEL)
    listed_context = served.max_model_len or (served.meta.n_ctx if served.meta else None)
    sizes = filter(None, (listed_context, wanted_context))
    return replace(
        endpoint,
        name=served.id,
        context_tokens=min(sizes, default=endpoint.context_tokens),
        is_small=bool(served.meta and 0 < served.meta.n_params < SMALL_BELOW_PARAMETERS),
    )


async def query(
    shape: type[_Answer],
    url: str,
    body: dict[str, object] | None = None,
    headers: dict[str, str] | None = None,
    seconds: float = _SECONDS,
) -> _Answer | None:
    """`None` unless the server answers in that shape."""
    try:
        async with httpx2.AsyncClient(trust_env=not is_loopback(url), timeout=seconds) as client:
            method = "POST" if body else "GET"
            response = await client.request(method, url, json=body, headers=headers)
        return shape.model_validate_json(response.raise_for_status().content)
    except (httpx2.HTTPError, httpx2.InvalidURL, ValidationError):
        return None
