"""Puts modules in an order in which they can be compiled."""

from collections.abc import Callable, Sequence

from burnish._build.model import Module, SourceSet


def in_build_order(modules: Sequence[Module]) -> tuple[Module, ...]:
    """Gradle lets a module's tests need a module that needs its main code. Main code decides."""
    owners = {one.output: module.name for module in modules for one in module.source_sets}
    remaining = {module.name: module for module in modules}

    def first_ready(counts: Callable[[SourceSet], bool]) -> Module | None:
        for module in remaining.values():
            needed = {
                owners.get(entry)
                for one in filter(counts, module.source_sets)
                for entry in (*one.classpath, *one.processor_path)
            }
            if remaining.keys().isdisjoint(needed - {module.name}):
                return module
        return None

    ordered = []
    while remaining:
        module = first_ready(lambda _: True) or first_ready(lambda one: not one.is_test)
        ordered.append(remaining.pop(module.name if module else next(iter(remaining))))
    return tuple(ordered)


def in_compile_order(source_sets: Sequence[SourceSet]) -> tuple[SourceSet, ...]:
    """Each after those of the same module whose classes it reads."""
    ordered: dict[str, SourceSet] = {}

    def visit(source_set: SourceSet, visiting: frozenset[str]) -> None:
        for other in source_sets:
            if other.output in source_set.classpath and other.name not in visiting:
                visit(other, visiting | {other.name})
        ordered.setdefault(source_set.name, source_set)

    for source_set in source_sets:
        visit(source_set, frozenset({source_set.name}))
    return tuple(ordered.values())
