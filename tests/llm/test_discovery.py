"""Finding a model, and the size of its context."""

import pytest
from pydantic import ValidationError

from burnish._core.settings.model import ModelSettings
from burnish._llm.discovery import ollama_address
from burnish._llm.endpoint import find_endpoint
from tests.support.model import KEY, ScriptedModel

MODELS = [
    {"name": "nomic-embed-text:latest", "details": {"parameter_size": "137M"}},
    {"name": "llama3:70b", "details": {"parameter_size": "70.6B"}},
    {"name": "qwen2.5-coder:7b", "details": {"parameter_size": "7.6B"}},
    {"name": "qwen3-coder:480b-cloud", "details": {"parameter_size": "480B"}},
]


async def found_with(monkeypatch, routes, **settings):
    with ScriptedModel(routes=routes) as server:
        monkeypatch.setenv("OLLAMA_HOST", server.address)
        return await find_endpoint(ModelSettings(**settings))


async def test_a_running_ollama_is_found_with_its_best_local_model(monkeypatch):
    endpoint = await found_with(monkeypatch, {"/api/tags": {"models": MODELS}})
    assert (endpoint.name, endpoint.is_ollama, endpoint.is_remote) == (
        "qwen2.5-coder:7b",
        True,
        False,
    )


@pytest.mark.parametrize("routes", [{}, {"/api/tags": {"models": []}}, {"/api/tags": "<html>"}])
async def test_no_ollama_or_no_model(monkeypatch, routes):
    assert await found_with(monkeypatch, routes) is None


@pytest.mark.parametrize(
    ("shown", "loaded", "wanted", "expected"),
    [
        ({}, None, None, 4096),
        ({}, 16384, None, 16384),
        ({"parameters": "stop x\nnum_ctx     8192"}, None, None, 8192),
        ({"parameters": "num_ctx 8192"}, None, 32768, 8192),
        ({"model_info": {"llama.context_length": 2048}}, None, None, 2048),
    ],
)
async def test_the_context_is_the_one_that_ollama_would_cut_at(
    monkeypatch, shown, loaded, wanted, expected
):
    running = [{"name": "llama3:70b", "context_length": loaded}] if loaded else []
    routes = {"/api/tags": {"models": MODELS}, "/api/show": shown, "/api/ps": {"models": running}}
    endpoint = await found_with(monkeypatch, routes, name="llama3:70b", context_tokens=wanted)
    assert endpoint.context_tokens == expected


@pytest.mark.parametrize(("size", "is_small"), [("1.7B", True), ("360M", True), ("7.6B", False)])
async def test_a_small_model_is_told_by_its_size(monkeypatch, size, is_small):
    routes = {"/api/tags": {"models": MODELS}, "/api/show": {"details": {"parameter_size": size}}}
    assert (await found_with(monkeypatch, routes)).is_small == is_small


async def test_a_server_with_one_model_needs_no_name():
    with ScriptedModel(routes={"/v1/models": {"data": [{"id": "only"}]}}) as server:
        assert (await find_endpoint(ModelSettings(endpoint=server.url))).name == "only"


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
    ("host", "address"),
    [
        ("", "http://127.0.0.1:11434"),
        ("0.0.0.0", "http://127.0.0.1:11434"),
        (":9000", "http://127.0.0.1:9000"),
        ("https://models.example/ollama/", "https://models.example/ollama"),
    ],
)
def test_the_forms_of_ollama_host(monkeypatch, host, address):
    monkeypatch.setenv("OLLAMA_HOST", host)
    assert ollama_address() == address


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
