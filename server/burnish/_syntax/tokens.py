"""Java as a row of tokens. Unlike a syntax tree, this is as good for code that does not parse."""

import re
from functools import lru_cache
from typing import Literal, NamedTuple, cast

Kind = Literal["comment", "string", "number", "word", "symbol"]

# `>` stands alone, so that `>>` is the same in a shift and after nested type arguments.
_TOKEN = re.compile(
    r"""(?P<comment>//[^\r\n]*|/\*(?s:.*?)(?:\*/|\Z))
      |(?P<string>\"\"\"(?s:\\.|.)*?(?:\"\"\"|\Z)|"(?:\\.|[^"\\\r\n])*"|'(?:\\.|[^'\\\r\n])+')
      |(?P<number>0[xX][\w.]*(?:(?<=[pP])[+-]\w+)?|\.?\d[\w.]*(?:(?<=[eE])[+-]\w+)?)
      |(?P<word>[\w$]+)
      |(?P<symbol>\.\.\.|->|::|\+\+|--|&&|\|\||<<=?|[-+*/%&|^!=<>]=|\S)""",
    re.VERBOSE,
)


class Token(NamedTuple):
    kind: Kind
    text: str
    start: int
    end: int
    line: int

    @property
    def is_literal(self) -> bool:
        return self.kind in ("string", "number") or self.text in ("true", "false", "null")


@lru_cache(maxsize=64)
def tokens_of(text: str) -> tuple[Token, ...]:
    """With the comments. A token that spans lines has `\\n` for each line end."""
    tokens = []
    line, counted = 1, 0
    for found in _TOKEN.finditer(text):
        passed = text[counted : found.start()]
        line += passed.count("\n") + passed.count("\r") - passed.count("\r\n")
        counted = found.start()
        written = found.group().replace("\r\n", "\n")
        tokens.append(Token(cast(Kind, found.lastgroup), written, counted, found.end(), line))
    return tuple(tokens)


def code_tokens(text: str) -> list[Token]:
    return [token for token in tokens_of(text) if token.kind != "comment"]


def token_texts(text: str) -> tuple[str, ...]:
    """The same for two texts that differ only in layout and comments."""
    return tuple(token.text for token in code_tokens(text))


def comments_of(text: str) -> list[str]:
    return [token.text for token in tokens_of(text) if token.kind == "comment"]


def literal_value(literal: str) -> float | str:
    """The same for `5`, `5L` and `5.0`. Anything but a number stays as it is written."""
    digits = literal.replace("_", "").lower()
    try:
        if digits.lstrip("-").startswith(("0x", "0b")):
            return int(digits.rstrip("l"), 0)
        digits = digits.rstrip("lfd")
        return int(digits) if digits.lstrip("-").isdigit() else float(digits)
    except ValueError:
        return literal
