"""From a model's reply to a version, which holds only what the assignment allows to change."""

import re
from collections.abc import Mapping

from burnish._actions.generate.java.assignment import JavaAssignment
from burnish._actions.generate.java.place import path_of
from burnish._actions.generate.java.stubs import filled
from burnish._actions.generate.java.work import JavaWork
from burnish._actions.generate.version import Version
from burnish._actions.mechanical.imports import with_imports
from burnish._core.errors import AnalysisError
from burnish._core.proposals import Dependency
from burnish._core.snapshot import Snapshot
from burnish._core.wording import file_name
from burnish._llm.changes import read_change
from burnish._llm.errors import ReplyError
from burnish._llm.model import Reply
from burnish._llm.replies import java_blocks
from burnish._llm.views import View
from burnish._syntax.source import JavaFile, parse
from burnish._syntax.tokens import token_texts
from burnish._verify.dependencies import with_dependencies

_IS_TEST = re.compile(r"@(Parameterized)?Test\b|\bimport\s+(static\s+)?org\.(junit|testng)\b")
_JAVA_NAME = re.compile(r"[^\W\d][\w$]{0,120}")


async def read_version(
    work: JavaWork, reply: Reply, *, previous: Version | None = None, like: Version | None = None
) -> Version:
    """A change of `previous`, or new code in the files of `like`. Raises `ReplyError`."""
    assignment = work.assignment
    start, stub = assignment.start, assignment.stub
    if stub:
        ground = previous.on(start) if previous else start
        views = [View(stub.path, False, frozenset(stub.find(start)[1].lines))]
    else:
        ground, views = _files_to_write(assignment, reply, previous, like)
    proposed = read_change(reply, ground, views)
    texts = {view.path: ground.source(view.path).text for view in views}
    texts |= {path: text for path, text in proposed.texts.items() if path in texts}
    if stub and not stub.is_faulty:
        texts[stub.path] = filled(start.source(stub.path).text, stub.key, texts[stub.path])
    texts = {path: text for path, text in texts.items() if stub or "{" in text}
    if not texts:
        raise ReplyError("Your reply held no class.")
    path = _main_path(assignment, texts)
    known = previous.dependencies if previous else ()
    named = [name for name in proposed.dependencies if all(name != d.coordinates for d in known)]
    dependencies = (*known, *(Dependency(coordinates=name, needed_by=path) for name in named))
    try:
        snapshot, _ = await with_dependencies(work.context, start.with_texts(texts), dependencies)
    except AnalysisError as error:
        raise ReplyError(f"{error.cause} Do without that library.") from None
    context = await work.context_with(dependencies)
    snapshot = await with_imports(context.checker, snapshot, texts)
    files = {each: snapshot.files[each].data for each in {*texts, *snapshot.changed_from(start)}}
    return Version(files, (path, *sorted(texts.keys() - {path})), dependencies)


def _files_to_write(
    assignment: JavaAssignment, reply: Reply, previous: Version | None, like: Version | None
) -> tuple[Snapshot, list[View]]:
    """A file that is yet to be written holds its package, which the reply's then becomes."""
    ground = previous.on(assignment.start) if previous else assignment.start
    kept = previous.sources if previous else []
    if like and not previous:
        packages = {p: parse(like.on(ground).source(p).text).package for p in like.sources}
    else:
        packages = {} if like else _classes_in(assignment, reply, has_code=bool(previous))
    if len(kept) == 1 and packages and kept[0] not in packages and assignment.trusted:
        # The trusted tests call for another name or package.
        ground, kept = assignment.start, []
    blank = {
        path: f"package {package};\n" if package else ""
        for path, package in packages.items()
        if path not in kept
    }
    return ground.with_texts(blank), [View(path) for path in (*kept, *blank)]


def _classes_in(assignment: JavaAssignment, reply: Reply, *, has_code: bool) -> dict[str, str]:
    """The package of each new file that the reply holds, by the file's path."""
    blocks = [block for block in java_blocks(reply.text) if not _IS_TEST.search(block.text)]
    files = [parse(block.text) for block in blocks if block.closed or not reply.cut_off]
    files = [file for file in files if file.main_type]
    # A class that only shows how to use the others is not part of the answer.
    files = [file for file in files if not _is_demonstration(file)] or files[: not has_code]
    packages = {}
    for file in files:
        assert file.main_type is not None
        package, name = _package_for(assignment, file), file.main_type.name
        if all(map(_JAVA_NAME.fullmatch, filter(None, [*package.split("."), name]))):
            packages[path_of(assignment.place.main_root, package, name)] = package
    new = {path: name for path, name in packages.items() if path not in assignment.start.files}
    if new or has_code:
        return new
    if packages:
        raise ReplyError(f"{next(iter(packages))} exists already. Give your class another name.")
    raise ReplyError(
        "Your reply was cut off. Write less." if reply.cut_off else "Your reply held no class."
    )


def _is_demonstration(file: JavaFile) -> bool:
    return [method.name for method in file.methods] == ["main"]


def _package_for(assignment: JavaAssignment, file: JavaFile) -> str:
    """Models make packages up. Theirs stands if it is known, or if nothing else is."""
    place = assignment.place
    tests = [parse(assignment.start.source(path).text) for path in assignment.trusted]
    imported = {entry.name.rpartition(".")[0] for test in tests for entry in test.imports}
    if tests:
        return file.package if file.package and file.package in imported else place.package
    is_named = re.search(rf"\bpackage\W+{re.escape(file.package)}\b", assignment.description)
    is_known = is_named or file.package in place.packages or not place.packages
    return file.package if file.package and is_known else place.package


def _main_path(assignment: JavaAssignment, texts: Mapping[str, str]) -> str:
    """Of several files, that with the most code, by choice one that the trusted tests name."""
    tests = (assignment.start.source(path).text for path in assignment.trusted)
    named = {f"{word}.java" for text in tests for word in token_texts(text)}
    return max(texts, key=lambda p: (file_name(p) in named, len(token_texts(texts[p]))))
