"""Runs the build tool on a private copy, on a JDK that fits the project."""

import re
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Literal

from burnish._build.build_files import GRADLE_SCRIPTS
from burnish._build.description import Description
from burnish._build.descriptors import without_unmet_descriptors
from burnish._build.errors import BuildFileError
from burnish._build.gradle.modules import describe_gradle
from burnish._build.javac import jdk_for
from burnish._build.local_jars import with_cached_jars
from burnish._build.maven.modules import describe_maven
from burnish._build.model import BuildModel, Jdk, Module
from burnish._build.private_copy import private_copy
from burnish._core.errors import AnalysisError
from burnish._core.progress import Progress, Step
from burnish._core.text import SourceText

_DESCRIBERS = {"maven": describe_maven, "gradle": describe_gradle}
_ARTIFACT = re.compile(r"[\w.-]+:([\w.-]+):[\w.-]+")


async def ask_build_tool(
    tool: Literal["maven", "gradle"],
    root: Path,
    files: Mapping[str, bytes],
    jdk: Jdk,
    progress: Progress,
) -> BuildModel:
    progress(Step(f"Asking {tool.title()} about the project"))

    async def ask(on: Jdk) -> Description:
        async with private_copy(root, files) as copy:
            return await _DESCRIBERS[tool](copy, on, progress)

    description = await ask(jdk)
    fitting = jdk_for(description.modules, description.jdk)
    if fitting != description.jdk:
        # Profiles and defaults depend on the JDK, so the first answer does not hold for this one.
        description = await ask(fitting)
    modules = description.modules
    if not modules:
        raise AnalysisError(
            f"The {tool.title()} build has no module that compiles Java.",
            "Open the folder of a project that does.",
        )
    if all(module.problem and not module.own_build_only for module in modules):
        raise _unresolved(modules[0], files)
    description = replace(description, modules=without_unmet_descriptors(modules, files))
    return with_cached_jars(description.model(tool), files)


def _unresolved(module: Module, files: Mapping[str, bytes]) -> BuildFileError:
    """Points at the line that names the missing jar, if the module's build file has one."""
    problem = module.problem or ""
    path = module.build_file if module.build_file in files else None
    path = path or next(name for name in ("pom.xml", *GRADLE_SCRIPTS) if name in files)
    source = SourceText.decode(files.get(path, b""))
    artifacts = [name for name in _ARTIFACT.findall(problem) if name != module.name]
    places = (re.search(rf"[>:'\"]{re.escape(name)}[<:'\"]", source.text) for name in artifacts)
    offset = next((found.start() for found in places if found), 0)
    return BuildFileError(
        f"{path}: {problem[:1000].rstrip('.')}.",
        "Check its name and version, the network, and your mirrors.",
        path,
        source.span(offset, offset).line,
    )
