"""The imports of a test class: which a test needs, and adding them in the file's own order."""

import re
from collections.abc import Iterable, Sequence

from burnish._syntax.testing.words import words

_IMPORT = re.compile(
    r"^[ \t]*import\s+(static\s+)?([\w$.]+(?:\.\*)?)\s*;[^\r\n]*(?:\r\n|\r|\n)?", re.M
)
_PACKAGE = re.compile(r"^[ \t]*package\s+([\w$.]+)\s*;[^\r\n]*(?:\r\n|\r|\n)?", re.M)


def read_imports(text: str) -> list[str]:
    """As they stand between `import` and `;`."""
    return [_import_name(found) for found in _import_lines(text)]


def imported_name(import_name: str) -> str:
    return import_name.rpartition(".")[2]


def wildcard_for(import_name: str) -> str:
    return import_name.rpartition(".")[0] + ".*"


def needed_imports(imports: Iterable[str], text: str) -> tuple[str, ...]:
    """A wildcard may bring any name, so it counts as needed."""
    used = {word.removesuffix("(") for word in words(text)} | {"*"}
    return tuple(dict.fromkeys(each for each in imports if imported_name(each) in used))


def add_import(text: str, import_name: str, newline: str, *, static_first: bool) -> str:
    """Beside its closest relative, so that the file's groups and their order hold."""
    line = f"import {import_name};{newline}"
    is_static = import_name.startswith("static ")
    present = _import_lines(text)
    kin = [found for found in present if bool(found[1]) == is_static]
    if kin:
        at = _place_among(text, kin, import_name)
    elif present and is_static == static_first:
        at, line = present[0].start(), line + newline
    elif last := present[-1] if present else _PACKAGE.search(text):
        at, line = last.end(), newline + line
    else:
        header = re.match(r"\s*(?:/\*(?!\*).*?\*/\s*|//[^\n]*\s*)*", text, re.S)
        at, line = header.end() if header else 0, line + newline
    return text[:at] + line + text[at:]


def remove_import(text: str, import_name: str) -> str:
    """The last of a group takes the group's blank line with it."""
    found = next(found for found in _import_lines(text) if _import_name(found) == import_name)
    head, tail = text[: found.start()], text[found.end() :]
    if not head or re.search(r"(\n\r?\n|\r\r)\Z", head[-3:]):
        tail = re.sub(r"\A(\r\n|\r|\n)", "", tail)
    return head + tail


def _import_lines(text: str) -> list[re.Match[str]]:
    # A text block in a test may hold lines that look like imports.
    return list(_IMPORT.finditer(text.partition('"""')[0]))


def _import_name(found: re.Match[str]) -> str:
    return "static " * bool(found[1]) + found[2]


def _place_among(text: str, kin: Sequence[re.Match[str]], import_name: str) -> int:
    groups = [[kin[0]]]
    for found in kin[1:]:
        if re.search(r"[\r\n]", text[groups[-1][-1].end() : found.start()]):
            groups.append([])
        groups[-1].append(found)

    def closeness(group: list[re.Match[str]]) -> int:
        packages = [import_name[: dot.end()] for dot in re.finditer(r"\.", import_name)]
        return max(sum(map(_import_name(found).startswith, packages)) for found in group)

    # With no relative, the JDK's go first and all others last.
    group = max(groups if import_name.startswith("java") else reversed(groups), key=closeness)
    later = next((found for found in group if _import_name(found) > import_name), None)
    return later.start() if later else group[-1].end()
