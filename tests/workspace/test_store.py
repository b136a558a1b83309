import json

import pytest

from burnish._core.errors import UsageError
from burnish._service import store as store_module
from burnish._service.store import ProposalStore


@pytest.fixture
def store(tmp_path):
    return ProposalStore(tmp_path / "proposals")


def test_another_process_finds_the_same_bytes(store, proposal):
    first = proposal(("A.java", b"caf\xe9\r\n", b"\xef\xbb\xbf\x00"), id="b1")
    second = proposal(("B.java", None, b""), id="a2")
    store.add(first)
    store.add(second)
    assert ProposalStore(store.folder).pending() == [first, second]


def test_a_sentence_may_quote_an_unreadable_byte(store, proposal):
    store.add(proposal(id="a").model_copy(update={"title": "Ren\udce9"}))
    assert store.get("a").title == "Ren\ufffd"


def test_a_proposal_that_names_one_encoding_opens(store, proposal):
    store.add(proposal(id="a"))
    file = store.folder / "a.json"
    fields = json.loads(file.read_text())
    fields["proposal"]["encoding"] = "iso8859-1"
    file.write_text(json.dumps(fields))
    assert store.get("a").encoding.of("A.java") == "iso8859-1"


def test_the_start_of_an_id_will_do_if_it_is_unique(store, proposal):
    store.add(proposal(id="ab1"))
    store.add(proposal(id="ac2"))
    assert store.get("ab").id == "ab1"
    with pytest.raises(UsageError, match="could be ab1 or ac2"):
        store.get("a")


@pytest.mark.parametrize("given", ["zz", "", "../proposals/ab1", "*"])
def test_an_unknown_id_is_refused(store, proposal, given):
    store.add(proposal(id="ab1"))
    with pytest.raises(UsageError, match="No proposal"):
        store.get(given)


def test_a_newer_or_damaged_proposal_hides_no_other_and_is_left_alone(store, proposal):
    store.add(proposal(id="good"))
    (store.folder / "newer.json").write_text(json.dumps({"version": 2}))
    (store.folder / "damaged.json").write_text('{"version": 1, "prop')
    assert [each.id for each in store.pending()] == ["good"]
    with pytest.raises(UsageError, match="Upgrade Burnish"):
        store.get("newer")
    with pytest.raises(UsageError, match="burnish reject damaged"):
        store.get("damaged")


def test_past_the_limit_the_oldest_go(store, proposal, monkeypatch):
    monkeypatch.setattr(store_module, "MAX_PENDING", 2)
    for name in "cba":
        store.add(proposal(id=name))
    assert [each.id for each in store.pending()] == ["b", "a"]
