"""`cover` for a folder, a change and a shard, through one warm service."""

import asyncio

import pytest

from burnish._actions.cover.target import changed_target
from burnish._core.snapshot import Snapshot
from burnish._service.requests import AcceptRequest, CheckRequest, CoverClassesRequest, Listener
from burnish._service.service import Service
from tests.support.git import commit_all, git
from tests.support.projects import quick_pom, write_project

MAIN = "src/main/java/inn"
BILL, RATE = f"{MAIN}/Bill.java", f"{MAIN}/Rate.java"
PIT = """<plugin>
  <groupId>org.pitest</groupId><artifactId>pitest-maven</artifactId><version>1.30.2</version>
  <configuration><mutators><mutator>MATH</mutator></mutators></configuration>
</plugin>"""
FILES = {
    "pom.xml": quick_pom(plugins=PIT),
    # Its tests kill the mutants of Rate too, which must not make the proposal for that one void.
    BILL: """\
package inn;

public class Bill {
    public int tip(int price) {
        return price / 10;
    }

    public int total(int nights) {
        return new Rate().of(nights) + 5;
    }
}
""",
    RATE: "package inn;\n\npublic class Rate {\n    public int of(int n) { return n * 40; }\n}\n",
    f"{MAIN}/Guest.java": "package inn;\n\npublic interface Guest {}\n",
    "src/test/java/inn/BillTest.java": """\
package inn;

import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.api.Test;

class BillTest {
    @Test
    void tipsATenth() {
        assertEquals(2, new Bill().tip(20));
    }
}
""",
}


@pytest.fixture(scope="module")
async def warm(engine, tmp_path_factory):
    root = write_project(tmp_path_factory.mktemp("inn"), FILES)
    commit_all(root)
    async with Service(root, {"sandbox": {"engine": engine.name}}, runners=1) as service:
        yield service


@pytest.fixture
def service(warm):
    yield warm
    git(warm.root, "reset", "--quiet", "--hard")
    git(warm.root, "clean", "--quiet", "-fd")
    for proposal in warm.proposals():
        warm.reject(proposal.id)


async def covered(service, listener=None, **fields):
    return await service.act(CoverClassesRequest(no_model=True, **fields), listener or Listener())


async def test_an_interrupted_run_and_a_shard_add_up_to_proposals_that_are_all_accepted(service):
    steps = []
    listener = Listener(progress=steps.append, on_outcome=lambda _: running.cancel())
    running = asyncio.create_task(covered(service, listener, paths=("src",)))
    with pytest.raises(asyncio.CancelledError):
        await running

    (weakest,) = service.proposals()
    assert (weakest.subjects, weakest.verified) == ((RATE,), True)
    assert ("Rate", 0, 2) in {(step.title, step.done, step.total) for step in steps}

    (other,) = (await covered(service, shard=(1, 3))).proposals
    assert other.subjects == (BILL,)
    await service.accept(AcceptRequest(id=other.id))
    applied = await service.accept_each(None)

    assert ([each.id for each in applied.proposals], applied.refusals) == ([weakest.id], {})
    assert "already cover" in (await covered(service, paths=(MAIN,))).reason


async def test_since_a_commit_only_the_changed_code_gets_tests(service):
    assert (await covered(service, since="main")).reason == "No main class has changed since main."
    more = "    public int share(int total) {\n        return total / 2;\n    }\n}\n"
    (service.root / BILL).write_text(FILES[BILL].removesuffix("}\n") + more)

    (proposal,) = (await covered(service, since="main")).proposals

    tests = proposal.edits[0].after.decode()
    assert (".share(" in tests, ".total(" in tests) == (True, False)


async def test_a_run_stops_before_it_would_push_a_pending_proposal_out(service, monkeypatch):
    monkeypatch.setattr("burnish._service.covering.MAX_PENDING", 0)
    outcome = await covered(service)
    assert outcome.proposals == ()
    assert outcome.reason.endswith("run it again for the other 2.")


async def test_the_build_chooses_the_mutators_unless_a_setting_does(service):
    async def mutators():
        report = await service.check(CheckRequest(only={"mutation"}, paths=(RATE,)))
        return [row.mutator for row in report.mutants]

    assert await mutators() == ["MathMutator"]
    (service.root / "burnish.toml").write_text("check.mutators = ['RETURNS']")
    assert await mutators() == ["PrimitiveReturnsMutator"]


@pytest.mark.parametrize(
    ("old", "new", "lines"),
    [
        ("MOST = 3", "MOST = 2", [2, 3]),
        ("b() { return 1; }", "b() { check(); return 1; }", [4]),
        ("int b", "/* Soon. */ int b", []),
    ],
)
def test_a_change_is_of_its_members_and_of_those_that_read_a_changed_field(old, new, lines):
    now = "class A {\n  int MOST = 3;\n  int a() { return MOST; }\n  int b() { return 1; }\n}\n"
    snapshot = Snapshot({}).with_texts({"A.java": now})
    assert changed_target(snapshot, "A.java", now.replace(old, new)).lines == lines
