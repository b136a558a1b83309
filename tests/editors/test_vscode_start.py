"""Two folders in VS Code, from before they are trusted to a server that keeps stopping.

Checks are paused early on and the proposals are put into the store, so JVMs run only for a review.
"""

import json
import re
import sys
from pathlib import Path

import psutil
from playwright.async_api import expect

from burnish._core.proposals import Edit, Evidence, Measures, Proposal
from burnish._service.workspace import Workspace
from tests.support.git import commit_all
from tests.support.model import ScriptedModel
from tests.support.parcels import FILES, PARCEL, line_of, write_parcels
from tests.support.processes import those

BURNISH = str(Path(sys.executable).with_name("burnish"))
LEGIBILITY = (Path(__file__).parent / "legibility.js").read_text()
THEMES = {
    "Light 2026": "vscode-light",
    "Light High Contrast": "vscode-high-contrast-light",
    "Dark High Contrast": "vscode-high-contrast",
    "Dark 2026": "vscode-dark",
}
MARKUP = '<img src=x onerror="document.body.remove()"> [run](command:burnish.accept) &amp;'
LONG_TEST = "post.ParcelTest#feeCentsReturns790WhenGramsIs1001AndThereIsNoPlaceToBreak" + "x" * 40
STAMP = "src/main/java/post/Stamp.java"
STAMPED = {PARCEL: FILES[PARCEL].replace("490 :", "Stamp.CENTS :"), STAMP: "class Stamp {}\n"}
LIGHTER = {PARCEL: STAMPED[PARCEL].replace("20000", "15000")}


def servers():
    def is_server(child):
        return child.name() == "burnish" and "node" in psutil.Process(child.ppid()).exe()

    return those(psutil.Process().children(recursive=True), is_server)


async def test_from_an_untrusted_workspace_to_a_crashing_server(vscode, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / "state"))
    roots = [write_parcels(tmp_path / name) for name in ("north", "south")]
    # The project names a program of its own, which would leave a mark.
    program, mark = tmp_path / "program", tmp_path / "mark"
    program.write_text(f"#!/bin/sh\ntouch '{mark}'\n")
    program.chmod(0o755)
    workspace = {
        "folders": [{"path": root.name} for root in roots],
        "settings": {"burnish.server": str(program), "burnish.python": str(program)},
    }
    (tmp_path / "both.code-workspace").write_text(json.dumps(workspace))
    settings = {
        "burnish.python": "no-such-python",
        "security.workspace.trust.startupPrompt": "never",
        "chat.disableAIFeatures": False,
    }

    with ScriptedModel() as model:
        async with vscode(model, settings, trusted=False) as code:
            await code.load(tmp_path / "both.code-workspace")
            await trust_and_find_no_python(code)
            machine = tmp_path / "vscode" / "data" / "Machine" / "settings.json"
            machine.write_text(json.dumps({"burnish.server": BURNISH}))
            await code.until(servers)
            await code.run("Burnish: Pause Checks")
            await code.settled("paused")
            stores = [await store_two_proposals(root) for root in roots]
            await read_a_card_in_each_theme(code, tmp_path)
            await accept_in_order_in_the_second_folder(code, roots, stores)
            await review_a_change(code, roots[0])
            await crash_three_times(code)
            await start_the_mcp_server(code, roots[0])
    assert not mark.exists()


async def store_two_proposals(root):
    """The first spans two files, and the second builds on it. Their ids are alike in each root."""
    async with Workspace(root) as workspace:
        start = workspace.saved

    def proposal(name, base, texts, **fields):
        old = {path: base.files[path].data for path in texts if path in base.files}
        edits = [Edit(path=p, before=old.get(p), after=text.encode()) for p, text in texts.items()]
        fields = {"kind": "repair", "verified": True, "evidence": Evidence(), **fields}
        title = f"{name} in {root.name}"
        return Proposal(id=name, title=title, edits=edits, snapshot=base.digest, **fields)

    evidence = Evidence(
        shown=("It compiles.", "`weighs` fails if `>` becomes `>=` on line 19."),
        not_shown=(f"No test covers {MARKUP}.",),
        before=Measures(errors=0, mutation_score=0.5),
        after=Measures(errors=0, mutation_score=0.625, mutation_of="Parcel"),
    )
    first = proposal(
        "Stamp",
        start,
        STAMPED,
        verified=False,
        early=True,
        evidence=evidence,
        cautions=(f"`fee({MARKUP})` returns 490 before the change, and 0 after it.",),
        new_tests=("post.ParcelTest#weighs", LONG_TEST),
        rests_on={evidence.shown[1]: ("post.ParcelTest#weighs",)},
    )
    workspace.store.add(first)
    workspace.store.add(
        proposal("Lighten", start.with_texts(STAMPED), LIGHTER, depends_on=["Stamp"])
    )
    return workspace.store


async def trust_and_find_no_python(code):
    await code.open("Parcel.java")
    await expect(code.page.locator(".statusbar")).to_contain_text("Restricted Mode")
    await expect(code.status).to_have_count(0)
    await code.run("Workspaces: Manage Workspace Trust")
    await (
        code.page.get_by_role("button", name="Trust", exact=False)
        .filter(has_text="Trust", has_not_text="Restricted")
        .first.click()
    )
    await expect(code.toast("needs Python 3.11")).to_contain_text("Choose Python")
    await expect(code.status).to_contain_text("blocked")
    # A webview that is opened under a modal editor is removed with it.
    await code.page.get_by_role("button", name="Close Modal Editor").click()
    await expect(code.page.locator(".workspace-trust-editor")).to_have_count(0)


async def read_a_card_in_each_theme(code, folder):
    await code.run("Burnish: Focus on Proposals View")
    card = code.card("Stamp in north")
    await expect(card).to_contain_text("early, not yet verified, with a caution")
    await expect(card).to_contain_text("It changes 1 line of Parcel.java and creates Stamp.java.")
    await expect(card.locator(".caution code")).to_have_text(f"fee({MARKUP})")
    await expect(card.locator(".unverified")).to_contain_text(MARKUP)
    await expect(card.locator("img, a")).to_have_count(0)
    await expect(card.locator("tr:visible")).to_have_text(["Mutation score in Parcel 50% → 63%"])
    await expect(card.get_by_role("checkbox").first).to_have_accessible_name(
        re.compile("weighs +fails if > becomes >= on line 19")
    )
    await card.locator("summary").press("Enter")
    await expect(card.get_by_text("It compiles.")).to_be_visible()
    for name, kind in THEMES.items():
        await code.run("Preferences: Color Theme")
        await code.picker.get_by_placeholder("Select Color Theme").fill(name)
        await code.choose(name)
        await expect(code.proposals.locator("body")).to_have_attribute(
            "data-vscode-theme-kind", kind
        )
        await code.sidebar.screenshot(path=folder / f"{kind}.png")
        assert await code.proposals.locator("main").evaluate(LEGIBILITY) == [], name


async def accept_in_order_in_the_second_folder(code, roots, stores):
    north, south = roots
    second = code.card("Lighten in south")
    await second.get_by_role("button").click()
    await expect(second).to_contain_text('It builds on "Stamp in south". Accept that first.')
    await expect(second.get_by_role("button", name="Accept")).to_be_disabled()

    await code.card("Stamp in south").get_by_role("button").click()
    await expect(code.page.locator(".multiDiffEntry")).to_have_count(2)
    await code.accept.click()
    await code.until(lambda: all((south / path).exists() for path in STAMPED))
    await code.until(lambda: {path: (south / path).read_text() for path in STAMPED} == STAMPED)
    await second.get_by_role("button").first.click()
    await expect(second.locator(".verdict")).to_have_text("verified")
    await second.get_by_role("button", name="Accept").press("Enter")
    await code.until(lambda: (south / PARCEL).read_text() == LIGHTER[PARCEL])

    await code.card("Stamp in north").get_by_role("button", name="Reject").click()
    await expect(code.proposals.locator("main")).to_contain_text("Verified changes wait here")
    assert [store.pending() for store in stores] == [[], []]
    assert (north / PARCEL).read_text() == FILES[PARCEL]


async def review_a_change(code, root):
    commit_all(root)
    (root / PARCEL).write_text(FILES[PARCEL].replace("790;", "990;"))
    await code.run("View: Close All Editors")
    await code.run("Burnish: Review My Changes")
    report = code.latest_view.get_by_role("article", name="Review of your changes")
    await expect(report.locator(".verdict")).to_have_text("needs attention")
    await expect(report).to_contain_text("returned 790 and now returns 990. No test notices.")
    await expect(report.get_by_text("Keep it: add a test")).to_be_visible()
    await report.get_by_text(f"Parcel.java:{line_of(FILES[PARCEL], '790;')}").first.click()
    await expect(code.code("490 : 990")).to_be_visible()


async def start_the_mcp_server(code, root):
    await code.run("MCP: List Servers")
    await code.choose("Burnish")
    await code.choose("Start Server")
    await code.until(servers)
    [server] = servers()
    assert (server.cmdline()[-2:], server.cwd()) == ([BURNISH, "mcp"], str(root))


async def crash_three_times(code):
    for _ in range(3):
        await code.until(servers)
        [server] = servers()
        await code.run("Notifications: Clear All Notifications")
        await code.run("Burnish: Check Again")
        await expect(code.toast("Checks are paused, so nothing ran")).to_be_visible()
        server.kill()
        await code.until(lambda server=server: not server.is_running())
    await expect(code.toast("stopped 3 times")).to_contain_text("Try Again")
    assert servers() == []
