"""A proposal for the reader: its diff, then its evidence."""

import sys
from typing import TYPE_CHECKING

from burnish._cli.output.terminal import console, say
from burnish._core.diffs import diff_of, patch_of
from burnish._core.proposals import Proposal
from burnish._service.outcomes import cost_text, figures_of

if TYPE_CHECKING:
    from burnish._service.standing import Standing

_LINE_STYLES = {"+++": "bold", "---": "bold", "@@": "cyan", "+": "green", "-": "red"}


def print_proposal(proposal: Proposal, standing: "Standing | None" = None) -> None:
    print_headline(proposal, standing)
    say()
    _print_diff(proposal)
    say()
    _print_evidence(proposal)
    say()


def print_headline(proposal: Proposal, standing: "Standing | None" = None) -> None:
    """A proposal that was just made needs no `standing`."""
    verdict = (standing or proposal).label
    colour = "green" if verdict == "verified" else "yellow"
    label = (verdict, f"bold {colour if proposal.can_be_accepted else 'red'}")
    after = f", after {' and '.join(proposal.depends_on)}" if proposal.depends_on else ""
    say((proposal.id, "bold cyan"), "  ", (proposal.title, "bold"), " (", label, f"{after})")
    if standing and standing.note:
        say((f"    {standing.note}", "yellow"))


def print_applied(proposal: Proposal) -> None:
    paths = ", ".join(edit.path for edit in proposal.edits)
    say(("Applied ", "bold green"), f"{proposal.id} to {paths}")


def _print_diff(proposal: Proposal) -> None:
    if not console().is_terminal:
        # Byte for byte, with its tabs and line ends, so that `git apply` takes it.
        sys.stdout.flush()
        sys.stdout.buffer.write(patch_of(proposal.edits))
        return
    diff = diff_of(proposal.edits, proposal.encoding)
    for line in diff.removesuffix("\n").split("\n"):
        style = next((style for start, style in _LINE_STYLES.items() if line.startswith(start)), "")
        say((line.removesuffix("\r"), style))


def _print_evidence(proposal: Proposal) -> None:
    evidence = proposal.evidence
    for sentence in proposal.cautions:
        say(("  Caution: ", "bold yellow"), sentence)
    for sentence in evidence.shown:
        say(("  Shown: ", "green"), sentence)
    for sentence in evidence.not_shown:
        say(("  Not verified: ", "yellow"), sentence)
    if figures := figures_of(evidence):
        say((f"  {'':<16}{'before':>8}{'after':>8}", "dim"))
        for name, before, after, covers, _ in figures:
            say(f"  {name:<16}{before:>8}{after:>8}", (f"  in {covers}" if covers else "", "dim"))
    say((f"  Cost: {cost_text(evidence.cost)}", "dim"))
