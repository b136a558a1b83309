"""Ant's path patterns, which Maven and Gradle both use."""

import re
from collections.abc import Callable, Iterable
from functools import lru_cache

from burnish._core.errors import AnalysisError

_WILDCARDS = {"*": "[^/]*", "?": "[^/]"}
_REGEX = re.compile(r"%regex\[(?:\(\?(?P<flags>[ims]+)\))?(?P<expression>.*)\]", re.DOTALL)


def matches(path: str, includes: Iterable[str], excludes: Iterable[str] = ()) -> bool:
    """Whether an include matches all of `path`, and no exclude does.

    `**` stands for any folders, a final `/` for everything below, and `%regex[...]` for a
    regular expression, as in Maven.
    """
    return bool(_compile(tuple(includes))(path)) and not _compile(tuple(excludes))(path)


def below(folder: str, path: str) -> str | None:
    """`path` relative to `folder`, or `None` if it is elsewhere. `""` is the project's root."""
    if not folder:
        return path
    inside = path.startswith(folder) and path[len(folder) : len(folder) + 1] == "/"
    return path[len(folder) + 1 :] if inside else None


def is_under(path: str, place: str) -> bool:
    """Whether it is that file, or in that folder."""
    return path == place or below(place, path) is not None


def joined(*parts: str) -> str:
    """A path of these parts, any of which may be the project's root."""
    return "/".join(part for part in parts if part)


@lru_cache(maxsize=1024)
def _compile(patterns: tuple[str, ...]) -> Callable[[str], object]:
    either = "|".join(f"(?:{_translate(pattern)})" for pattern in patterns)
    try:
        return re.compile(either if patterns else "(?!)", re.DOTALL).fullmatch
    except re.error as error:
        written = ", ".join(filter(_REGEX.fullmatch, patterns))
        raise AnalysisError(
            f"Burnish cannot read the build's {written[:300]}: {error.msg}.",
            "Write it without the syntax that only Java's regular expressions have.",
        ) from error


def _translate(pattern: str) -> str:
    if regex := _REGEX.fullmatch(pattern):
        # Patterns are joined into one expression, so each one's flags have to end with it.
        return f"(?{regex['flags'] or ''}:{regex['expression']})"
    pattern = pattern.strip().replace("\\", "/")
    if pattern.endswith("/"):
        pattern += "**"
    expression = ""
    names = [name for name in pattern.split("/") if name not in ("", ".")]
    for previous, name in zip(["", *names], names, strict=False):
        if name != "**":
            characters = re.sub(r"\*+", "*", name)
            expression += "".join(_WILDCARDS.get(c) or re.escape(c) for c in characters) + "/"
        elif previous != "**":
            expression += "(?:[^/]+/)*"
    if not names or names[-1] != "**":
        return expression.removesuffix("/")
    head = expression.removesuffix("(?:[^/]+/)*")
    return f"{head.removesuffix('/')}(?:/.*)?" if head else ".*"
