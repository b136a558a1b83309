"""The tools. Their docstrings and descriptions are what the agent reads."""

from contextlib import AsyncExitStack
from itertools import count
from pathlib import Path
from typing import Annotated, Any, TypeVar

from mcp.server.mcpserver import Context
from pydantic import Field

from burnish._core.errors import UsageError
from burnish._core.findings import Check
from burnish._core.progress import Step
from burnish._service.agents import replies
from burnish._service.agents.jobs import Wait
from burnish._service.agents.service import AgentService
from burnish._service.paths import project_path
from burnish._service.requests import (
    AcceptRequest,
    CheckRequest,
    CoverClassesRequest,
    ReviewRequest,
)

# The rest of the promised 45 s is for a last look at the disk.
MAX_SECONDS = 40

_T = TypeVar("_T")
_Project = Annotated[
    str | None, Field(description="The folder with the build file. Default: the working folder.")
]
_Paths = Annotated[
    tuple[str, ...], Field(description="Files or folders, from the project. Default: all.")
]
_Seconds = Annotated[
    float, Field(ge=0, le=MAX_SECONDS, description="How long to wait. The work then goes on.")
]
_Skip = Annotated[int, Field(ge=0, description="For the next page of a reply that was cut.")]
_Id = Annotated[str, Field(min_length=1, description="A proposal's id.")]


class Tools:
    def __init__(self, root: Path, resources: AsyncExitStack) -> None:
        self._root = root
        self._resources = resources
        self._projects: dict[Path, AgentService] = {}

    async def check(
        self,
        context: Context[Any, Any],
        paths: _Paths = (),
        only: Annotated[
            tuple[Check, ...], Field(description="The checks to run. Default: all four.")
        ] = (),
        since: Annotated[
            str | None, Field(description="A git ref. Report only what changes since then brought.")
        ] = None,
        project: _Project = None,
        seconds: _Seconds = MAX_SECONDS,
        skip: _Skip = 0,
    ) -> str:
        """Compile the Java project, run PMD and its tests, and find the mutants that the tests
        miss. After an edit, `only: ["compile", "tests"]` is the quickest. `paths` narrows warnings,
        PMD and mutants; compile errors and failing tests count anywhere. Changes no file."""
        agent = self._open(project)
        request = CheckRequest(
            only=frozenset(only or Check), paths=_within(agent, paths), since=since or None
        )
        answer = await agent.check(request, _wait(context, seconds, skip))
        fail_on = agent.workspace.settings.check.fail_on
        return replies.reply_to(answer, lambda one: replies.check_reply(one, fail_on)).page(skip)

    async def review(
        self,
        context: Context[Any, Any],
        base: Annotated[
            str | None,
            Field(description="A git ref; HEAD for uncommitted work. Default: the main branch."),
        ] = None,
        paths: _Paths = (),
        project: _Project = None,
        seconds: _Seconds = MAX_SECONDS,
        skip: _Skip = 0,
    ) -> str:
        """Run the Java code as it was at the merge base and as it is on disk. Reports each change
        of behaviour, with a call that shows it and whether a test notices; tests that were removed,
        disabled or weakened; changed public signatures; and new errors and failures. Call it before
        you finish a change. Changes no file."""
        agent = self._open(project)
        request = ReviewRequest(base=base or None, paths=_within(agent, paths))
        answer = await agent.review(request, _wait(context, seconds, skip))
        fail_on = agent.workspace.settings.review.fail_on
        return replies.reply_to(answer, lambda one: replies.review_reply(one, fail_on)).page(skip)

    async def cover(
        self,
        context: Context[Any, Any],
        paths: _Paths = (),
        since: Annotated[
            str | None, Field(description="A git ref. Test only what has changed since then.")
        ] = None,
        project: _Project = None,
        seconds: _Seconds = MAX_SECONDS,
        skip: _Skip = 0,
    ) -> str:
        """Propose JUnit tests that catch what today's tests miss, each seen to pass and to catch a
        fault. It uses no model and changes no file: `accept` applies a proposal."""
        agent = self._open(project)
        request = CoverClassesRequest(
            paths=_within(agent, paths), since=since or None, no_model=True
        )
        answer = await agent.cover(request, _wait(context, seconds, skip))
        return replies.reply_to(answer, replies.outcome_reply).page(skip)

    async def proposals(
        self,
        id: Annotated[str | None, Field(description="Show this one's diff and evidence.")] = None,
        project: _Project = None,
        skip: _Skip = 0,
    ) -> str:
        """List the pending proposals, also those from the editor and the command line, or show
        one."""
        found = await self._open(project).service.standings(id or None)
        return (replies.proposal_reply(found[0]) if id else replies.pending_reply(found)).page(skip)

    async def accept(
        self,
        context: Context[Any, Any],
        id: _Id,
        tests: Annotated[
            tuple[str, ...], Field(description="Take only these of its new tests. Default: all.")
        ] = (),
        project: _Project = None,
        seconds: _Seconds = MAX_SECONDS,
    ) -> str:
        """Write a proposal to the project's files. If they have changed since it was made, it is
        merged and verified again first."""
        request = AcceptRequest(id=id, tests=list(tests) or None)
        answer = await self._open(project).accept(request, _wait(context, seconds))
        return replies.reply_to(answer, replies.accepted_reply).page(how="")

    async def reject(self, id: _Id, project: _Project = None) -> str:
        """Discard a proposal, and those that build on it."""
        return f"Rejected {' and '.join(self._open(project).service.reject(id))}."

    def _open(self, project: str | None) -> AgentService:
        root = (self._root / (project or "")).resolve()
        if not root.is_dir():
            raise UsageError(f"{root} is not a folder.", "Give `project` the project's folder.")
        if root not in self._projects:
            self._projects[root] = AgentService(root)
            self._resources.push_async_exit(self._projects[root])
        return self._projects[root]


def _within(agent: AgentService, paths: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(sorted({project_path(agent.workspace.root, path) for path in paths}))


def _wait(context: Context[Any, Any], seconds: float, skip: int = 0) -> Wait:
    # The protocol wants a number that only grows, and each step counts from 0.
    ticks = count(1)

    async def tell(step: Step) -> None:
        await context.report_progress(next(ticks), message=replies.step_text(step))

    return Wait(seconds, tell, reuse=skip > 0)
