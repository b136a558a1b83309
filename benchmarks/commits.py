"""Offers the verifier real commits that keep behaviour, each as a clean-up of its parent.

Each line of the list is a commit. A second commit on the line lends its build files to both sides,
so that commits can share one description of the build. Those build files run on this machine.

Run commits-jsoup.txt with `--early --without '**/Fuzz*.java' '**/ProxyTest.java'
'src/test/java11/**'`, and commits-gson.txt with `--early --module gson --without
'**/EnumWithObfuscatedTest.java'`.
"""

import argparse
import asyncio
import io
import subprocess
import sys
import tarfile
import tempfile
from itertools import groupby
from pathlib import Path

from burnish._build.describe import describe
from burnish._build.patterns import below, matches
from burnish._checks.checker import Checker
from burnish._core.errors import BurnishError
from burnish._core.settings.loading import load_settings
from burnish._core.snapshot import Snapshot
from burnish._sandbox.engines import choose_engine
from burnish._verify.claim import Claim
from burnish._verify.context import VerifierContext
from burnish._verify.judge import judge

TARGET_VERIFIED = 0.95


def files_at(arguments: argparse.Namespace, commit: str) -> dict[str, bytes]:
    command = ["git", "-C", arguments.repository, "archive", "--end-of-options", commit]
    archive = subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout
    with tarfile.open(fileobj=io.BytesIO(archive)) as tar:
        return {
            member.name: content.read()
            for member in tar
            if member.isfile() and not matches(member.name, arguments.without)
            if (content := tar.extractfile(member))
        }


def snapshot_of(module: str, build: dict[str, bytes], sources: dict[str, bytes]) -> Snapshot:
    files = {
        name: content
        for tree in (build, sources)
        for path, content in tree.items()
        if (name := below(module, path)) and name.startswith("src/") == (tree is sources)
    }
    return Snapshot({}).with_files(files)


async def refusals_with(
    arguments: argparse.Namespace, build_commit: str, commits: list[str], folder: Path
) -> list[str]:
    """For each commit, why it was not verified, or nothing."""
    build = files_at(arguments, build_commit)
    for path, content in build.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_bytes(content)
    root = folder / arguments.module
    model = await describe(root, snapshot_of(arguments.module, build, dict(build)))
    engine = await choose_engine(load_settings(None).sandbox)
    refusals = []
    async with Checker(root, model, engine, runners=1) as checker:
        for commit in commits:
            before, after = (
                Snapshot(
                    snapshot_of(arguments.module, build, files_at(arguments, each)).files,
                    model.encoding,
                )
                for each in (f"{commit}^", commit)
            )
            context = VerifierContext(root, checker)
            try:
                claim = Claim("clean-up")
                verdict = await judge(context, before, after, claim, settle=not arguments.early)
                refusals.append(" ".join(verdict.refusals))
            except BurnishError as error:
                refusals.append(str(error))
            print(f"{commit:10} {refusals[-1] or 'verified'}", flush=True)
    return refusals


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repository", type=Path, help="a git repository")
    parser.add_argument("commits", type=Path, help="the list of commits")
    parser.add_argument("--module", default="", help="the folder to take as the project")
    parser.add_argument(
        "--without", nargs="+", default=[], metavar="PATTERN", help="files to leave out"
    )
    parser.add_argument("--early", action="store_true", help="stop at the early verdict")
    arguments = parser.parse_args()
    refusals = []
    try:
        lines = [
            line.split() for line in arguments.commits.read_text().splitlines() if line.strip()
        ]
        if not lines:
            parser.error("the list has no commit")
        for build_commit, group in groupby(lines, key=lambda line: line[-1]):
            with tempfile.TemporaryDirectory() as folder:
                commits = [line[0] for line in group]
                refusals += asyncio.run(
                    refusals_with(arguments, build_commit, commits, Path(folder))
                )
    except (BurnishError, OSError, subprocess.CalledProcessError) as error:
        print(error, file=sys.stderr)
        return 2
    verified = refusals.count("")
    print(f"Verified: {verified} of {len(refusals)} ({verified / len(refusals):.1%})")
    return 0 if verified >= TARGET_VERIFIED * len(refusals) else 1


if __name__ == "__main__":
    sys.exit(main())
