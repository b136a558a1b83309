"""`--quick` leaves out the tests that use a sandbox engine, or start a program such as Maven.

No test is marked for this: it follows from a test's fixtures, and from what it does.
"""

import os
import sys
from pathlib import Path

import pytest

_ENGINES = {"engine", "docker_engine", "each_engine"}
# Python's `platform` module runs the last two.
_CHEAP_PROGRAMS = {"git", "uname", "file"}
_REASON = "--quick starts no program"


class Quick:
    def __init__(self):
        self._in_test = False
        self._refused = False
        # pytest raises a shared fixture's exception again for each test that uses it.
        self._failed_fixtures = []
        sys.addaudithook(self._audit)

    def pytest_collection_modifyitems(self, config, items):
        config.hook.pytest_deselected(items=[item for item in items if _uses_engine(item)])
        items[:] = [item for item in items if not _uses_engine(item)]

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_protocol(self):
        self._in_test, self._refused = True, False
        try:
            return (yield)
        finally:
            self._in_test = False

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_makereport(self, item, call):
        """Once a program was refused, what the test finds says nothing about the code."""
        report = yield
        error = call.excinfo and call.excinfo.value
        if self._refused and error and call.when == "setup":
            self._failed_fixtures.append(error)
        spoilt = self._refused or any(error is each for each in self._failed_fixtures)
        if spoilt and (report.failed or call.when == "call"):
            report.outcome = "skipped"
            report.longrepr = (__file__, 0, _REASON)
        return report

    def _audit(self, event, arguments):
        if event != "subprocess.Popen" or not self._in_test:
            return
        if Path(os.fsdecode(arguments[0])).stem not in _CHEAP_PROGRAMS:
            self._refused = True
            # As a program that cannot be started does, so that all cleans up as it would then.
            raise PermissionError(_REASON)


def _uses_engine(item):
    return not _ENGINES.isdisjoint(item.fixturenames)
