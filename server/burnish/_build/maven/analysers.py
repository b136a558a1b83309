"""The project's own settings for PMD and PIT."""

from burnish._build.maven.report import ModuleReport
from burnish._build.model import PitSetup, PmdSetup
from burnish._build.patterns import joined
from burnish._build.private_copy import PrivateCopy


def pmd_setup(report: ModuleReport, directory: str, copy: PrivateCopy) -> PmdSetup:
    plugin = report.settings_of("maven-pmd-plugin")
    if plugin is None:
        return PmdSetup()
    settings = plugin.configuration
    priority = (settings["minimumPriority"].value or "").strip()
    return PmdSetup(
        # What is no file of the project is on the plugin's classpath.
        rulesets=tuple(
            copy.find(name, directory) or name.lstrip("/") for name in settings.values("rulesets")
        ),
        jars=tuple(map(copy.path, plugin.jars)),
        excludes=(
            *(joined("**", pattern) for pattern in settings.values("excludes")),
            *(joined(copy.path(root, directory), "**") for root in settings.values("excludeRoots")),
        ),
        include_tests=settings.flag("includeTests"),
        minimum_priority=int(priority) if priority.isdecimal() else PmdSetup().minimum_priority,
    )


def pit_setup(report: ModuleReport) -> PitSetup:
    plugin = report.settings_of("pitest-maven")
    if plugin is None:
        return PitSetup()
    values = plugin.configuration.values
    return PitSetup(
        target_classes=values("targetClasses"),
        excluded_classes=values("excludedClasses"),
        excluded_methods=values("excludedMethods"),
        excluded_test_classes=values("excludedTestClasses"),
        avoid_calls_to=values("avoidCallsTo"),
        mutators=values("mutators"),
    )
