"""The file that a search is about, and the one call of a runner that the search is."""

import re
from base64 import b64encode
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from burnish._checks.checker import Checker, Compilation
from burnish._sandbox.channel import JvmDied, JvmError
from burnish._search.drafts import Writer
from burnish._search.examples import numbers_in, strings_in
from burnish._syntax.testing.style import TestStyle
from burnish._syntax.tokens import comments_of

# The search keeps to its time by itself. This is for loading classes, and for calls that block.
_GRACE_SECONDS = 60
_OLD_JUNIT = re.compile(r"junit-4\.(\d|1[012])(\.\d+)?\.jar$")


@dataclass(frozen=True)
class Subject:
    checker: Checker
    compilation: Compilation
    path: str
    style: TestStyle

    @property
    def classes(self) -> list[str]:
        return self.compilation.classes_of(self.path)

    @property
    def package(self) -> str:
        return next(iter(self.classes), "").rpartition(".")[0]

    @property
    def writer(self) -> Writer:
        module = self.compilation.module_of(self.path)
        jars = module.tests.classpath if module and module.tests else ()
        is_old = self.style.framework == "junit4" and any(map(_OLD_JUNIT.search, jars))
        return Writer(self.package, self.style.framework, has_assert_throws=not is_old)

    async def search(
        self, request: Mapping[str, Any], seconds: float, seed: int, examples: str = ""
    ) -> dict[str, Any]:
        """The runner's reply. If the search cannot be had, that holds only `obstacles`."""
        compilation = self.compilation
        module = compilation.module_of(self.path)
        if module is None or not self.classes:
            return {"obstacles": [f"{self.path} has no compiled class to search."]}
        texts = [*comments_of(compilation.snapshot.source(self.path).text), examples]
        tests = compilation.source_paths(test=True)
        parameters = {
            "classes": self.classes,
            "testClasses": [name for path in tests for name in compilation.classes_of(path)],
            "strings": strings_in(texts),
            "numbers": numbers_in(texts),
            "mockito": self.style.mockito,
            "canAssertNoThrow": self.style.framework == "jupiter",
            "release": self.style.release,
            "seconds": seconds,
            "seed": seed,
            **request,
        }
        try:
            async with self.checker.runner(compilation, module) as runner:
                reply: dict[str, Any] = await runner.call(
                    "search", parameters, timeout=seconds + _GRACE_SECONDS
                )
        except (JvmDied, JvmError) as failure:
            return {"obstacles": [f"The search was cut short. {failure.cause}"]}
        return reply

    def changed_classes(self, other: Compilation) -> dict[str, str]:
        """The class files of `other` that differ from ours, encoded for a request."""
        ours = self.compilation.class_files()
        theirs = {**other.class_files(), **other.class_files(self.path)}
        return {name: encoded(blob.data) for name, blob in theirs.items() if ours.get(name) != blob}


def encoded(class_file: bytes) -> str:
    return b64encode(class_file).decode()
