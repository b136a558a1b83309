"""What is in a class file: its methods' fingerprints, and what their probes mean."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from burnish._checks.jvms import WORKER_SECONDS, Jvms
from burnish._core.snapshot import Blob
from burnish._sandbox.messages import Name, Probes, Request

_CHUNK = 200
_SPARE = 100


@dataclass(frozen=True, slots=True)
class MethodFacts:
    name: Name
    descriptor: Name
    # Of its signature and code, without line numbers.
    fingerprint: Name
    # Its probes are `size` bits of the class's mask, from `first` on.
    first: int
    size: int
    # Pairs of a line and a probe, then a line and the probes of one way out of a branch.
    lines: tuple[tuple[int, ...], ...]
    branches: tuple[tuple[int, ...], ...]
    # A mask of its own probes. A run that hits none of them has changed nothing.
    effects: Probes
    calls: frozenset[Name]


@dataclass(frozen=True, eq=False)
class ClassFacts:
    # A hash of what reflection can see.
    shape: str
    is_abstract: bool
    methods: tuple[MethodFacts, ...]

    @cached_property
    def fingerprints(self) -> frozenset[str]:
        return frozenset(method.fingerprint for method in self.methods)

    def ranges(self, entry_only: bool) -> dict[str, tuple[int, int]]:
        """Each method's first probe and their number. Test classes have one for each method."""
        return {
            method.fingerprint: (index, 1) if entry_only else (method.first, method.size)
            for index, method in enumerate(self.methods)
        }


@dataclass
class ReadFacts(Request[list[ClassFacts]]):
    classes: Sequence[bytes]


# By the digest of the class file.
Facts = Mapping[str, ClassFacts]


async def facts_of(outputs: Mapping[str, Blob], known: Iterable[Facts], jvms: Jvms) -> Facts:
    """Of all the classes among `outputs`, and perhaps of some that have gone."""
    wanted = {blob.digest: blob for path, blob in outputs.items() if path.endswith(".class")}
    latest, *older = [*known] or [{}]
    # Copying is far quicker than picking, so what has gone is dropped only now and then.
    is_cluttered = len(latest) > len(wanted) + _SPARE
    facts = {d: latest[d] for d in wanted if d in latest} if is_cluttered else dict(latest)
    missing = wanted.keys() - facts.keys()
    for earlier in older:
        facts.update({digest: earlier[digest] for digest in missing if digest in earlier})
    blobs = [wanted[digest] for digest in missing if digest not in facts]
    for start in range(0, len(blobs), _CHUNK):
        facts |= await _ask(blobs[start : start + _CHUNK], jvms)
    return facts


async def _ask(blobs: list[Blob], jvms: Jvms) -> dict[str, ClassFacts]:
    request = ReadFacts([blob.data for blob in blobs])
    facts = await jvms.with_worker(lambda worker: worker.call(request, timeout=WORKER_SECONDS))
    return dict(zip((blob.digest for blob in blobs), facts, strict=True))
