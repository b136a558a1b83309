from burnish._core.snapshot import Snapshot
from burnish._service import baselines as module
from burnish._service.baselines import Baselines

GREEN = Snapshot({}).with_texts({"A.java": "good", "B.java": "gone"})
NOW = Snapshot({}).with_texts({"A.java": "bad", "C.java": "new"})


def test_the_last_green_snapshot_outlives_the_process(tmp_path):
    Baselines(tmp_path, "key").save("green", NOW)
    Baselines(tmp_path, "key").save("green", GREEN)
    later = Baselines(tmp_path, "key")
    assert later.load("green", NOW).source("A.java").text == "good"
    assert later.load("green", NOW).digest == GREEN.digest
    assert later.load("compiled", NOW) is None


def test_two_processes_take_turns(tmp_path):
    editor, command = Baselines(tmp_path, "key"), Baselines(tmp_path, "key")
    for saver, snapshot in [(editor, GREEN), (command, NOW), (editor, GREEN), (editor, NOW)]:
        saver.save("green", snapshot)
        assert command.load("green", GREEN).digest == snapshot.digest


def test_a_damaged_file_is_made_again(tmp_path):
    baselines = Baselines(tmp_path, "key")
    baselines.save("green", GREEN)
    [file] = tmp_path.iterdir()
    file.write_bytes(b"not a database" * 100)
    assert baselines.load("green", NOW) is None
    baselines.save("green", GREEN)
    assert baselines.load("green", NOW).digest == GREEN.digest


def test_the_file_of_another_format_is_not_in_the_way(tmp_path, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(module, "_FORMAT_VERSION", 0)
        patch.setattr(module, "_SCHEMA", "CREATE TABLE files (other)")
        Baselines(tmp_path, "key").load("green", NOW)
    baselines = Baselines(tmp_path, "key")
    baselines.save("green", GREEN)
    assert baselines.load("green", NOW).digest == GREEN.digest
