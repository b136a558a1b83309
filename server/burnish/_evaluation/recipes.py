"""How each task of an evaluation is to be run."""

from collections.abc import Sequence
from dataclasses import dataclass

from burnish._actions.generate.options import LanguageName, Strategy
from burnish._core.errors import AnalysisError, UsageError
from burnish._core.settings.generate import GenerateSettings
from burnish._core.settings.loops import LoopSettings
from burnish._core.settings.schema import Settings
from burnish._core.snapshot import digest_of
from burnish._evaluation.datasets import Task
from burnish._evaluation.results import Experiment
from burnish._llm.endpoint import NO_MODEL, Endpoint, find_endpoint
from burnish._llm.errors import ModelError


@dataclass(frozen=True)
class Recipe:
    strategy: Strategy
    endpoint: Endpoint
    loops: LoopSettings
    generate: GenerateSettings
    repair: bool = False
    samples: int = 1
    language: LanguageName = LanguageName.JAVA

    @property
    def most_calls(self) -> int:
        """For one sample."""
        return 1 if self.strategy is Strategy.SINGLE else self.loops.max_calls

    def experiment(self, tasks: Sequence[Task]) -> Experiment:
        """`tasks` are all of the file's, so that a longer run goes on from a shorter one."""
        # No strategy reads it, since they measure the model.
        loops = self.loops.model_dump_json(exclude={"mechanical"})
        return Experiment(
            strategy=self.strategy,
            repair=self.repair,
            model=self.endpoint.name,
            samples=self.samples,
            data=digest_of(*(task.model_dump_json() for task in tasks)),
            settings=digest_of(loops, self.generate.model_dump_json()),
        )


async def make_recipe(
    settings: Settings,
    strategy: Strategy,
    max_calls: int | None = None,
    *,
    repair: bool = False,
    samples: int = 1,
    language: LanguageName,
) -> Recipe:
    try:
        endpoint = await find_endpoint(settings.model, load=True)
    except ModelError as error:
        raise AnalysisError(error.cause, error.next_step) from None
    if endpoint is None:
        raise UsageError(NO_MODEL)
    loops = settings.loops.model_copy(update={"max_calls": max_calls or settings.loops.max_calls})
    if not loops.max_calls:
        raise UsageError("loops.max_calls is 0, so no task could run.", "Give --max-calls.")
    return Recipe(strategy, endpoint, loops, settings.generate, repair, samples, language)
