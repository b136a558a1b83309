"""What a front end can ask of the service, and how it hears from work that is under way.

A path is relative to the project, as a snapshot names it. Lines count from 1.
"""

from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass
from pathlib import Path

from pydantic import Field, NonNegativeInt, PositiveInt

from burnish._actions.generate.options import Ask
from burnish._actions.generate.options import LanguageName as LanguageName
from burnish._actions.generate.options import Question as Question
from burnish._actions.generate.options import Strategy as Strategy
from burnish._core.findings import Check
from burnish._core.progress import Progress, no_progress
from burnish._core.proposals import Outcome, Proposal
from burnish._core.values import Value
from burnish._llm.endpoint import FindEndpoint, find_endpoint
from burnish._llm.model import Hooks


@dataclass(frozen=True)
class Listener(Hooks):
    progress: Progress = no_progress
    # Told how many calls a refinement may make, before the first.
    on_budget: Callable[[str], None] | None = None
    # With it, a proposal is stored and announced as soon as only the whole suite is missing.
    on_early: Callable[[Proposal], Awaitable[None]] | None = None
    # Told of each class's outcome, once that is stored, where there are several.
    on_outcome: Callable[[Outcome], None] | None = None
    # With it, the user and not the model says which of two behaviours is meant.
    ask: Ask | None = None
    # An editor may have set up a model of its own.
    find_endpoint: FindEndpoint = find_endpoint


class CheckRequest(Value):
    only: frozenset[Check] = frozenset(Check)
    # Files and folders. None at all means everything.
    paths: tuple[str, ...] = ()
    since: str | None = None
    shard: tuple[int, int] | None = None


class ReviewRequest(Value):
    # By default origin/HEAD, else main, else master.
    base: str | None = None
    # Files and folders whose changes count. None at all means everything.
    paths: tuple[str, ...] = ()
    # Leaves out the whole suite, PMD, mutants, and the changes of tests and signatures.
    behaviour_only: bool = False
    # In place of `review.seconds`.
    seconds: float | None = Field(default=None, gt=0, allow_inf_nan=False)


class ActionRequest(Value):
    """For work that ends in proposals."""

    path: str
    line: PositiveInt | None = None
    no_model: bool = False
    # In place of `loops.max_calls`.
    max_calls: NonNegativeInt | None = None


class FixRequest(ActionRequest):
    check: Check | None = None


class UpdateTestRequest(ActionRequest):
    pass


class RefineRequest(ActionRequest):
    end_line: PositiveInt | None = None
    # What to change, in place of the usual repairs, clean-ups and tests.
    instruction: str | None = None
    change_behaviour: bool = False


class CoverRequest(ActionRequest):
    end_line: PositiveInt | None = None
    mutant: str | None = None


class CoverClassesRequest(ActionRequest):
    """For the main classes in `paths`, files and folders. None at all means everything."""

    path: str = ""
    paths: tuple[str, ...] = ()
    # Only for the code that has changed since this commit.
    since: str | None = None
    shard: tuple[int, int] | None = None


class PinRequest(ActionRequest):
    """For a test of the change of behaviour that a review has on `line`, or of all in the file."""

    base: str | None = "HEAD"
    no_model: bool = True


class DismissRequest(ActionRequest):
    line: PositiveInt
    reason: str
    mutant: str | None = None
    no_model: bool = True


class ImplementRequest(ActionRequest):
    line: PositiveInt
    strategy: Strategy | None = None


class GenerateRequest(ActionRequest):
    # A file or folder in whose package the class goes.
    path: str = ""
    description: str = ""
    # Trusted test files, by their paths.
    tests: Mapping[str, bytes] = {}
    strategy: Strategy | None = None


class NewProjectRequest(GenerateRequest):
    out: Path
    language: LanguageName = LanguageName.JAVA


class AcceptRequest(Value):
    # The start of an id will do.
    id: str
    # Only these of its new tests, whichever are ticked.
    tests: list[str] | None = Field(default=None, min_length=1)


class ModelChoice(Value):
    url: str
    name: str
    key: str = Field(default="", repr=False)
    # Of one of the editor's own models.
    context_tokens: PositiveInt | None = None
