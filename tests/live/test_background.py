"""When a fix is prepared unasked, and what it may spend."""

import asyncio
from types import SimpleNamespace

from burnish._core.findings import Check, CheckResult, Finding
from burnish._core.settings.editor import EditorSettings
from burnish._core.settings.schema import Settings
from burnish._core.snapshot import Snapshot
from burnish._core.text import Span
from burnish._service.live import background

SPAN = Span(line=1, column=1, end_line=1, end_column=2)
ERROR = Finding(
    check=Check.COMPILE, code="x", severity="error", path="A.java", span=SPAN, message="Wrong."
)


async def asked_for(saves, monkeypatch, **settings):
    """The fixes that this many saves of a broken file start. Each makes all its calls."""
    monkeypatch.setattr(background, "_QUIET_SECONDS", 0)
    broken = CheckResult(status="failed", findings=(ERROR,))
    folder = SimpleNamespace(
        settings=EditorSettings(**settings),
        state="idle",
        workspace=SimpleNamespace(settings=Settings()),
        results=lambda: {Check.COMPILE: broken, Check.TESTS: CheckResult.skipped("Broken.")},
    )
    requests, started = [], []

    async def run(request, listener):
        requests.append(request)
        for _ in range(request.max_calls):
            listener.log("prompt", "")

    def start(work):
        started.append(asyncio.create_task(work))
        return started[-1]

    fixes = background.BackgroundFixes(folder, SimpleNamespace(start=start), run)
    for number in range(saves):
        saved = Snapshot({}).with_texts({"A.java": str(number)})
        folder.texts = SimpleNamespace(saved=saved, live=saved)
        fixes.update([])
        await asyncio.gather(*started)
    return requests


async def test_nothing_is_prepared_without_an_opt_in(monkeypatch):
    assert await asked_for(1, monkeypatch) == []


async def test_with_the_budget_spent_a_fix_gets_no_model(monkeypatch):
    requests = await asked_for(2, monkeypatch, background_fixes=True, background_calls=1)
    assert [(each.max_calls, each.no_model) for each in requests] == [(1, False), (0, True)]
