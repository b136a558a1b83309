"""Puts tests into a test class, leaving all that it holds as it is."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from burnish._core.text import LINE_END
from burnish._syntax.testing.cases import TestCase
from burnish._syntax.testing.fixtures import self_contained
from burnish._syntax.testing.imports import (
    add_import,
    imported_name,
    needed_imports,
    read_imports,
    wildcard_for,
)
from burnish._syntax.testing.layout import laid_out
from burnish._syntax.testing.members import Piece, main_class
from burnish._syntax.testing.style import TestStyle
from burnish._syntax.testing.words import essence, free_name, indented, rename, words


@dataclass(frozen=True)
class Placed:
    """A test as it stands in the file."""

    name: str
    # From 1: those of the method, and of what was added for it.
    lines: frozenset[int]


@dataclass(frozen=True)
class Spliced:
    text: str
    # In the order in which they were given.
    tests: tuple[Placed, ...]


def new_test_class(package: str, name: str, style: TestStyle) -> str:
    declaration = f"package {package};\n\n" if package else ""
    text = f"{style.header}{declaration}{'public ' * style.public}class {name} {{\n}}\n"
    return text.replace("\n", style.newline)


def add_tests(text: str, class_name: str, cases: Sequence[TestCase], style: TestStyle) -> Spliced:
    """What would clash is renamed or qualified. What the class has already is used."""
    host = main_class(text, class_name)
    if host is None:
        raise ValueError(f"no class {class_name} to add tests to")
    merger = _Merger(text, host)
    fitted = [merger.fit(case) for case in cases]
    if not fitted:
        return Spliced(text, ())

    def written(piece: str) -> str:
        return indented(laid_out(piece, style), style.indent).replace("\n", style.newline)

    fields = [written(piece.text) for piece in merger.added if piece.kind == "field"]
    first = [written(p.text) for p in merger.added if p.kind == "method" and p.annotations]
    last = [written(p.text) for p in merger.added if p.kind != "field"]
    methods = [
        *first,
        *(written(case.text) for case in fitted),
        *(x for x in last if x not in first),
    ]
    text = _with_members(text, host, fields, methods, style)
    text = _with_annotations(text, host, merger.annotations, style.newline)
    for import_name in merger.imports:
        text = add_import(text, import_name, style.newline, static_first=style.static_imports_first)

    def placed(case: TestCase) -> Placed:
        parts = [written(case.text), *(written(p.text) for p in case.support if p in merger.added)]
        parts += [f"import {each};" for each in case.imports if each in merger.imports]
        parts += [each for each in case.class_annotations if each in merger.annotations]
        return Placed(case.name, frozenset(line for part in parts for line in _lines(text, part)))

    return Spliced(text, tuple(map(placed, fitted)))


class _Merger:
    """Gathers what a class gains, one test after another."""

    def __init__(self, text: str, host: Piece) -> None:
        self.added: list[Piece] = []
        self.imports: list[str] = []
        self.annotations: list[str] = []
        self._host = host
        self._holds_tests = host.holds_tests
        self._host_words = words(text)
        self._host_imports = read_imports(text)
        self._taken = {word for member in host.members for word in member.words}
        self._present = {essence(member.text) for member in host.members}
        # Tests that came from one class share its support, and so its new names.
        self._names: dict[tuple[str, str], str] = {}

    def fit(self, case: TestCase) -> TestCase:
        if self._holds_tests:
            case = self_contained(case, [p for p in case.support if self._has(p)])
        case = self._with_free_names(case)
        case = self._with_imports(case)
        for piece in case.support:
            if not self._has(piece):
                self._present.add(essence(piece.text))
                self._taken.update(piece.words)
                self.added.append(piece)
        had = {essence(text) for _, text in self._host.annotations}
        for annotation in case.class_annotations:
            if essence(annotation) not in had and annotation not in self.annotations:
                self.annotations.append(annotation)
        self._taken.add(f"{case.name}(")
        self._holds_tests = True
        return case

    def _has(self, piece: Piece) -> bool:
        return essence(piece.text) in self._present

    def _with_free_names(self, case: TestCase) -> TestCase:
        if f"{case.name}(" in self._taken:
            case = case.renamed(self._free(f"{case.name}(", case))
        # A new name changes the members that use it, which may then clash in turn.
        while clash := next(
            (
                (word, essence(piece.text))
                for piece in case.support
                for word in piece.words
                if (word in self._taken or word in self._host_words) and not self._has(piece)
            ),
            None,
        ):
            word = clash[0]
            name = self._names.pop(clash, None) or self._free(word, case)
            self._names[clash] = name
            case = case.rewritten(lambda text: _renamed(text, word, name))  # noqa: B023
        return case

    def _free(self, word: str, case: TestCase) -> str:
        taken = self._taken | self._host_words | words(case.whole_text)
        return free_name(word.removesuffix("("), (each.removesuffix("(") for each in taken))

    def _with_imports(self, case: TestCase) -> TestCase:
        kept = []
        for import_name in needed_imports(case.imports, case.whole_text):
            present = [*self._host_imports, *self.imports]
            name = imported_name(import_name)
            word = f"{name}(" if f"{name}(" in words(case.whole_text) else name
            rival = name != "*" and any(imported_name(each) == name for each in present)
            if import_name in present or (wildcard_for(import_name) in present and not rival):
                kept.append(import_name)
            elif rival or word in self._host_words or word in self._taken:
                # The class means something else by this name.
                full = import_name.removeprefix("static ")
                case = case.rewritten(lambda text: rename(text, word, full))  # noqa: B023
            else:
                kept.append(import_name)
                self.imports.append(import_name)
        return replace(case, imports=tuple(kept))


def _renamed(text: str, word: str, name: str) -> str:
    old = re.escape(word.removesuffix("("))
    text = re.sub(rf'(@(?:Method|Field)Source\([^)]*"){old}"', rf'\g<1>{name}"', text)
    return rename(text, word, name)


def _with_members(
    text: str, host: Piece, fields: list[str], methods: list[str], style: TestStyle
) -> str:
    """Fields go after the leading fields, and methods after the last test."""
    opening, closing = host.body
    newline, gap = style.newline, style.newline * 2
    if not text[opening + 1 : closing].strip():
        body = newline * style.blank_after_opening + gap.join((*fields, *methods))
        end = newline * style.blank_before_closing
        return f"{text[: opening + 1]}{newline}{body}{newline}{end}{text[closing:]}"
    tests = [member for member in host.members if member.is_test]
    at = tests[-1].end if tests else len(text[:closing].rstrip())
    text = text[:at] + "".join(gap + method for method in methods) + text[at:]
    at = opening + 1
    for member in host.members:
        if member.kind != "field":
            break
        at = member.end
    return text[:at] + "".join(gap + field for field in fields) + text[at:]


def _with_annotations(text: str, host: Piece, annotations: list[str], newline: str) -> str:
    declaration = re.compile(rf"^(?:\w+ )*class\s+{re.escape(host.name)}\b", re.M)
    found = declaration.search(text, host.start)
    at = found.start() if found else host.start
    return text[:at] + "".join(each + newline for each in annotations) + text[at:]


def _lines(text: str, part: str) -> range:
    at = text.find(part)
    first = len(LINE_END.findall(text[:at])) + 1
    return range(first, first + len(LINE_END.findall(part)) + 1)
