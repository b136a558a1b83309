"""Methods that are documented and not yet written."""

import re

from burnish._syntax.source import COMMENTS, JavaFile, Member, parse, parts_of, walk

_UNWRITTEN = re.compile(r"todo|fixme|unimplemented|not\W*(yet\W*)?implemented|implement me", re.I)
_NO_VALUE = re.compile(r'return\s*(null|false|true|-?[01](\.0)?[LlFfDd]?|"")?\s*;')
_REFUSAL = re.compile(r"throw\s+new\s+[\w.]*UnsupportedOperationException\s*\(\s*\)\s*;")


def stubs_in(text: str) -> list[Member]:
    """The methods on which "Implement this method" is offered."""
    file = parse(text)
    return [
        member
        for member in file.methods
        if member.kind == "method" and _is_documented(member) and is_unwritten(file, member)
    ]


def stub_at(text: str, line: int) -> Member | None:
    """`line`, from 1, may be in the method or in its Javadoc."""
    return next((member for member in stubs_in(text) if line in member.lines), None)


def _is_documented(member: Member) -> bool:
    words = re.findall(r"[^\W\d]+", re.sub(r"\{@inheritDoc\}|@\w+", "", member.javadoc))
    return bool(words) and "deprecated" not in map(str.lower, member.annotations)


def is_unwritten(file: JavaFile, member: Member) -> bool:
    """An empty `void` method or `return 0;` may be meant, so those need a TODO."""
    if member.body is None:
        return False
    statements = [file.text_of(node) for node in parts_of(member.body)]
    marks = walk(member.body, *COMMENTS, "throw_statement")
    is_marked = any(_UNWRITTEN.search(file.text_of(node)) for node in marks)
    if not statements:
        return is_marked or file.field_of(member.node, "type") != "void"
    if len(statements) > 1:
        return False
    if statements[0].startswith("throw"):
        return is_marked or bool(_REFUSAL.fullmatch(statements[0]))
    return is_marked and bool(_NO_VALUE.fullmatch(statements[0]))
