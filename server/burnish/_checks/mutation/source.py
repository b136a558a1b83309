"""PIT's mutants of a source file, and their class files, from the worker."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from operator import attrgetter

from burnish._build.model import PitSetup
from burnish._checks.compiling.compilation import Compilation, CompiledSet
from burnish._checks.jvms import WORKER_SECONDS, Jvms
from burnish._checks.launches import inside
from burnish._checks.mutation import messages
from burnish._checks.mutation.wording import describe
from burnish._checks.results import Mutant
from burnish._core.errors import AnalysisError
from burnish._core.snapshot import Blob, digest_of
from burnish._core.text import SourceText
from burnish._sandbox.channel import Jvm, JvmError
from burnish._sandbox.messages import Request, Result

# The numbers that javac gives to lambdas and anonymous classes change with edits above them.
_NUMBERING = re.compile(r"\$\d+")
_VERSIONS_KEPT = 3
# What PIT uses when it is given no mutators. Its group `DEFAULTS` is another set.
_UNCONFIGURED = (
    *("CONDITIONALS_BOUNDARY", "INCREMENTS", "INVERT_NEGS", "MATH", "NEGATE_CONDITIONALS"),
    *("RETURNS", "VOID_METHOD_CALLS"),
)
# What PIT's defaults miss in code that counts money, by the name that chooses each mutator. These
# mutants are always made, and count in a check only if they are chosen.
_BIG_DECIMAL = "EXPERIMENTAL_BIG_DECIMAL"
_EXTRAS = {
    "BigDecimalMutator": _BIG_DECIMAL,
    "RoundingModeMutator": "ROUNDING_MODE",
    "RoundingTieMutator": "ROUNDING_MODE",
    "DecimalConstantMutator": "DECIMAL_CONSTANT",
}


@dataclass(frozen=True)
class Swap:
    """Class files to load in place of the project's, and the switches that make mutants live."""

    classes: Mapping[str, bytes]
    # Empty where the method was too long to hold both bodies, so that the mutant is always live.
    switches: tuple[int, ...]

    def switched_off(self) -> "Swap":
        """With the same class files where it can, so that a kept loader need not change."""
        return Swap(self.classes if self.switches else {}, ())

    @classmethod
    def of_all(cls, swaps: Sequence["Swap"]) -> "Swap | None":
        """`None` if they cannot be live together."""
        classes = {name: data for swap in swaps for name, data in swap.classes.items()}
        if all(swap.switches and swap.classes.items() <= classes.items() for swap in swaps):
            return cls(classes, tuple(number for swap in swaps for number in swap.switches))
        return None


class MutantSource:
    def __init__(self, jvms: Jvms, mutators: tuple[str, ...]) -> None:
        # In place of those that the build names.
        self.mutators = mutators
        # For each path, the mutants of its latest versions.
        self.known: dict[str, dict[str, tuple[Mutant, ...]]] = {}
        self._jvms = jvms

    async def mutants(self, compilation: Compilation, path: str) -> tuple[Mutant, ...]:
        compiled = compilation.set_of(path)
        assert compiled
        setup = self._setup(compiled)
        classes = {n: b for n, b in compiled.classes_of(path).items() if _is_target(n, setup)}
        blobs = [compilation.snapshot.files[path], *classes.values()]
        version = digest_of(*(blob.digest for blob in blobs))
        versions = self.known.setdefault(path, {})
        found = versions.pop(version, None)
        if found is None:
            request = messages.FindMutants(_subject(compiled, setup, classes))
            sites = await self._ask(request, compilation) if classes else []
            found = tuple(_read(sites, path, compilation.snapshot.source(path), setup))
        versions[version] = found
        if len(versions) > _VERSIONS_KEPT:
            del versions[next(iter(versions))]
        return found

    async def classes(self, compilation: Compilation, mutants: list[Mutant]) -> dict[str, bytes]:
        classes: dict[str, bytes] = {}
        for own, subject, ids in self._by_file(compilation, mutants):
            found = await self._ask(messages.Mutate(subject, ids), compilation)
            classes |= zip((mutant.key for mutant in own), found, strict=True)
        return classes

    async def switched(self, compilation: Compilation, mutants: list[Mutant]) -> dict[str, Swap]:
        """By key. All share their class files, as far as they fit: a JVM takes longer over each
        redefinition the more classes it has, and little longer over several classes than one."""
        numbered: list[Mutant] = []
        swaps: dict[str, Swap] = {}
        for own, subject, ids in self._by_file(compilation, mutants):
            holders = await self._ask(messages.CompileIn(subject, ids, len(numbered)), compilation)
            numbered += own
            for holder in holders:
                for number in holder.numbers:
                    mutant = numbered[number]
                    switches = (number,) if holder.is_switched else ()
                    swaps[mutant.key] = Swap({mutant.class_name: holder.class_file}, switches)
        shared = {n: data for s in swaps.values() if s.switches for n, data in s.classes.items()}
        return {
            key: Swap({**shared, **swap.classes}, swap.switches) if swap.switches else swap
            for key, swap in swaps.items()
        }

    def _by_file(
        self, compilation: Compilation, mutants: list[Mutant]
    ) -> Iterator[tuple[list[Mutant], messages.Subject, list[messages.MutantId]]]:
        for path in dict.fromkeys(mutant.path for mutant in mutants):
            compiled = compilation.set_of(path)
            assert compiled
            own = [mutant for mutant in mutants if mutant.path == path]
            ids = [
                messages.MutantId(m.class_name, m.method, m.descriptor, m.mutator_id, m.indexes)
                for m in own
            ]
            yield own, _subject(compiled, self._setup(compiled), compiled.classes_of(path)), ids

    def _setup(self, compiled: CompiledSet) -> PitSetup:
        setup = compiled.module.pit
        return setup.model_copy(update={"mutators": self.mutators or setup.mutators})

    async def _ask(self, request: Request[Result], compilation: Compilation) -> Result:
        async def work(worker: Jvm) -> Result:
            await worker.sync(compilation.worker_files)
            return await worker.call(request, timeout=WORKER_SECONDS)

        try:
            return await self._jvms.with_worker(work)
        except JvmError as error:
            if unknown := re.search(r"Mutator or group (.*) is unknown", error.trace):
                where = "`check.mutators`" if self.mutators else "the build's PIT plugin"
                raise AnalysisError(
                    f"PIT has no mutator `{unknown[1]}`.", f"Correct its name in {where}."
                ) from error
            raise


def _subject(
    compiled: CompiledSet, setup: PitSetup, classes: Mapping[str, Blob]
) -> messages.Subject:
    source_set = compiled.source_set
    pits = [name for name in setup.mutators or _UNCONFIGURED if name not in _EXTRAS.values()]
    return messages.Subject(
        {name: blob.data for name, blob in classes.items()},
        [inside(entry) for entry in (source_set.output, *source_set.classpath)],
        messages.Settings([*pits, _BIG_DECIMAL], setup.excluded_methods, setup.avoid_calls_to),
    )


def matches_glob(name: str, globs: tuple[str, ...]) -> bool:
    """As in PIT, `*` crosses packages, `**.` may be empty, and `~` starts a regex."""
    return any(re.fullmatch(_expression(glob), name) for glob in globs)


def _expression(glob: str) -> str:
    if glob.startswith("~"):
        return glob[1:]
    return re.escape(glob).replace(r"\*\*\.", r"(?:.*\.)?").replace(r"\*", ".*").replace(r"\?", ".")


def _is_target(name: str, setup: PitSetup) -> bool:
    included = not setup.target_classes or matches_glob(name, setup.target_classes)
    return included and not matches_glob(name, setup.excluded_classes) and "-" not in name


def _read(
    sites: list[messages.Site], path: str, source: SourceText, setup: PitSetup
) -> Iterator[Mutant]:
    chosen = {*setup.mutators, *([_BIG_DECIMAL] if "ALL" in setup.mutators else ())}
    seen: Counter[str] = Counter()
    for site in sorted(sites, key=attrgetter("line", "id.class_name", "id.method", "id.indexes")):
        mutant = site.id
        place = _NUMBERING.sub("", f"{mutant.class_name} {mutant.method} {mutant.descriptor}")
        # The line's text is part of the key, so a dismissal lapses when that code changes.
        text = "".join(source.line(site.line).split())
        mutator = mutant.mutator.rpartition(".")[2]
        likeness = digest_of(path, place, mutator, text)
        seen[likeness] += 1
        change = describe(site, source)
        yield Mutant(
            key=digest_of(likeness, str(seen[likeness]))[:16],
            path=path,
            class_name=mutant.class_name,
            method=mutant.method,
            descriptor=mutant.descriptor,
            line=site.line,
            mutator_id=mutant.mutator,
            indexes=mutant.indexes,
            change=change.words,
            start=change.start,
            end=change.end,
            replacement=change.replacement,
            reach=site.reach,
            infection=site.infection,
            callee=site.callee if "VoidMethodCall" in mutator else (),
            is_extra=mutator in _EXTRAS and _EXTRAS[mutator] not in chosen,
        )
