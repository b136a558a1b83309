"""Shortens the names that the search writes in full, as `«java.util.List»`."""

import re

_NAME = re.compile(r"«(static )?([^»]+)»")


class Imports:
    """Gathers the imports of one test, for a class in `package`."""

    def __init__(self, package: str) -> None:
        self._package = package
        # What each simple name stands for.
        self._meanings: dict[str, str] = {}
        self.needed: list[str] = []

    def shorten(self, source: str) -> str:
        return _NAME.sub(self._short_name, source)

    def _short_name(self, marked: re.Match[str]) -> str:
        is_static, full = marked[1], marked[2]
        owner, _, name = full.rpartition(".")
        if self._meanings.setdefault(name, full) != full:
            return full
        spelling = f"{is_static or ''}{full}"
        is_visible = not is_static and owner in ("java.lang", self._package)
        if not is_visible and spelling not in self.needed:
            self.needed.append(spelling)
        return name
