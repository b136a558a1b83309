"""Whether an agent that is about to stop should be sent back, and with what words."""

import asyncio
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from pydantic import ValidationError

from burnish._build.build_files import has_build, is_build_file
from burnish._build.errors import BuildFileError
from burnish._core.errors import UsageError
from burnish._core.files import write_atomically
from burnish._core.findings import Finding
from burnish._core.folders import cache_folder, project_key
from burnish._core.snapshot import Snapshot, digest_of
from burnish._core.values import Value
from burnish._core.wording import counted
from burnish._service.agents.replies import Reply, finding_text
from burnish._service.filters import breaks_build
from burnish._service.git import Ancestor, ancestor_of, refs_of, start_of_work
from burnish._service.requests import ReviewRequest
from burnish._service.review_report import ReviewReport
from burnish._service.service import Service

# The share of the time in which the review is asked to end by itself.
_REVIEW_SHARE = 0.8


class StopRequest(Value):
    # The agent's conversation. Without it, nothing is remembered.
    session: str | None = None
    base: str | None = None
    seconds: float


class Verdict(NamedTuple):
    # For the agent, which is sent back.
    objection: str | None = None
    # For the user: why the agent stops without a full review.
    notice: str | None = None


class _Memory(Value):
    """What a session's last stop came to."""

    reviewed: str = ""
    told: frozenset[str] = frozenset()


def project_around(folder: Path) -> Path:
    """An agent may have gone into a module or a package. This is the outermost build above it."""
    builds = []
    for above in (folder, *folder.parents):
        if has_build(above):
            builds.append(above)
        if (above / ".git").exists():
            return builds[-1] if builds else above
    return folder


async def judge_stop(root: Path, request: StopRequest) -> Verdict:
    """Starts nothing where there is no Java, no change, or none since the session's last stop."""
    deadline = asyncio.get_running_loop().time() + request.seconds
    if not await refs_of(root):
        if has_build(root):
            raise UsageError(f"{root} has no git commit to compare with.", "Commit it.")
        return Verdict()
    async with Service(root) as service:
        files = await service.workspace.refresh()
        if not any(path.endswith(".java") for path in files.files):
            return Verdict()
        base = request.base or await start_of_work(root)
        ancestor = await ancestor_of(root, base, files, service.workspace.scanner.wants)
        file = request.session and _memory_file(root, request.session)
        earlier = _recall(file) if file else _Memory()
        state = digest_of(files.digest, ancestor.commit)
        if not ancestor.files or state == earlier.reviewed:
            return Verdict()
        verdict, told, is_final = await _review(service, ancestor, deadline, earlier.told)
    if file:
        # What the time or a fault left out is tried again at the next stop.
        memory = _Memory(reviewed=state if is_final else "", told=told)
        with suppress(OSError):
            write_atomically(file, memory.model_dump_json().encode())
    return verdict


async def _review(
    service: Service, ancestor: Ancestor, deadline: float, told: frozenset[str]
) -> tuple[Verdict, frozenset[str], bool]:
    seconds = max(1.0, (deadline - asyncio.get_running_loop().time()) * _REVIEW_SHARE)
    request = ReviewRequest(base=ancestor.commit, seconds=seconds)
    reports: list[ReviewReport] = []
    notice, is_final = None, False
    try:
        async with asyncio.timeout_at(deadline):
            reports.append(await service.review(request, on_update=reports.append))
        is_final = not reports[-1].may_get_further
        if reports[-1].is_partial:
            notice = "Burnish could not review all of this change. Run `burnish review`."
    except TimeoutError:
        notice = "Burnish ran out of time. Run `burnish review`, or give the hook more `--seconds`."
    except BuildFileError as error:
        # With its files as they were, the build fails for a reason that is not the agent's.
        if not any(map(is_build_file, ancestor.files)):
            raise
        return Verdict(_objection([f"{error.path}:{error.line}: {error}"], ancestor)), told, True
    workspace = service.workspace
    failing = reports[-1].failing(workspace.settings.review.fail_on) if reports else []
    # Time ran out before the tests were asked about these.
    failing = [finding for finding in failing if finding.data.get("tested", False) is not None]
    keys = [_key(finding, workspace.saved) for finding in failing]
    news = [
        finding_text(finding)
        for finding, key in zip(failing, keys, strict=True)
        if breaks_build(finding) or key not in told
    ]
    return Verdict(_objection(news, ancestor) if news else None, notice), told.union(keys), is_final


def _objection(problems: Sequence[str], ancestor: Ancestor) -> str:
    base = ancestor.commit[:12]
    head = [
        f"Burnish ran the change since commit {base}, and found "
        f"{counted(len(problems), 'problem')}. Before you stop:",
        "- Fix what does not build or pass.",
        "- Bring back a test that was removed, disabled or weakened.",
        "- Where no test notices a change of behaviour, add one if you meant the change "
        f"(`burnish cover --since {base}` proposes some), and undo it if you did not.",
        "If the user wants it as it is, or it is not your work, leave it and tell them.",
    ]
    return Reply(head, problems).page(how=f"`burnish review --base {base}` lists all.")


def _key(finding: Finding, files: Snapshot) -> str:
    """The same when the finding moves, or when the search shows it with another call."""
    what = finding.message
    if finding.code == "behaviour-changed" and finding.path in files.files:
        what = files.source(finding.path).line(finding.span.line).strip()
    return digest_of(finding.path, finding.code, what)


def _memory_file(root: Path, session: str) -> Path:
    return cache_folder() / "stops" / f"{digest_of(project_key(root), session)}.json"


def _recall(file: Path) -> _Memory:
    try:
        return _Memory.model_validate_json(file.read_bytes())
    except (OSError, ValidationError):
        return _Memory()
