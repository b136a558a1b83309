"""Describes a folder of Java files that has no build file."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from burnish._build import frameworks
from burnish._build.artifacts import fetch_jars
from burnish._build.description import Description
from burnish._build.jdks import OLDEST_COMPILER, fitting_jdk
from burnish._build.known_libraries import imports_tests, libraries_for
from burnish._build.local_jars import with_cached_jars
from burnish._build.model import (
    BuildModel,
    Framework,
    Jdk,
    Module,
    Resources,
    SourceSet,
    TestSetup,
)
from burnish._build.patterns import below, joined, matches
from burnish._core.encodings import unicode_text
from burnish._core.errors import AnalysisError
from burnish._core.progress import Progress
from burnish._core.snapshot import Blob, Snapshot

_COMMENT = re.compile(r"//[^\n]*|/\*.*?\*/", re.DOTALL)
_PACKAGE = re.compile(r"(?:^|[;)\s])package\s+([\w.\s]+);")
_IMPORT = re.compile(r"\bimport\s+(?:static\s+)?([\w.]+)")
_TEST_FOLDERS = ("**/test/**", "**/tests/**")
_TEST_NAMES = ("**/*Test.java", "**/*Tests.java")
_SOURCES = ("**/*.java",)
_OUTPUTS = ("classes", "test-classes")
_JARS = ("**/lib/**/*.jar", "**/libs/**/*.jar", "*.jar")


@dataclass(frozen=True)
class _File:
    root: str
    # The path below the root.
    name: str
    package: str
    imports: frozenset[str]

    @property
    def path(self) -> str:
        return joined(self.root, self.name)

    @property
    def is_test(self) -> bool:
        is_named_so = matches(self.root, _TEST_FOLDERS) or matches(self.name, _TEST_NAMES)
        return is_named_so or imports_tests(self.imports)

    @property
    def class_name(self) -> tuple[str, str]:
        return self.package, self.name.rpartition("/")[2]


@dataclass(frozen=True)
class _Jars:
    main: list[str]
    test: list[str]
    launch: list[str]


async def describe_loose(root: Path, saved: Snapshot, jdk: Jdk, progress: Progress) -> BuildModel:
    """Once the jars are there this starts no program, so it needs no cache."""
    sources = [path for path in saved.files if matches(path, _SOURCES, ("**/module-info.java",))]
    files = [_file(path, saved.files[path]) for path in sources]
    if not files:
        raise AnalysisError(
            "This folder has no pom.xml, no Gradle script and no Java file.",
            "Open the project's top folder, or name it with --project.",
        )
    jdk = fitting_jdk(jdk, OLDEST_COMPILER)
    own_jars = sorted(path for path in saved.files if matches(path, _JARS))
    libraries = libraries_for({name for file in files for name in file.imports})
    versions = {library.name: library.version for library in libraries}
    launch = frameworks.plan_launch(versions, frameworks.default_engines(versions))
    assert launch
    # Ours come first: a JUnit in `lib` may not fit the launcher.
    test_jars = [*map(str, await fetch_jars(root, libraries, progress)), *own_jars]
    jars = _Jars(own_jars, test_jars, await launch.classpath(root, test_jars, progress))
    modules = (
        _module(directory, program, files, jars, launch.framework, jdk)
        for directory, program in _programs(files).items()
    )
    model = Description(tuple(modules), jdk).model("none")
    return with_cached_jars(model, {path: saved.files[path].data for path in own_jars})


@lru_cache(maxsize=8192)
def _file(path: str, blob: Blob) -> _File:
    text = _COMMENT.sub(" ", unicode_text(blob.data))
    header = re.split(r"\b(?:class|interface|enum|record)\s+\w+[^;.]*\{", text, maxsplit=1)[0]
    stated = _PACKAGE.search(header)
    package = "".join(stated[1].split()) if stated else ""
    folder = path.rpartition("/")[0]
    # javac also takes a file that lies outside its package's folder.
    root = f"/{folder}".removesuffix(f"/{package.replace('.', '/')}" if package else "").lstrip("/")
    return _File(root, below(root, path) or path, package, frozenset(_IMPORT.findall(header)))


def _programs(files: list[_File]) -> dict[str, list[_File]]:
    """One, unless a class is there twice, as in a folder of exercises with a Main each."""
    if len({file.class_name for file in files}) == len(files):
        return {"": files}
    programs = defaultdict(list)
    for file in sorted(files, key=lambda file: file.root):
        programs[re.sub(r"(^|/)(src|tests?)(/.*)?$", "", file.root)].append(file)
    return programs


def _module(
    directory: str,
    own: list[_File],
    everything: list[_File],
    jars: _Jars,
    framework: Framework,
    jdk: Jdk,
) -> Module:
    classes, test_classes = (joined(directory, "target", name) for name in _OUTPUTS)
    main_roots = _roots(file for file in own if not file.is_test)
    test_roots = _roots(file for file in own if file.is_test) or _usual_test_roots(main_roots)
    # Where tests lie among the code, a new file is told apart by its name.
    by_name = _TEST_NAMES if set(main_roots) & set(test_roots) else ()

    def source_set(is_test: bool, roots: tuple[str, ...], classpath: list[str]) -> SourceSet:
        members = {file for file in own if file.is_test == is_test}
        others = [file.path for file in everything if file not in members]
        # A root may hold another root, or files of the other kind.
        strangers = [name for root in roots for path in others if (name := below(root, path))]
        names = sorted({file.name for file in members})
        return SourceSet(
            name="test" if is_test else "main",
            is_test=is_test,
            roots=roots,
            includes=(*by_name, *names) if is_test and by_name else _SOURCES,
            excludes=(*(() if is_test else by_name), *sorted(set(strangers) - set(names))),
            output=test_classes if is_test else classes,
            classpath=tuple(classpath),
            options=("-proc:none",) if not jars.main else (),
            release=jdk.version,
        )

    return Module(
        name=directory or "main",
        directory=directory,
        source_sets=(
            source_set(False, main_roots, jars.main),
            source_set(True, test_roots, [classes, *jars.test]),
        ),
        resources=(*_resources(main_roots, classes), *_resources(test_roots, test_classes)),
        tests=TestSetup(
            classpath=(test_classes, classes, *jars.launch),
            includes=("**/*.class",),
            excludes=("**/*$*",),
            working_directory=directory,
            framework=framework,
        ),
    )


def _roots(files: Iterable[_File]) -> tuple[str, ...]:
    return tuple(sorted({file.root for file in files}))


def _usual_test_roots(main_roots: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(re.sub(r"(^|/)src/main/java$", r"\1src/test/java", root) for root in main_roots)


def _resources(roots: tuple[str, ...], output: str) -> Iterator[Resources]:
    """As in an IDE, what lies among the sources is on the classpath."""
    for root in roots:
        yield Resources(root=root, output=output, excludes=("**/*.java", "**/*.class", "**/*.jar"))
        if root.endswith("/java"):
            yield Resources(root=joined(root.removesuffix("/java"), "resources"), output=output)
