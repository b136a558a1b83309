"""PIT's mutants of a source file, and their class files, from the worker."""

import re
from base64 import b64decode, b64encode
from collections import Counter
from collections.abc import Iterator, Mapping
from typing import Any

from burnish._build.model import PitSetup
from burnish._checks.compiling.compilation import Compilation, CompiledSet
from burnish._checks.jvms import WORKER_SECONDS, Jvms
from burnish._checks.launches import inside
from burnish._checks.mutation.wording import describe
from burnish._checks.results import Mutant
from burnish._core.snapshot import Blob, digest_of
from burnish._core.text import SourceText
from burnish._sandbox.channel import Jvm

# The numbers that javac gives to lambdas and anonymous classes change with edits above them.
_NUMBERING = re.compile(r"\$\d+")
_VERSIONS_KEPT = 3


class MutantSource:
    def __init__(self, jvms: Jvms) -> None:
        # For each path, the mutants of its latest versions.
        self.known: dict[str, dict[str, tuple[Mutant, ...]]] = {}
        self._jvms = jvms

    async def mutants(self, compilation: Compilation, path: str) -> tuple[Mutant, ...]:
        compiled = compilation.set_of(path)
        assert compiled
        setup = compiled.module.pit
        classes = {n: b for n, b in compiled.classes_of(path).items() if _is_target(n, setup)}
        blobs = [compilation.snapshot.files[path], *classes.values()]
        version = digest_of(*(blob.digest for blob in blobs))
        versions = self.known.setdefault(path, {})
        found = versions.pop(version, None)
        if found is None:
            reply = await self._ask("mutants", compilation, compiled, classes) if classes else {}
            found = tuple(_read(reply, path, compilation.snapshot.source(path)))
        versions[version] = found
        if len(versions) > _VERSIONS_KEPT:
            del versions[next(iter(versions))]
        return found

    async def classes(self, compilation: Compilation, mutants: list[Mutant]) -> dict[str, bytes]:
        classes: dict[str, bytes] = {}
        for path in dict.fromkeys(mutant.path for mutant in mutants):
            compiled = compilation.set_of(path)
            assert compiled
            own = [mutant for mutant in mutants if mutant.path == path]
            wanted = [
                {"class": m.class_name, "method": m.method, "descriptor": m.descriptor}
                | {"mutator": m.mutator_id, "indexes": m.indexes}
                for m in own
            ]
            originals = compiled.classes_of(path)
            reply = await self._ask("mutate", compilation, compiled, originals, mutants=wanted)
            classes |= {m.key: b64decode(data) for m, data in zip(own, reply, strict=True)}
        return classes

    async def _ask(
        self,
        op: str,
        compilation: Compilation,
        compiled: CompiledSet,
        classes: Mapping[str, Blob],
        **more: Any,
    ) -> Any:
        setup, source_set = compiled.module.pit, compiled.source_set
        request = {
            "classes": {name: b64encode(blob.data).decode() for name, blob in classes.items()},
            "classpath": [inside(entry) for entry in (source_set.output, *source_set.classpath)],
            "settings": {
                "mutators": setup.mutators,
                "excludedMethods": setup.excluded_methods,
                "avoidCallsTo": setup.avoid_calls_to,
            },
            **more,
        }

        async def work(worker: Jvm) -> Any:
            await worker.sync(compilation.worker_files)
            return await worker.call(op, request, timeout=WORKER_SECONDS)

        return await self._jvms.with_worker(work)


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


def _read(reply: Mapping[str, Any], path: str, source: SourceText) -> Iterator[Mutant]:
    found = [(name, mutant) for name, mutants in reply.items() for mutant in mutants]
    found.sort(key=lambda pair: (pair[1]["line"], pair[0], pair[1]["method"], pair[1]["indexes"]))
    seen: Counter[str] = Counter()
    for name, mutant in found:
        place = _NUMBERING.sub("", f"{name} {mutant['method']} {mutant['descriptor']}")
        # The line's text is part of the key, so a dismissal lapses when that code changes.
        text = "".join(source.line(mutant["line"]).split())
        likeness = digest_of(path, place, mutant["mutator"].rpartition(".")[2], text)
        seen[likeness] += 1
        change = describe(mutant, source)
        yield Mutant(
            key=digest_of(likeness, str(seen[likeness]))[:16],
            path=path,
            class_name=name,
            method=mutant["method"],
            descriptor=mutant["descriptor"],
            line=mutant["line"],
            mutator_id=mutant["mutator"],
            indexes=tuple(mutant["indexes"]),
            change=change.words,
            start=change.start,
            end=change.end,
            replacement=change.replacement,
            reach=sum({1 << probe for probe in mutant["probes"]}),
            infection=sum({1 << probe for probe in mutant["infection"]}),
            callee=tuple(mutant["callee"]) if "VoidMethodCall" in mutant["mutator"] else (),
        )
