"""A small project for the tests of `cover` and `refine`, and replies for a scripted model."""

import json
from dataclasses import dataclass

from burnish._actions.context import Context
from burnish._core.settings.loops import LoopSettings
from tests.support.model import fenced
from tests.support.projects import quick_pom

MAIN = "src/main/java/post"
FEES = f"{MAIN}/Fees.java"
LOCKER = f"{MAIN}/Locker.java"
SCALE = f"{MAIN}/Scale.java"
FEES_TEST = "src/test/java/post/FeesTest.java"
HEADER = "/*\n * Licensed to the Post under the Apache License.\n */\n"

FILES = {
    "pom.xml": quick_pom(),
    FEES: """\
package post;

public class Fees {

  /** Free for an order of 50 or more, else 5. */
  public int shipping(int order) {
    return order >= 50 ? 0 : 5;
  }

  /** Two for each kilo. */
  public int weight(int kilos) {
    return kilos + kilos;
  }

  public int stamp() {
    return 1;
  }
}
""",
    # No search would come upon the one code that opens it: "open sesame".
    LOCKER: """\
package post;

public class Locker {

  public boolean opens(String code) {
    return Integer.reverse(code.hashCode()) == 1913367535;
  }
}
""",
    # `>=` in place of `>` gives the same result.
    SCALE: """\
package post;

public class Scale {

  public int net(int grams) {
    return grams > 0 ? grams : 0;
  }
}
""",
    f"{MAIN}/Courier.java": "package post;\n\npublic interface Courier {\n  void deliver();\n}\n",
    FEES_TEST: HEADER
    + """\
package post;

import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.api.Test;

class FeesTest {

  @Test
  void aStampCostsOne() {
    assertEquals(1, new Fees().stamp());
  }
}
""",
}


@dataclass
class Post:
    project: object

    @property
    def snapshot(self):
        return self.project.snapshot

    def changed(self, path, old, new):
        assert old in FILES[path]
        return self.snapshot.with_texts({path: FILES[path].replace(old, new)})

    def context(self, model=None, **loops):
        return Context(
            self.project.root, self.project.checker, model, settings=LoopSettings(**loops)
        )

    async def failures(self, snapshot):
        checker = self.project.checker
        compilation = await checker.compile(snapshot)
        assert compilation.ok, compilation.result.findings
        run = await checker.tests(compilation)
        return [test.method for test in run.tests if test.status != "passed"]


def method(name, statement):
    return f"    @Test\n    public void {name}() {{\n        {statement}\n    }}\n"


def reply(**statements):
    """As weak models write them: in JUnit 4, and with an import that they made up."""
    imports = "import com.example.Fees;\nimport org.junit.Test;\nimport static org.junit.Assert.*;"
    methods = "\n".join(method(name, statement) for name, statement in statements.items())
    return fenced(f"{imports}\n\npublic class MyTest {{\n{methods}}}")


def ruling(verdict, reason, corrected=""):
    return json.dumps({"reason": reason, "verdict": verdict, "corrected_test": corrected})


def names(proposal):
    return [name.partition("#")[2] for name in proposal.new_tests]


def text_after(proposal, path):
    return next(edit.after.decode() for edit in proposal.edits if edit.path == path)


def accepted(snapshot, *proposals):
    return snapshot.with_files({edit.path: edit.after for p in proposals for edit in p.edits})
