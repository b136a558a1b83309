"""Turns a task's `main` methods into JUnit tests, which run like any project's."""

import re

from tree_sitter import Node

from burnish._syntax.editing import add_members
from burnish._syntax.source import JavaFile, parse, parts_of, walk

EXAMPLES_PATH = "src/test/java/ExamplesTest.java"

_TEST = "@org.junit.jupiter.api.Test"
_RUN_MAIN = f"{_TEST}\nvoid runsMain() throws Throwable {{\n    main(new String[0]);\n}}"
_EXAMPLES = """\
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

{imports}
import org.junit.jupiter.api.Test;

class ExamplesTest {{
{tests}
    private static String returned(Object value) {{
        String text = java.util.Arrays.deepToString(new Object[] {{value}});
        return "it returned " + text.substring(1, text.length() - 1);
    }}
}}
"""


def example_tests(prompt: str, test: str) -> str:
    """A test for each example, so that a failure shows its input, expected and actual value.

    Most tasks collect their checks in a list called `correct`. Any other runs as one test.
    """
    file = parse(test)
    main = next((each for each in file.methods if each.name == "main"), None)
    statements = parts_of(main.body if main else None)
    at = next((i for i, node in enumerate(statements) if _checks_in(file, node)), None)
    if at is None or len(statements) > at + 2 or len(file.members) > 2:
        return calling_main(prompt, test, "ExamplesTest")
    setup = [file.text_of(node) for node in statements[:at]]
    tests = [
        _test_method(f"example{number}", [*setup, *_asserting(file, check)])
        for number, check in enumerate(_checks_in(file, statements[at]), 1)
    ]
    return _EXAMPLES.format(imports=_imports(prompt, test), tests="\n".join(tests))


def calling_main(prompt: str, test: str, name: str) -> str:
    """The test as its authors wrote it, in the class `name`, called by one JUnit test."""
    renamed = re.sub(r"\bMain\b", name, test)
    return f"{_imports(prompt)}\n\n{add_members(renamed, [_RUN_MAIN], name)}"


def _imports(*texts: str) -> str:
    return "\n".join(dict.fromkeys(str(each) for text in texts for each in parse(text).imports))


def _checks_in(file: JavaFile, statement: Node) -> list[Node]:
    if not re.match(r"List<Boolean>\s+correct\s*=\s*Arrays\.asList\(", file.text_of(statement)):
        return []
    return parts_of(next(walk(statement, "argument_list")))


def _asserting(file: JavaFile, check: Node) -> list[str]:
    calls = [n for n in walk(check, "method_invocation") if file.field_of(n, "object") == "s"]
    if len(calls) != 1 or any(walk(check, "lambda_expression")):
        return [f"assertTrue({file.text_of(check)});"]
    call = file.text_of(calls[0])
    if expected := _expected_of(file, calls[0], check):
        line = f"assertEquals({expected}, {call});"
    else:
        before = file.text[check.start_byte : calls[0].start_byte]
        after = file.text[calls[0].end_byte : check.end_byte]
        # `assertTrue` would add "expected true".
        line = f"var actual = {call}; assert {before}actual{after} : returned(actual);"
    # On one line, which is all that a failure quotes.
    return [line if "//" in line else re.sub(r"\s*\n\s*", " ", line)]


def _expected_of(file: JavaFile, call: Node, check: Node) -> str | None:
    """The value that `check` wants from `call`, if it is a plain comparison."""
    operator, sides = file.field_of(check, "operator"), parts_of(check)
    if file.field_of(check, "name") == "equals":
        arguments = parts_of(check.child_by_field_name("arguments"))
        sides = arguments if file.field_of(check, "object") == "Objects" else [sides[0], *arguments]
    elif check == call:
        return "true"
    elif operator != "==":
        return "false" if (operator, sides) == ("!", [call]) else None
    return file.text_of(sides[1]) if len(sides) == 2 and sides[0] == call else None


def _test_method(name: str, statements: list[str]) -> str:
    body = "".join(f"        {statement}\n" for statement in statements)
    return f"    @Test\n    void {name}() throws Exception {{\n{body}    }}\n"
