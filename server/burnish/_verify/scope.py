"""Which files a candidate may touch."""

from collections.abc import Collection, Iterator

from burnish._build.source_sets import home_of
from burnish._core.dismissals import DISMISSALS_FILE
from burnish._core.findings import Check
from burnish._core.wording import file_name
from burnish._syntax.source import parse
from burnish._verify.case import Case

# `org.apache.commons` is not kin to `org.example`.
_SHARED_PACKAGE_PARTS = 2


def out_of_scope(case: Case, build_files: Collection[str]) -> Iterator[str]:
    """`build_files` are those whose change is a dependency entry of our own writing."""
    changed = case.candidate.changed_from(case.base)
    if not changed:
        yield "It changes nothing."
    for path in sorted(changed - set(build_files)):
        if reason := _objection(case, path):
            yield reason


def _objection(case: Case, path: str) -> str | None:
    kind = case.claim.kind
    if path not in case.candidate.files:
        return f"It deletes {path}. No file may be deleted."
    if kind == "dismissal":
        return None if path == DISMISSALS_FILE else f"A dismissal may not change {path}."
    if home_of(case.context.checker.model, path) is None:
        return f"It changes {path}, which is not a Java file in the project's source folders."
    if any(s.source(path).conflict_line() for s in (case.base, case.candidate) if path in s.files):
        return f"{file_name(path)} has merge conflict markers."
    if kind in ("tests", "update-test") and not case.is_test(path):
        return f"It changes {file_name(path)}. Only tests may change here."
    if kind in ("repair", "clean-up") and case.is_test(path) and not _may_touch_test(case, path):
        return f"It changes the test {file_name(path)}. Tests are trusted: change the code instead."
    if kind != "generate" and path not in case.base.files and _is_foreign(case, path):
        return f"It adds {path}, in a package that is not the project's. Do not imitate a library."
    return None


def _may_touch_test(case: Case, path: str) -> bool:
    """A test may be repaired or cleaned up itself, but never to make way for other code."""
    own = (f for f in case.claim.solves if f.check != Check.TESTS)
    return bool(case.claim.new_tests) or any(finding.path == path for finding in own)


def _is_foreign(case: Case, path: str) -> bool:
    def family(package: str) -> list[str]:
        return package.split(".")[:_SHARED_PACKAGE_PARTS]

    new = family(case.changes[path].new.package)
    one_a_folder = {
        other.rpartition("/")[0]: other for other in case.base.files if other.endswith(".java")
    }
    known = (family(parse(case.base.source(other).text).package) for other in one_a_folder.values())
    return not any(new[: len(each)] == each for each in known)
