"""What is in a class file: its methods' fingerprints, and what their probes mean."""

import sys
from base64 import b64encode
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from burnish._checks.jvms import WORKER_SECONDS, Jvms
from burnish._core.snapshot import Blob
from burnish._sandbox.channel import Jvm

_CHUNK = 200


@dataclass(frozen=True, slots=True)
class MethodFacts:
    name: str
    descriptor: str
    # Of its signature and code, without line numbers.
    fingerprint: str
    # Its probes are `size` bits of the class's mask, from `first` on.
    first: int
    size: int
    # Pairs of a line and a probe, then a line and the probes of one way out of a branch.
    lines: tuple[tuple[int, ...], ...]
    branches: tuple[tuple[int, ...], ...]
    # A mask of its own probes. A run that hits none of them has changed nothing.
    effects: int
    calls: frozenset[str]


@dataclass(frozen=True, slots=True)
class ClassFacts:
    # A hash of what reflection can see.
    shape: str
    methods: tuple[MethodFacts, ...]
    fingerprints: frozenset[str]

    def ranges(self, entry_only: bool) -> dict[str, tuple[int, int]]:
        """Each method's first probe and their number. Test classes have one for each method."""
        return {
            method.fingerprint: (index, 1) if entry_only else (method.first, method.size)
            for index, method in enumerate(self.methods)
        }


# By the digest of the class file.
Facts = Mapping[str, ClassFacts]


async def facts_of(outputs: Mapping[str, Blob], known: Iterable[Facts], jvms: Jvms) -> Facts:
    """Of all the classes among `outputs`."""
    missing = {blob.digest: blob for path, blob in outputs.items() if path.endswith(".class")}
    facts: dict[str, ClassFacts] = {}
    for earlier in known:
        facts.update({digest: earlier[digest] for digest in missing if digest in earlier})
        missing = {digest: blob for digest, blob in missing.items() if digest not in facts}
    blobs = list(missing.values())
    for start in range(0, len(blobs), _CHUNK):
        facts |= await _ask(blobs[start : start + _CHUNK], jvms)
    return facts


async def _ask(blobs: list[Blob], jvms: Jvms) -> dict[str, ClassFacts]:
    async def work(worker: Jvm) -> Any:
        classes = [b64encode(blob.data).decode() for blob in blobs]
        return await worker.call("facts", {"classes": classes}, timeout=WORKER_SECONDS)

    replies = await jvms.with_worker(work)
    return {blob.digest: _read(reply) for blob, reply in zip(blobs, replies, strict=True)}


def _read(reply: dict[str, Any]) -> ClassFacts:
    methods = []
    first = 0
    for method in reply["methods"]:
        methods.append(
            MethodFacts(
                name=sys.intern(method["name"]),
                descriptor=sys.intern(method["descriptor"]),
                fingerprint=sys.intern(method["fingerprint"]),
                first=first,
                size=method["size"],
                lines=tuple(map(tuple, method["lines"])),
                branches=tuple(map(tuple, method["branches"])),
                effects=sum(1 << probe for probe in method["effects"]),
                calls=frozenset(map(sys.intern, method["calls"])),
            )
        )
        first += method["size"]
    return ClassFacts(reply["shape"], tuple(methods), frozenset(m.fingerprint for m in methods))
