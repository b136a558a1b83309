"""Removing an unused import, or an unused local variable whose value has no side effect."""

import re
from collections.abc import Iterable

from burnish._core.findings import Finding
from burnish._core.snapshot import Snapshot
from burnish._syntax.editing import remove_text
from burnish._syntax.effects import is_inert_declaration
from burnish._syntax.source import Import, JavaFile, parse, walk

_IMPORT_RULES = ("UnnecessaryImport", "UnusedImports", "DuplicateImports")


def without_unused(
    snapshot: Snapshot, findings: Iterable[Finding]
) -> tuple[Snapshot, list[Finding]]:
    """The snapshot without what can safely go, and the findings which that answers."""
    removed = []
    # From the end, so that the places of the others hold.
    for finding in sorted(findings, key=lambda f: (f.span.line, f.span.column), reverse=True):
        source = snapshot.source(finding.path)
        offset = source.offset(finding.span.line, finding.span.column)
        if place := _removable(parse(source.text), finding.code, offset):
            text = remove_text(source.text, place.start, place.stop)
            snapshot = snapshot.with_texts({finding.path: text})
            removed.append(finding)
    return snapshot, removed[::-1]


def without_orphaned_imports(old: str, new: str) -> str:
    """`new` without the imports that nothing names, unless they were as idle in `old`."""
    idle_before = _idle_imports(parse(old))
    for entry in reversed(_idle_imports(parse(new))):
        if entry not in idle_before:
            new = remove_text(new, entry.start, entry.end)
    return new


def _idle_imports(file: JavaFile) -> list[Import]:
    """Comments count as a use, as Javadoc may link to the class."""
    body = file.text[file.imports_end :]
    words = {"*", *re.findall(r"[\w$]+", body)}
    return [entry for entry in file.imports if entry.simple_name not in words]


def _removable(file: JavaFile, rule: str, offset: int) -> range | None:
    if rule in _IMPORT_RULES:
        return next((r for e in file.imports if offset in (r := range(e.start, e.end))), None)
    if rule != "UnusedLocalVariable":
        return None
    around = [
        n
        for n in walk(file.root, "local_variable_declaration")
        if n.start_byte <= offset < n.end_byte
    ]
    if not around or not (block := around[-1].parent) or block.type == "for_statement":
        return None
    declaration = around[-1]
    names = [
        file.field_of(each, "name") for each in declaration.children_by_field_name("declarator")
    ]
    mentions = [node for node in walk(block, "identifier") if file.text_of(node) in names]
    if len(names) == len(mentions) == 1 and is_inert_declaration(file, declaration):
        return range(declaration.start_byte, declaration.end_byte)
    return None
