"""The files that the build puts beside a module's classes."""

import re
from functools import lru_cache

from burnish._build.model import BuildModel, Filter, Module, Resources
from burnish._build.patterns import below, joined, matches
from burnish._core.snapshot import Blob, Snapshot
from burnish._core.text import SourceText

# A value may name another. The limit ends a cycle.
_MAX_NESTING = 8


def copied_resources(model: BuildModel, module: Module, snapshot: Snapshot) -> dict[str, Blob]:
    """Output paths, such as `target/classes/app.properties`, and their content after filtering."""
    generated = {
        path: _blob(data) for path, data in model.generated.items() if not path.endswith(".java")
    }
    outputs = {source_set.output for source_set in module.source_sets}
    copied = {
        path: blob
        for path, blob in generated.items()
        if any(below(output, path) for output in outputs)
    }
    for resources in module.resources:
        for files in (generated, snapshot.files):
            for path in [path for path in files if path.startswith(resources.root)]:
                name = below(resources.root, path)
                if name and matches(name, resources.includes, resources.excludes):
                    content = _copy(resources, name, files[path], model.encoding.default)
                    copied[joined(resources.output, name)] = content
    return copied


_blob = lru_cache(maxsize=4096)(Blob.of)


def _copy(resources: Resources, name: str, blob: Blob, encoding: str) -> Blob:
    if resources.filter is None or matches(name, resources.filter.excludes):
        return blob
    source = SourceText.decode(blob.data, encoding)
    text = _filtered(source.text, resources.filter, _MAX_NESTING)
    return blob if text == source.text else Blob.of(source.encode(text))


def _filtered(text: str, rules: Filter, depth: int) -> str:
    if not rules.values or not depth:
        return text
    # Only known names match, so that the `@` of an address cannot swallow a placeholder.
    names = "|".join(map(re.escape, rules.values))
    placeholders = "|".join(
        f"{re.escape(start)}({names}){re.escape(end)}" for start, end in rules.delimiters
    )
    starts = "|".join(re.escape(start) for start, _ in rules.delimiters)
    escaped = f"{re.escape(rules.escape)}({starts})" if rules.escape else "((?!))"

    def replacement(found: re.Match[str]) -> str:
        name = found[found.lastindex or 0]
        return name if found[1] else _filtered(rules.values[name], rules, depth - 1)

    return re.sub(f"{escaped}|{placeholders}", replacement, text)
