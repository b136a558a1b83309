"""A user's first hour in real VS Code, from the packaged extension alone, in one sitting."""

import json
import sys

from playwright.async_api import expect

from tests.generate.roles import DESCRIPTION, RIGHT, undecided
from tests.support.model import KEY, ScriptedModel, edits, fenced
from tests.support.parcels import FILES, LABEL, PARCEL, PARCEL_TEST, line_of, write_parcels

DAYS_LINE = line_of(FILES[PARCEL], "return days")
FEE_LINE = line_of(FILES[PARCEL], "grams <= 1000")
# Ollama passes prompts for such a model on, so it counts as remote.
OLLAMA = {"/api/tags": {"models": [{"name": "coder"}]}}
REMOTE_MODEL = "coder-cloud"
UNWRITTEN = "throw new UnsupportedOperationException();"
STAMPS = f"""\
package post;

public class Stamps {{

    /** The value of this many stamps, at 85 cents each. */
    public int cents(int count) {{
        {UNWRITTEN}
    }}
}}
"""


async def test_from_the_first_diagnostic_to_a_pause(vscode, tmp_path):
    root = write_parcels(tmp_path / "parcels")
    write_other_compiler(root)
    with ScriptedModel("ready", routes=OLLAMA) as model:
        async with vscode(model, {"burnish.python": sys.executable}) as code:
            await code.load(root)
            await see_diagnostics(code)
            await set_up_a_model(code, model)
            await break_the_code(code)
            await fix_and_reject(code, model)
            await fix_accept_and_undo(code)
            await read_the_prompts(code)
            model.script = ["I have no tests to add."]
            await kill_a_mutant(code, root)
            await generate_tests_and_keep_some(code)
            await refine(code, root)
            await implement_a_stub(code, model, root)
            await generate_a_class_and_answer_a_question(code, model, root)
            await cancel_an_action(code, model)
            await pause(code)


def write_other_compiler(root):
    """A task that reports an error under the name that Red Hat's extension has for its own."""
    pattern = {"regexp": "^(.*):(\\d+):(.*)$", "file": 1, "line": 2, "message": 3}
    task = {
        "label": "other",
        "type": "shell",
        "command": f"echo {PARCEL}:{DAYS_LINE}:unresolved",
        "presentation": {"reveal": "never"},
        "problemMatcher": {"source": "Java", "fileLocation": "relative", "pattern": pattern},
    }
    (root / ".vscode").mkdir()
    (root / ".vscode" / "tasks.json").write_text(json.dumps({"version": "2.0.0", "tasks": [task]}))


async def see_diagnostics(code):
    await expect(code.toast("Installing Burnish")).to_be_visible()
    await code.open("Parcel.java", f"{FEE_LINE}:23")
    await code.settled("2 tests pass, mutation 50%")
    scores = "lines 80%, branches 33%, mutation 50%"
    await expect(code.page.locator(".codelens-decoration", has_text=scores)).to_be_visible()
    await code.run("Show or Focus Hover")
    await expect(code.page.locator(".monaco-hover:visible")).to_contain_text("Missed by")
    await code.run("Testing: Focus on Test Explorer View")
    await expect(code.sidebar.locator('[aria-label^="ParcelTest (Passed)"]')).to_be_visible()
    await code.open("Parcel.java")
    await expect(code.page.locator(".coverage-deco-miss").first).to_be_attached()


async def set_up_a_model(code, model):
    await code.run("Burnish: Set Up Model")
    await expect(code.picker).to_contain_text("Ollama: coder")
    await code.choose("Another URL")
    await code.answer("URL", model.url)
    await code.answer("name", REMOTE_MODEL)
    await code.answer("API key", KEY)
    await expect(code.toast(f"now uses {REMOTE_MODEL}")).to_be_visible()
    assert model.requests[0].headers["authorization"] == f"Bearer {KEY}"


async def break_the_code(code):
    await code.open("Parcel.java", f"{DAYS_LINE}:28")
    await code.page.keyboard.press("Backspace")
    await code.page.keyboard.insert_text("i")
    await code.page.keyboard.press("Escape")
    await code.settled("does not compile")
    await code.run("Problems: Focus on Problems View")
    await expect(code.panel).to_contain_text("cannot find symbol", ignore_case=True)


async def fix_and_reject(code, model):
    model.script = [edits((PARCEL, "return dais", "return days"))]
    await code.open("Parcel.java", f"{DAYS_LINE}:27")
    await code.quick_fix("Fix with Burnish")
    dialog = code.page.locator(".monaco-dialog-box")
    await expect(dialog).to_contain_text(f"{REMOTE_MODEL} at {model.url} will get the code")
    assert len(model.requests) == 1
    await dialog.get_by_role("button", name="Send").click()
    await expect(code.diff.locator(".line-insert").first).to_be_attached()
    await code.reject.click()
    await expect(code.diff).to_have_count(0)
    await expect(code.code("return dais")).to_be_visible()


async def fix_accept_and_undo(code):
    await code.lens("Fix with Burnish").click()
    await expect(code.sidebar).to_contain_text("1 model call")
    await code.accept.click()
    await expect(code.diff).to_have_count(0)
    await code.settled("2 tests pass")
    await expect(code.page.locator(".editor-instance .monaco-editor.focused")).to_be_visible()
    await code.page.keyboard.press("Control+z")
    await expect(code.code("return dais")).to_be_visible()
    await code.settled("does not compile")

    await code.run("Tasks: Run Task")
    await code.choose("other")
    await expect(code.panel).to_contain_text("unresolved")
    await expect(code.panel).not_to_contain_text("cannot find symbol", ignore_case=True)
    await code.open("Parcel.java")
    await code.page.keyboard.press("Control+Shift+z")
    await expect(code.code("return days")).to_be_visible()
    await code.page.keyboard.press("Control+s")


async def read_the_prompts(code):
    await code.run("Burnish: Show Prompts and Replies")
    await expect(code.panel).to_contain_text('"edits"')
    await code.run("View: Toggle Panel Visibility")


async def kill_a_mutant(code, root):
    await code.settled("2 tests pass, mutation 50%")
    await code.open("Parcel.java", f"{FEE_LINE}:23")
    await code.quick_fix("Kill this mutant")
    await expect(code.accept).to_be_visible()
    await code.page.keyboard.press("Control+Alt+Enter")
    await code.settled("3 tests pass, mutation 63%")
    assert "1000" in (root / PARCEL_TEST).read_text()


async def generate_tests_and_keep_some(code):
    await code.open("Parcel.java")
    await code.lens("Generate tests").click()
    await expect(code.accept).to_be_visible()
    await code.page.reload()
    await code.settled("3 tests pass")
    await code.run("Burnish: Review Proposal")
    await code.choose("verified")
    boxes = code.sidebar.get_by_role("checkbox")
    await expect(code.accept).to_be_visible()
    await boxes.first.click()
    offered = await boxes.count()
    await code.accept.click()
    await code.settled(f"{3 + offered - 1} tests pass")


async def refine(code, root):
    await code.open("Label.java")
    await code.lens("Refine this class").click()
    await expect(code.toast("Refining Label.java, in 30 calls at most")).to_be_visible()
    await expect(code.diff.locator(".line-delete").first).to_be_attached()
    await code.accept.click()
    await code.until(lambda: "unread" not in (root / LABEL).read_text())


async def implement_a_stub(code, model, root):
    written = STAMPS.replace(UNWRITTEN, "return count * 85;")
    model.script = [fenced(written)]
    path = (root / PARCEL).with_name("Stamps.java")
    path.write_text(STAMPS)
    # A search by name may not know of so new a file.
    await code.open(path)
    await code.lens("Implement this method").click()
    await expect(code.accept).to_be_visible()
    assert path.read_text() == STAMPS
    await code.accept.click()
    await code.until(lambda: path.read_text() == written)


async def generate_a_class_and_answer_a_question(code, model, root):
    model.script = [undecided()]
    await code.run("Burnish: Generate from Description")
    await code.answer("Describe", DESCRIPTION)
    await code.toast("passes(50)").get_by_role("button", name="returns true").click()
    await expect(code.sidebar).to_contain_text("You chose")
    await code.accept.click()
    path = (root / PARCEL).with_name("Grades.java")
    await code.until(lambda: path.exists() and RIGHT in path.read_text())


async def cancel_an_action(code, model):
    model.script = [ScriptedModel.HANG]
    model.asked.clear()
    await code.run("Burnish: Generate from Description")
    await code.answer("Describe", "A class that adds up stamps")
    await code.until(model.asked.is_set)
    progress = code.toast("Generating code")
    await progress.get_by_role("button", name="Cancel").click()
    await expect(progress).to_have_count(0)


async def pause(code):
    await code.status.click()
    await code.choose("Pause Checks")
    await code.settled("paused")
    await code.status.click()
    await code.choose("Resume Checks")
    await code.settled("tests pass")
