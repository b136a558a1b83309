"""The resources plugin's executions, as folders to copy and filter."""

from burnish._build.maven.report import ModuleReport, Step
from burnish._build.model import Filter, Resources
from burnish._build.private_copy import PrivateCopy

_DEFAULT_DELIMITERS = ("${*}", "@")
_IMAGES = ("jpg", "jpeg", "gif", "bmp", "png")


def resources_of(report: ModuleReport, directory: str, copy: PrivateCopy) -> tuple[Resources, ...]:
    found = []
    for step in report.mirrored("maven-resources-plugin"):
        settings = step.configuration
        if settings.flag("skip"):
            continue
        output = copy.path(settings["outputDirectory"].value or "target/classes", directory)
        found += [
            Resources(
                root=copy.path(folder["directory"].value or "", directory),
                output=copy.path(folder["targetPath"].value or "", output),
                includes=folder.values("includes") or ("**",),
                excludes=folder.values("excludes"),
                filter=_filter(step, report, copy) if folder.flag("filtering") else None,
            )
            for folder in settings["resources"].children
        ]
    return tuple(found)


def _filter(step: Step, report: ModuleReport, copy: PrivateCopy) -> Filter:
    settings = step.configuration
    # Maven evaluates `${*}` to nothing, and the plugin reads nothing as that delimiter.
    stated = [one.value or _DEFAULT_DELIMITERS[0] for one in settings["delimiters"].children]
    if not stated or settings.flag("useDefaultDelimiters"):
        stated += _DEFAULT_DELIMITERS
    pairs = (delimiter.partition("*") for delimiter in dict.fromkeys(stated))
    extensions = (*_IMAGES, *settings.values("nonFilteredFileExtensions"))
    return Filter(
        delimiters=tuple((start, end or start) for start, _, end in pairs),
        values={
            name: copy.portable(value) for name, value in (step.loaded | report.properties).items()
        },
        escape=settings["escapeString"].value,
        excludes=tuple(f"**/*.{extension}" for extension in extensions),
    )
