"""Finding a model, and the size of its context."""

import pytest
from pydantic import ValidationError

from burnish._core.settings.model import ModelSettings
from burnish._llm.endpoint import find_endpoint
from tests.support.model import KEY, ScriptedModel


async def test_a_server_with_one_model_needs_no_name():
    with ScriptedModel(routes={"/v1/models": {"data": [{"id": "only"}]}}) as server:
        assert (await find_endpoint(ModelSettings(endpoint=server.url))).name == "only"


@pytest.mark.parametrize(
    ("name", "wanted", "expected"),
    [(None, None, 4096), ("only", None, 4096), ("only", 32768, 4096), ("only", 2048, 2048)],
)
async def test_the_context_is_at_most_the_one_that_vllm_lists(name, wanted, expected):
    routes = {"/v1/models": {"data": [{"id": "only", "max_model_len": 4096}]}}
    with ScriptedModel(routes=routes) as server:
        settings = ModelSettings(endpoint=server.url, name=name, context_tokens=wanted)
        assert (await find_endpoint(settings)).context_tokens == expected


@pytest.mark.parametrize(("parameters", "is_small"), [(2_533_539_840, True), (8 * 10**9, False)])
async def test_llama_cpp_lists_the_size_of_its_model_and_of_a_requests_context(
    parameters, is_small
):
    meta = {"n_ctx": 4096, "n_ctx_train": 131072, "n_params": parameters}
    with ScriptedModel(routes={"/v1/models": {"data": [{"id": "only", "meta": meta}]}}) as server:
        endpoint = await find_endpoint(ModelSettings(endpoint=server.url))
    assert (endpoint.context_tokens, endpoint.is_small) == (4096, is_small)


def listing(*names, **shutdown_dates):
    models = [{"id": name, "shutdown_date": shutdown_dates.get(name)} for name in names]
    return {"/v1/models": {"data": models}}


@pytest.mark.parametrize(
    ("routes", "expected"),
    [
        (listing("gpt-4o-mini", "gpt-6-astra", "gpt-5.6-luna", "gpt-6-luna"), "gpt-6-luna"),
        (listing("gpt-6-luna", "gpt-6.10-luna", "gpt-6.2-luna", "gpt-7-sol"), "gpt-6.10-luna"),
        (listing("gpt-4o", "gpt-4o-mini-tts", "gpt-4o-mini", "whisper-1"), "gpt-4o-mini"),
        (listing("gpt-8-pro", "gpt-8-codex", "gpt-image-3", "gpt-8-new"), "gpt-8-new"),
        (listing("meta/llama", "openai/gpt-oss-20b", "openai/gpt-5.4-mini"), "openai/gpt-5.4-mini"),
        (listing("gpt-6-luna", "gpt-7-sol", **{"gpt-6-luna": "2020-01-14"}), "gpt-7-sol"),
        (listing("gpt-7-luna", "gpt-7-sol", **{"gpt-7-luna": "2999-01-14"}), "gpt-7-luna"),
        (listing("llama", "mistral"), "gpt-6-luna"),
        ({}, "gpt-6-luna"),
    ],
)
async def test_the_default_model_is_chosen_from_those_listed(routes, expected):
    with ScriptedModel(routes=routes) as server:
        assert (await find_endpoint(ModelSettings(endpoint=server.url))).name == expected


@pytest.mark.parametrize(
    ("name", "expected", "paths"), [(None, "gpt-7-luna", ["/v1/models"]), ("mine", "mine", [])]
)
async def test_a_key_alone_asks_openai_for_its_list(monkeypatch, name, expected, paths):
    with ScriptedModel(routes=listing("gpt-4o-mini", "gpt-7-luna")) as server:
        monkeypatch.setattr("burnish._llm.endpoint.OPENAI_URL", server.url)
        assert (await find_endpoint(ModelSettings(key=KEY, name=name))).name == expected
    sent = [(request.path, request.headers["authorization"]) for request in server.all_requests]
    assert sent == [(path, f"Bearer {KEY}") for path in paths]


@pytest.mark.parametrize(
    "settings",
    [
        {"endpoint": "localhost:11434"},
        {"endpoint": "http://me:hunter22@localhost"},
        {"key": "hunter22\u200b"},
    ],
)
def test_a_bad_setting_is_refused_without_being_repeated(settings):
    with pytest.raises(ValidationError) as refused:
        ModelSettings(**settings)
    assert "hunter22" not in str(refused.value)
