"""The time allowance, a cluster that cannot be used, and its workers' keys."""

import pickle
from types import SimpleNamespace

import pytest

from burnish._actions.generate.options import Strategy
from burnish._core.errors import AnalysisError, UsageError
from burnish._core.settings.checks import SandboxSettings
from burnish._core.settings.generate import GenerateSettings
from burnish._core.settings.loops import LoopSettings
from burnish._core.settings.model import OPENAI_URL
from burnish._evaluation.datasets import Task
from burnish._evaluation.recipes import Recipe
from burnish._evaluation.results import Experiment, Sample
from burnish._evaluation.running import Evaluation, Executor
from burnish._evaluation.store import ResultStore
from burnish._llm.endpoint import Endpoint
from tests.evaluation.tasks import task
from tests.support.model import KEY, ScriptedModel


@pytest.mark.parametrize(("seconds", "missing"), [(0, 2), (1e-9, 1)])
async def test_any_allowance_is_enough_for_one_sample(tmp_path, seconds, missing):
    async def run(task, index):
        return Sample(task_id=task.task_id, index=index, iterations=(), verdict="no-code")

    store = ResultStore(Experiment(strategy="single", model="m", data="d", settings="s"), tmp_path)
    evaluation = Evaluation([Task(**task(1)), Task(**task(2))], store)

    await evaluation.run(Executor(run, jobs=1), seconds=seconds)

    assert evaluation.missing == missing


async def test_a_cluster_without_workers_is_the_reason(monkeypatch):
    distributed = pytest.importorskip("distributed", reason="the `cluster` extra is not installed")
    from burnish._evaluation import cluster

    monkeypatch.setattr(cluster, "_EMPTY_SECONDS", 0)
    with ScriptedModel() as server:
        endpoint = server.model().endpoint
    recipe = Recipe(Strategy.SINGLE, endpoint, LoopSettings(), GenerateSettings())
    options = {"host": "127.0.0.1", "port": 0, "dashboard_address": "127.0.0.1:0"}

    async with distributed.Scheduler(dashboard=False, **options) as scheduler:
        with pytest.raises(AnalysisError, match="no worker"):
            async with cluster.open_cluster(scheduler.address, recipe, SandboxSettings(), None):
                pass


@pytest.fixture
def key_on_a_worker(monkeypatch):
    """The key with which a worker would run a recipe for a URL. Nothing is sent there."""
    distributed = pytest.importorskip("distributed", reason="the `cluster` extra is not installed")
    from burnish._evaluation import cluster

    async def run(recipe, task, index):
        return recipe.endpoint.key and recipe.endpoint.key.get_secret_value()

    benches = cluster._Benches(SandboxSettings())
    benches.setup(None)
    benches._bench = SimpleNamespace(run=run)
    monkeypatch.setattr(distributed, "get_worker", lambda: SimpleNamespace(plugins={"p": benches}))
    monkeypatch.setenv("OPENAI_API_KEY", KEY)

    def key_on_a_worker(url):
        recipe = Recipe(Strategy.SINGLE, Endpoint(url, "m"), LoopSettings(), GenerateSettings())
        return cluster._run_on_worker("p", recipe, Task(**task(1)), 0)

    return key_on_a_worker


@pytest.mark.parametrize(
    ("own", "named", "key"),
    [
        ("", OPENAI_URL, KEY),
        ("", "http://127.0.0.1:1/v1", None),
        ("http://127.0.0.1:1", "http://127.0.0.1:1/v1", KEY),
        ("http://127.0.0.1:1/v1", "http://127.0.0.1:2/v1", None),
        ("http://127.0.0.1:1/v1", OPENAI_URL, None),
    ],
)
async def test_a_workers_key_is_for_its_own_endpoint(key_on_a_worker, monkeypatch, own, named, key):
    monkeypatch.setenv("OPENAI_BASE_URL", own)
    assert await key_on_a_worker(named) == key


async def test_a_workers_wrong_setting_can_be_sent_to_the_client(key_on_a_worker, monkeypatch):
    monkeypatch.setenv("OPENAI_BASE_URL", "no URL")
    with pytest.raises(UsageError) as raised:
        await key_on_a_worker(OPENAI_URL)
    assert "On a worker: OPENAI_BASE_URL" in str(pickle.loads(pickle.dumps(raised.value)))
