"""What the extension says about a build."""

from typing import Literal

from burnish._core.values import Value


class Setting(Value):
    """A node of a plugin's configuration. One that is not there reads as empty."""

    name: str = ""
    value: str | None = None
    children: tuple["Setting", ...] = ()

    def __getitem__(self, name: str) -> "Setting":
        return next((child for child in self.children if child.name == name), Setting())

    def flag(self, name: str) -> bool:
        return (self[name].value or "").lower() == "true"

    def values(self, name: str) -> tuple[str, ...]:
        """A list, written as elements or with commas."""
        setting = self[name]
        if setting.value:
            return tuple(filter(None, map(str.strip, setting.value.split(","))))
        return tuple(child.value for child in setting.children if child.value)

    def mapping(self, name: str) -> dict[str, str]:
        """A map, written as `<key>value</key>` or as properties with a name and a value."""
        pairs = (
            (child["name"].value, child["value"].value)
            if child.children
            else (child.name, child.value)
            for child in self[name].children
        )
        return {key: value or "" for key, value in pairs if key}

    def leaves(self) -> list[str]:
        own = [self.value] if self.value else []
        return own + [leaf for child in self.children for leaf in child.leaves()]


class Plugin(Value):
    plugin: str
    version: str
    # Artifact ids of what the pom adds to the plugin's own classpath.
    dependencies: tuple[str, ...]
    configuration: Setting
    # The compiler's processors, or PMD's rules.
    jars: tuple[str, ...] = ()


class Step(Plugin):
    """One execution of a goal."""

    goal: str
    id: str
    phase: str
    role: Literal["mirrored", "generator", "unmirrored"]
    failure: str | None = None
    # Properties from the files that it names, such as filters.
    loaded: dict[str, str] = {}


class Dependency(Value):
    name: str
    version: str
    scope: str
    file: str


class ModuleReport(Value):
    name: str
    pom: str
    packaging: str
    problem: str | None = None
    dependencies: tuple[Dependency, ...] = ()
    # In the order of `mvn test`.
    steps: tuple[Step, ...] = ()
    consulted: tuple[Plugin, ...] = ()
    properties: dict[str, str] = {}
    # The toolchain's, where the build selects one.
    javac: str | None = None
    formatter: str | None = None

    def mirrored(self, plugin: str) -> list[Step]:
        return [step for step in self.steps if step.role == "mirrored" and step.plugin == plugin]

    def settings_of(self, plugin: str) -> Plugin | None:
        return next((found for found in self.consulted if found.plugin == plugin), None)
