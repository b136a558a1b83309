"""PMD's findings. A file is analysed again when it has been compiled again."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from burnish._build.patterns import below, matches
from burnish._checks.compiling.compilation import Compilation, CompiledSet
from burnish._checks.compiling.messages import ByteRange
from burnish._checks.jvms import WORKER_SECONDS, Jvms
from burnish._checks.launches import inside
from burnish._core.findings import Check, CheckResult, Finding
from burnish._core.progress import Progress, Step
from burnish._core.settings.checks import PmdSettings
from burnish._core.snapshot import Snapshot, digest_of, in_chunks
from burnish._core.text import SourceText, Span
from burnish._sandbox.channel import Jvm
from burnish._sandbox.messages import Request

DEFAULT_RULES = "burnish/default-rules.xml"
# Small enough that a compile for the user's typing does not wait long behind it.
_CHUNK_BYTES = 200_000
_SPARE_RESULTS = 100

# A file's findings, or why PMD could not analyse it.
Analysed = tuple[Finding, ...] | str


@dataclass
class Rules:
    rulesets: Sequence[str]
    priority: int
    classpath: Sequence[str]
    digest: str


@dataclass
class Violation(ByteRange):
    rule: str
    priority: int
    message: str
    url: str = ""
    category: str = ""


@dataclass
class Analysis:
    violations: list[Violation]
    errors: dict[str, str]
    bad_rules: str | None = None


@dataclass
class Analyse(Request[Analysis]):
    files: Sequence[str]
    rules: Rules
    encoding: str
    version: str
    classpath: Sequence[str]


class _BadRulesError(Exception):
    pass


class Pmd:
    def __init__(self, settings: PmdSettings, jvms: Jvms) -> None:
        # By the unit's stamp and the rules.
        self.known: dict[tuple[str, str], Analysed] = {}
        self._settings = settings
        self._jvms = jvms

    async def check(
        self, compilation: Compilation, paths: Collection[str] | None, progress: Progress
    ) -> CheckResult:
        analysed: dict[str, Analysed] = {}
        uncompiled = False
        for compiled in compilation.sets:
            wanted = _eligible(compiled, compilation.snapshot, paths)
            # Without the classes, PMD cannot tell types, and reports what is not so.
            uncompiled |= bool(wanted and compiled.pending)
            if wanted and not compiled.pending:
                try:
                    analysed |= await self._analyse(compilation, compiled, wanted, progress)
                except _BadRulesError as error:
                    return CheckResult.error(
                        f"PMD cannot load the ruleset: {error} Fix it, or name another as "
                        "`pmd.ruleset` in burnish.toml."
                    )
        self._forget(compilation)
        return _result(analysed, uncompiled)

    async def _analyse(
        self, compilation: Compilation, compiled: CompiledSet, paths: list[str], progress: Progress
    ) -> dict[str, Analysed]:
        rules = self._rules(compiled, compilation.snapshot)
        units, known, digest = compiled.units, self.known.get, rules.digest
        analysed = {p: one for p in paths if (one := known((units[p].stamp, digest))) is not None}
        source_set = compiled.source_set
        preview = "-preview" if "--enable-preview" in source_set.options else ""
        version = f"{source_set.release}{preview}"
        classpath = [inside(entry) for entry in (source_set.output, *source_set.classpath)]
        unknown = sorted(set(paths) - analysed.keys())
        for chunk in in_chunks(unknown, compilation.snapshot.files, _CHUNK_BYTES):

            async def work(worker: Jvm, chunk: list[str] = chunk) -> dict[str, Analysed]:
                await worker.sync(compilation.worker_files)
                request = Analyse(chunk, rules, source_set.encoding, version, classpath)
                reply = await worker.call(request, timeout=WORKER_SECONDS)
                found = _read(reply, chunk, compilation.snapshot)
                self.known.update({(units[path].stamp, digest): found[path] for path in chunk})
                return found

            progress(Step("Running PMD", len(analysed), len(paths)))
            analysed |= await self._jvms.with_worker(work, progress)
        return analysed

    def _rules(self, compiled: CompiledSet, snapshot: Snapshot) -> Rules:
        setup = compiled.module.pmd
        rulesets = [self._settings.ruleset] if self._settings.ruleset else list(setup.rulesets)
        # A ruleset can refer to others.
        files = (
            [p for p in snapshot.files if p.endswith(".xml") or p in rulesets] if rulesets else []
        )
        digests = sorted(snapshot.files[path].digest for path in files)
        folders = {compiled.module.directory, "", *(name.rpartition("/")[0] for name in rulesets)}
        classpath = [inside(entry) for entry in (*sorted(folders), *setup.jars)]
        digest = digest_of(*rulesets, *digests)
        return Rules(rulesets or [DEFAULT_RULES], setup.minimum_priority, classpath, digest)

    def _forget(self, compilation: Compilation) -> None:
        if len(self.known) > sum(len(one.units) for one in compilation.sets) + 2 * _SPARE_RESULTS:
            current = {unit.stamp for one in compilation.sets for unit in one.units.values()}
            for key in [key for key in self.known if key[0] not in current][:-_SPARE_RESULTS]:
                del self.known[key]


def _eligible(
    compiled: CompiledSet, snapshot: Snapshot, paths: Collection[str] | None
) -> list[str]:
    setup, roots = compiled.module.pmd, compiled.source_set.roots
    if compiled.module.problem or (compiled.source_set.is_test and not setup.include_tests):
        return []
    units, files = compiled.units, snapshot.files
    own = [path for path in (units if paths is None else paths) if path in units and path in files]
    if not setup.excludes:
        return own
    return [p for p in own if not any(matches(below(r, p) or "", setup.excludes) for r in roots)]


def _read(reply: Analysis, paths: list[str], snapshot: Snapshot) -> dict[str, Analysed]:
    if reply.bad_rules:
        raise _BadRulesError(reply.bad_rules.strip())
    found: dict[str, list[Finding]] = {path: [] for path in paths}
    for violation in reply.violations:
        path = violation.path
        found[path].append(
            Finding(
                check=Check.PMD,
                code=violation.rule,
                severity="warning",
                path=path,
                span=_span(snapshot.source(path), violation.start, violation.end),
                message=violation.message.strip(),
                url=violation.url or None,
                data={"category": violation.category, "priority": violation.priority},
            )
        )
    return {path: reply.errors.get(path) or tuple(found[path]) for path in paths}


def _span(source: SourceText, start: int, end: int) -> Span:
    """The first line of what PMD names, from offsets in bytes."""
    span = source.span(source.from_bytes(start), source.from_bytes(end))
    if span.end_line == span.line:
        return span
    end_column = len(source.line(span.line).rstrip()) + 1
    return span.model_copy(update={"end_line": span.line, "end_column": end_column})


def _result(analysed: dict[str, Analysed], uncompiled: bool) -> CheckResult:
    flagged = sorted((path, found) for path, found in analysed.items() if found)
    findings = tuple(f for _, found in flagged if not isinstance(found, str) for f in found)
    errors = [
        f"PMD could not analyse {path}: {found.strip().splitlines()[0]}"
        for path, found in flagged
        if isinstance(found, str)
    ]
    left_out = ["PMD does not run on code that does not compile."] if uncompiled else []
    if errors:
        return CheckResult(status="error", reason=" ".join(errors[:5]), findings=findings)
    if findings:
        return CheckResult(status="failed", findings=findings, notes=tuple(left_out))
    return CheckResult.skipped(left_out[0]) if left_out else CheckResult(status="passed")
