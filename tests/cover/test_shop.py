"""`cover` with no model on the example, with `mvn pitest` as the judge."""

from burnish._actions.context import Context
from burnish._actions.cover.action import cover
from tests.cover.post import accepted
from tests.support.maven import detected_share, pit_verdicts
from tests.support.projects import EXAMPLE, read_project, write_project

GOALS = {"Cart": 0.9, "Discounts": 0.9, "Loyalty": 0.9, "Shipping": 0.9, "CheckoutService": 0.8}


async def test_the_search_alone_reaches_the_goal_for_each_class(open_project, tmp_path):
    shop = await open_project(read_project(EXAMPLE))
    snapshot, claimed = shop.snapshot, {}
    for name in GOALS:
        path = f"src/main/java/shop/{name}.java"
        (proposal,) = (await cover(Context(shop.root, shop.checker), snapshot, path)).proposals
        snapshot = accepted(snapshot, proposal)
        claimed[name] = proposal.evidence.after.mutation_score

    write_project(tmp_path, {path: blob.data for path, blob in snapshot.files.items()})
    verdicts = pit_verdicts(tmp_path, "shop.*")

    for name, goal in GOALS.items():
        own = {key: verdict for key, verdict in verdicts.items() if key[0] == f"shop.{name}"}
        assert round(detected_share(own), 4) >= claimed[name] >= goal, name
