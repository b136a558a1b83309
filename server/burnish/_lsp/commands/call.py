"""One call of a command, with its one argument."""

from collections.abc import Mapping
from contextlib import AbstractAsyncContextManager
from dataclasses import dataclass
from typing import Any, TypeVar

from lsprotocol import types
from pydantic import BaseModel, ValidationError

from burnish._core.errors import UsageError
from burnish._core.progress import Progress
from burnish._lsp.progress import showing_progress
from burnish._lsp.session import Session

_Shape = TypeVar("_Shape", bound=BaseModel)


@dataclass(frozen=True)
class Call:
    session: Session
    params: types.ExecuteCommandParams

    def argument(self, shape: type[_Shape], fields: Mapping[str, Any] | None = None) -> _Shape:
        """`fields` stand in for what the client sent."""
        given = self.params.arguments[0] if self.params.arguments else None
        try:
            # In Lua, an empty table is a list.
            return shape.model_validate(fields or given or {})
        except ValidationError as error:
            first = error.errors()[0]
            name = ".".join(map(str, first["loc"]))
            what = f"`{name}`" if name else "The argument"
            # The error holds the input, which may be a key.
            raise UsageError(
                f"{what} of {self.params.command} is wrong: {first['msg']}.",
                "docs/protocol.md lists the arguments.",
            ) from None

    def progress(self, title: str) -> AbstractAsyncContextManager[Progress]:
        return showing_progress(self.session.client, title, self.params.work_done_token)
