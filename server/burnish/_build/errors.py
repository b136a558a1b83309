"""What can be wrong with a build file."""

from burnish._core.errors import AnalysisError


class BuildFileError(AnalysisError):
    """The build tool refused the project. `path` and `line` say where, as well as is known."""

    def __init__(self, cause: str, next_step: str, path: str, line: int = 1) -> None:
        super().__init__(cause, next_step)
        self.path = path
        self.line = line
