"""Edits generated projects, and counts where Burnish's settled results are not the build's.

    python benchmarks/agreement.py --projects 200 --edits 5

It prints each disagreement, then the totals as JSON, and exits with 1 if there was any.
"""

import argparse
import asyncio
import json
import sys
import tempfile
from collections import Counter
from contextlib import AsyncExitStack
from pathlib import Path
from types import SimpleNamespace

from burnish._checks.mutation import stages
from burnish._service.workspace import Workspace

sys.path.insert(0, str(Path(__file__).parents[1]))
from tests.agreement.comparison import compare, pom_for, states_of
from tests.support.projects import write_project

PROJECTS_A_BUILD = 10


async def measure(seeds: range, edits: int, jvm_per_mutant: bool, scratch: Path) -> Counter[str]:
    totals: Counter[str] = Counter(disagreements=0)
    async with AsyncExitStack() as stack:
        projects = {}
        for order in ("alphabetical", "reversealphabetical"):
            root = write_project(scratch / order, {"pom.xml": pom_for(order)})
            workspace = await stack.enter_async_context(Workspace(root))
            checker = await workspace.checker()
            projects[order] = SimpleNamespace(checker=checker, snapshot=workspace.saved)
        classpath = checker.model.modules[0].tests.classpath

        async def project_for(order: str) -> SimpleNamespace:
            return projects[order]

        for start in range(0, len(seeds), PROJECTS_A_BUILD):
            some = seeds[start : start + PROJECTS_A_BUILD]
            states = [state for seed in some for state in await states_of(seed, edits, project_for)]
            with tempfile.TemporaryDirectory() as folder:
                found = compare(states, Path(folder), classpath, jvm_per_mutant=jvm_per_mutant)
            totals.update(found.counts, projects=len(some), disagreements=len(found.disagreements))
            print(*found.disagreements, f"Up to seed {some[-1]}", sep="\n", file=sys.stderr)
    return totals


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--projects", type=int, default=200)
    parser.add_argument("--edits", type=int, default=5)
    parser.add_argument("--first-seed", type=int, default=0)
    parser.add_argument(
        "--jvm-per-mutant",
        action="store_true",
        help="give each mutant's plain run a new JVM, not only a new class loader",
    )
    parser.add_argument(
        "--share", action="store_true", help="let survivors share a run, as if all tests were slow"
    )
    options = parser.parse_args()
    if options.share:
        stages.second_sample = lambda *_: []
    seeds = range(options.first_seed, options.first_seed + options.projects)
    with tempfile.TemporaryDirectory() as scratch:
        totals = asyncio.run(measure(seeds, options.edits, options.jvm_per_mutant, Path(scratch)))
    print(json.dumps(totals))
    sys.exit(bool(totals["disagreements"]))


if __name__ == "__main__":
    main()
