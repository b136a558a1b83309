import subprocess

import pytest

from tests.support.cli import burnish, copy_shop, replace_in, tree
from tests.support.model import KEY, ScriptedModel, Status, fenced
from tests.support.projects import ASK_THE_MODEL

LOYALTY = "src/main/java/shop/Loyalty.java"
RIGHT, WRONG = "points * 2", "points * 3"


@pytest.fixture(scope="module")
def broken(tmp_path_factory):
    shop = copy_shop(tmp_path_factory.mktemp("proposals"), "Loyalty", "Tier")
    file = shop / LOYALTY
    file.write_bytes(file.read_bytes().replace(b"\n", b"\r\n"))
    replace_in(file, RIGHT, WRONG)
    (shop / "burnish.toml").write_text(ASK_THE_MODEL)
    return shop


@pytest.fixture
def shop(broken, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path))
    before = tree(broken)
    yield broken
    for file, data in before.items():
        file.write_bytes(data)


def fix(shop, *arguments, reply=None):
    mended = (shop / LOYALTY).read_text(encoding="utf-8").replace(WRONG, RIGHT)
    with ScriptedModel(reply or fenced(mended)) as model:
        return burnish("fix", LOYALTY, *arguments, cwd=shop, env=model.environment)


def propose(shop):
    done = fix(shop, "--format", "json")
    assert (done.code, done.json["model_calls"], done.json["reason"]) == (0, 1, None)
    [proposal] = done.json["proposals"]
    assert proposal["verified"]
    return proposal


def pending(shop):
    return burnish("proposals", "--format", "json", cwd=shop).json["proposals"]


def mended(shop):
    return (shop / LOYALTY).read_bytes().replace(WRONG.encode(), RIGHT.encode())


def test_a_fix_changes_nothing_until_it_is_accepted(shop):
    before, expected = tree(shop), mended(shop)
    proposal = propose(shop)
    assert tree(shop) == before
    assert pending(shop) == [proposal]
    assert burnish("accept", proposal["id"][:4], cwd=shop).code == 0
    assert tree(shop) == {**before, shop / LOYALTY: expected}
    assert pending(shop) == []


def test_the_text_is_a_patch_and_a_rejected_proposal_is_gone(shop):
    expected = mended(shop)
    text = fix(shop).stdout
    [proposal] = pending(shop)
    assert f"burnish accept {proposal['id']}" in text
    coloured = burnish(
        "proposals",
        proposal["id"],
        cwd=shop,
        env={"FORCE_COLOR": 1, "TERM": "xterm", "NO_COLOR": None},
    )
    assert "\x1b[32m+        return tier" in coloured.stdout
    assert burnish("reject", proposal["id"], cwd=shop).code == 0
    assert pending(shop) == []
    subprocess.run(
        ["git", "apply", "--whitespace=nowarn"], input=text.encode(), cwd=shop, check=True
    )
    assert (shop / LOYALTY).read_bytes() == expected


def test_a_stale_proposal_is_refused_or_merged_and_verified_again(shop):
    proposal = propose(shop)
    test = shop / "src/test/java/shop/LoyaltyTest.java"
    for file, old, new, label in [
        (shop / LOYALTY, WRONG, "points * 4", "out of date"),
        (test, "(24,", "(48,", "to be verified again"),
    ]:
        replace_in(file, old, new)
        before = tree(shop)
        assert f"({label})" in burnish("proposals", cwd=shop).stdout
        assert burnish("accept", proposal["id"], cwd=shop).code == 1
        assert tree(shop) == before
        replace_in(file, new, old)
    replace_in(shop / LOYALTY, "package shop;", "// Mine.\r\npackage shop;")
    expected = mended(shop)
    assert pending(shop)[0]["state"] == "outdated"
    assert burnish("accept", proposal["id"], cwd=shop).code == 0
    assert (shop / LOYALTY).read_bytes() == expected


@pytest.mark.parametrize(
    ("reply", "arguments", "said"),
    [
        (Status(401, {"error": {"message": f"Bad key {KEY}"}}), [], "key"),
        ("I cannot help with that.", ["--max-calls", "1"], "is spent. Raise --max-calls"),
        (Status(500), ["--no-model"], "model"),
    ],
)
def test_with_no_verified_proposal_the_reason_is_given(shop, reply, arguments, said):
    before = tree(shop)
    done = fix(shop, "--apply", "--format", "json", *arguments, reply=reply)
    assert (done.code, done.json["proposals"]) == (1, [])
    assert said in done.json["reason"]
    assert KEY not in done.stdout + done.stderr
    assert tree(shop) == before
