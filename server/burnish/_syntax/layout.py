"""How a file is indented, and fitting other code to that."""

from collections import Counter
from itertools import pairwise

from burnish._core.text import SourceText, split_lines, with_line_ends
from burnish._syntax.tokens import code_tokens

_DEFAULT_UNIT = "    "


def indentation(line: str) -> str:
    return line[: len(line) - len(line.lstrip(" \t"))]


def indent_unit(text: str, default: str = _DEFAULT_UNIT) -> str:
    """What the file most often adds after an opening brace."""
    lines = [line.rstrip() for line in split_lines(text) if line.strip()]
    steps = Counter(
        indentation(inner).removeprefix(indentation(outer))
        for outer, inner in pairwise(lines)
        if outer.endswith("{") and indentation(inner).startswith(indentation(outer))
    )
    del steps[""]
    return steps.most_common(1)[0][0] if steps else default


def in_units(indent: str, old_unit: str, new_unit: str) -> str:
    """The same depth in another unit. What is left over aligns something, and stays."""
    levels, rest = divmod(len(indent.expandtabs(4)), len(old_unit.expandtabs(4)))
    return new_unit * levels + " " * rest


def fit(code: str, into: str, indent: str) -> str:
    """`code` at `indent`, with the indentation unit and line ends of the file `into`.

    The result has no final line end. Its first line may come with or without its indentation.
    """
    code = with_line_ends(code).rstrip().lstrip("\n")
    lines = code.split("\n")
    in_text_block = {
        token.line + i for token in code_tokens(code) for i in range(token.text.count("\n"))
    }
    # A member that was cut out of a file has lost the indentation of its first line alone.
    if len(lines) > 1 and not indentation(lines[0]) and lines[-1].strip() == "}":
        lines[0] = indentation(lines[-1]) + lines[0]
    margin = indentation(lines[0])
    unit = indent_unit(into)
    own_unit = indent_unit("\n".join(lines), unit)
    fitted = []
    for number, line in enumerate(lines):
        inner = indentation(line).removeprefix(margin) if line.startswith(margin) else ""
        if number in in_text_block:
            # Its lines must move together, or the string would change.
            fitted.append(indent + line.removeprefix(margin) if line.startswith(margin) else line)
        elif line.strip():
            fitted.append(indent + in_units(inner, own_unit, unit) + line.strip(" \t"))
        else:
            fitted.append("")
    return SourceText(into).newline.join(fitted)
