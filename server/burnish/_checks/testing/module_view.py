"""The classes that one module's tests can load."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property

from burnish._build.model import Module, TestSetup, module_around
from burnish._build.patterns import below, matches
from burnish._checks.compiling.compilation import Compilation, class_file, class_name
from burnish._checks.launches import class_folders
from burnish._core.errors import AnalysisError
from burnish._core.snapshot import Blob

# For each class, a bit for each probe that was hit.
Hits = Mapping[str, int]


def merged(*all_hits: Hits) -> dict[str, int]:
    union = dict(all_hits[0]) if all_hits else {}
    for hits in all_hits[1:]:
        for name, mask in hits.items():
            union[name] = union.get(name, 0) | mask
    return union


@dataclass(frozen=True, eq=False)
class ModuleView:
    compilation: Compilation
    module: Module
    setup: TestSetup

    @cached_property
    def folders(self) -> list[str]:
        return class_folders(self.setup)

    @cached_property
    def test_folders(self) -> list[str]:
        """Of any module, since one module's tests may use another's."""
        sets = [one.source_set for one in self.compilation.sets]
        main = {one.output for one in sets if not one.is_test}
        return [one.output for one in sets if one.output in self.folders and one.output not in main]

    @property
    def compiles(self) -> bool:
        needed = [one for one in self.compilation.sets if one.source_set.output in self.folders]
        return all(one.status == "ok" for one in needed)

    def could_not_run(self, error: AnalysisError) -> str:
        return f"The tests of {self.module.name} could not run. {error}"

    def owns(self, path: str) -> bool:
        """Whether a file is in the module's folder, where a test may find it by any means."""
        owner = module_around(path, self.compilation.model.modules)
        return owner is not None and owner.directory == self.module.directory

    def may_read(self, path: str) -> bool:
        """Whether the tests are seen to have a way to a file. Sources count by their classes."""
        if any(below(folder, path) for folder in self.folders):
            return True
        if path.endswith((".java", ".class")):
            return False
        # Off the classpath, code has to name a file or one of its folders to find it. This keeps a
        # report or a README from running every test. A number in a name may be computed.
        inner = below(self.setup.working_directory, path) or path
        names = [re.split(r"(?<=.)[\d.]", name)[0] for name in inner.split("/")]
        return any(map(self._mentions, names))

    def in_run_order(self, suites: Iterable[str]) -> list[str]:
        return sorted(suites, reverse=self.setup.run_order == "reversealphabetical")

    def _mentions(self, word: str) -> bool:
        """Whether a class, a resource or a setting of the tests has this text in it."""
        if word not in self._mentioned:
            text = word.encode(errors="replace")
            settings = (*self.setup.jvm_arguments, *self.setup.environment.values())
            self._mentioned[word] = any(word in setting for setting in settings) or any(
                text in blob.data for blob in self.compilation.outputs.values()
            )
        return self._mentioned[word]

    @cached_property
    def _mentioned(self) -> dict[str, bool]:
        return {}

    def file_of(self, name: str) -> str | None:
        files = (class_file(folder, name) for folder in self.folders)
        return next((file for file in files if file in self.compilation.outputs), None)

    def blob_of(self, name: str) -> Blob | None:
        return self.compilation.outputs.get(self.file_of(name) or "")

    def is_test_class(self, name: str) -> bool:
        file = self.file_of(name) or ""
        return any(below(folder, file) for folder in self.test_folders)

    def names_of(self, file: str) -> list[str]:
        """The names under which a class file is on the classpath. Folders may be nested."""
        return [class_name(folder, file) for folder in self.folders if below(folder, file)]

    def is_suite(self, name: str) -> bool:
        """Whether the build would select this class."""
        files = {class_file(one.output, name) for one in self.module.source_sets if one.is_test}
        selected = matches(class_file("", name), self.setup.includes, self.setup.excludes)
        return selected and self.file_of(name) in files

    def suites(self) -> list[str]:
        return self._own_tests(self.setup.includes, self.setup.excludes)

    def integration_suites(self) -> list[str]:
        found = self._own_tests(self.setup.integration, ("**/*$*",))
        # Gradle keeps them in source sets of their own.
        found += [
            class_name(one.source_set.output, file)
            for one in self.compilation.sets
            if one.module.name == self.module.name and one.source_set.is_test
            if one.source_set.output not in self.folders
            for file in sorted(one.outputs)
            if file.endswith(("Test.class", "Tests.class", "IT.class"))
        ]
        return [name for name in found if not self.is_suite(name)]

    def _own_tests(self, includes: tuple[str, ...], excludes: tuple[str, ...]) -> list[str]:
        own = [one for one in self.compilation.sets if one.module.name == self.module.name]
        files = {
            file[len(one.source_set.output) + 1 :]
            for one in own
            if includes and one.source_set.is_test and one.source_set.output in self.folders
            for file in one.outputs
            if file.endswith(".class") and not file.endswith("-info.class")
        }
        return sorted(class_name("", file) for file in files if matches(file, includes, excludes))


def views_of(compilation: Compilation) -> list[ModuleView]:
    """Of the modules whose tests Burnish can run."""
    modules = compilation.model.modules
    return [ModuleView(compilation, m, m.tests) for m in modules if m.tests and not m.problem]
