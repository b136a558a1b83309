"""Offers the verifier two clean-ups of each HumanEvalPack solution, in a project with no tests.

One is the data set's buggy version, which the verifier should refuse. The other is the solution
with its local variables and parameters renamed, which it should accept.
"""

import sys
from collections.abc import Sequence
from dataclasses import dataclass

import solutions
from tree_sitter import Node

from burnish._actions.context import Context
from burnish._evaluation.datasets import SOLUTION_PATH, Task
from burnish._syntax.source import parse, walk
from burnish._verify.claim import Claim
from burnish._verify.judge import judge

_BY_WITNESS = "It changes behaviour"
_DECLARATIONS = ("variable_declarator", "formal_parameter", "enhanced_for_statement")
# Where an identifier names a member, by the kind of its parent.
_MEMBER_NAMES = {"method_invocation": "name", "method_declaration": "name", "field_access": "field"}


@dataclass(frozen=True)
class Refusals:
    """Each is empty if the verifier accepted the change."""

    number: str
    of_bug: str
    of_renaming: str

    def __str__(self) -> str:
        renaming = f"\n{'':10} RENAMING REFUSED: {self.of_renaming}" if self.of_renaming else ""
        return f"{self.of_bug or 'BUG ACCEPTED'}{renaming}"


def with_locals_renamed(source: str) -> str:
    file = parse(source)
    for method in reversed(file.methods):
        names = {file.field_of(node, "name") for node in walk(method.node, *_DECLARATIONS)}
        for node in reversed(list(walk(method.node, "identifier"))):
            name = file.text_of(node)
            if name in names and not _names_a_member(node):
                renamed = "the" + "".join(word[:1].upper() + word[1:] for word in name.split("_"))
                # `N` and `n` have to stay apart.
                renamed += "Upper" * name[0].isupper()
                source = source[: node.start_byte] + renamed + source[node.end_byte :]
    return source


def _names_a_member(identifier: Node) -> bool:
    parent = identifier.parent
    if parent and parent.type == "method_reference":
        return identifier == parent.children[-1]
    role = _MEMBER_NAMES.get(parent.type) if parent else None
    return bool(parent and role and parent.child_by_field_name(role) == identifier)


async def measure(context: Context, task: Task) -> Refusals:
    async def refusal_of(source: str) -> str:
        start, candidate = map(solutions.project_with, (task.reference_source, source))
        verdict = await judge(context, start, candidate, Claim("clean-up"))
        return " ".join(verdict.refusals).replace(SOLUTION_PATH, "Solution.java")

    return Refusals(
        number=solutions.number_of(task),
        of_bug=await refusal_of(task.buggy_source),
        of_renaming=await refusal_of(with_locals_renamed(task.reference_source)),
    )


def report(results: Sequence[Refusals]) -> bool:
    missed = [each.number for each in results if not each.of_bug]
    wrongly = [each.number for each in results if each.of_renaming]
    refused = len(results) - len(missed)
    witnessed = sum(_BY_WITNESS in each.of_bug for each in results)
    print(
        f"Bugs refused: {refused} of {len(results)} ({refused / len(results):.1%}), {witnessed} "
        f"with a witness and the others by another check. Accepted: {', '.join(missed) or 'none'}"
    )
    print(f"Renamings refused: {len(wrongly)} of {len(results)}. {', '.join(wrongly)}".rstrip())
    return not missed and not wrongly


if __name__ == "__main__":
    sys.exit(solutions.run(__doc__, measure, report))
