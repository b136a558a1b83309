"""The part of making a build model that is the same for every tool."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from burnish._build.jdks import OLDEST_COMPILER, fitting_jdk
from burnish._build.model import BuildModel, Jdk, Module, Tool
from burnish._build.obstacles import with_inherited_obstacles
from burnish._core.encodings import Encodings, codec_for


@dataclass(frozen=True)
class Description:
    """What a build tool said, when it was run on one JDK."""

    modules: Sequence[Module]
    # The JDK that the build compiles with: the one it ran on, or its toolchain.
    jdk: Jdk
    generated: dict[str, bytes] = field(default_factory=dict)
    generator_inputs: Iterable[str] = ()

    def model(self, tool: Tool) -> BuildModel:
        return BuildModel(
            tool=tool,
            modules=with_inherited_obstacles(self.modules),
            encoding=_encodings(self.modules),
            jdk=self.jdk,
            compiler_jdk=fitting_jdk(self.jdk, OLDEST_COMPILER),
            generated=self.generated,
            generator_inputs=tuple(sorted(set(self.generator_inputs))),
        )


def _encodings(modules: Iterable[Module]) -> Encodings:
    by_folder = {
        f"{root}/".lstrip("/"): codec_for(source_set.encoding)
        for module in modules
        for source_set in module.source_sets
        for root in source_set.roots
    }
    default = next(iter(by_folder.values()), "utf-8")
    if set(by_folder.values()) <= {default}:
        return Encodings(default)
    # A folder comes before those that it lies in.
    return Encodings(default, tuple(sorted(by_folder.items(), reverse=True)))
