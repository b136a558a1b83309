"""The watcher, on a real file system."""

import asyncio
import errno
import shutil
import sys

import pytest
from watchdog.events import EventsLostEvent

from burnish._service.live import watcher as watching


class Watched:
    def __init__(self, root):
        self.root = root
        self.seen = set()
        self._reports = asyncio.Queue()
        self.watcher = watching.Watcher(
            root, lambda folder: "target" in folder.split("/"), self._reports.put_nowait
        )

    def write(self, path):
        (self.root / path).parent.mkdir(parents=True, exist_ok=True)
        (self.root / path).write_text(path)

    async def until(self, *any_of):
        async with asyncio.timeout(60):
            while not self.seen.intersection(any_of):
                self.seen |= await self._reports.get()
        seen, self.seen = self.seen, set()
        return seen


@pytest.fixture
async def tree(tmp_path, monkeypatch):
    monkeypatch.setattr(watching, "POLL_SECONDS", 0.05)
    watched = Watched(tmp_path / "project")
    for path in ("pom.xml", "src/shop/A.java", "target/A.class", "src/target/B.class"):
        watched.write(path)
    yield watched
    await watched.watcher.close()


@pytest.fixture
def exhaust_watches(monkeypatch):
    """Lowering the real limit would hurt every other program on the machine."""
    if sys.platform != "linux":
        pytest.skip("Only inotify has this limit.")
    from watchdog.observers import inotify_c

    def refuse(*args, **kwargs):
        raise OSError(errno.ENOSPC, "inotify watch limit reached")

    return lambda: monkeypatch.setattr(inotify_c.InotifyFD, "add_callback", refuse)


async def test_an_atomic_save_names_its_file(tree):
    await tree.watcher.start()
    tree.write("src/shop/.A.tmp")
    (tree.root / "src/shop/.A.tmp").replace(tree.root / "src/shop/A.java")
    assert "src/shop/A.java" in await tree.until("src/shop/A.java")


async def test_reads_and_build_output_are_not_changes(tree):
    await tree.watcher.start()
    (tree.root / "src/shop/A.java").read_text()
    tree.write("target/A.class")
    tree.write("src/target/B.class")
    tree.write("src/Last.java")
    assert await tree.until("src/Last.java") == {"src/Last.java"}


async def test_a_folder_that_is_moved_away_is_reported(tree, tmp_path):
    await tree.watcher.start()
    shutil.move(tree.root / "src/shop", tmp_path / "elsewhere")
    assert await tree.until("src/shop") == {"src/shop"}


async def test_a_top_folder_that_comes_back_is_watched_again(tree):
    await tree.watcher.start()
    shutil.rmtree(tree.root / "src")
    await tree.until("src")
    tree.write("src/shop/A.java")
    await tree.until("src")
    tree.write("src/shop/B.java")
    # The folder is reported once more if the file came before the new watch.
    assert await tree.until("src/shop/B.java", "src")
    tree.write("src/shop/C.java")
    assert "src/shop/C.java" in await tree.until("src/shop/C.java")


@pytest.mark.parametrize("folder", [watching.EVERYTHING, "src"])
async def test_lost_events_have_their_folder_read_again(tree, folder):
    await tree.watcher.start()
    # As after an overflow of the kernel's queue. The emitter applies the filter of events.
    [emitter] = [
        each
        for each in tree.watcher._observer.emitters
        if each.watch.path == str(tree.root / folder)
    ]
    emitter.queue_event(EventsLostEvent(emitter.watch.path))
    assert await tree.until(folder) == {folder}


async def test_with_no_watches_to_start_with_it_polls(tree, exhaust_watches):
    exhaust_watches()
    await tree.watcher.start()
    tree.write("target/C.class")
    tree.write("src/shop/B.java")
    assert await tree.until("src/shop/B.java") == {"src/shop/B.java"}
    assert tree.watcher.is_polling


async def test_when_watches_run_out_later_it_rescans_and_polls(tree, exhaust_watches):
    await tree.watcher.start()
    exhaust_watches()
    tree.write("src/more/B.java")
    await tree.until(watching.EVERYTHING)
    tree.write("src/more/C.java")
    assert "src/more/C.java" in await tree.until("src/more/C.java")
