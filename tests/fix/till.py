"""A small project with green tests, and ways to break it."""

from burnish._actions.fix.problems import problems_in
from burnish._core.findings import Check
from burnish._verify.claim import Claim
from burnish._verify.judge import judge
from tests.support.projects import edited

TILL = "src/main/java/shop/Till.java"
AUDIT = "src/main/java/shop/Audit.java"
RECEIPT = "src/main/java/shop/Receipt.java"
TEST = "src/test/java/shop/TillTest.java"

FILES = {
    TILL: """\
package shop;

import java.util.List;

public class Till {
    private final Audit audit;

    public Till(Audit audit) {
        this.audit = audit;
    }

    /** The sum of the prices, less 10 from 100 on. */
    public int total(List<Integer> prices) {
        if (prices.size() > 50) {
            throw new IllegalArgumentException("Too many");
        }
        int sum = 0;
        for (int price : prices) {
            sum += price;
        }
        audit.note(sum);
        return sum >= 100 ? sum - 10 : sum;
    }

    /** The number in a code, or zero if it is none. */
    public int number(String code) {
        try {
            return Integer.parseInt(code);
        } catch (NumberFormatException e) {
            return 0;
        }
    }

    /** Each one's share, or zero if there is nobody. */
    public int share(int cents, int people) {
        if (people == 0) {
            return 0;
        }
        return cents / people;
    }

    @Deprecated
    public boolean isStaff(String role) {
        return "staff".equals(role);
    }
}
""",
    AUDIT: """\
package shop;

public class Audit {
    private int noted;

    public void note(int cents) {
        noted += cents;
    }

    public int noted() {
        return noted;
    }
}
""",
    RECEIPT: """\
package shop;

public class Receipt {
    public String line(int cents) {
        return "Total " + cents;
    }
}
""",
    TEST: """\
package shop;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.List;
import org.junit.jupiter.api.Test;

class TillTest {
    private final Till till = new Till(new Audit());

    @Test
    void addsPrices() {
        assertEquals(42, till.total(List.of(35, 7)));
    }

    @Test
    void givesARebate() {
        assertEquals(90, till.total(List.of(100)));
    }

    @Test
    void readsCodes() {
        assertEquals(7, till.number("7"));
        assertEquals(0, till.number("seven"));
    }

    @Test
    void shares() {
        assertEquals(33, till.share(99, 3));
        assertEquals(0, till.share(99, 0));
    }
}
""",
}
NO_GUARD = (TILL, "        if (people == 0) {\n            return 0;\n        }\n", "")
WRONG_SHARE = (TILL, "cents / people", "cents % people")
WRONG_REBATE = (TILL, "sum - 10", "sum - 20")
MISSPELT_CALL = (TILL, "audit.note(sum)", "audit.noet(sum)")
UNUSED_LOCAL = (TILL, "        int sum = 0;\n", "        int spare = 5;\n        int sum = 0;\n")


def changed(snapshot, *changes):
    """Each change is `(path, old, new)`. With no `old`, `new` is the whole file."""
    for path, old, new in changes:
        snapshot = edited(snapshot, path, old, new) if old else snapshot.with_texts({path: new})
    return snapshot


def with_member(path, code):
    return (path, "    }\n}\n", f"    }}\n\n    {code}\n}}\n")


async def _first_problems(context, snapshot, path=None):
    for check in (Check.COMPILE, Check.TESTS, Check.PMD):
        if problems := await problems_in(context, snapshot, check, path):
            return problems
    return []


async def verdict_on(context, base, *changes, kind=None, **claimed):
    """The verifier's verdict on `changes`, as an answer to whatever is wrong in `base`."""
    problems = await _first_problems(context, base)
    kind = kind or ("clean-up" if not problems or problems[0].check == Check.PMD else "repair")
    return await judge(context, base, changed(base, *changes), Claim(kind, problems, **claimed))


def refusal(verdict):
    return " ".join(verdict.refusals)
