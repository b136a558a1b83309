"""A checkout as Git for Windows makes it."""

import subprocess
from pathlib import Path

REPOSITORY = Path(__file__).parents[2]


def test_the_sandboxs_script_keeps_its_line_ends(tmp_path):
    command = ["git", "-c", "core.autocrlf=true", "checkout-index", f"--prefix={tmp_path}/"]
    subprocess.run([*command, "sandbox/build.sh"], cwd=REPOSITORY, check=True)
    assert b"\r" not in (tmp_path / "sandbox/build.sh").read_bytes()
