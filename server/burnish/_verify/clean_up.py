"""A clean-up keeps what the code declares and what it does."""

from collections import Counter

from burnish._checks.checker import Compilation, TestRun
from burnish._core.progress import Step
from burnish._core.wording import counted, file_name, listed
from burnish._search.results import Comparison
from burnish._search.witnesses import compare_versions
from burnish._syntax.changes import Change
from burnish._syntax.editing import add_imports, replace_member
from burnish._syntax.effects import is_inert_declaration
from burnish._syntax.source import JavaFile, Member, parse, walk
from burnish._verify.bug_rules import is_about_a_bug
from burnish._verify.case import Case, RefusedError


async def check_behaviour(case: Case, before: TestRun, after: TestRun) -> None:
    for path, change in case.main_changes.items():
        name = file_name(path)
        if path not in case.base.files:
            continue
        if _only_imports_went(change):
            case.shown.append(f"The code of {name} is the same, apart from imports and comments.")
            continue
        case.context.progress(Step(f"Searching for a difference in {name}"))
        comparison = await _compare(case, before.compilation, after.compilation, path)
        if _changes_behaviour(comparison):
            await _require_meant(case, path, comparison, before.compilation)
            case.shown.append(f"It changes behaviour, as the rule asks. {comparison.witness}")
            continue
        _require_run(case, path, comparison, before, after)
        _require_same_calls(name, change, is_compared=comparison.evaluations > 0)
        if comparison.witness:
            case.shown.append(f"The one difference found ends a crash. {comparison.witness}")
        elif comparison.evaluations:
            tried = counted(comparison.evaluations, "sequence")
            case.shown.append(f"Old and new {name} behaved alike on {tried} of calls.")
        else:
            case.not_shown.append(f"The search could not compare old and new {name}.")
        case.not_shown += comparison.obstacles[:2]
    case.shown.append("Signatures that others can use, and annotations, are kept.")


def _changes_behaviour(comparison: Comparison) -> bool:
    """Nobody relies on an accidental NullPointerException, such as one from an unused `size()`."""
    return comparison.witness is not None and not comparison.witness.ends_crash


def _only_imports_went(change: Change) -> bool:
    """As it still compiles, no name has changed its meaning, unless a wildcard supplies it."""
    wildcards = [entry for entry in change.new.imports if entry.simple_name == "*"]
    gone = {entry.simple_name for entry in change.old.imports if entry not in change.new.imports}
    still_named = gone & {token.text for token in change.new_tokens if token.kind == "word"}
    only_imports = not change.added and all(
        token.end <= change.old.imports_end for token in change.removed
    )
    return only_imports and not (still_named and wildcards)


async def _compare(case: Case, before: Compilation, after: Compilation, path: str) -> Comparison:
    context = case.context
    return await compare_versions(context.checker, before, after, path, seed=context.settings.seed)


async def _require_meant(case: Case, path: str, found: Comparison, before: Compilation) -> None:
    """Behaviour may change in the members where PMD saw a bug, and nowhere else."""
    change = case.changes[path]
    bugs = {f.span.line for f in case.claim.solves if f.path == path and is_about_a_bug(f)}
    if bugs:
        meant = [old for old, _ in change.changed_members if not bugs.isdisjoint(old.lines)]
        if len(meant) == len(change.changed_members):
            return
        text = add_imports(change.new.text, change.old.imports)
        for old in meant:
            text = replace_member(text, parse(text).member(old.key) or old, old.text)
        rest = await case.context.checker.compile(case.candidate.with_texts({path: text}))
        if rest.ok:
            found = await _compare(case, before, rest, path)
    if _changes_behaviour(found):
        raise RefusedError([f"A clean-up must not change behaviour. {found.witness}"])


def _require_run(
    case: Case, path: str, comparison: Comparison, before: TestRun, after: TestRun
) -> None:
    change = case.changes[path]
    came, went = _lines_that_matter(change)
    sides = [(came, after, comparison.lines_after), (went, before, comparison.lines_before)]
    has_code = False
    for lines, run, searched in sides:
        ran = run.coverage(path, [test for test in run.tests if test.status == "passed"]).lines
        has_code |= bool(lines & ran.keys())
        unrun = sorted(
            line for line in lines & ran.keys() if not ran[line] and line not in searched
        )
        if unrun:
            raise RefusedError(
                [
                    f"Neither a test nor the search ran line {listed(unrun)} of {file_name(path)}, "
                    "so nothing shows that its behaviour is kept. "
                    f"{' '.join(comparison.obstacles[:1])}".strip()
                ]
            )
    if has_code:
        case.shown.append(f"Tests or the search ran the changed lines of {file_name(path)}.")


def _lines_that_matter(change: Change) -> tuple[set[int], set[int]]:
    """The lines of the new file that changed, and those of the old that went without a successor.

    Renamed locals, members that nothing calls and declarations that do nothing need no run.
    """
    renamed = [pair for pair in change.changed_members if change.only_renames_locals(*pair)]
    came = {token.line for token in change.added}
    came -= {line for _, new in renamed for line in new.lines}
    came -= {line for new in change.added_members if _does_nothing(new) for line in new.lines}
    inert = [
        range(node.start_byte, node.end_byte)
        for node in walk(change.old.root, "local_variable_declaration")
        if is_inert_declaration(change.old, node)
    ]
    went = {
        token.line
        for gone, successors in change.pieces
        for token in gone
        if not successors and token.kind != "symbol" and not any(token.start in r for r in inert)
    }
    went -= {line for old in (*change.removed_members, *dict(renamed)) for line in old.lines}
    return came, went


def _does_nothing(member: Member) -> bool:
    return member.kind == "constructor" and "private" in member.modifiers


def _require_same_calls(name: str, change: Change, is_compared: bool) -> None:
    """The search may not see inside a collaborator, so the calls on one have to stay."""
    fields = {
        member.name
        for member in change.old.members
        if member.kind == "field" and not (is_compared and _is_of_the_jdk(change.old, member))
    }
    lost: Counter[str] = Counter()
    for old, new in change.changed_members:
        lost.update(_calls_on(fields, change.old, old))
        lost.subtract(_calls_on(fields, change.new, new))
    for added in change.added_members:
        lost.subtract(_calls_on(fields, change.new, added))
    if calls := +lost:
        raise RefusedError([f"It drops a call of `{next(iter(calls))}` in {name}. Keep that call."])


def _is_of_the_jdk(file: JavaFile, field: Member) -> bool:
    name = file.field_of(field.node, "type").partition("<")[0]
    imported = (entry.name for entry in file.imports if entry.simple_name in (name, "*"))
    return name.startswith("String") or any(each.startswith("java.") for each in imported)


def _calls_on(fields: set[str], file: JavaFile, member: Member) -> list[str]:
    return [
        f"{receiver}.{file.field_of(call, 'name')}"
        for call in walk(member.node, "method_invocation")
        if (receiver := file.field_of(call, "object").removeprefix("this.")) in fields
    ]
