"""What remains of a module when part of it cannot be compiled, and of those that need it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from burnish._build.model import Module, SourceSet, module_around


@dataclass(frozen=True)
class Obstacle:
    reason: str
    stops_main_code: bool
    # Whether it is only Burnish's, as with Kotlin. A generator that fails stops every build.
    own_build_passes: bool = False


def with_obstacles(module: Module, obstacles: Iterable[Obstacle]) -> Module:
    worst = max(
        obstacles, key=lambda one: (one.stops_main_code, not one.own_build_passes), default=None
    )
    if worst is None:
        return module
    module = module.replace(
        tests=None, no_tests_reason=worst.reason, own_build_only=worst.own_build_passes
    )
    if worst.stops_main_code:
        return module.replace(problem=worst.reason)
    return module.replace(source_sets=tuple(one for one in module.source_sets if not one.is_test))


def with_inherited_obstacles(modules: Sequence[Module]) -> tuple[Module, ...]:
    """`modules` are in build order. Without this, a missing sibling reads as compile errors."""
    settled = {module.name: module for module in modules}
    for module in modules:
        if not module.problem:
            lacks = (_lack(one, list(settled.values())) for one in module.source_sets)
            settled[module.name] = with_obstacles(module, filter(None, lacks))
    return tuple(settled.values())


def _lack(source_set: SourceSet, modules: list[Module]) -> Obstacle | None:
    made = {one.output for module in modules if not module.problem for one in module.source_sets}
    for entry in (*source_set.classpath, *source_set.processor_path):
        if entry in made or entry.endswith(".jar"):
            continue
        owner = module_around(entry, modules)
        if owner and (owner.problem or (owner.tests is None and owner.own_build_only)):
            reason = f"It needs classes of {owner.name}, which Burnish cannot compile."
            return Obstacle(reason, not source_set.is_test, owner.own_build_only)
    return None
