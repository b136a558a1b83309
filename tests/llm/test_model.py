"""The model client against servers that are busy, choosy or broken."""

import asyncio
import logging
import socket

import pytest
from pydantic import SecretStr

from burnish._core.settings.model import ModelSettings
from burnish._llm import transport
from burnish._llm.endpoint import Endpoint
from burnish._llm.errors import BudgetError, EndpointError, ModelError, PromptSizeError
from burnish._llm.model import Hooks, Model, open_model, try_connection
from burnish._llm.replies import json_in
from tests.support.model import KEY, ScriptedModel, Status, completion

SCHEMA = {"type": "object"}


@pytest.fixture
def waits(monkeypatch):
    """The pauses between attempts, which are recorded and not waited for."""
    recorded = []

    async def pause(seconds):
        recorded.append(seconds)

    monkeypatch.setattr(transport, "sleep", pause)
    return recorded


def error(code, message, **headers):
    return Status(code, {"error": {"message": message}}, headers)


def unused_address():
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        return f"http://127.0.0.1:{held.getsockname()[1]}"


async def test_a_reply_is_counted_and_shown_to_the_hook():
    logged = []
    with ScriptedModel("hello") as server:
        model = server.model(hooks=Hooks(log=lambda *entry: logged.append(entry)))
        reply = await model.ask("hi", temperature=0.1 + 0.2)
    assert reply.text == "hello"
    assert (model.cost.calls, model.cost.prompt_tokens, model.cost.completion_tokens) == (
        1,
        100,
        20,
    )
    assert logged == [("prompt", "hi"), ("reply", "hello")]
    assert server.requests[0].body["temperature"] == 0.3
    # Many servers refuse `n`.
    assert not {"top_p", "n"} & server.requests[0].body.keys()


@pytest.mark.parametrize(
    "text",
    [
        "<think>```java\nold\n```</think>\nanswer",
        "pondering\n</think>\nanswer",
        " <reasoning>x</reasoning>answer",
    ],
)
async def test_reasoning_is_cut_away(text):
    with ScriptedModel(text) as server:
        assert (await server.model().ask("hi")).text == "answer"


async def test_a_reply_that_ran_out_of_tokens_says_so():
    with ScriptedModel(completion("class A {", "length")) as server:
        assert (await server.model().ask("hi")).cut_off


@pytest.mark.parametrize("thought", ["", None, "<think>Let me see"])
async def test_a_reply_that_is_all_thinking_is_asked_for_again_without(thought):
    def thinker(request):
        is_off = request.body.get("reasoning_effort") == "none"
        return "done" if is_off else completion(thought, "length")

    with ScriptedModel(thinker) as server:
        model = server.model(max_calls=2)
        assert [(await model.ask("hi")).text for _ in range(2)] == ["done", "done"]
    assert (len(server.requests), model.cost.completion_tokens) == (3, 60)


async def test_a_model_that_cannot_stop_thinking_is_named():
    with ScriptedModel(completion("", "length")) as server:
        model = server.model()
        with pytest.raises(ModelError, match=r"on thinking.*BURNISH_MODEL"):
            await model.ask("hi")
    assert len(server.requests) == 2


async def test_half_a_surrogate_pair_spoils_only_itself():
    with ScriptedModel("a \ud83d b \U0001f600") as server:
        assert (await server.model().ask("hi")).text == "a ? b \U0001f600"
    assert json_in(r'{"new": "a \ud83d b \ud83d\ude00"}', "new") == {"new": "a ? b \U0001f600"}


async def test_missing_usage_and_content_are_no_error():
    with ScriptedModel(Status(200, {"choices": [{"message": {"content": None}}]})) as server:
        model = server.model()
        assert (await model.ask("a prompt")).text == ""
    assert model.cost.prompt_tokens > 0


async def test_a_busy_server_is_asked_again_after_growing_pauses(waits):
    with ScriptedModel(Status(429), Status(500), Status(503), "done") as server:
        model = server.model()
        assert (await model.ask("hi")).text == "done"
    assert waits == [0.5, 1, 2]
    assert model.cost.calls == 1


async def test_so_is_one_that_times_out_conflicts_or_hangs_up(waits):
    def hang_up(request):
        raise ConnectionAbortedError

    with ScriptedModel(Status(408), Status(409), hang_up, "done") as server:
        assert (await server.model().ask("hi")).text == "done"
    assert waits == [0.5, 1, 2]


@pytest.mark.parametrize(
    "body",
    [
        {"error": {"code": 502, "message": "Provider returned error"}},
        {"error": {"code": "server_error"}, "choices": []},
        {"error": "overloaded"},
        {"choices": [{"message": {"content": "class A {"}, "error": {"code": 429}}]},
        {"choices": [{"message": {"content": "class A {"}, "finish_reason": "error"}]},
    ],
)
async def test_so_is_a_gateway_whose_provider_fails_after_http_200(waits, body):
    with ScriptedModel(Status(200, body), "done") as server:
        assert (await server.model().ask("hi")).text == "done"
    assert waits == [0.5]


async def test_retry_after_is_honoured(waits):
    busy = [Status(429, "", {"Retry-After": "7"}), Status(429, "", {"retry-after-ms": "250"})]
    with ScriptedModel(*busy, "done") as server:
        await server.model().ask("hi")
    assert waits == [7, 0.25]


@pytest.mark.parametrize(
    ("status", "said", "requests"),
    [
        (Status(503), "Try again", 5),
        (Status(429, "", {"Retry-After": "3600"}), "rate limit", 1),
        (Status(429, {"error": {"code": "insufficient_quota"}}), "quota", 1),
        (error(401, "Incorrect key"), "refused the key", 1),
        (error(404, "no such model"), "BURNISH_MODEL", 1),
        (Status(200, "<html>Sign in</html>"), "/v1", 1),
        (Status(200, {"error": {"code": 502, "message": "It is down"}}), "502: It is down", 5),
        (Status(200, {"error": {"code": 402, "message": "No credits"}}), "account's credit", 1),
        (Status(200, {"choices": [{}]}), "did not answer with a chat completion", 1),
        (Status(200, {}), "did not answer with a chat completion", 1),
        (Status(200, '{"choices": ['), "did not answer with a chat completion", 1),
        (Status(200, "x" * (transport.MAX_REPLY_BYTES + 1)), "over the limit", 1),
    ],
    ids=range(12),
)
async def test_a_failure_names_its_cause(waits, status, said, requests):
    with ScriptedModel(status) as server, pytest.raises(EndpointError, match=said):
        await server.model(key=SecretStr(KEY)).ask("hi")
    assert len(server.requests) == requests


async def test_a_server_that_is_down():
    with pytest.raises(EndpointError, match="Check that the server is running"):
        await Model(Endpoint(f"{unused_address()}/v1", "any"), 1).ask("hi")


async def test_a_server_that_never_answers():
    with ScriptedModel(ScriptedModel.HANG) as server, pytest.raises(EndpointError, match="timeout"):
        await server.model(timeout=0.2).ask("hi")


@pytest.mark.parametrize("name", ["temperature", "top_p", "max_tokens", "response_format"])
async def test_a_refused_parameter_is_left_out_from_then_on(name):
    def choosy(request):
        return error(400, f"Unsupported parameter: '{name}'") if name in request.body else "done"

    with ScriptedModel(choosy) as server:
        model = server.model()
        for _ in range(2):
            assert (await model.ask("hi", top_p=0.3, schema=SCHEMA)).text == "done"
    first, _, last = (request.body.keys() for request in server.requests)
    assert first - last == {name}
    assert last - first == ({"max_completion_tokens"} if name == "max_tokens" else set())


async def test_a_server_that_does_not_say_what_it_refuses_gets_a_plain_request():
    with ScriptedModel(lambda r: Status(422) if len(r.body) > 2 else "done") as server:
        assert (await server.model().ask("hi", schema=SCHEMA)).text == "done"


async def test_azure_has_its_own_path_and_header():
    with ScriptedModel("done") as server:
        settings = ModelSettings(
            endpoint=server.address, key=KEY, name="mine", azure_api_version="2024-10-21"
        )
        await try_connection(settings)
    (request,) = server.all_requests
    assert request.path == "/openai/deployments/mine/chat/completions?api-version=2024-10-21"
    assert request.headers["api-key"] == KEY


async def test_what_the_environment_holds_for_openai_goes_to_no_other_server(monkeypatch):
    for name in ("OPENAI_API_KEY", "OPENAI_ORG_ID", "OPENAI_PROJECT_ID", "AZURE_OPENAI_AD_TOKEN"):
        monkeypatch.setenv(name, "secret-of-another-server")
    with ScriptedModel("done") as server:
        await try_connection(ModelSettings(endpoint=server.url, name="any"))
        await try_connection(
            ModelSettings(endpoint=server.url, name="any", key=KEY, azure_api_version="1")
        )
    assert "secret-of" not in str(server.all_requests)


async def test_a_proxy_is_not_used_for_this_machine(monkeypatch):
    with ScriptedModel("proxy") as proxy, ScriptedModel("direct") as server:
        for name in ("HTTP_PROXY", "http_proxy", "NO_PROXY", "no_proxy"):
            monkeypatch.setenv(name, proxy.address if "http" in name.lower() else "")
        model = await open_model(server.settings, 1)
        assert (await model.ask("hi")).text == "direct"
    assert proxy.all_requests == []


async def test_the_key_follows_no_redirect():
    with ScriptedModel("elsewhere") as other:
        moved = Status(307, "", {"Location": f"{other.url}/chat/completions"})
        with ScriptedModel(moved) as server, pytest.raises(EndpointError, match="redirects"):
            await try_connection(server.settings)
    assert other.all_requests == []


async def test_the_key_is_in_no_log_prompt_or_message(caplog):
    caplog.set_level(logging.DEBUG)
    logged = []
    with ScriptedModel(f"echo {KEY}", error(401, f"Incorrect API key: {KEY}")) as server:
        model = await open_model(server.settings, 2, Hooks(log=lambda *entry: logged.append(entry)))
        reply = await model.ask(f'String key = "{KEY}";')
        with pytest.raises(EndpointError) as refused:
            await model.ask("hi")
    assert server.requests[0].headers["authorization"] == f"Bearer {KEY}"
    said = [
        reply,
        logged,
        server.prompts,
        refused.value,
        caplog.text,
        model.endpoint,
        server.settings,
    ]
    assert KEY not in repr(said)


async def test_parts_share_one_budget():
    with ScriptedModel("done") as server:
        model = server.model(max_calls=2)
        part = model.metered()
        await asyncio.gather(model.ask("one"), part.ask("two"))
        with pytest.raises(BudgetError, match="Raise the setting loops"):
            await part.ask("three")
    assert (model.cost.calls, part.cost.calls, len(server.requests)) == (2, 1, 2)


async def test_a_prompt_that_does_not_fit_is_never_sent():
    with ScriptedModel("done") as server, pytest.raises(PromptSizeError, match="context_tokens"):
        await server.model(context_tokens=2048).ask("word " * 2000)
    assert server.requests == []


@pytest.mark.parametrize(
    "said",
    [
        "maximum context length is 4096. You requested 8040 (40 in the messages, 8000 in the "
        "completion)",
        "'max_tokens' is too large: 8000. This model's maximum context length is 4096 tokens",
        "maximum context length is 4096 tokens. However, you requested 8000 output tokens",
    ],
)
async def test_a_limit_on_the_reply_that_overflows_the_context_is_left_out(said):
    def vllm(request):
        is_limited = request.body.keys() & {"max_tokens", "max_completion_tokens"}
        return error(400, said) if is_limited else "done"

    with ScriptedModel(vllm) as server:
        assert (await server.model().ask("hi")).text == "done"
    assert ["temperature" in request.body for request in server.requests] == [True, True]


@pytest.mark.parametrize(
    "refusal",
    [
        error(400, "This exceeds the maximum context length"),
        error(400, "maximum context length: 9000 in the messages, 100 in the completion"),
        Status(200, {"error": {"code": 400, "message": "prompt is too long"}}),
        Status(413),
    ],
)
async def test_a_server_with_a_smaller_context_shrinks_the_room(refusal):
    prompt = "word " * 2000
    with ScriptedModel(refusal) as server:
        model = server.model()
        with pytest.raises(PromptSizeError):
            await model.ask(prompt)
    assert not model.fits(prompt)


async def test_cancelling_ends_the_call():
    with ScriptedModel(ScriptedModel.HANG) as server:
        call = asyncio.create_task(server.model().ask("hi"))
        await asyncio.to_thread(server.asked.wait)
        call.cancel()
        with pytest.raises(asyncio.CancelledError):
            await call
    assert len(server.requests) == 1
