"""What SARIF says of a run in which a check broke down."""

import pytest

from burnish._cli.output.sarif import sarif
from burnish._core.findings import Check, CheckResult, Finding
from burnish._core.snapshot import Snapshot
from burnish._core.text import Span
from burnish._service.report import Report

FINDING = Finding(
    check=Check.PMD,
    code="EmptyCatchBlock",
    severity="warning",
    path="A.java",
    span=Span(line=1, column=1, end_line=1, end_column=2),
    message="Avoid empty catch blocks",
)


@pytest.mark.parametrize(("findings", "is_successful"), [((FINDING,), True), ((), False)])
def test_an_error_hides_no_finding_and_never_reads_as_all_clear(tmp_path, findings, is_successful):
    checks = dict.fromkeys(Check, CheckResult(status="passed"))
    checks[Check.PMD] = CheckResult(status="failed" if findings else "passed", findings=findings)
    checks[Check.MUTATION] = CheckResult(status="error", reason="The JVM died.")

    [run] = sarif(Report(checks=checks), tmp_path, Snapshot({}))["runs"]

    [invocation] = run["invocations"]
    assert invocation["executionSuccessful"] is is_successful
    assert invocation["toolExecutionNotifications"] == [
        {"level": "error", "message": {"text": "mutation: The JVM died."}}
    ]
