"""Real VS Code in a browser, and the few gestures that the tests make in it."""

import importlib.util
import re
import shutil
from contextlib import asynccontextmanager
from pathlib import Path
from urllib.parse import quote

from playwright.async_api import async_playwright, expect

from tests.support.polling import eventually

EXTENSION = Path(__file__).resolve().parents[2] / "vscode-extension"
PASSWORD = "for-the-tests"
WAIT_MS = 240_000

_CHROMIUM = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]

expect.set_options(timeout=WAIT_MS)


def _script(name):
    spec = importlib.util.spec_from_file_location(name, EXTENSION / "scripts" / f"{name}.py")
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


serve = _script("open_editor").serve


@asynccontextmanager
async def browse(url):
    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(
            executable_path=shutil.which("chromium"), args=_CHROMIUM
        )
        try:
            page = await browser.new_page(viewport={"width": 1400, "height": 820})
            page.set_default_timeout(WAIT_MS)
            await page.request.post(f"{url}/login", form={"password": PASSWORD})
            yield Workbench(page, url)
        finally:
            await browser.close()


class Workbench:
    def __init__(self, page, url):
        self.page = page
        self.status = page.locator('.statusbar-item[id^="burnish."]')
        self.diff = page.locator(".monaco-diff-editor:visible")
        self.accept = page.locator('.editor-actions [aria-label^="Accept"]')
        self.reject = page.locator('.editor-actions [aria-label^="Reject"]')
        self.sidebar = page.locator(".part.sidebar")
        self.panel = page.locator(".part.panel")
        self.picker = page.locator(".quick-input-widget")
        self.dialog = page.locator(".monaco-dialog-box")
        self.proposals = page.frame_locator("iframe.webview").frame_locator("#active-frame")
        self.latest_view = page.locator("iframe.webview").last.content_frame.frame_locator(
            "#active-frame"
        )
        self._url = url

    async def load(self, project):
        kind = "folder" if project.is_dir() else "workspace"
        await self.page.goto(f"{self._url}/?{kind}={quote(str(project))}")
        await expect(self.page.locator(".statusbar-item").first).to_be_visible()

    async def run(self, title):
        await self.page.keyboard.press("F1")
        await self.picker.locator("input[type=text]").fill(f">{title}")
        await self.choose(title)

    async def choose(self, label):
        await self.picker.locator(".monaco-list-row", has_text=label).first.click()

    async def answer(self, prompt, text):
        await expect(self.picker).to_contain_text(prompt)
        await self.picker.locator(".quick-input-box input").fill(text)
        await self.page.keyboard.press("Enter")

    async def open(self, path, place="1:1"):
        name = Path(path).name
        await self.page.keyboard.press("F1")
        await self.picker.locator("input[type=text]").fill(f"{path}:{place}")
        await self.choose(re.compile(f"^{re.escape(name)}"))
        await expect(self.page.locator(".tab.active")).to_contain_text(name)
        await expect(self.page.locator(".editor-instance .monaco-editor.focused")).to_be_visible()

    async def quick_fix(self, title):
        await self.page.keyboard.press("Control+.")
        row = self.page.locator(".action-widget .monaco-list-row", has_text=title).first
        # The list ignores the mouse until that has moved.
        await row.hover(force=True)
        await row.click()

    def lens(self, title):
        return self.page.locator(".codelens-decoration a", has_text=_spaced(title)).first

    def code(self, text):
        return self.page.locator(".editor-instance .view-line", has_text=_spaced(text)).first

    def card(self, title):
        return self.proposals.get_by_role("article", name=title)

    def toast(self, text):
        return self.page.locator(".notification-toast", has_text=text)

    async def until(self, condition):
        """For what the page does not show."""
        await eventually(condition, WAIT_MS / 1000)

    async def settled(self, text):
        await expect(self.status.locator("a:not(:has(.codicon-sync))")).to_contain_text(text)


def _spaced(text):
    """The editor draws spaces as non-breaking ones."""
    return re.compile(r"\s".join(map(re.escape, text.split(" "))))
