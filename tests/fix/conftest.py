import pytest

from burnish._actions.context import Context
from burnish._core.settings.checks import TestSettings
from tests.fix.till import FILES


@pytest.fixture(scope="package")
async def project(open_project):
    return await open_project(FILES, tests=TestSettings(timeout=12))


@pytest.fixture
def green(project):
    return project.snapshot


@pytest.fixture
def context(project):
    return Context(project.root, project.checker)
