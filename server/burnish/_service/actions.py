"""Which action answers which request. This imports them all, so it is loaded on first use."""

from collections.abc import Awaitable, Callable
from functools import partial

from burnish._actions.context import Context
from burnish._actions.cover.action import cover
from burnish._actions.cover.dismiss import dismiss
from burnish._actions.cover.target import member_target, require_lines
from burnish._actions.fix.action import fix
from burnish._actions.generate.java.actions import generate, implement
from burnish._actions.generate.options import Options, checked_description
from burnish._actions.refine.action import refine
from burnish._actions.refine.request import checked_instruction, refine_as_asked
from burnish._actions.update_test import update_test
from burnish._core.proposals import Outcome
from burnish._core.settings.schema import Settings
from burnish._core.snapshot import Snapshot
from burnish._service import requests
from burnish._service.reviewing import pin_change


def action_for(
    request: requests.ActionRequest,
    files: Snapshot,
    settings: Settings,
    listener: requests.Listener,
) -> Callable[[Context, Snapshot], Awaitable[Outcome]]:
    """Raises `UsageError` for a request that does not fit the files, before anything starts."""
    if isinstance(request, requests.PinRequest):
        return partial(pin_change, request, settings)
    path, line = request.path, request.line
    is_folder = isinstance(request, requests.FixRequest) and not (line or path in files.files)
    if not (is_folder or isinstance(request, requests.GenerateRequest)):
        require_lines(files, path, line, getattr(request, "end_line", None))
    match request:
        case requests.FixRequest(check=check):
            return partial(fix, path=path, line=line, check=check, ask=listener.ask)
        case requests.UpdateTestRequest():
            return partial(update_test, path=path, line=line)
        case requests.RefineRequest(end_line=end, instruction=None, change_behaviour=False):
            return partial(refine, path=path, line=line, end_line=end, on_budget=listener.on_budget)
        case requests.RefineRequest(end_line=end, instruction=text, change_behaviour=changes):
            return partial(
                refine_as_asked,
                target=member_target(files, path, line, end),
                instruction=checked_instruction(text),
                changes_behaviour=changes,
            )
        case requests.CoverRequest(end_line=end, mutant=mutant):
            return partial(cover, path=path, line=line, end_line=end, mutant=mutant)
        case requests.DismissRequest(reason=reason, mutant=mutant):
            return partial(dismiss, path=path, line=request.line, reason=reason, mutant=mutant)
        case requests.ImplementRequest(strategy=strategy):
            options = Options(settings.generate, strategy, listener.ask)
            return partial(implement, path=path, line=request.line, options=options)
        case requests.GenerateRequest(strategy=strategy, tests=tests):
            text = checked_description(request.description)
            options = Options(settings.generate, strategy, listener.ask)
            return partial(generate, description=text, options=options, near=path, tests=tests)
    raise TypeError(f"No action answers a {type(request).__name__}.")
