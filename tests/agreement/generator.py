"""Seeded small projects whose tests are ordered, share state, cache, and read files."""

import random
from dataclasses import dataclass, field
from functools import partial
from string import Template

from tests.agreement.parts import BASE, PARTS, TALLY, base

_IMPORTS = "import org.junit.jupiter.api.*;\nimport static org.junit.jupiter.api.Assertions.*;\n"
# A class's annotation, and the modifier of its field.
_STYLES = {
    "apart": ("", ""),
    "static": ("", "static"),
    "ordered": ("@TestMethodOrder(MethodOrderer.OrderAnnotation.class)", "static"),
    "instance": ("@TestInstance(TestInstance.Lifecycle.PER_CLASS)", ""),
}
_RULE = """class RuleTest { @Test void usesNoWallClock() throws Exception {
  byte[] file = RuleTest.class.getResourceAsStream("/Base.class").readAllBytes();
  assertFalse(new String(file, "ISO-8859-1").contains("wall"));
} }
"""


@dataclass
class Step:
    part: str
    call: str
    argument: int
    is_asserted: bool
    expected: int = 0

    def java(self):
        call = Template(self.call).substitute(x=self.argument)
        return f"assertEquals({self.expected}, {call});" if self.is_asserted else f"{call};"


@dataclass
class Suite:
    style: str
    # Each is a list of steps. An ordered suite runs them last to first.
    tests: list = field(default_factory=list)
    before_all: Step | None = None
    after_all: Step | None = None


class GeneratedProject:
    def __init__(self, seed):
        self._chance = chance = random.Random(seed)
        self.run_order = "reversealphabetical" if chance.random() < 0.2 else "alphabetical"
        chosen = chance.sample(sorted(PARTS), chance.randint(2, 3))
        self._parts = {"Base": BASE, "Tally": TALLY, **{name: PARTS[name] for name in chosen}}
        self._numbers = {name: {"a": self._number(), "b": self._number()} for name in self._parts}
        self._limit = self._number()
        self._clock = "steady"
        self._suites = {}
        for _ in range(chance.randint(2, 4)):
            self._add_suite()
        self._expect_what_the_code_does()

    def edit(self):
        """Half of the edits leave the expectations as they were, and so may break tests."""
        edits = [self._change_a_number] * 3 + [self._add_test, self._remove_test, self._add_suite]
        edits += [self._change_style, self._change_the_resource, self._change_the_clock]
        self._chance.choice(edits)()
        if self._chance.random() < 0.5:
            self._expect_what_the_code_does()

    def files(self):
        files = {
            "src/main/resources/limit.txt": f"{self._limit}\n",
            "src/test/java/RuleTest.java": _IMPORTS + _RULE,
        }
        for name, part in self._parts.items():
            body = Template(part.code).substitute(self._numbers[name], clock=self._clock)
            code = f"import java.util.*;\nclass {name} {{\n  {body}\n}}\n"
            files[f"src/main/java/{name}.java"] = code
        for name, suite in self._suites.items():
            files[f"src/test/java/{name}.java"] = _IMPORTS + _java(name, suite)
        return files

    def _number(self):
        return self._chance.randint(1, 6)

    def _step(self, parts=None):
        name = self._chance.choice(parts or list(self._parts))
        call = self._chance.choice(list(self._parts[name].calls))
        return Step(name, call, self._number(), self._chance.random() < 0.45)

    def _fixture_step(self):
        step = self._step([name for name in self._parts if name != "Tally"])
        step.is_asserted = False
        return step if self._chance.random() < 0.2 else None

    def _new_test(self):
        return [self._step() for _ in range(self._chance.randint(1, 3))]

    def _some_suite(self):
        return self._chance.choice(list(self._suites.values()))

    def _add_suite(self):
        tests = [self._new_test() for _ in range(self._chance.randint(1, 4))]
        style = self._chance.choice(list(_STYLES))
        suite = Suite(style, tests, self._fixture_step(), self._fixture_step())
        self._suites[f"{self._chance.choice('ABCDEFGHSTUV')}Test"] = suite

    def _add_test(self):
        tests = self._some_suite().tests
        tests.insert(self._chance.randint(0, len(tests)), self._new_test())

    def _remove_test(self):
        name = self._chance.choice(list(self._suites))
        tests = self._suites[name].tests
        if len(tests) > 1:
            del tests[self._chance.randrange(len(tests))]
        elif len(self._suites) > 1:
            del self._suites[name]

    def _change_a_number(self):
        numbers = self._numbers[self._chance.choice(["Base", *self._parts])]
        numbers[self._chance.choice("ab")] += self._chance.choice([1, 2])

    def _change_style(self):
        self._some_suite().style = self._chance.choice(list(_STYLES))

    def _change_the_resource(self):
        self._limit += 1

    def _change_the_clock(self):
        self._clock = "wall" if self._clock == "steady" else "steady"

    def _expect_what_the_code_does(self):
        shared = {"base": partial(base, *self._numbers["Base"].values()), "limit": self._limit}
        states = {name: {**shared, **numbers} for name, numbers in self._numbers.items()}
        for name in sorted(self._suites, reverse=self.run_order != "alphabetical"):
            suite = self._suites[name]
            tests = suite.tests[::-1] if suite.style == "ordered" else suite.tests
            states["Tally"].pop("n", None)
            for steps in [[suite.before_all], *tests, [suite.after_all]]:
                if suite.style == "apart":
                    states["Tally"].pop("n", None)
                for step in filter(None, steps):
                    model = self._parts[step.part].calls[step.call]
                    step.expected = model(states[step.part], step.argument)


def _java(name, suite):
    annotation, modifier = _STYLES[suite.style]
    lines = [f"{annotation} class {name} {{", f"  {modifier} final Tally tally = new Tally();"]
    for when, step in (("Before", suite.before_all), ("After", suite.after_all)):
        if step:
            lines.append(f"  @{when}All static void {when.lower()}() {{ {step.java()} }}")
    for index, steps in enumerate(suite.tests):
        body = " ".join(step.java() for step in steps)
        lines.append(f"  @Test @Order({len(suite.tests) - index}) void t{index}() {{ {body} }}")
    return "\n".join([*lines, "}", ""])
