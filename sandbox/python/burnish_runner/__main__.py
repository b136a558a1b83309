"""Reads a marker and a request from standard input. Each line of the answer has the marker."""

import importlib
import json
import sys
from typing import Any

from burnish_runner.protocol import line_of


def main() -> None:
    marker = sys.stdin.buffer.readline().strip()
    request: dict[str, Any] = json.loads(sys.stdin.buffer.readline())
    operation = importlib.import_module(f"burnish_runner.{request.pop('operation')}")
    for message in operation.answer(**request):
        sys.stdout.buffer.write(line_of(marker, message))
        sys.stdout.buffer.flush()
    sys.stdout.buffer.write(line_of(marker, None))


main()
