"""Finding Ollama's model, where it runs, and the size of its context."""

import pytest

from burnish._core.settings.model import ModelSettings
from burnish._llm.endpoint import find_endpoint
from burnish._llm.errors import PromptSizeError
from burnish._llm.model import Hooks, open_model
from burnish._llm.ollama import ollama_address
from tests.support.model import ScriptedModel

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
    "other",
    [
        {"name": "qwen2.5-coder:1.5b-base"},
        {"name": "hf.co/some/Coder-30B-Base-GGUF:Q4_0"},
        {"name": "codellama:34b-code-q4_0"},
        {"name": "code-search:latest", "capabilities": ["embedding"]},
        {"name": "my-coder:latest", "remote_host": "https://cloud.example"},
    ],
)
async def test_a_local_chat_model_comes_before_one_that_only_has_code_in_its_name(
    monkeypatch, other
):
    models = [other, {"name": "llama3:8b"}]
    assert (await found_with(monkeypatch, {"/api/tags": {"models": models}})).name == "llama3:8b"


@pytest.mark.parametrize(
    ("name", "listed", "shown"),
    [
        ("large:Cloud", {}, {}),
        ("mine", {}, {"remote_host": "https://cloud.example", "model_info": None}),
        ("Mine", {"remote_host": "https://cloud.example"}, None),
    ],
)
async def test_the_user_is_told_before_a_prompt_goes_to_a_cloud_model(name, listed, shown):
    told = []
    routes = {"/api/tags": {"models": [{"name": "mine:latest", **listed}]}, "/api/show": shown}
    with ScriptedModel("done", routes=routes) as server:
        settings = ModelSettings(endpoint=server.url, name=name)
        hooks = Hooks(on_remote=lambda endpoint: told.append((endpoint, len(server.requests))))
        await (await open_model(settings, 5, hooks)).ask("hi")
    assert told == [(f"{name} at {server.url}", 0)]


class Ollama(ScriptedModel):
    """It lists a model as running, with its context, only once it has been told to load it."""

    def __init__(self, shown, context):
        routes = {"/api/tags": {"models": MODELS}, "/api/show": shown, "/api/ps": {"models": []}}
        super().__init__("done", routes=routes | {"/api/generate": {"done": True}})
        self.context = context

    def answer(self, request):
        if request.path == "/api/generate" and "prompt" not in request.body:
            loaded = {"name": request.body["model"], "context_length": self.context}
            self.routes["/api/ps"] = {"models": [loaded]}
        return super().answer(request)

    @property
    def loads(self):
        return sum(request.path == "/api/generate" for request in self.all_requests)

    async def open(self, **settings):
        return await open_model(ModelSettings(endpoint=self.url, **settings), 5)


@pytest.mark.parametrize(
    ("shown", "loaded", "wanted", "expected"),
    [
        ({}, None, None, 4096),
        ({}, None, 8192, 8192),
        ({}, 16384, None, 16384),
        ({}, 16384, 8192, 8192),
        ({}, 4096, 32768, 4096),
        ({"model_info": {"llama.context_length": 131072}}, 32768, None, 32768),
        ({"parameters": "stop x\nnum_ctx     8192"}, None, None, 8192),
        ({"parameters": "num_ctx 8192"}, None, 32768, 8192),
        ({"model_info": {"llama.context_length": 2048}}, None, None, 2048),
    ],
)
async def test_the_context_is_the_one_that_ollama_would_cut_at(shown, loaded, wanted, expected):
    with Ollama(shown, loaded) as server:
        model = await server.open(context_tokens=wanted)
    assert model.endpoint.context_tokens == expected


async def test_only_a_local_model_that_is_about_to_be_used_is_loaded():
    with Ollama({}, 32768) as server:
        await find_endpoint(ModelSettings(endpoint=server.url))
        cloud = await server.open(name="large:cloud")
        assert (server.loads, cloud.endpoint.context_tokens) == (0, 32768)
        await server.open()
        assert server.loads == 1


async def test_a_prompt_that_ollama_would_cut_is_not_sent_and_the_advice_is_ollamas():
    prompt = "word " * 8000
    with Ollama({}, 4096) as server:
        model = await server.open(context_tokens=32768)
        with pytest.raises(PromptSizeError, match="OLLAMA_CONTEXT_LENGTH"):
            await model.ask(prompt)
    assert (model.fits(prompt), model.cost.calls, server.requests) == (False, 0, [])


@pytest.mark.parametrize(
    ("shown", "context", "effort"),
    [
        ({"capabilities": ["thinking"]}, 4096, "none"),
        ({"capabilities": ["thinking"], "details": {"family": "gptoss"}}, 4096, "low"),
        ({"capabilities": ["thinking"]}, 32768, None),
        ({"capabilities": ["completion"]}, 4096, None),
    ],
)
async def test_a_model_thinks_only_where_it_has_room_to(shown, context, effort):
    with Ollama(shown, context) as server:
        await (await server.open()).ask("hi")
    assert server.requests[0].body.get("reasoning_effort") == effort


@pytest.mark.parametrize(("size", "is_small"), [("1.7B", True), ("360M", True), ("7.6B", False)])
async def test_a_small_model_is_told_by_its_size(monkeypatch, size, is_small):
    routes = {"/api/tags": {"models": MODELS}, "/api/show": {"details": {"parameter_size": size}}}
    assert (await found_with(monkeypatch, routes)).is_small == is_small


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
