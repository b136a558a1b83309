"""Which file a class in a reply stands for, though the model may have renamed it."""

from pathlib import PurePosixPath

from burnish._llm.errors import ReplyError
from burnish._llm.views import EditedFiles
from burnish._syntax.source import JavaFile, parse
from burnish._syntax.tokens import token_texts, tokens_of


def is_a_file(file: JavaFile, files: EditedFiles) -> bool:
    """Not if it is a nested type of the project's, or members with a type among them."""
    has_loose_members = any(not member.owner and member.kind != "type" for member in file.members)
    if file.main_type is None or (has_loose_members and not file.has_errors):
        return False
    known = [member for view in files.views for member in parse(files.text(view.path)).types]
    namesakes = [member for member in known if member.name == file.types[0].name]
    return not namesakes or any(not member.owner for member in namesakes)


def path_of(file: JavaFile, files: EditedFiles) -> str:
    names = [member.name for member in file.types if not member.owner]
    folder = file.package.replace(".", "/")
    for known in ([view.path for view in files.views], files.snapshot.files):
        same = [p for p in known if p.endswith(".java") and PurePosixPath(p).stem in names]
        if same:
            return max(same, key=lambda path: str(PurePosixPath(path).parent).endswith(folder))
    for view in files.views:
        old = parse(files.text(view.path))
        # A class that the code names is a missing one. Any other is a demonstration, or renamed.
        if names[0] in token_texts(old.text):
            return _beside(view.path, old, file.package or old.package, names[0])
        if view.path not in files.texts and _is_a_version_of(old, file):
            return view.path
    wanted = "".join(PurePosixPath(view.path).stem for view in files.views[:1]) or "another"
    raise ReplyError(f"Your reply has a class {names[0]}, but the class to change is {wanted}.")


def renamed_back(file: JavaFile, path: str, old: JavaFile) -> JavaFile:
    """With the name and the package that the path calls for."""
    text, wanted, main = file.text, PurePosixPath(path).stem, file.main_type
    had_it = not old.types or any(member.name == wanted for member in old.types)
    if main and had_it and all(member.name != wanted for member in file.types):
        for token in reversed(tokens_of(text)):
            if token.text == main.name:
                text = text[: token.start] + wanted + text[token.end :]
    file = parse(text)
    # A package without its semicolon, say, may be the very thing that the reply corrects.
    if old.package_node is None or old.package_node.has_error or file.package == old.package:
        return file
    declaration = old.text_of(old.package_node)
    if node := file.package_node:
        return parse(text[: node.start_byte] + declaration + text[node.end_byte :])
    return parse(f"{declaration}\n\n{text}")


def _is_a_version_of(old: JavaFile, new: JavaFile) -> bool:
    had, has = (
        {member.name for member in file.members if member.kind in ("method", "field")}
        for file in (old, new)
    )
    shared = len(had & has)
    return not old.members or (shared > 0 and 2 * shared >= min(len(had), len(has)))


def _beside(path: str, file: JavaFile, package: str, name: str) -> str:
    """The path of a class under the same source root as `file`, which is at `path`."""
    folders = PurePosixPath(path).parent.parts
    depth = len(file.package.split(".")) if file.package else 0
    root = folders[: len(folders) - depth]
    return "/".join(filter(None, [*root, *package.split("."), f"{name}.java"]))
