"""A new Maven project from a description."""

import re
from collections.abc import Mapping

from burnish._actions.context import Context
from burnish._actions.generate.java.actions import generate
from burnish._actions.generate.options import Options
from burnish._build.standalone import standalone_pom
from burnish._checks.standalone import standalone_checker
from burnish._core.encodings import unicode_text
from burnish._core.errors import UsageError
from burnish._core.progress import Progress
from burnish._core.proposals import Outcome
from burnish._core.settings.schema import Settings
from burnish._core.snapshot import Snapshot
from burnish._llm.model import Model
from burnish._syntax.source import parse

_OTHER_LIBRARY = re.compile(
    r"org\.(junit\.(?!jupiter|platform)|testng|assertj|mockito|hamcrest)|junit\.|com\.google\."
)


def require_usable_tests(tests: Mapping[str, bytes]) -> None:
    for name, data in tests.items():
        for entry in parse(unicode_text(data)).imports:
            if _OTHER_LIBRARY.match(entry.name):
                raise UsageError(
                    f"{name} imports {entry.name}, and a new project has only JUnit 5.",
                    "Run the command without --out, in a project that has that library.",
                )


async def propose_project(
    name: str,
    description: str,
    tests: Mapping[str, bytes],
    options: Options,
    model: Model,
    settings: Settings,
    progress: Progress,
) -> tuple[Snapshot, Outcome]:
    """The empty project, and what is proposed for it."""
    empty = Snapshot({}).with_texts({"pom.xml": standalone_pom(name), ".gitignore": "target/\n"})
    as_utf8 = {name: unicode_text(data).encode() for name, data in tests.items()}
    async with standalone_checker(settings, progress) as checker:
        context = Context(checker.root, checker, model, settings=settings.loops, progress=progress)
        return empty, await generate(context, empty, description, options, tests=as_utf8)
