"""From a model's reply to a module, or to tests. The model never chooses a file's name."""

import ast
import re
from collections.abc import Sequence
from textwrap import dedent, indent

from burnish._actions.generate.python.work import PythonAssignment, Stub
from burnish._core.text import split_lines, with_line_ends
from burnish._llm.errors import ReplyError
from burnish._llm.model import Reply
from burnish._llm.replies import blocks_in
from burnish._syntax.python.cases import is_test
from burnish._syntax.python.imports import with_imports
from burnish._syntax.python.source import (
    Definition,
    Import,
    bound_names,
    imported_modules,
    own_names,
    parsed,
    undefined_names,
    used_names,
    without,
)

_DEFINITION = re.compile(r"^[ \t]*(?:async +)?(?:def|class) +(\w+)", re.MULTILINE)
_CODE_START = re.compile(r"^(import \w|from [\w.]+ import|def \w|class \w|@\w)", re.MULTILINE)
_OF_A_DEMONSTRATION = {"print", "input", "doctest", "unittest", "pytest"}
_MOST_LINES_CUT = 200


def read_module(assignment: PythonAssignment, reply: Reply) -> str:
    """Raises `ReplyError`. A syntax error is left for the check, which tells the model of it."""
    blocks, stub = _blocks(reply.text, may_be_open=not reply.cut_off), assignment.stub
    wanted = [block for block in blocks if _is_an_answer(block, stub)]
    if stub and not wanted:
        wanted = [_as_function(block, stub) for block in blocks if _is_a_body(block)]
    if not wanted:
        lacks = f"function `{stub.name}`" if stub else "function or class"
        cut_off = "Your reply was cut off. Write less."
        raise ReplyError(cut_off if reply.cut_off else f"Your reply held no {lacks}.")
    # A model that corrects code may quote it first.
    most = max(len(set(_DEFINITION.findall(block))) for block in wanted)
    text = next(b for b in reversed(wanted) if stub or len(set(_DEFINITION.findall(b))) == most)
    if tree := parsed(text):
        text = without(text, tree, _unwanted(tree, assignment))
    return with_imports(f"{stub.head}{text}" if stub else text)


def files_of_tests(reply: str) -> list[str]:
    """Each block, up to where it stops being Python: a reply may have been cut off."""
    return [whole for block in _blocks(reply, may_be_open=True) if (whole := _valid_start(block))]


def _blocks(reply: str, *, may_be_open: bool) -> list[str]:
    """A reply with no fence at all may be bare code amid prose."""
    reply = reply.encode(errors="replace").decode()
    if blocks := blocks_in(reply):
        blocks = [each for each in blocks if each.language in ("python", "python3", "py", "")]
        return [dedent(each.text) for each in blocks if each.closed or may_be_open]
    start = _CODE_START.search(reply) if may_be_open else None
    code = with_line_ends(reply[start.start() :]) + "\n" if start else ""
    return [_valid_start(code) or code] if code else []


def _valid_start(text: str) -> str:
    lines = split_lines(text)
    starts = [at for at, line in enumerate(lines) if line[0] not in " \t\r\n"]
    cuts = ("".join(lines[:end]) for end in [len(lines), *reversed(starts)][:_MOST_LINES_CUT])
    return next((cut for cut in cuts if parsed(cut)), "")


def _is_an_answer(block: str, stub: Stub | None) -> bool:
    names = _DEFINITION.findall(block)
    if stub:
        return stub.name in names
    return any(not name.lower().startswith("test") for name in names)


def _is_a_body(block: str) -> bool:
    return parsed(block) is None and parsed(f"def f():\n{indent(block, ' ')}") is not None


def _as_function(body: str, stub: Stub) -> str:
    return f"{stub.text.removeprefix(stub.head).rstrip()}\n{indent(body, '    ')}"


def _unwanted(tree: ast.Module, assignment: PythonAssignment) -> list[ast.stmt]:
    """Tests, examples of use, and what a stub's file has already."""
    stub, start = assignment.stub, assignment.start
    head = (parsed(stub.head) if stub else None) or ast.Module([], [])
    given, helpers = set(map(ast.dump, head.body)), own_names(head)
    asked_for = {stub.name} if stub else set(re.findall(r"\w+", assignment.description))
    definitions = [
        each
        for each in tree.body
        if isinstance(each, Definition) and each.name not in helpers
        if each.name in asked_for or not is_test(each)
    ]
    needed = {name.id for name in undefined_names(ast.Module([*definitions], []))}
    tests = "".join(start.source(path).text for path in assignment.trusted if not stub)
    needed |= {word for word in re.findall(r"\w+", tests) if f"{word} = " not in tests}
    examples = _examples(tree, needed)
    return [
        each
        for each in tree.body
        if ast.dump(each) in given
        or each in examples
        or (isinstance(each, Definition) and each not in definitions)
        or (isinstance(each, Import) and _is_spare(each, definitions))
    ]


def _examples(tree: ast.Module, needed: set[str]) -> list[ast.stmt]:
    """The statements that show or try the module's code, and set nothing that it needs."""
    own = {each.name for each in tree.body if isinstance(each, Definition)}
    signs, found = {*_OF_A_DEMONSTRATION, *own}, []
    for each in tree.body:
        is_main = isinstance(each, ast.If) and "__name__" in used_names(each.test)
        if isinstance(each, Definition | Import) or (not is_main and _sets(each, needed - own)):
            continue
        if is_main or isinstance(each, ast.Assert) or used_names(each) & signs:
            found.append(each)
            signs |= bound_names(each)
    return found


def _sets(statement: ast.stmt, names: set[str]) -> bool:
    """An alias, a constant, or an entry of a table. Of a loop, only the entries count."""
    if isinstance(statement, ast.Assign | ast.AnnAssign):
        is_call = isinstance(statement.value, ast.Call)
        if not is_call or any(name in names or name.isupper() for name in bound_names(statement)):
            return True
    stores = (
        node.value if isinstance(node.ctx, ast.Store) or isinstance(node, ast.Attribute) else node
        for node in ast.walk(statement)
        if isinstance(node, ast.Subscript | ast.Attribute)
    )
    is_shown = not _OF_A_DEMONSTRATION.isdisjoint(used_names(statement))
    return not is_shown and any(getattr(node, "id", "") in names for node in stores)


def _is_spare(statement: Import, definitions: Sequence[ast.stmt]) -> bool:
    """It is there for the tests that came with the code."""
    is_for_tests = any(name in _OF_A_DEMONSTRATION for name, _ in imported_modules(statement))
    return is_for_tests and not any(bound_names(statement) & used_names(d) for d in definitions)
