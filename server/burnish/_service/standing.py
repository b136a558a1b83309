"""Whether what was shown of a pending proposal still holds for the text that the user sees."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from burnish._core.errors import NotAcceptedError
from burnish._core.finding_matches import identity
from burnish._core.findings import Check, CheckResult
from burnish._core.proposals import Proposal
from burnish._core.snapshot import Snapshot
from burnish._core.wording import listed
from burnish._service.accepting import as_ticked, was_checked_against
from burnish._service.merging import merged
from burnish._service.store import Entry

State = Literal[
    "current", "accepting", "waiting", "verifying", "refused", "outdated", "conflict", "solved"
]  # fmt: skip

_LABELS: dict[State, str] = {
    "accepting": "being accepted",
    "verifying": "verifying the ticked tests",
    "refused": "not verified",
    "outdated": "to be verified again",
    "conflict": "out of date",
    "solved": "no longer needed",
}


@dataclass(frozen=True)
class Standing:
    entry: Entry
    state: State = "current"
    # Why it is not current, and what follows from that.
    note: str = ""

    @cached_property
    def proposal(self) -> Proposal:
        return as_ticked(self.entry)

    @property
    def label(self) -> str:
        return _LABELS.get(self.state) or self.proposal.label


@dataclass(frozen=True)
class Situation:
    """All that a standing depends on."""

    entries: tuple[Entry, ...]
    being_accepted: str | None
    live: Snapshot
    # Those that are settled, and about this very text.
    results: Mapping[Check, CheckResult]
    # By id, those whose ticked tests are being verified, with no reason yet, or were refused.
    narrowing: Mapping[str, str | None]

    def standings(self) -> list[Standing]:
        return [Standing(entry, *self._state_of(entry)) for entry in self.entries]

    def _state_of(self, entry: Entry) -> tuple[State, str]:
        proposal = entry.proposal
        if proposal.id == self.being_accepted:
            return "accepting", ""
        earlier = [each.proposal for each in self.entries]
        if first := [f'"{each.title}"' for each in earlier if each.id in proposal.depends_on]:
            return "waiting", f"It builds on {listed(first)}. Accept that first."
        is_current = was_checked_against(entry.narrowed or proposal, self.live)
        if not is_current and (obsolete := self._obsolete(proposal)):
            return obsolete
        if proposal.id in self.narrowing:
            refusal = self.narrowing[proposal.id]
            return ("refused", refusal) if refusal else ("verifying", "")
        if entry.ticked and not entry.narrowed:
            return "outdated", "Accept verifies the ticked tests first."
        if not is_current:
            return "outdated", "The project has changed since. Accept verifies it again first."
        return "current", ""

    def _obsolete(self, proposal: Proposal) -> tuple[State, str] | None:
        if self._is_solved(proposal):
            return "solved", "The problem that it fixes is gone."
        now = Snapshot(self.live.files, proposal.encoding)
        try:
            is_held = not merged(proposal, now).changed_from(now)
        except NotAcceptedError as conflict:
            return "conflict", f"{conflict.cause} Undo that, or ask for a new proposal."
        return ("solved", "The files already hold this change.") if is_held else None

    def _is_solved(self, proposal: Proposal) -> bool:
        """One compile error can hide another, and a check that did not run finds nothing."""
        checks = {check for check in Check if any(f.check == check for f in proposal.solves)}
        ran = {check for check, r in self.results.items() if r.status in ("passed", "failed")}
        compiles = Check.COMPILE in ran and self.results[Check.COMPILE].status == "passed"
        if not (checks and compiles and checks <= ran):
            return False
        found = {identity(finding) for check in checks for finding in self.results[check].findings}
        return found.isdisjoint(map(identity, proposal.solves))
