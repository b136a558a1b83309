"""What changed between two versions of a file, in tokens. Layout and comments do not count."""

from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import accumulate, chain, groupby

from burnish._core.diffs import Hunk, hunks
from burnish._syntax.source import JavaFile, Member, parse, walk
from burnish._syntax.tokens import Token, code_tokens, token_texts

_LOCAL_DECLARATIONS = (
    "variable_declarator",
    "formal_parameter",
    "catch_formal_parameter",
    "enhanced_for_statement",
    "resource",
    "instanceof_expression",
)


@dataclass(frozen=True, eq=False)
class Change:
    old: JavaFile
    new: JavaFile

    @cached_property
    def old_tokens(self) -> list[Token]:
        return code_tokens(self.old.text)

    @cached_property
    def new_tokens(self) -> list[Token]:
        return code_tokens(self.new.text)

    @cached_property
    def old_rows(self) -> list[list[Token]]:
        """The tokens of each line that has code."""
        return _rows(self.old_tokens)

    @cached_property
    def new_rows(self) -> list[list[Token]]:
        return _rows(self.new_tokens)

    @cached_property
    def row_hunks(self) -> list[Hunk]:
        """A lone `}` between two changes may have been matched with that of another block."""
        old, new = ([*map(_texts, rows)] for rows in (self.old_rows, self.new_rows))
        joined: list[Hunk] = []
        for hunk in hunks(old, new):
            between = old[joined[-1].old.stop : hunk.old.start] if joined else []
            first = joined.pop() if {*chain(*between)} == {"}"} else hunk
            went = range(first.old.start, hunk.old.stop)
            joined.append(Hunk(went, range(first.new.start, hunk.new.stop)))
        return joined

    @cached_property
    def hunks(self) -> list[Hunk]:
        """Lines are matched first, or one statement's `);` would be taken for another's."""
        old_starts = [0, *accumulate(map(len, self.old_rows))]
        new_starts = [0, *accumulate(map(len, self.new_rows))]
        found = []
        for rows in self.row_hunks:
            old_at, new_at = old_starts[rows.old.start], new_starts[rows.new.start]
            old = _texts(self.old_tokens[old_at : old_starts[rows.old.stop]])
            new = _texts(self.new_tokens[new_at : new_starts[rows.new.stop]])
            found += [
                Hunk(_shifted(hunk.old, old_at), _shifted(hunk.new, new_at))
                for hunk in hunks(old, new)
            ]
        return found

    @cached_property
    def pieces(self) -> list[tuple[list[Token], list[Token]]]:
        """For each hunk, the tokens that went and those that came."""
        return [
            ([self.old_tokens[i] for i in hunk.old], [self.new_tokens[i] for i in hunk.new])
            for hunk in self.hunks
        ]

    @property
    def removed(self) -> list[Token]:
        return [token for went, _ in self.pieces for token in went]

    @property
    def added(self) -> list[Token]:
        return [token for _, came in self.pieces for token in came]

    @cached_property
    def changed_members(self) -> list[tuple[Member, Member]]:
        """Those that both versions have, with other code in each. Types are not among them."""
        after = {member.key: member for member in self.new.members}
        return [
            (old, new)
            for old in self.old.members
            if old.kind != "type" and (new := after.get(old.key))
            if old.text != new.text and token_texts(old.text) != token_texts(new.text)
        ]

    @cached_property
    def removed_members(self) -> list[Member]:
        return _only_in(self.old, self.new)

    @cached_property
    def added_members(self) -> list[Member]:
        return _only_in(self.new, self.old)

    def only_renames_locals(self, old: Member, new: Member) -> bool:
        return old.kind != "field" and _nameless(self.old, old) == _nameless(self.new, new)


@lru_cache(maxsize=32)
def change_between(old: str, new: str) -> Change:
    return Change(parse(old), parse(new))


def _rows(tokens: list[Token]) -> list[list[Token]]:
    return [[*row] for _, row in groupby(tokens, key=lambda token: token.line)]


def _texts(tokens: list[Token]) -> tuple[str, ...]:
    return tuple(token.text for token in tokens)


def _shifted(indexes: range, by: int) -> range:
    return range(indexes.start + by, indexes.stop + by)


def _only_in(file: JavaFile, other: JavaFile) -> list[Member]:
    known = {member.key for member in other.members}
    return [member for member in file.members if member.key not in known]


def _nameless(file: JavaFile, member: Member) -> list[str | int]:
    """The member's tokens, with a number in place of each parameter and local variable."""
    names = [file.field_of(node, "name") for node in walk(member.node, *_LOCAL_DECLARATIONS)]
    for function in walk(member.node, "lambda_expression"):
        parameters = function.child_by_field_name("parameters") or function
        names += [file.text_of(node) for node in walk(parameters, "identifier")]
    numbers = {name: number for number, name in enumerate(dict.fromkeys(names))}
    words = ("", *token_texts(file.text_of(member.node)), "")
    return [
        word if before in (".", "::") or after == "(" else numbers.get(word, word)
        for before, word, after in zip(words, words[1:], words[2:], strict=False)
    ]
