"""What other code and frameworks rely on: signatures and annotations."""

from collections.abc import Iterator
from itertools import pairwise

from burnish._core.wording import file_name
from burnish._syntax.changes import Change
from burnish._syntax.source import ANNOTATIONS, JavaFile, Member, parts_of, walk
from burnish._syntax.tokens import spelling
from burnish._verify.case import Case

# Only the compiler reads these.
_FOR_THE_COMPILER = ("Override", "SuppressWarnings", "FunctionalInterface", "SafeVarargs")
_BINDING_MODIFIERS = {"public", "protected", "private", "static", "abstract", "default"}
# The bug that these rules find is a signature that was meant to override another.
_ABOUT_A_NAME = ("SuspiciousEqualsMethodName", "SuspiciousHashcodeMethodName")
_SIGNATURE_PARTS = ("superclass", "super_interfaces", "extends_interfaces", "throws")


def changed_contract(case: Case) -> Iterator[str]:
    """A clean-up keeps both. A repair may have to change a signature, but drops no annotation."""
    for path, change in case.main_changes.items():
        problems = [problem for problem in case.claim.solves if problem.path == path]
        for old in change.old.members:
            rules = {problem.code for problem in problems if problem.span.line in old.header_lines}
            where = f"{old.name} in {file_name(path)}"
            if case.claim.kind == "clean-up":
                yield from _changed_in_clean_up(change, old, where, rules)
            elif not (rules or path in case.unparsed) and (new := change.new.member(old.key)):
                lost = _annotations(change.old, old).keys() - _annotations(change.new, new).keys()
                yield from (f"It drops @{name} from {where}. Keep it." for name in sorted(lost))


def _changed_in_clean_up(change: Change, old: Member, where: str, rules: set[str]) -> Iterator[str]:
    new = change.new.member(old.key)
    if _annotations(change.old, old) != (_annotations(change.new, new) if new else {}):
        yield f"It changes the annotations of {where}. Frameworks read those."
    is_binding = _is_visible(change.old, old) and rules.isdisjoint(_ABOUT_A_NAME)
    if is_binding and (new is None or _signature(change.old, old) != _signature(change.new, new)):
        yield f"It changes the signature of {where}. Others may rely on it."


def _is_visible(file: JavaFile, member: Member) -> bool:
    owner = file.member(member.owner)
    is_own = "private" in member.modifiers or member.kind == "initializer"
    return not is_own and (owner is None or _is_visible(file, owner))


def _signature(file: JavaFile, member: Member) -> object:
    owner = file.member(member.owner)
    modifiers = member.modifiers & _BINDING_MODIFIERS
    # In these places the modifiers are implied, and PMD asks for their removal.
    if owner and owner.node.type in ("interface_declaration", "annotation_type_declaration"):
        modifiers &= {"default", "static"} if member.kind == "method" else set()
    elif member.kind == "type" and member.node.type != "class_declaration":
        modifiers -= {"static", "abstract"}
    parts = [file.text_of(n) for n in parts_of(member.node) if n.type in _SIGNATURE_PARTS]
    if member.node.type == "record_declaration":
        parts.append(file.field_of(member.node, "parameters"))
    return modifiers, _unqualified(" ".join([file.field_of(member.node, "type"), *parts]))


def _unqualified(code: str) -> list[str]:
    words = (*spelling(code), "")
    return [word for word, following in pairwise(words) if "." not in (word, following)]


def _annotations(file: JavaFile, member: Member) -> dict[str, list[tuple[str, ...]]]:
    """Those on the declaration and its parameters, by name, with their values."""
    end = member.body.start_byte if member.body else member.end
    found: dict[str, list[tuple[str, ...]]] = {}
    for node in walk(member.node, *ANNOTATIONS):
        name = file.field_of(node, "name").rpartition(".")[2]
        if node.start_byte >= end:
            break
        if name not in _FOR_THE_COMPILER:
            found.setdefault(name, []).append(spelling(file.field_of(node, "arguments")))
    return found
