"""What the extension does when it may not run, or cannot."""

import json
import sys
from pathlib import Path

import psutil
from playwright.async_api import expect

from tests.support.model import ScriptedModel
from tests.support.parcels import write_parcels
from tests.support.processes import those

BURNISH = str(Path(sys.executable).with_name("burnish"))


def servers():
    def is_server(child):
        return child.name() == "burnish" and "node" in psutil.Process(child.ppid()).exe()

    return those(psutil.Process().children(recursive=True), is_server)


async def test_trust_a_missing_python_and_a_server_that_keeps_stopping(vscode, tmp_path):
    root = write_parcels(tmp_path / "parcels")
    # The project names a program of its own, which would leave a mark.
    program, mark = root / "program", tmp_path / "mark"
    program.write_text(f"#!/bin/sh\ntouch '{mark}'\n")
    program.chmod(0o755)
    (root / ".vscode").mkdir()
    chosen = {"burnish.server": str(program), "burnish.python": str(program)}
    (root / ".vscode" / "settings.json").write_text(json.dumps(chosen))
    settings = {
        "burnish.python": "no-such-python",
        "security.workspace.trust.startupPrompt": "never",
    }

    with ScriptedModel() as model:
        async with vscode(model, settings, trusted=False) as code:
            await code.load(root)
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

            machine = tmp_path / "vscode" / "data" / "Machine" / "settings.json"
            machine.write_text(json.dumps({"burnish.server": BURNISH}))
            for _ in range(3):
                await code.until(servers)
                [server] = servers()
                await code.run("Burnish: Pause Checks")
                await expect(code.status).to_contain_text("paused")
                server.kill()
                await code.until(lambda server=server: not server.is_running())
            await expect(code.toast("stopped 3 times")).to_contain_text("Try Again")
            assert servers() == []
    assert not mark.exists()
