"""`burnish mcp`, through the TypeScript SDK's client."""

import asyncio
import json
import re
import shutil
import sys
from contextlib import asynccontextmanager
from pathlib import Path

from tests.editors.needs import need
from tests.support.cli import CHECKOUT, replace_in, tree
from tests.support.parcels import PARCEL, PARCEL_TEST

SDK = CHECKOUT / "vscode-extension/node_modules/@modelcontextprotocol/sdk"


class Client:
    def __init__(self, process):
        self._process = process
        self.steps = []

    async def read(self):
        return json.loads(await self._process.stdout.readline())

    async def send(self, name, arguments, cancel=False):
        call = {"name": name, "arguments": arguments, "cancel": cancel}
        self._process.stdin.write(f"{json.dumps(call)}\n".encode())
        answer = await self.read()
        self.steps += answer["steps"]
        assert len(json.dumps(answer["result"], ensure_ascii=False).encode()) < 8000
        return answer["result"]

    async def call(self, name, fails=False, **arguments):
        """As an agent does, it calls again until the work has finished."""
        while True:
            result = await self.send(name, arguments)
            (text,) = (part["text"] for part in result["content"])
            if not text.startswith("Not finished") or arguments.get("seconds") == 0:
                assert result.get("isError", False) == fails, text
                return text


@asynccontextmanager
async def connected(folder):
    node = need(SDK.exists() and shutil.which("node"), "Node and the extension's packages")
    command = [node, Path(__file__).with_name("client.mjs"), sys.executable, "-m", "burnish", "mcp"]
    pipe = asyncio.subprocess.PIPE
    process = await asyncio.create_subprocess_exec(*command, cwd=folder, stdin=pipe, stdout=pipe)
    try:
        yield Client(process)
    finally:
        process.stdin.close()
        await process.wait()


async def test_an_agent_changes_the_code_and_leaves_it_tested(root, engine):
    async with connected(root) as client:
        await list_the_tools(client)
        await give_bad_arguments(client, root)
        await cancel_and_check(client, root)
        await review_and_cover(client, root)
        await break_the_settings_and_the_build(client, root)


async def list_the_tools(client):
    tools = {tool["name"]: tool for tool in (await client.read())["tools"]}
    page = (CHECKOUT / "docs/agents.md").read_text()
    for name, tool in tools.items():
        arguments = tool["inputSchema"]["properties"].keys()
        own = ", ".join(
            f"`{one}`" for one in arguments if one not in ("project", "seconds", "skip")
        )
        assert f"| `{name}` | {own} |" in page
        assert "project" in arguments
        assert len(tool["description"]) < 2000
    assert {"check", "review", "cover"} < tools.keys()
    assert not tools["accept"]["annotations"]["readOnlyHint"]


async def give_bad_arguments(client, root):
    for name, arguments, expected in [
        ("cover", {"path": PARCEL}, "`cover` has no argument path. It takes paths, since"),
        ("check", {"only": ["lint"]}, "'compile', 'pmd', 'tests' or 'mutation'"),
        ("check", {"seconds": 50}, "less than or equal to 40"),
        ("check", {"project": "nowhere"}, "is not a folder"),
        ("check", {"paths": ["x" * 20_000]}, "^x{1000}"),
        ("check", {"paths": [str(root.parent)]}, "is outside the project"),
        ("review", {"base": "--output=x"}, "git knows no commit"),
        ("accept", {"id": "f00"}, "f00"),
    ]:
        assert re.search(expected, await client.call(name, fails=True, **arguments))


async def cancel_and_check(client, root):
    quick = {"only": ["compile", "tests"]}
    assert "thrown" in await client.send("check", quick, cancel=True)

    replace_in(root / PARCEL, "? 490", "? 491")
    assert (await client.call("check", seconds=0, **quick)).startswith("Not finished")
    replace_in(root / PARCEL, "? 491", "? 492")
    failed = await client.call("check", **quick)

    assert failed.startswith("The check failed, with 1 finding.")
    assert re.search(f"{PARCEL_TEST}:11: .*490.*492", failed)
    assert any(step["message"] != "Starting" for step in client.steps)
    replace_in(root / PARCEL, "? 492", "? 490")


async def review_and_cover(client, root):
    replace_in(root / PARCEL, "abroad ? 6 : 2", "abroad ? 6 : 3")
    before = tree(root)

    review = await client.call("review", project=str(root))
    assert review.startswith("The review failed")
    assert re.search(r"\n\n\S+:13: .*days\(false\)` returned 2 and now returns 3", review)

    (name,) = re.findall(r"^(\w+): .*\(verified\)", await client.call("cover", since="main"), re.M)
    assert re.search(rf"{name}: .*\(verified\)", await client.call("proposals"))
    replace_in(root / PARCEL, "6 : 3", "6 : 4")
    assert "(to be verified again)" in await client.call("proposals")
    replace_in(root / PARCEL, "6 : 4", "6 : 3")
    assert re.search(r"^\+.*days\(false\)", await client.call("proposals", id=name), re.M)
    assert tree(root) == before

    assert PARCEL_TEST in await client.call("accept", id=name)
    assert "days(false)" in (root / PARCEL_TEST).read_text()
    assert (await client.call("proposals")).startswith("0 proposals")
    assert (await client.call("review")).startswith("The review passed")


async def break_the_settings_and_the_build(client, root):
    """The editor goes on with the last good ones. Here that would be a stale answer."""
    (root / "burnish.toml").write_text("[tests")
    assert "burnish.toml" in await client.call("check", fails=True)
    (root / "burnish.toml").unlink()
    replace_in(root / "pom.xml", "</project>", "")
    assert "pom.xml" in await client.call("check", fails=True)
