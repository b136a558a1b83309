"""A Python file's top-level statements, and the names that they bind and use."""

import ast
import builtins
import symtable
import warnings
from collections.abc import Collection, Iterator
from textwrap import dedent

from burnish._core.text import split_lines

# That of the sandbox.
VERSION = (3, 11)
Function = ast.FunctionDef | ast.AsyncFunctionDef
Definition = Function | ast.ClassDef
Import = ast.Import | ast.ImportFrom

# The `ast` module's own walks recurse.
_DEEPEST = 150
_PREDEFINED = {*vars(builtins), "__file__", "__annotations__"}


def parse(text: str | bytes) -> ast.Module:
    """Raises `SyntaxError` for all that the compiler refuses."""
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(text, feature_version=VERSION)
            compile(tree, "", "exec", dont_inherit=True)
    except (ValueError, RecursionError, MemoryError) as error:
        raise SyntaxError(str(error) or "too deeply nested") from None
    level: list[ast.AST] = [tree]
    for _ in range(_DEEPEST):
        level = [child for node in level for child in ast.iter_child_nodes(node)]
    if level:
        raise SyntaxError("too deeply nested")
    return tree


def parsed(text: str | bytes) -> ast.Module | None:
    try:
        return parse(text)
    except SyntaxError:
        return None


def lines_of(statement: ast.stmt) -> range:
    """With its decorators."""
    first = min(node.lineno for node in (statement, *getattr(statement, "decorator_list", ())))
    return range(first, (statement.end_lineno or statement.lineno) + 1)


def text_of(text: str, statement: ast.stmt) -> str:
    """At column 0. A definition keeps its comments."""
    if not isinstance(statement, Definition):
        return ast.unparse(statement)
    lines = lines_of(statement)
    written = dedent("".join(split_lines(text)[lines.start - 1 : lines.stop - 1])).rstrip()
    # Moving the lines may have changed a string that spans several.
    is_same = (tree := parsed(written)) and ast.dump(tree.body[0]) == ast.dump(statement)
    return written if is_same else ast.unparse(statement)


def without(text: str, tree: ast.Module, unwanted: Collection[ast.stmt]) -> str:
    """The comments just above an unwanted statement go with it."""
    lines = split_lines(text)
    gone = {line for statement in unwanted for line in lines_of(statement)}
    gone -= {line for each in tree.body if each not in unwanted for line in lines_of(each)}
    for number in range(len(lines), 0, -1):
        if number + 1 in gone and lines[number - 1].startswith("#"):
            gone.add(number)
    kept = "".join(line for number, line in enumerate(lines, 1) if number not in gone)
    return kept.strip("\r\n") + "\n"


def bound_names(node: ast.AST) -> set[str]:
    """Those that a top-level statement, or a whole file, defines."""
    if isinstance(node, Definition):
        return {node.name}
    if isinstance(node, Import):
        return {(alias.asname or alias.name).partition(".")[0] for alias in node.names}
    if isinstance(node, ast.Name):
        return {node.id} if isinstance(node.ctx, ast.Store) else set()
    if isinstance(node, ast.comprehension):
        return set()
    return {name for child in ast.iter_child_nodes(node) for name in bound_names(child)}


def own_names(tree: ast.Module) -> set[str]:
    """What a module defines, and does not just import."""
    return {
        name for each in tree.body if not isinstance(each, Import) for name in bound_names(each)
    }


def used_names(node: ast.AST) -> set[str]:
    """With parameters, which in a test name its fixtures."""
    return {
        each.id if isinstance(each, ast.Name) else each.arg
        for each in ast.walk(node)
        if isinstance(each, ast.Name | ast.arg)
    }


def undefined_names(tree: ast.Module) -> list[ast.Name]:
    """The first use of each name that nothing defines. A `*` import may define any."""
    if any(isinstance(node, ast.alias) and node.name == "*" for node in ast.walk(tree)):
        return []
    with warnings.catch_warnings(action="ignore"):
        tables = [symtable.symtable(ast.unparse(tree), "", "exec")]
    used: set[str] = set()
    defined = set(_PREDEFINED)
    for table in tables:
        tables += table.get_children()
        for symbol in table.get_symbols():
            if table is tables[0] or (symbol.is_global() and not _is_own(symbol)):
                is_bound = symbol.is_assigned() or symbol.is_imported()
                (defined if is_bound else used).add(symbol.get_name())
    missing = used - defined
    names = [node for node in ast.walk(tree) if isinstance(node, ast.Name) and node.id in missing]
    first = {name.id: name for name in sorted(names, key=lambda name: -name.lineno)}
    return sorted(first.values(), key=lambda name: name.lineno)


def _is_own(symbol: symtable.Symbol) -> bool:
    """`symtable` takes a function called `top` for the module, and its locals for globals."""
    return symbol.is_local() and not symbol.is_declared_global()


def imported_modules(tree: ast.AST) -> Iterator[tuple[str, int]]:
    """Each with its line. A relative one keeps its dots."""
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from ((alias.name, node.lineno) for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield "." * node.level + (node.module or ""), node.lineno


def statements_of(definition: Definition | ast.Module) -> list[ast.stmt]:
    """Without its docstring."""
    return definition.body[ast.get_docstring(definition) is not None :]


def essence(text: str) -> str:
    """The same for two texts that differ only in layout, comments and docstrings."""
    tree = parsed(text)
    for node in ast.walk(tree) if tree else ():
        if isinstance(node, Definition | ast.Module):
            node.body = statements_of(node)
    return ast.dump(tree) if tree else text


def outline(text: str) -> str:
    """The public declarations, without their bodies."""

    def declared(body: list[ast.stmt]) -> list[ast.stmt]:
        kept: list[ast.stmt] = [s for s in body if isinstance(s, Definition | ast.AnnAssign)]
        kept = [each for each in kept if all(map(_is_public, bound_names(each)))]
        for each in kept:
            if isinstance(each, Definition):
                inside = declared(each.body) if isinstance(each, ast.ClassDef) else []
                each.body = inside or [ast.Expr(ast.Constant(...))]
        return kept

    tree = parsed(text)
    return ast.unparse(ast.Module(declared(tree.body), [])) if tree else ""


def _is_public(name: str) -> bool:
    return not name.startswith("_") or name.endswith("__")
