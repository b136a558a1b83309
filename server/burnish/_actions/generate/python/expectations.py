"""Takes the expected values out of a test, so that they can be derived again and compared."""

import ast
import re
from collections.abc import Set
from math import isclose
from typing import Any

from burnish._actions.generate.language import Blanked
from burnish._syntax.python.source import Function, bound_names, parse, statements_of, used_names

_RAISES = re.compile(r"(?i)(?:raises?|throws?)?\W*(\w+(?:Error|Exception))\b")
_WORDS = {"true": "True", "false": "False", "none": "None", "null": "None"}


def blanked(test: str, subject: Set[str], first_number: int) -> Blanked | None:
    """`subject` holds the module's names. The test's name, comments and messages go too."""
    function = parse(test).body[0]
    if not isinstance(function, Function) or function.decorator_list:
        return None
    statements = statements_of(function)
    constants = {
        ast.unparse(each.targets[0]): each.value
        for each in statements
        if isinstance(each, ast.Assign) and not used_names(each.value)
    }
    lines: dict[ast.stmt, str] = {}
    expected: dict[int, str] = {}
    for statement in statements:
        if not asserts(statement):
            lines[statement] = ast.unparse(statement)
            continue
        claim = _claim_of(statement, constants)
        if claim is None or not subject.isdisjoint(re.findall(r"(\w+)\(", claim[0])):
            return None
        number = first_number + len(expected)
        expected[number], lines[statement] = claim[0], f"ask({number}, {claim[1]})"
    for statement in [each for each in lines if bound_names(each) & constants.keys()]:
        rest = "\n".join(line for each, line in lines.items() if each is not statement)
        if bound_names(statement).isdisjoint(re.findall(r"\w+", rest)):
            del lines[statement]
    return Blanked("\n".join(lines.values()), expected) if expected else None


def asserts(node: ast.AST) -> bool:
    words = (getattr(each, "attr", None) or getattr(each, "id", "") for each in ast.walk(node))
    has_a_call = any(word == "raises" or word.startswith("assert") for word in words)
    return has_a_call or any(isinstance(each, ast.Assert) for each in ast.walk(node))


def same_value(expected: str, answer: str) -> bool:
    if expected.startswith("raises "):
        found = _RAISES.match(answer)
        return (found[1] if found else answer.split()[-1]) == expected.split()[-1].split(".")[-1]
    ours, theirs = literal(expected), literal(_WORDS.get(answer.lower(), answer))
    if ours is ... or theirs is ...:
        return ours == answer or "".join(expected.split()) == "".join(answer.split())
    return _same(ours, theirs) or ours == answer


def literal(text: str) -> Any:
    """`...` if it is none."""
    try:
        return ast.literal_eval(parse(text).body[0].value)  # type: ignore[attr-defined]
    except (SyntaxError, ValueError, TypeError, AttributeError, IndexError):
        return ...


def _claim_of(statement: ast.stmt, constants: dict[str, ast.expr]) -> tuple[str, str] | None:
    """What an assertion expects, and of which expression."""
    match statement:
        case ast.With(items=[ast.withitem(ast.Call(args=[error]))], body=[ast.Expr(call)]) if (
            "raises" in ast.unparse(statement.items[0])
        ):
            return f"raises {ast.unparse(error)}", ast.unparse(call)
        case ast.Assert(ast.Compare(left, [ast.Eq() | ast.Is()], [right])):
            for value, asked in ((right, left), (left, right)):
                if isinstance(value, ast.Call) and ast.unparse(value.func).endswith("approx"):
                    value = value.args[0] if value.args else value
                value = constants.get(ast.unparse(value), value)
                if not used_names(value) - {"set"}:
                    return ast.unparse(value), ast.unparse(asked)
        case ast.Assert(ast.UnaryOp(ast.Not(), operand)):
            return "False", f"bool({ast.unparse(operand)})"
        case ast.Assert(ast.Call() as call):
            return "True", f"bool({ast.unparse(call)})"
    return None


def _same(one: Any, other: Any) -> bool:
    if isinstance(one, list | tuple) and isinstance(other, list | tuple):
        return len(one) == len(other) and all(map(_same, one, other))
    if float in (type(one), type(other)) and {type(one), type(other)} <= {int, float}:
        return isclose(one, other, rel_tol=1e-6)
    return bool(one == other)
