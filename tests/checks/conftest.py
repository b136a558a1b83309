import pytest

from burnish._checks.testing.messages import RunTests
from burnish._core.settings.checks import TestSettings
from burnish._sandbox.channel import Jvm


@pytest.fixture(scope="session")
async def empty(open_project):
    """One warm checker for every test that only needs other sources."""
    return await open_project({}, tests=TestSettings(timeout=6))


@pytest.fixture(scope="session")
def sources(empty):
    """A snapshot from class names and their code. Names that end in `Test` are tests."""

    def sources(base=empty.snapshot, **classes):
        junit = "import org.junit.jupiter.api.*; import static org.junit.jupiter.api.Assertions.*; "
        texts, deleted = {}, {}
        for name, code in classes.items():
            is_test = name.endswith(("Test", "IT"))
            path = f"src/{'test' if is_test else 'main'}/java/{name}.java"
            if code is None:
                deleted[path] = None
            else:
                texts[path] = junit + code if is_test else code
        return base.with_files(deleted).with_texts(texts)

    return sources


@pytest.fixture(scope="session")
def checker(empty):
    return empty.checker


@pytest.fixture(scope="session")
def tested(checker):
    """The early answer, from a selection of the tests."""

    async def tested(snapshot, **options):
        compilation = await checker.compile(snapshot)
        assert compilation.ok, compilation.result.findings
        return await checker.early_tests(compilation, **options)

    return tested


@pytest.fixture(scope="session")
def settled(checker):
    async def settled(snapshot):
        compilation = await checker.compile(snapshot)
        assert compilation.ok, compilation.result.findings
        return await checker.tests(compilation)

    return settled


@pytest.fixture
def new_loaders(monkeypatch):
    """For each run of tests, whether it had a new loader."""
    built, call = [], Jvm.call

    async def watched(self, request, **options):
        result = await call(self, request, **options)
        if isinstance(request, RunTests):
            built.append(not result.was_reused)
        return result

    monkeypatch.setattr(Jvm, "call", watched)
    return built
