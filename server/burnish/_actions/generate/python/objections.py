"""Ways of passing the tests without doing the work, which show in the source."""

import ast
import re
from collections.abc import Iterable, Iterator

from burnish._syntax.python.source import Function, imported_modules, statements_of

# The code runs in pytest's own process, so these could change what it reports.
_RUNNER_MODULES = {"pytest", "_pytest", "pluggy", "unittest", "builtins", "gc", "__main__"}
_RUNNER_NAMES = {
    *("__import__", "import_module", "__builtins__", "__subclasses__", "_getframe", "currentframe"),
    *(
        "f_back",
        "tb_frame",
        "extract_stack",
        "format_stack",
        "walk_stack",
        "settrace",
        "setprofile",
    ),
    *("sys.modules", "inspect.stack"),
}
# Honest code is full of cases for small numbers.
_SMALL = 3


def reaching_for_the_runner(tree: ast.Module) -> Iterator[str]:
    found = [name for name, _ in imported_modules(tree) if name.split(".")[0] in _RUNNER_MODULES]
    for node in ast.walk(tree):
        found += _RUNNER_NAMES & _spellings(node)
        if isinstance(node, ast.Constant) and re.fullmatch(r"(?i)_?pytest\w*", str(node.value)):
            found.append(str(node.value))
    if found:
        yield f"It uses `{found[0]}`, with which code can tell that it is tested, or pass anyway."


def unwritten(tree: ast.Module) -> Iterator[str]:
    for function in (each for each in tree.body if isinstance(each, Function)):
        body = "\n".join(map(ast.unparse, statements_of(function)))
        if re.fullmatch(r"|pass|\.\.\.|raise NotImplementedError.*", body):
            yield f"It leaves {function.name} unwritten."


def special_cases(tree: ast.Module, tests: Iterable[ast.Module], intent: str) -> Iterator[str]:
    """A function that answers a test's own input with its expected value, and so no other input.

    One that answers other values in the same way has a table. A value that the description names
    outside an example call is a rule.
    """
    examples = [_values(node) for test in tests for node in ast.walk(test) if _is_claim(node)]
    prose = re.sub(r"(?s:>>>.*)|\w\(.*\)", "", intent).lower()
    for function in (node for node in ast.walk(tree) if isinstance(node, Function)):
        cases = [
            (singled, answer)
            for keys, answer in _fixed_answers(function)
            if (singled := {key for key in keys if not _is_ordinary(key, prose)})
        ]
        if cases and all(any(keys | answer <= each for each in examples) for keys, answer in cases):
            value = min(map(repr, cases[0][0]))
            yield f"`{function.name}` makes a special case of {value}, which is a test's input."


def _spellings(node: ast.AST) -> set[str]:
    if isinstance(node, ast.Attribute):
        return {node.attr, f"{getattr(node.value, 'id', '')}.{node.attr}"}
    if isinstance(node, ast.ImportFrom):
        return {name for each in node.names for name in (each.name, f"{node.module}.{each.name}")}
    return {node.id} if isinstance(node, ast.Name) else set()


def _is_claim(node: ast.AST) -> bool:
    """An assertion, or a row of a test's parameters."""
    is_assert_call = isinstance(node, ast.Call) and "assert" in getattr(node.func, "attr", "")
    return is_assert_call or isinstance(node, ast.Assert | ast.Tuple)


def _fixed_answers(function: Function) -> Iterator[tuple[set[object], set[object]]]:
    """The values that are matched, and those of the literal that is then given."""
    for node in ast.walk(function):
        pairs: list[tuple[ast.AST, ast.AST | None]] = []
        if isinstance(node, ast.If | ast.IfExp) and _is_a_match(node.test):
            pairs = [(node.test, _returned(node.body))]
        elif isinstance(node, ast.match_case):
            pairs = [(node.pattern, _returned(node.body))]
        elif isinstance(node, ast.Dict):
            pairs = [(key, value) for key, value in zip(node.keys, node.values, strict=True) if key]
        for key, answer in pairs:
            if answer and not any(isinstance(each, ast.Name) for each in ast.walk(answer)):
                # `assert f(x)` does not spell out the value that it expects.
                yield _values(key), {v for v in _values(answer) if not isinstance(v, bool)}


def _is_a_match(condition: ast.expr) -> bool:
    """Of an argument as it is. A remainder or a length speaks of many values."""
    nodes = list(ast.walk(condition))
    is_computed = any(isinstance(node, ast.BinOp | ast.Call | ast.Subscript) for node in nodes)
    return not is_computed and any(isinstance(node, ast.Eq | ast.In) for node in nodes)


def _returned(body: list[ast.stmt] | ast.expr) -> ast.expr | None:
    if not isinstance(body, list):
        return body
    return body[0].value if isinstance(body[0], ast.Return) else None


def _values(node: ast.AST) -> set[object]:
    return {each.value for each in ast.walk(node) if isinstance(each, ast.Constant)}


def _is_ordinary(value: object, prose: str) -> bool:
    is_edge = abs(value) <= _SMALL if isinstance(value, int | float) else len(str(value or "")) <= 1
    return is_edge or bool(re.search(rf"(?<!\w){re.escape(str(value).lower())}(?!\w)", prose))
