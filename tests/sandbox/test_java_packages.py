"""The packages of the sandbox's Java use each other in one direction."""

import re
from collections import defaultdict
from graphlib import TopologicalSorter

from tests.support.cli import CHECKOUT

SANDBOX = CHECKOUT / "sandbox"
SEARCH = "burnish.runner.search."
COMMENT_OR_LITERAL = re.compile(r"""//[^\n]*|/\*.*?\*/|"(\\.|[^"\\])*"|'(\\.|[^'\\])*'""", re.S)
QUALIFIER = re.compile(r"\b(burnish(?:\.[a-z]\w*)+)\.[A-Z*]")


def uses():
    """For each package, the others whose classes it names."""
    found = defaultdict(set)
    for source in SANDBOX.glob("*/burnish/**/*.java"):
        package = ".".join(source.relative_to(SANDBOX).parts[1:-1])
        code = COMMENT_OR_LITERAL.sub("", source.read_text(encoding="utf-8"))
        found[package] |= set(QUALIFIER.findall(code)) - {package}
    return found


def test_no_packages_form_a_cycle():
    order = list(TopologicalSorter(uses()).static_order())

    assert order.index("burnish.runner.search") < order.index("burnish.runner")


def test_the_search_keeps_to_the_layers_that_it_documents():
    text = (SANDBOX / "runner/burnish/runner/search/package-info.java").read_text()
    rows = text.partition("<pre>")[2].partition("</pre>")[0].splitlines()
    depth = {SEARCH + name: at for at, row in enumerate(rows) for name in re.findall(r"\w+", row)}
    layered = {package: used for package, used in uses().items() if package.startswith(SEARCH)}

    assert layered.keys() == depth.keys()
    upwards = [
        (package, other)
        for package, used in layered.items()
        for other in used & depth.keys()
        if depth[other] <= depth[package]
    ]
    assert upwards == []
