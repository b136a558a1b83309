"""Writes one dependency into a pom, and leaves every other character as it is."""

import re
from dataclasses import dataclass, field
from xml.parsers import expat

from burnish._build.coordinates import Coordinates
from burnish._core.encodings import LOSSLESS
from burnish._core.errors import AnalysisError
from burnish._core.text import SourceText

# By convention, dependencies stand before these.
_LATER_SECTIONS = ("repositories", "pluginRepositories", "build", "reporting", "profiles")


@dataclass
class _Element:
    name: str
    # Where its start tag and its end tag begin, in bytes of UTF-8.
    start: int
    end: int = 0
    text: str = ""
    children: list["_Element"] = field(default_factory=list)

    def child(self, *names: str) -> "_Element | None":
        return next((child for child in self.children if child.name in names), None)

    def value(self, name: str) -> str:
        child = self.child(name)
        return child.text.strip() if child else ""


def pom_with(pom: SourceText, jar: Coordinates, for_tests: bool) -> str:
    data = pom.text.encode(errors=LOSSLESS)
    # The parser gets a `?` for each byte that is not UTF-8, which keeps its offsets.
    project = _parse(pom.text.encode(errors="replace"))
    indent = (project.children and _indent_before(data, project.children[0].start)) or "  "
    fields = {
        "groupId": jar.group,
        "artifactId": jar.artifact,
        "version": jar.version,
        "classifier": jar.classifier,
        "scope": "test" if for_tests else "",
    }
    lines = [f"<{name}>{value}</{name}>" for name, value in fields.items() if value]
    lines = _wrapped("dependency", lines, indent)
    section = project.child("dependencies")
    if section and data.startswith(b"</dependencies", section.end):
        for one in section.children:
            if (one.value("groupId"), one.value("artifactId")) == (jar.group, jar.artifact):
                raise AnalysisError(
                    f"The pom already declares {jar.name}.", "Check its version and its scope."
                )
        return _inserted(data, section.end, [indent * 2 + line for line in lines], pom.newline)
    lines = [indent + line for line in _wrapped("dependencies", lines, indent)]
    if section:
        # It is `<dependencies/>`, and ends after that tag.
        block = pom.newline.join(lines).lstrip()
        return _text(data[: section.start]) + block + _text(data[section.end :])
    later = project.child(*_LATER_SECTIONS)
    return _inserted(data, later.start if later else project.end, lines, pom.newline)


def _text(data: bytes) -> str:
    return data.decode(errors=LOSSLESS)


def _wrapped(name: str, lines: list[str], indent: str) -> list[str]:
    return [f"<{name}>", *(indent + line for line in lines), f"</{name}>"]


def _indent_before(data: bytes, offset: int) -> str:
    found = re.search(rb"\n([ \t]*)\Z", data[:offset])
    return found[1].decode() if found else ""


def _inserted(data: bytes, offset: int, lines: list[str], newline: str) -> str:
    """Whole lines, before the tag at `offset`."""
    offset -= len(_indent_before(data, offset))
    head, tail = _text(data[:offset]), _text(data[offset:])
    opening = "" if head.endswith("\n") else newline
    return head + opening + newline.join(lines) + newline + tail


def _parse(data: bytes) -> _Element:
    parser = expat.ParserCreate("utf-8")
    # Maven knows HTML's entities, such as `&oslash;`. With this, expat passes over them.
    parser.UseForeignDTD(True)
    document = _Element("", 0)
    open_elements = [document]

    def start(name: str, _attributes: object) -> None:
        element = _Element(name, parser.CurrentByteIndex)
        open_elements[-1].children.append(element)
        open_elements.append(element)

    def end(_name: str) -> None:
        open_elements.pop().end = parser.CurrentByteIndex

    def text(characters: str) -> None:
        open_elements[-1].text += characters

    parser.StartElementHandler, parser.EndElementHandler = start, end
    parser.CharacterDataHandler = text
    try:
        parser.Parse(data, True)
    except expat.ExpatError as error:
        raise AnalysisError(f"The pom is not valid XML: {error}.", "Correct it first.") from error
    return document.children[0]
