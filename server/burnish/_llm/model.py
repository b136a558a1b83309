"""A model as the loops see it: text in, text out, within a budget of calls."""

import asyncio
import importlib
import re
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from burnish._core.encodings import readable
from burnish._core.proposals import Cost
from burnish._core.settings.model import ModelSettings
from burnish._core.wording import counted
from burnish._llm.endpoint import NO_MODEL, Endpoint, find_endpoint
from burnish._llm.errors import BudgetError, EndpointError, ModelError, PromptSizeError
from burnish._llm.templates import estimate_tokens, render

_MOST_REPLY_TOKENS = 16384
# A small model that has not finished by now is repeating itself, slowly.
_MOST_REPLY_TOKENS_IF_SMALL = 1200
# A small model goes on to explain its code whatever it is told, which takes longer than the code.
_END_OF_A_BLOCK = "\n```\n"
# In a smaller context, a model's thinking leaves its answer too little of the reply's tokens.
_CONTEXT_TO_THINK_IN = 32768
# For the system message, and the markup that a server puts around messages.
_FRAME_TOKENS = 150
_REASONING = re.compile(
    r"\A\s*<(think|thinking|reasoning)>.*?(?:</\1>|\Z)|\A.*?^</think>", re.DOTALL | re.MULTILINE
)


@dataclass(frozen=True)
class Hooks:
    # Told each prompt and each reply: `log("prompt", text)`.
    log: Callable[[str, str], None] | None = None
    # Told before a prompt leaves this machine, as `NAME at URL`.
    on_remote: Callable[[str], None] | None = None
    # How this user allows more calls.
    budget_advice: str = "Raise the setting loops.max_calls."


@dataclass(frozen=True)
class Reply:
    # Without the model's reasoning.
    text: str
    # It ran into the limit on tokens, so its end is missing.
    cut_off: bool = False


@dataclass
class _Shared:
    """What all callers of one action share."""

    context_tokens: int
    hooks: Hooks
    refused_parameters: set[str] = field(default_factory=set)
    # A reply has been all thinking and no answer.
    overthinks: bool = False


class Model:
    """Safe for concurrent callers. It holds no connection, so there is nothing to close."""

    def __init__(self, endpoint: Endpoint, max_calls: int | None, hooks: Hooks | None = None):
        self.endpoint = endpoint
        self.max_calls = max_calls
        self.cost = Cost()
        self._shared = _Shared(endpoint.context_tokens, hooks or Hooks())
        # A call is charged to this model, and to each that it is a metered part of.
        self._meters = [self]

    def metered(self, max_calls: int | None = None) -> "Model":
        """The same model with a cost of its own. Its calls count against this budget too."""
        part = Model(self.endpoint, max_calls)
        part._shared = self._shared
        part._meters += self._meters
        return part

    @property
    def calls_left(self) -> int | None:
        """`None` if there is no limit."""
        left = [m.max_calls - m.cost.calls for m in self._meters if m.max_calls is not None]
        return min(left, default=None)

    @property
    def budget_advice(self) -> str:
        return self._shared.hooks.budget_advice

    @property
    def prompt_tokens(self) -> int:
        """The size that a prompt may have, by `estimate_tokens`. The rest is for the reply."""
        context = self._shared.context_tokens
        return context - min(context // 4, _MOST_REPLY_TOKENS) - _FRAME_TOKENS

    def fits(self, prompt: str) -> bool:
        return estimate_tokens(prompt) <= self.prompt_tokens

    async def ask(
        self,
        prompt: str,
        *,
        temperature: float = 0.0,
        top_p: float | None = None,
        schema: dict[str, Any] | None = None,
        takes_one_block: bool = False,
    ) -> Reply:
        """Raises a `ModelError`. A server may ignore `schema`, so the prompt has to ask as well."""
        prompt = readable(self.endpoint.without_key(prompt))
        size = estimate_tokens(prompt)
        if size > self.prompt_tokens:
            raise PromptSizeError(
                f"The prompt takes about {size:,} tokens, and {self.endpoint} has room for "
                f"{self.prompt_tokens:,}.",
                self.endpoint.context_advice,
            )
        self._take_call()
        if self.endpoint.is_remote and self._shared.hooks.on_remote:
            self._shared.hooks.on_remote(str(self.endpoint))
        self._log("prompt", prompt)
        while True:
            request = self._request(prompt, temperature, top_p, schema)
            if takes_one_block and self.endpoint.is_small:
                request["stop"] = [_END_OF_A_BLOCK]
            reply = await self._send(request, size)
            if reply.text or not reply.cut_off:
                return reply
            if "reasoning_effort" in request:
                raise ModelError(
                    f"{self.endpoint} spent all {request['max_tokens']:,} tokens of its reply on "
                    "thinking, though it was asked not to.",
                    f"Set {self.endpoint.set_by.name} to one that thinks less. "
                    f"{self.endpoint.context_advice}",
                )
            self._shared.overthinks = True

    async def greet(self) -> None:
        """One tiny call, with no code in it."""
        await self.ask("Reply with the one word: ready")

    async def _send(self, request: dict[str, Any], size: int) -> Reply:
        # The client library takes a second to load, which an editor's requests must not wait for.
        await asyncio.to_thread(importlib.import_module, "burnish._llm.transport")
        from burnish._llm.transport import complete

        try:
            completion = await complete(self.endpoint, request, self._shared.refused_parameters)
        except PromptSizeError:
            self._shared.context_tokens = size + _FRAME_TOKENS
            raise
        text = self.endpoint.without_key(completion.text)
        self._log("reply", text)
        usage = completion.usage
        self._charge(
            prompt_tokens=(usage and usage.prompt_tokens) or size,
            completion_tokens=(usage and usage.completion_tokens) or estimate_tokens(text),
        )
        cut_off = completion.choices[0].finish_reason == "length"
        return Reply(_REASONING.sub("", text, count=1).strip(), cut_off)

    def _request(
        self, prompt: str, temperature: float, top_p: float | None, schema: dict[str, Any] | None
    ) -> dict[str, Any]:
        room = self._shared.context_tokens - estimate_tokens(prompt) - _FRAME_TOKENS
        most = _MOST_REPLY_TOKENS_IF_SMALL if self.endpoint.is_small else _MOST_REPLY_TOKENS
        request: dict[str, Any] = {
            "model": self.endpoint.name,
            "messages": [
                {"role": "system", "content": render("system")},
                {"role": "user", "content": prompt},
            ],
            "temperature": round(temperature, 2),
            "max_tokens": min(room, most),
        }
        is_cramped = self.endpoint.thinks and self._shared.context_tokens < _CONTEXT_TO_THINK_IN
        if is_cramped or self._shared.overthinks:
            request["reasoning_effort"] = self.endpoint.least_effort
        if top_p is not None:
            request["top_p"] = top_p
        if schema is not None:
            described = {"name": "reply", "strict": True, "schema": schema}
            request["response_format"] = {"type": "json_schema", "json_schema": described}
        return request

    def _take_call(self) -> None:
        for meter in self._meters:
            if meter.max_calls is not None and meter.cost.calls >= meter.max_calls:
                calls = counted(meter.max_calls, "model call")
                raise BudgetError(f"The budget of {calls} is spent.", self.budget_advice)
        self._charge(calls=1)

    def _charge(self, **amounts: int) -> None:
        for meter in self._meters:
            totals = {name: getattr(meter.cost, name) + more for name, more in amounts.items()}
            meter.cost = meter.cost.model_copy(update=totals)

    def _log(self, what: str, text: str) -> None:
        if self._shared.hooks.log:
            self._shared.hooks.log(what, text)


async def open_model(
    settings: ModelSettings, max_calls: int | None, hooks: Hooks | None = None
) -> Model | None:
    """A model for one action, or `None` if none is set up."""
    endpoint = await find_endpoint(settings, load=True)
    return Model(endpoint, max_calls, hooks) if endpoint else None


async def try_connection(settings: ModelSettings) -> Endpoint:
    """Makes one tiny call, with no code in it. Raises a `ModelError` that says what is wrong."""
    model = await open_model(settings, max_calls=1)
    if model is None:
        raise EndpointError(NO_MODEL)
    await model.greet()
    return model.endpoint
