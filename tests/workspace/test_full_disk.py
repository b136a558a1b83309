"""Burnish's own folders are on a disk that is full."""

import resource
import subprocess
import sys

import pytest

from burnish._service.store import ProposalStore

WRITE = """
import sys
from pathlib import Path
from burnish._core.errors import AnalysisError
from burnish._core.checksums import is_intact, write_with_checksum
from burnish._service.store import ProposalStore

disk, [large] = Path(sys.argv[1]), ProposalStore(Path(sys.argv[2])).pending()
try:
    ProposalStore(disk).add(large)
except AnalysisError as error:
    print(error)
try:
    write_with_checksum(disk / "a.jar", large.edits[0].after)
except OSError as error:
    print(error.strerror, is_intact(disk / "a.jar"), list(disk.iterdir()))
"""


@pytest.mark.skipif(sys.platform != "linux", reason="The small disk is one of bubblewrap's.")
def test_neither_half_a_proposal_nor_half_a_jar_is_left(root, tmp_path, proposal):
    size = resource.getpagesize()
    store = ProposalStore(tmp_path / "proposals")
    store.add(proposal(("A.java", None, b"x" * 2 * size)))
    mounted = ["bwrap", "--dev-bind", "/", "/", "--size", str(size), "--tmpfs", root]
    command = [*mounted, sys.executable, "-c", WRITE, root, store.folder]
    state, cache = subprocess.check_output(command, text=True).splitlines()
    assert "No space left on device. Make room there, or set XDG_STATE_HOME" in state
    assert cache == "No space left on device False []"
