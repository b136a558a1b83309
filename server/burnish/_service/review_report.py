"""What a review came to, and its JSON."""

from collections.abc import Collection
from typing import Any

from burnish._core.findings import REVIEW, Check, CheckResult, Finding
from burnish._service.report import Report

# The most important first. The rest come last, in the order of the checks.
_URGENT = ("compile", "tests", "untested", "test-weakened", "test-disabled", "test-removed")
_NEXT = ("api-changed", "behaviour-changed")


class ReviewReport(Report):
    """Its `checks` hold only what the change brought."""

    # The commit that the files were compared with.
    base: str
    review: CheckResult

    @property
    def results(self) -> dict[str, CheckResult]:
        return {**{check: self.checks[check] for check in Check}, REVIEW: self.review}

    @property
    def findings(self) -> list[Finding]:
        """The most important first."""
        own = sorted(self.review.findings, key=lambda each: (each.path, each.span.line))
        order = {kind: rank for rank, kind in enumerate((*_URGENT, *_NEXT))}
        found = [*own, *super().findings]
        return sorted(found, key=lambda each: order.get(kind_of(each), len(order)))

    @property
    def is_incomplete(self) -> bool:
        """Whether a part broke down, or old compile errors or the time left nothing compared."""
        compiled = self.checks[Check.COMPILE]
        is_stuck = compiled.status == "failed" and not self.failing(["compile"])
        is_stuck |= self.review.status == "skipped" and "files_left_out" in self.review.counts
        return is_stuck or any(result.status == "error" for result in self.results.values())

    @property
    def is_partial(self) -> bool:
        """Whether anything was left out, so that no finding does not mean a clean change."""
        has_gaps = any(self.review.counts.get(f"{n}_not_compared") for n in ("members", "parts"))
        return has_gaps or self.may_get_further or self.review.status == "skipped"

    @property
    def may_get_further(self) -> bool:
        """Whether what stopped it was the time, or a fault."""
        was_cut = any(self.review.counts.get(f"{what}_left_out") for what in ("files", "parts"))
        return was_cut or self.is_incomplete

    def failing(self, kinds: Collection[str]) -> list[Finding]:
        return [
            finding
            for finding in self.findings
            if kind_of(finding) in kinds or (finding.check == REVIEW and finding.code in kinds)
        ]

    def fails(self, fail_on: Collection[str]) -> bool:
        return bool(self.failing(fail_on))

    def to_json(self) -> dict[str, Any]:
        fields = super().to_json()
        fields["checks"][REVIEW.value] = self.review.to_json()
        return {**fields, "base": self.base}


def kind_of(finding: Finding) -> str:
    """As `review.fail_on` names it."""
    if finding.check == REVIEW:
        is_untested = finding.code == "behaviour-changed" and not finding.data["tested"]
        return "untested" if is_untested else finding.code
    if finding.check in (Check.COMPILE, Check.TESTS) and finding.severity != "error":
        return "warnings"
    return finding.check.value
