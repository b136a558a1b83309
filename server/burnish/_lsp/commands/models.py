"""The commands with which a client finds, describes and tries a model."""

from typing import Any

from pydantic import BaseModel

from burnish._lsp.commands.call import Call
from burnish._service import models
from burnish._service.requests import TryModelRequest


class _Folder(BaseModel):
    uri: str


async def model(call: Call) -> dict[str, Any] | None:
    folder = call.session.require(call.argument(_Folder).uri).root.folder
    await folder.ready()
    found = await folder.service.model()
    return found.model_dump() if found else None


async def local_models(call: Call) -> list[dict[str, Any]]:
    return [found.model_dump(exclude_none=True) for found in await models.local_models()]


async def try_model(call: Call) -> dict[str, Any]:
    request = call.argument(TryModelRequest)
    async with call.progress(f"Trying {request.name}"):
        return (await models.try_model(request)).model_dump(exclude_none=True)
