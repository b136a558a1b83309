"""The PMD findings that have just one answer: some bugs, and what is unused."""

from collections.abc import Sequence

from burnish._actions.mechanical.unused import without_orphaned_imports, without_unused
from burnish._core.finding_matches import relocated
from burnish._core.findings import Finding
from burnish._core.snapshot import Snapshot
from burnish._verify.bug_rules import has_one_fix, with_bug_fixes


def with_clean_ups(start: Snapshot, findings: Sequence[Finding]) -> tuple[Snapshot, list[Finding]]:
    """The snapshot with those answers, and the findings that they answer."""
    lean, unused = without_unused(start, findings)
    bugs = {i: f for i, f in enumerate(relocated(findings, start, lean)) if has_one_fix(lean, f)}
    fixed = with_bug_fixes(lean, lean, [*bugs.values()])
    texts = {
        path: without_orphaned_imports(start.source(path).text, fixed.source(path).text)
        for path in fixed.changed_from(start)
    }
    return fixed.with_texts(texts), [f for i, f in enumerate(findings) if i in bugs or f in unused]
