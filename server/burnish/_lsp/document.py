"""A Java file as the user sees it, for the requests that offer actions on it."""

import re
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from lsprotocol import types

from burnish._core.encodings import BYTE_ORDER_MARK
from burnish._core.findings import Check, Finding
from burnish._core.text import SourceText
from burnish._lsp.roots import Root
from burnish._lsp.session import Session
from burnish._service.live.focus import is_main
from burnish._service.live.showing import MORE_FINDINGS
from burnish._syntax.source import COMMENTS, JavaFile, line_of, parse

_COMMENT_MARKS = re.compile(r"^\s*(?:/\*+|//+|\*(?!/))? ?|\s*\*+/\s*$", re.MULTILINE)


@dataclass(frozen=True)
class Document:
    root: Root
    path: str
    uri: str

    @classmethod
    def at(cls, session: Session, uri: str) -> "Document | None":
        place = session.find(uri)
        return cls(place.root, place.path, uri) if place else None

    @cached_property
    def source(self) -> SourceText:
        return self.root.folder.texts.text(self.path)

    @cached_property
    def java(self) -> JavaFile:
        return parse(self.source.text.removeprefix(BYTE_ORDER_MARK))

    @property
    def takes_actions(self) -> bool:
        return self.path.endswith(".java") and self.source.conflict_line() is None

    @cached_property
    def is_main(self) -> bool:
        """Whether the build compiles it, and not as a test."""
        compilation = self.root.folder.latest.compilation
        return compilation is not None and is_main(compilation, self.path)

    def findings_in(self, lines: range) -> list[Finding]:
        return [
            finding
            for finding in self._all_findings.get(self.path, ())
            if finding.span.line < lines.stop
            and finding.span.end_line >= lines.start
            and finding.code != MORE_FINDINGS
        ]

    def failures_from(self, lines: range) -> list[Finding]:
        """The failing tests of other files whose stack goes through these lines."""
        return [
            finding
            for path, findings in self._all_findings.items()
            for finding in findings
            if finding.check == Check.TESTS
            and path != self.path
            and any(one.path == self.path and one.span.line in lines for one in finding.related)
        ]

    def description_at(self, line: int) -> str | None:
        """The comments of a file that has no class yet."""
        comments = [node for node in self.java.root.children if node.type in COMMENTS]
        # One above the package is a licence.
        if package := self.java.package_node:
            comments = [node for node in comments if node.start_byte > package.start_byte]
        is_info = self.path.endswith(("package-info.java", "module-info.java"))
        if self.java.types or is_info or not comments or line < line_of(comments[0]):
            return None
        text = _COMMENT_MARKS.sub("", "\n".join(self.java.text_of(node) for node in comments))
        return text.strip() or None

    def command(self, title: str, name: str, **argument: Any) -> types.Command:
        return types.Command(title, f"burnish.{name}", arguments=[{"uri": self.uri, **argument}])

    @cached_property
    def _all_findings(self) -> dict[str, list[Finding]]:
        return self.root.folder.findings()


def is_fixable(finding: Finding) -> bool:
    """A test that could not run here is no fault of the code, and javac's notes are not errors."""
    return finding.check == Check.PMD or (
        finding.check != Check.MUTATION and finding.severity == "error"
    )
