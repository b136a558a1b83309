"""Gradle's resources. A script may do anything to them, so Gradle processes them itself, and
only the files that come out changed are kept from that run."""

from collections.abc import Iterator, Mapping

from burnish._build.gradle.report import SourceSetReport
from burnish._build.model import Resources
from burnish._build.patterns import below, joined
from burnish._build.private_copy import PrivateCopy

# Where a placeholder may be added later, in a build that fills some in.
_SETTINGS_FILES = ("properties", "yml", "yaml", "conf", "toml", "json", "xml", "txt")


def resources_of(source_set: SourceSetReport, copy: PrivateCopy) -> Iterator[Resources]:
    """All go beside the classes. Those that Gradle made come last, so they prevail."""
    output = copy.path(source_set.output)
    for root in source_set.resource_roots:
        yield Resources(
            root=copy.path(root),
            output=output,
            includes=source_set.resource_includes or ("**",),
            excludes=(*source_set.resource_excludes, "**/*.java"),
        )
    for root in source_set.resource_outputs:
        yield Resources(root=copy.path(root), output=output)


def plain_copies(
    source_set: SourceSetReport, written: Mapping[str, bytes], copy: PrivateCopy
) -> Iterator[str]:
    """The written files that equal their source."""
    for path, source in _pairs(source_set, written, copy):
        if copy.files[source] == written[path]:
            yield path


def rewritten_sources(
    source_set: SourceSetReport, written: Mapping[str, bytes], copy: PrivateCopy
) -> Iterator[str]:
    """Patterns of the resources that Gradle has to process again when they change."""
    for path, source in _pairs(source_set, written, copy):
        if copy.files[source] != written[path]:
            yield source
    if source_set.rewrites_resources:
        for root in map(copy.path, source_set.resource_roots):
            yield from (joined(root, f"**/*.{extension}") for extension in _SETTINGS_FILES)


def _pairs(
    source_set: SourceSetReport, written: Mapping[str, bytes], copy: PrivateCopy
) -> Iterator[tuple[str, str]]:
    output = copy.path(source_set.resource_outputs[0])
    roots = [copy.path(root) for root in source_set.resource_roots]
    for path in written:
        if name := below(output, path):
            sources = (joined(root, name) for root in roots)
            yield from ((path, source) for source in sources if source in copy.files)
