"""Adding a missing import, where the compiler accepts just one of the candidates."""

import asyncio
import re
from collections.abc import Collection

from burnish._actions.mechanical.class_index import imports_for
from burnish._build.source_sets import home_of
from burnish._checks.checker import Checker
from burnish._checks.compiling.compilation import errors_of
from burnish._core.findings import Finding
from burnish._core.snapshot import Snapshot
from burnish._syntax.editing import add_imports
from burnish._syntax.source import Import, parse
from burnish._syntax.tokens import code_tokens

_UNKNOWN_NAME = ("cant.resolve", "doesnt.exist")
_MOST_CANDIDATES = 4
_MOST_NAMES = 30


async def with_imports(
    checker: Checker,
    snapshot: Snapshot,
    paths: Collection[str],
    names: Collection[str] | None = None,
) -> Snapshot:
    """Adds what these files lack. With `names`, only imports of those."""
    tried: set[tuple[str, str]] = set()
    while len(tried) < _MOST_NAMES:
        errors = errors_of(await checker.compile(snapshot))
        missing = [
            (error.path, name)
            for error in errors
            if error.path in paths and (name := unknown_name(error, snapshot))
            if (error.path, name) not in tried and (names is None or name in names)
        ]
        if not missing:
            break
        tried.add(missing[0])
        snapshot = await _with_import(checker, snapshot, *missing[0]) or snapshot
    return snapshot


def unknown_name(error: Finding, snapshot: Snapshot) -> str | None:
    """The unqualified name that javac could not resolve, if that is the error."""
    if not any(key in error.code for key in _UNKNOWN_NAME) or error.path not in snapshot.files:
        return None
    source = snapshot.source(error.path)
    start = source.offset(error.span.line, error.span.column)
    tokens = code_tokens(source.text)
    at = next((i for i, token in enumerate(tokens) if token.start >= start), None)
    if not at or tokens[at].kind != "word" or tokens[at - 1].text in (".", "import", "static"):
        return None
    name = tokens[at].text
    return name if name in re.findall(r"[\w$]+", error.message) else None


async def _with_import(
    checker: Checker, snapshot: Snapshot, path: str, name: str
) -> Snapshot | None:
    home = home_of(checker.model, path)
    if home is None:
        return None
    text = snapshot.source(path).text
    groups = await asyncio.to_thread(list, imports_for(name, snapshot, checker.model, home[1]))
    # An assertion comes from the class that the file's other assertions come from.
    owners = (entry.name.rpartition(".")[0] for entry in parse(text).imports if entry.is_static)
    if name[0].islower():
        groups.insert(0, [Import(f"{owner}.{name}", True) for owner in dict.fromkeys(owners)])
    for group in groups:
        if len(group) > _MOST_CANDIDATES:
            return None
        counts = {}
        for entry in group:
            candidate = snapshot.with_texts({path: add_imports(text, [entry])})
            errors = [e for e in errors_of(await checker.compile(candidate)) if e.path == path]
            is_added = candidate.digest != snapshot.digest
            if is_added and not any(_is_about(error, name, candidate) for error in errors):
                counts[candidate] = len(errors)
        best = [each for each, count in counts.items() if count == min(counts.values())]
        if best:
            return best[0] if len(best) == 1 else None
    return None


def _is_about(error: Finding, name: str, snapshot: Snapshot) -> bool:
    line = snapshot.source(error.path).line(error.span.line).strip()
    is_on_its_import = line.startswith("import ") and f".{name};" in line
    return is_on_its_import or unknown_name(error, snapshot) == name
