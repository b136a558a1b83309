"""The end of a benchmark that saves its results as they come."""

import asyncio
import sys
from collections.abc import Coroutine
from typing import Any

from burnish._core.errors import BurnishError


def exit_status_of(benchmark: Coroutine[Any, Any, int]) -> int:
    try:
        return asyncio.run(benchmark)
    except BurnishError as error:
        print(error, file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        print("Results so far are kept. The same command resumes from them.", file=sys.stderr)
        return 130
