"""A differing call as Java, and whether that compiles in the project."""

from collections.abc import Collection, Iterable

from burnish._actions.review.versions import files_of
from burnish._checks.checker import Checker, Compilation
from burnish._checks.compiling.compilation import errors_of
from burnish._search.comparison import Difference

_CLASS = """{heading}
@SuppressWarnings({{"all", "cast", "deprecation", "rawtypes", "removal", "static", "unchecked"}})
class {name} {{
    static void call() throws Throwable {{
        {statements}
    }}
}}
"""


def java_of(difference: Difference) -> list[str]:
    """Statements, and last the expression whose value differs."""
    old, new = (each.effect for each in difference.behaviours)
    if old and new and old.kind == new.kind == "holds":
        return [*difference.setup, f"{difference.call};", *old.steps, old.subject]
    is_returned = old and new and old.kind == new.kind == "returns"
    return [*difference.setup, old.subject if old and is_returned else difference.call]


async def refused(
    checker: Checker, versions: Iterable[Compilation], differences: Collection[Difference]
) -> set[Difference]:
    """Those that the compiler does not take in each version, as for want of Mockito."""
    found: set[Difference] = set()
    for version in versions:
        # The tests need not compile, and no call uses them.
        snapshot = version.snapshot.with_files(dict.fromkeys(_test_sources(version)))
        paths = {
            f"{folder}/BurnishCall{number}.java": each
            for number, each in enumerate(differences)
            if each not in found and (folder := _folder(version, each))
        }
        # An error of one phase hides those of the next.
        while paths:
            texts = {path: _source(path, each) for path, each in paths.items()}
            tried = await checker.compile(snapshot.with_texts(texts))
            if not (wrong := paths.keys() & {error.path for error in errors_of(tried)}):
                break
            found.update(paths.pop(path) for path in wrong)
    return found


def _test_sources(version: Compilation) -> list[str]:
    paths = files_of(version.model, version.snapshot.files, tests=True)
    return [path for path in paths if path.endswith(".java") and "module-info" not in path]


def _folder(version: Compilation, difference: Difference) -> str | None:
    """Among the tests of the class that it calls, if its module has any."""
    path = version.source_of(difference.subject)
    module = version.module_of(path) if path else None
    homes = sorted(module.source_sets if module else (), key=lambda one: not one.is_test)
    roots = [root for one in homes for root in one.roots]
    return "/".join([roots[0], *difference.subject.split(".")[:-1]]) if roots else None


def _source(path: str, difference: Difference) -> str:
    package = difference.subject.rpartition(".")[0]
    heading = [f"package {package};"] if package else []
    *statements, last = java_of(difference)
    # A call may be void, and a field is no statement.
    statements.append(f"{last};" if last.endswith(")") else f"Object burnishValue = {last};")
    return _CLASS.format(
        heading="\n".join([*heading, *(f"import {each};" for each in difference.imports)]),
        name=path.rpartition("/")[2].removesuffix(".java"),
        statements="\n".join(statements),
    )
