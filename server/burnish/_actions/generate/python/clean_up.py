"""Removes ruff's findings: by its own safe fixes first, and then with the model."""

from dataclasses import dataclass

from burnish._actions.generate.language import CleanedUp
from burnish._actions.generate.python.checking import check
from burnish._actions.generate.python.reading import read_module
from burnish._actions.generate.python.suite import PythonSuite
from burnish._actions.generate.python.work import PythonWork, code_in, with_code
from burnish._actions.generate.version import Version
from burnish._actions.retry import Goal, RetryLoop
from burnish._checks.python.results import Linted, RuffFinding
from burnish._core.text import SourceText
from burnish._core.wording import listed
from burnish._llm.errors import ModelError, PromptSizeError
from burnish._llm.model import Reply
from burnish._syntax.python.source import essence, own_names, parse, parsed

_TITLE = "Cleaning up ruff's findings"


async def clean_up(work: PythonWork, version: Version) -> CleanedUp | None:
    work.announce(_TITLE)
    cleaner = _Cleaner(work, version, model=work.model, takes_one_block=True)
    fixed = await cleaner.linted(code_in(version))
    error = None
    if essence(fixed.text) == essence(code_in(version)) or not await cleaner.objection(fixed.text):
        cleaner.adopt(fixed)
    try:
        await cleaner.run(work.progress)
    except PromptSizeError:
        pass
    except ModelError as raised:
        error = raised
    if left := sorted({finding.code for finding in cleaner.findings}):
        work.not_shown.append(f"That ruff is content: it still finds {listed(left)}.")
    is_same = cleaner.version == version and error is None
    return None if is_same else CleanedUp(cleaner.version, error)


@dataclass
class _Cleaner(RetryLoop[str]):
    work: PythonWork
    # The best so far, and what ruff finds in it.
    version: Version
    findings: tuple[RuffFinding, ...] = ()

    def goal(self) -> Goal | None:
        return Goal(_TITLE, self.work.loops.pmd.tries, self.findings) if self.findings else None

    async def prompt(self) -> str:
        source = SourceText(code_in(self.version))
        findings = [(each, source.line(each.line).strip()) for each in self.findings]
        values = {"code": source.text, "findings": findings, "complaint": self.complaint}
        return self.work.prompt("python/clean_up", None, (), values)

    async def read(self, reply: Reply) -> str:
        return read_module(self.work.assignment, reply)

    async def verify(self, answer: str | None) -> bool:
        if answer is not None:
            linted = (
                await self.linted(answer) if parsed(answer) else Linted(text=answer, findings=())
            )
            is_fewer = len(linted.findings) < len(self.findings)
            why = await self.objection(linted.text) if is_fewer else "ruff finds as much in it."
            if why:
                self.complaint = f"Your last answer was refused. {why}"
            else:
                self.adopt(linted)
        self.work.history.repairs.append(("ruff", not self.complaint))
        return False

    def adopt(self, linted: Linted) -> None:
        self.version, self.findings = with_code(self.version, linted.text), linted.findings

    async def linted(self, text: str) -> Linted:
        snapshot = with_code(self.version, text).on(self.work.assignment.start)
        return await self.work.checker.lint(snapshot, self.version.path)

    async def objection(self, text: str) -> str:
        """A clean-up passes the tests, and does the same on every call that the search tries."""
        work, old, new = self.work, self.version, with_code(self.version, text)
        checked = await check(work, new, work.assignment.start)
        if not checked.ok:
            return checked.feedback
        lost = own_names(parse(code_in(old))) - own_names(parse(text))
        if public := sorted(name for name in lost if not name.startswith("_")):
            return f"It no longer has `{public[0]}`."
        if found := await PythonSuite(work, old).disagreement([old, new], ""):
            return f"{found.call} {found.behaviours[1][0]}, where it {found.behaviours[0][0]} now."
        return ""
