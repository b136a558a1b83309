"""Opens the bench for a language."""

from contextlib import AbstractAsyncContextManager

from burnish._actions.generate.options import LanguageName
from burnish._core.progress import Progress, no_progress
from burnish._core.settings.checks import SandboxSettings, TestSettings
from burnish._core.settings.loading import load_settings
from burnish._evaluation.bench import Bench
from burnish._evaluation.java_bench import open_java_bench
from burnish._evaluation.python_bench import open_python_bench

# Fixed, so that a score does not depend on the settings of whoever measures it.
_LIMITS = TestSettings(timeout=30)
_BENCHES = {LanguageName.JAVA: open_java_bench, LanguageName.PYTHON: open_python_bench}


def open_bench(
    language: LanguageName, sandbox: SandboxSettings, progress: Progress = no_progress
) -> AbstractAsyncContextManager[Bench]:
    # On a cluster too, the limit is that of the machine whose cache it is.
    settings = load_settings(None).model_copy(update={"sandbox": sandbox, "tests": _LIMITS})
    return _BENCHES[language](settings, progress)
