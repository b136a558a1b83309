"""Which source sets are modules in Java's sense, by their `module-info.java`."""

from collections.abc import Container, Sequence

from burnish._build.model import Module, SourceSet
from burnish._build.patterns import joined, matches

_DESCRIPTOR = "module-info.java"


def has_descriptor(source_set: SourceSet, files: Container[str]) -> bool:
    is_there = any(joined(root, _DESCRIPTOR) in files for root in source_set.roots)
    return is_there and matches(_DESCRIPTOR, source_set.includes, source_set.excludes)


def without_unmet_descriptors(modules: Sequence[Module], files: Container[str]) -> list[Module]:
    """A sibling with no descriptor becomes a module only once it is packed. Code that requires
    one is compiled on the classpath instead."""
    sets = [one for module in modules for one in module.source_sets if not one.is_test]
    plain = {one.output for one in sets}
    plain -= {one.output for one in sets if has_descriptor(one, files)}

    def settled(module: Module) -> Module:
        own = {one.output for one in module.source_sets}
        needed = {entry for one in module.source_sets if not one.is_test for entry in one.classpath}
        is_modular = any(has_descriptor(one, files) for one in module.source_sets)
        if not is_modular or plain.isdisjoint(needed - own):
            return module
        plain.update(own)
        source_sets = (
            one.replace(excludes=(*one.excludes, _DESCRIPTOR)) for one in module.source_sets
        )
        return module.replace(source_sets=tuple(source_sets))

    return [settled(module) for module in modules]
