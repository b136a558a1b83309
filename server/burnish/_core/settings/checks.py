"""Settings of the four checks, and of the sandbox that they run in."""

from typing import Literal

from pydantic import Field

from burnish._core.settings.section import Section


class PmdSettings(Section):
    ruleset: str | None = None
    """A ruleset file in the project. By default the build's own, else Burnish's."""


class TestSettings(Section):
    timeout: float = Field(default=60, gt=0, le=3600)
    """Seconds that one test may take. A test that spins in a loop gets a sixth of that."""
    max_wait: float | None = Field(default=None, gt=0)
    """Seconds to wait for the whole suite. Past them, it is `skipped`. By default no limit."""


class SandboxSettings(Section):
    engine: Literal["auto", "docker", "bubblewrap"] = "auto"
    """`auto` takes Docker where an engine answers, else bubblewrap."""
    base_image: str | None = None
    """A Docker image with a JDK, 17 or later. By default Temurin, in the build's version."""
    memory_mb: int = Field(default=2048, ge=512)
    """The memory limit of each sandboxed JVM."""
    idle_minutes: float = Field(default=15, gt=0)
    """JVMs that were not used for this long are stopped."""
