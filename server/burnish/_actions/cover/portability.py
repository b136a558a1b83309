"""Whether new tests pass on a colleague's machine too."""

import re
from collections.abc import Sequence
from functools import partial

from burnish._actions.context import Context
from burnish._actions.cover.screening import RanTest, Rejected, by_run
from burnish._actions.cover.suspects import failure_phrase
from burnish._checks.checker import TestRun
from burnish._checks.results import TestResult
from burnish._checks.testing.queries import lines_run, main_files_run_by
from burnish._core.concurrency import gather
from burnish._core.progress import Step
from burnish._syntax.tokens import code_tokens

# Whatever this machine is like, one of the two differs from it in each respect.
_MACHINES = {
    "Turkish, UTC+14, windows-1252, CRLF and 7 cores": (
        *("-Duser.language=tr", "-Duser.country=TR", "-Duser.timezone=GMT+14"),
        *("-Dfile.encoding=windows-1252", "-Dline.separator=\r\n", "-XX:ActiveProcessorCount=7"),
    ),
    "US English, UTC-11, UTF-8, LF and 1 core": (
        *("-Duser.language=en", "-Duser.country=US", "-Duser.timezone=GMT-11"),
        *("-Dfile.encoding=UTF-8", "-XX:ActiveProcessorCount=1"),
    ),
}
_CLASS_NAME = re.compile(rb"(?:[a-z][a-z\d_]*/)+[A-Z][\w$]*")
# Code that names only such classes, and none of the methods below, cannot tell machines apart.
_SAME_EVERYWHERE = re.compile(
    rb"java/lang/(?!System|Runtime$|Process|Thread$|reflect|management).*"
    rb"|java/math/.*|java/util/(?:function|regex|stream)/.*"
    rb"|java/util/(?:\w*(?:List|Map|Set|Deque|Queue|Iterator|Exception)|Collections?|Arrays"
    rb"|Objects|Optional\w*|Comparator|StringJoiner)(?:\$.*)?"
    rb"|org/(?:junit|testng|opentest4j|assertj|hamcrest|mockito)/.*|lombok/.*"
)
_SEPARATOR = re.compile(r'File\.separator|"file\.separator"|getSeparator\(')
_READS_A_DEFAULT = re.compile(rb"format|to(?:Upper|Lower)Case|getBytes|\(\[B|parallel")


async def machine_bound(context: Context, tests: Sequence[RanTest]) -> list[Rejected]:
    """Those that fail in a JVM with other defaults. One that the build sets stays as it is."""
    rejected = {
        ran.result.id: Rejected(ran.case, "spells out the separator of paths, which varies")
        for ran in tests
        if _expects_a_separator(ran)
    }
    for run, together in by_run(tests):
        suspects = {ran.result.id: ran for ran in together if _may_differ(run, ran.result)}
        if not (left := [ran.result for name, ran in suspects.items() if name not in rejected]):
            continue
        context.progress(Step("Running the new tests as on another machine"))
        on_machine = partial(context.checker.run_in_order, run.compilation, [left])
        runs = await gather(map(on_machine, _MACHINES.values()))
        for machine, results in zip(_MACHINES, runs, strict=True):
            for test in results:
                if test.failures and test.id in suspects:
                    why = f"depends on the machine. With {machine}, it "
                    why += failure_phrase(test.failures[0])
                    rejected.setdefault(test.id, Rejected(suspects[test.id].case, why))
    return list(rejected.values())


def _expects_a_separator(ran: RanTest) -> bool:
    """No JVM can be started with another, so this goes by the lines that the test runs."""
    strings = (token.text for token in code_tokens(ran.case.text) if token.kind == "string")
    if _SEPARATOR.search(ran.case.text) or not any("/" in text for text in strings):
        return False
    snapshot = ran.run.compilation.snapshot
    return any(
        _SEPARATOR.search(snapshot.source(path).line(line))
        for path in main_files_run_by([ran.result], ran.run)
        for line in lines_run(ran.run, path, [ran.result])
    )


def _may_differ(run: TestRun, test: TestResult) -> bool:
    """A JVM's start is saved where nothing that the test runs could ask about the machine."""
    classes = {**run.compilation.class_files(), **run.compilation.class_files(test.path)}
    own = {name.replace(".", "/").encode() for name in classes}
    for name in {*test.hits, test.class_name}:
        if name not in classes or _READS_A_DEFAULT.search(code := classes[name].data):
            return True
        # A name's length stands before it, and may look like a letter.
        others = (each for each in _CLASS_NAME.findall(code) if not {each, each[1:]} & own)
        if not all(_SAME_EVERYWHERE.search(each) for each in others):
            return True
    return False
