import re
import shlex
import tomllib

import pytest
from typer.main import get_command

from burnish._cli.main import app
from burnish._core.settings.layers import MAX_SETTINGS_BYTES
from burnish._core.settings.loading import VARIABLES
from burnish._core.settings.schema import Settings
from burnish._service import scanning
from burnish._service.store import MAX_PENDING
from scripts.reference import DOCS, current_pages

PAGES = [DOCS.parent / "README.md", *sorted(DOCS.glob("*.md"))]
MOST_WORDS = 18_000
COMMAND = re.compile(r"(?:^|^\$ |run: )(?:\w+=\S+ )*burnish (\w.*)", re.MULTILINE)


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), re.DOTALL | re.MULTILINE)


def prose(page):
    return re.sub(r"^```.*?^```", "", page.read_text(), flags=re.DOTALL | re.MULTILINE)


def anchors(page):
    """As GitHub makes them of the headings."""
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_the_references_are_those_of_the_code():
    for page, text in current_pages().items():
        assert page.read_text() == text, "Run scripts/reference.py"


def test_the_manual_stays_short():
    assert sum(len(page.read_text().split()) for page in PAGES) <= MOST_WORDS


def test_the_readme_leads_to_every_page():
    assert [page.name for page in PAGES[1:] if f"(docs/{page.name})" not in prose(PAGES[0])] == []


def test_the_stated_variables_and_limits_are_those_of_the_code():
    rows = [f"| `{name}` | `{'.'.join(setting)}` |" for name, setting in VARIABLES.items()]
    rows += [
        f"| Files in a project | {scanning.MAX_FILES:,} |",
        f"| Their total size | {scanning.MAX_TOTAL_BYTES >> 20:,} MB |",
        f"| Nesting of folders | {scanning.MAX_DEPTH} |",
        f"| A Java file | {scanning.MAX_SOURCE_BYTES >> 20} MB |",
        f"| Any other file | {scanning.MAX_FILE_BYTES >> 20} MB |",
        f"| A settings file | {MAX_SETTINGS_BYTES >> 10} KB |",
        f"| Pending proposals | {MAX_PENDING} |",
    ]
    page = (DOCS / "settings.md").read_text()
    assert [row for row in rows if row not in page] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_a_pages_commands_settings_and_links_exist(page):
    commands = get_command(app).commands
    for script in blocks(page, "(?:sh|console|yaml)"):
        for line in COMMAND.findall(script.replace("\\\n", "")):
            name, *words = shlex.split(line, comments=True)
            params = commands[name].params
            known = {option for each in params for option in (*each.opts, *each.secondary_opts)}
            assert {word for word in words if word.startswith("--")} <= known, line
    for text in blocks(page, "toml"):
        if "[[mutant]]" not in text and "[language" not in text:
            Settings.model_validate(tomllib.loads(text))
    for path, anchor in re.findall(r"\]\((?!\w+:)([^)#\s]*)#?([^)\s]*)", prose(page)):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors(target), f"{path}#{anchor}"
