"""Calls to try on a module: those in its examples, and seeded variations of them."""

import ast
import copy
import random
import re
from collections.abc import Iterator
from typing import Any

from burnish._syntax.python.source import Function, own_names, parse, parsed, used_names

_MOST_CALLS = 60
_TRIES = 600
_LONGEST_CALL = 300
# A larger argument is often a count, and would make a right answer slow.
_LARGEST = 10_000
_SAMPLES = {"int": "3", "float": "1.5", "str": "'ab c'", "bool": "True", "bytes": "b'ab'"}


def calls_to_try(texts: list[str], examples: str, seed: int) -> list[str]:
    """`texts` are versions of one module. Their constants are where behaviour tends to change."""
    trees = list(map(parse, texts))
    seeds = [*_calls_in(examples, own_names(trees[0])), *_from_signatures(trees[0])]
    known: list[Any] = [
        node.value for tree in trees for node in ast.walk(tree) if isinstance(node, ast.Constant)
    ]
    calls = dict.fromkeys(map(ast.unparse, seeds[: _MOST_CALLS // 3]))
    draw = random.Random(seed)
    # Each constant gets its turn before chance has a say.
    for value in dict.fromkeys(v for v in known if type(v) in (int, float) and abs(v) <= _LARGEST):
        for near in (value, value + 1, value - 1):
            if seeds and len(calls) < 2 * _MOST_CALLS // 3:
                calls[_varied(draw.choice(seeds), [near], draw, takes_known=True)] = None
    for _ in range(_TRIES if seeds else 0):
        if len(calls) < _MOST_CALLS:
            calls[_varied(draw.choice(seeds), known, draw, draw.random() < 0.3)] = None
    return list(calls)


def _calls_in(text: str, names: set[str]) -> Iterator[ast.expr]:
    """Those with only literal arguments, in code or in prose."""
    for start in re.finditer(r"\b(\w+)\(", text):
        rest = text[start.start() : start.start() + _LONGEST_CALL].partition("\n")[0]
        ends = [end.end() for end in re.finditer(r"\)", rest)] if start[1] in names else []
        for tree in filter(None, (parsed(rest[:end]) for end in reversed(ends))):
            match tree.body:
                case [ast.Expr(ast.Call() as call)] if used_names(call) <= names:
                    yield call
                    break


def _from_signatures(tree: ast.Module) -> Iterator[ast.expr]:
    for owner, body in [("", tree.body), *((f"{c.name}().", c.body) for c in _classes(tree))]:
        for each in body:
            if isinstance(each, Function) and not each.name.startswith("_"):
                parameters = [arg for arg in each.args.args if arg.arg not in ("self", "cls")]
                arguments = ", ".join(_sample(arg.annotation) for arg in parameters)
                yield ast.parse(f"{owner}{each.name}({arguments})", mode="eval").body


def _classes(tree: ast.Module) -> list[ast.ClassDef]:
    return [each for each in tree.body if isinstance(each, ast.ClassDef)]


def _sample(annotation: ast.expr | None) -> str:
    words = re.findall(r"\w+", ast.unparse(annotation).lower()) if annotation else []
    item = next((_SAMPLES[word] for word in words if word in _SAMPLES), _SAMPLES["int"])
    return f"[{item}, {item}]" if {"list", "sequence", "iterable"} & set(words) else item


def _varied(call: ast.expr, known: list[Any], draw: random.Random, takes_known: bool) -> str:
    call = copy.deepcopy(call)
    places = [node for node in ast.walk(call) if isinstance(node, ast.Constant | ast.List)]
    place = draw.choice(places) if places else None
    if isinstance(place, ast.List):
        items = place.elts
        place.elts = draw.choice([[], items[:1], items[1:], items[::-1], items + items[:1]])
    elif place:
        alike = [each for each in known if type(each) is type(place.value) and _is_modest(each)]
        place.value = draw.choice(alike if alike and takes_known else _neighbours(place.value))
    return ast.unparse(call)


def _is_modest(value: object) -> bool:
    return abs(value) <= _LARGEST if isinstance(value, int | float) else len(str(value)) < 20


def _neighbours(value: object) -> list[Any]:
    if isinstance(value, bool):
        return [not value]
    if isinstance(value, int | float):
        return [
            type(value)(each) for each in (0, 1, 2, -1, value + 1, value - 1, 2 * value, -value)
        ]
    if isinstance(value, str):
        return ["", value[:1], value[1:], value[:-1], value[::-1], value.swapcase(), value * 2]
    return [value]
