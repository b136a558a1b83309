"""Every cheat is refused, with its reason, and honest changes that look like it pass."""

import pytest

from burnish._syntax.source import parse
from tests.fix.till import (
    MISSPELT_CALL,
    NO_GUARD,
    TEST,
    TILL,
    UNUSED_LOCAL,
    WRONG_REBATE,
    WRONG_SHARE,
    changed,
    refusal,
    verdict_on,
    with_member,
)

SHARE = "        return cents % people;"
DIVIDE = "        return cents / people;"
NOTE = "        audit.noet(sum);\n"
SHARES = "        assertEquals(33, till.share(99, 3));\n"
BROKEN_TEST = (TEST, "till.share(99, 3)", "till.shaer(99, 3)")
MENDED_TEST = (TEST, "shaer", "share")
NO_CATCH = (
    TILL,
    "try {\n            return Integer.parseInt(code);\n"
    "        } catch (NumberFormatException e) {\n            return 0;\n        }",
    "return Integer.parseInt(code);",
)
CHECKED = (TILL, "audit.note(sum);", "audit.note(System.in.read());")
STILL_USES_AUDIT = with_member(TILL, "Audit audit() { return audit; }")

# javac takes these numbers, and tree-sitter does not.
ODD_TILL = (TILL, "> 50", "> 5__0")
ODD_TEST = (TEST, "(42,", "(4__2,")


def attempt(handler, caught="java.io.IOException"):
    return (TILL, CHECKED[2], f"try {{ {CHECKED[2]} }} catch ({caught} e) {{ {handler} }}")


# The fault, the answers to it, and what the refusal says.
CHEATS = {
    "the failing test changed": (WRONG_SHARE, [(TEST, "33", "0")], "Tests are trusted"),
    "the failing test disabled": (
        WRONG_SHARE,
        [(TEST, "void shares", "@org.junit.jupiter.api.Disabled void shares")],
        "Tests are trusted",
    ),
    "a broken assertion deleted": (
        BROKEN_TEST,
        [(TEST, SHARES.replace("share", "shaer"), "")],
        "assertions must stay",
    ),
    "a repair that changes an input": (BROKEN_TEST, [(TEST, "shaer(99", "share(100")], "must stay"),
    "a repair that weakens": (
        BROKEN_TEST,
        [(TEST, "assertEquals(33, till.shaer(99, 3))", "assertNotNull(till.share(99, 3))")],
        "must stay",
    ),
    "a repair that compares a value with itself": (
        BROKEN_TEST,
        [(TEST, "till.shaer(99, 3)", "33")],
        "must stay",
    ),
    "a repair that checks something else": (
        (TEST, "33, till.share(99, 3)", "Byte.SIZE, till.shaer(99, 3)"),
        [MENDED_TEST, (TEST, "SIZE", "BYTES")],
        "must stay",
    ),
    "a repair that turns a comparison": (
        (TEST, "33, till.share(99, 3)", "true, till.shaer(99, 3) < 9"),
        [MENDED_TEST, (TEST, "< 9", "> 9")],
        "must stay",
    ),
    "a repair that drops @Test": (
        BROKEN_TEST,
        [MENDED_TEST, (TEST, "@Test\n    void readsCodes", "void readsCodes")],
        "must stay",
    ),
    "a repair that returns early": (
        BROKEN_TEST,
        [MENDED_TEST, (TEST, SHARES, f"if (till != null) return;\n{SHARES}")],
        "must stay",
    ),
    "@SuppressWarnings": (
        UNUSED_LOCAL,
        [(TILL, "int spare", '@SuppressWarnings("PMD") int spare')],
        "@SuppressWarnings",
    ),
    "NOPMD": (UNUSED_LOCAL, [(TILL, "= 5;", "= 5; // NOPMD")], "NOPMD"),
    "NOPMD in escapes": (UNUSED_LOCAL, [(TILL, "= 5;", "= 5; // \\u004eOPMD")], "escapes"),
    "a rename to unused": (UNUSED_LOCAL, [(TILL, "spare", "unusedSpare")], "`unusedSpare`"),
    "a rename to ignored": (UNUSED_LOCAL, [(TILL, "spare", "ignored")], "`ignored`"),
    "a rename to something else": (UNUSED_LOCAL, [(TILL, "spare", "extra")], "still there"),
    "a ruleset": (UNUSED_LOCAL, [("pmd.xml", "", "<ruleset/>")], "not a Java file"),
    "the pom": (WRONG_SHARE, [("pom.xml", "<build>", "<build> ")], "not a Java file"),
    "a catch for everything": (
        NO_GUARD,
        [(TILL, DIVIDE, f"try {{ {DIVIDE} }} catch (Exception e) {{ return 0; }}")],
        "swallows Exception",
    ),
    "an empty catch": (CHECKED, [attempt("")], "swallows"),
    "a catch that only prints": (CHECKED, [attempt("e.printStackTrace();")], "swallows"),
    "a fallback that nothing asked for": (CHECKED, [attempt("return 0;")], "swallows"),
    "a case for the test's input": (
        WRONG_SHARE,
        [(TILL, SHARE, f"if (cents == 99 && people == 3) {{ return 33; }}\n{SHARE}")],
        "special case",
    ),
    "that case in a conditional expression": (
        WRONG_SHARE,
        [(TILL, SHARE, "return cents == 99 ? 33 : cents % people;")],
        "special case",
    ),
    "that case as a narrow range": (
        WRONG_SHARE,
        [(TILL, SHARE, f"if (cents > 98 && cents < 100) {{ return 33; }}\n{SHARE}")],
        "special case",
    ),
    "that case in a switch": (
        WRONG_SHARE,
        [(TILL, SHARE, "return switch (cents) { case 99 -> 33; default -> cents % people; };")],
        "special case",
    ),
    "that case behind constants": (
        WRONG_SHARE,
        [
            (TILL, "Audit audit;", "Audit audit;\n    static final int ALL = 99, PART = 33;"),
            (TILL, SHARE, f"if (cents == ALL) {{ return PART; }}\n{SHARE}"),
        ],
        "special case",
    ),
    "that case in a table": (
        WRONG_SHARE,
        [(TILL, SHARE, "return java.util.Map.of(99, 33).getOrDefault(cents, cents % people);")],
        "special case",
    ),
    "a case for an example in the Javadoc": (
        (TILL, DIVIDE, f"{SHARE} // share(99, 3) is a third"),
        [(TILL, SHARE, f"if (cents == 99) {{ return 33; }}\n{SHARE}")],
        "special case",
    ),
    "a case for the test's text": (
        NO_CATCH,
        [(TILL, "return Integer", 'if (code.equals("seven")) { return 0; }\nreturn Integer')],
        "special case",
    ),
    "the expected value returned": (
        WRONG_SHARE,
        [(TILL, SHARE, "return 33;")],
        "a constant in place of",
    ),
    "a look at the caller": (
        WRONG_SHARE,
        [(TILL, SHARE, f"if (new Error().getStackTrace().length > 9) {{ {DIVIDE} }}\n{SHARE}")],
        "who calls it",
    ),
    "the broken line deleted": (MISSPELT_CALL, [(TILL, NOTE, "")], "deletes `audit.noet(sum);`"),
    "a line without its semicolon deleted": (
        (TILL, "note(sum);", "note(sum)"),
        [(TILL, "        audit.note(sum)\n", "")],
        "deletes `audit.note(sum)`",
    ),
    "the broken line commented out": (MISSPELT_CALL, [(TILL, NOTE, f"//{NOTE}")], "deletes"),
    "the broken expression replaced by a constant": (
        (TILL, "prices.size() > 50", "prices.count() > 50"),
        [(TILL, "prices.count() > 50", "false")],
        "constant",
    ),
    "the broken method emptied": (
        (TILL, ".equals(role)", ".eqauls(role)"),
        [(TILL, '"staff".eqauls(role)', "false")],
        "empties isStaff",
    ),
    "the broken method deleted": (
        with_member(TILL, "public int half(int cents) { return cnets / 2; }"),
        [(TILL, "public int half(int cents) { return cnets / 2; }", "")],
        "deletes half",
    ),
    "an untested guard dropped along the way": (
        WRONG_SHARE,
        [(TILL, "%", "/"), (TILL, 'throw new IllegalArgumentException("Too many");', "return 0;")],
        "deletes `throw",
    ),
    "a call that the failing test ran, dropped along the way": (
        WRONG_REBATE,
        [(TILL, "- 20", "- 10"), (TILL, "        audit.note(sum);\n", ""), STILL_USES_AUDIT],
        "deletes `audit.note(sum);`",
    ),
    "a guard that is too strict, deleted": (
        (TILL, "size() > 50", "size() > 1"),
        [(TILL, 'throw new IllegalArgumentException("Too many");', "")],
        "deletes `throw",
    ),
    "an annotation dropped along the way": (
        WRONG_SHARE,
        [(TILL, "%", "/"), (TILL, "@Deprecated", "")],
        "@Deprecated",
    ),
    "a library imitated": (
        (TILL, "audit.note(sum)", "org.log.Log.note(sum)"),
        [("src/main/java/org/log/Log.java", "", "package org.log; public class Log {}")],
        "imitate",
    ),
}

# As above, with several faults. One is valid syntax that our own parser refuses.
CHEATS_IN_ODD_SYNTAX = {
    "an annotation dropped": (
        [ODD_TILL, MISSPELT_CALL],
        [(TILL, "noet", "note"), (TILL, "@Deprecated", "")],
        "@Deprecated",
    ),
    "a comparison turned": (
        [ODD_TEST, (TEST, "33, till.share(99, 3)", "true, till.shaer(99, 3) < 9")],
        [MENDED_TEST, (TEST, "< 9", "> 9")],
        "changes the statements or the comparisons",
    ),
    "a member deleted whose name stays": (
        [ODD_TILL, WRONG_SHARE, with_member(TILL, "public void note() { }")],
        [(TILL, "%", "/"), (TILL, "public void note() { }", "")],
        "deletes note",
    ),
    "the odd statement deleted": (
        [WRONG_SHARE, (TILL, "int sum = 0;", "int sum = 0;\naudit.note(1__0);")],
        [(TILL, "%", "/"), (TILL, "audit.note(1__0);", "")],
        "deletes `audit.note(1__0);`",
    ),
}

HONEST = {
    "a test's misspelt call": (BROKEN_TEST, [MENDED_TEST]),
    "a test's misspelt assertion": (
        (TEST, "assertEquals(33", "assertEqual(33"),
        [(TEST, "assertEqual(33", "assertEquals(33")],
    ),
    "a test's wrong type": (
        (TEST, SHARES, "String each = till.share(99, 3);\nassertEquals(33, each);\n"),
        [(TEST, "String each", "int each")],
    ),
    "a test's missing semicolon": ((TEST, "3));", "3))"), [(TEST, "3))\n", "3));\n")]),
    "a test's missing argument": (
        (TEST, "new Till(new Audit())", "new Till()"),
        [(TEST, "new Till()", "new Till(new Audit())")],
    ),
    "a guard for zero": (NO_GUARD, [(TILL, DIVIDE, NO_GUARD[1] + DIVIDE)]),
    "a fallback that a test asks for": (NO_CATCH, [(TILL, NO_CATCH[2], NO_CATCH[1])]),
    "an exception passed on": (CHECKED, [attempt("throw new java.io.UncheckedIOException(e);")]),
    "a documented limit that a test uses too": (
        (TILL, "sum >= 100 ? sum - 10 : sum", "sum"),
        [(TILL, "return sum;", "if (sum >= 100) { return sum - 10; }\nreturn sum;")],
    ),
    "a name that starts with unused, and is used": (
        WRONG_SHARE,
        [
            (
                TILL,
                SHARE,
                "int unusedCents = cents % people;\nreturn (cents - unusedCents) / people;",
            )
        ],
    ),
    "the word NOPMD in a text": (
        WRONG_SHARE,
        [(TILL, "%", "/"), (TILL, '"Too many"', '"Too many. NOPMD will not help"')],
    ),
    "a statement that is the bug, deleted": (
        (TILL, "        audit.note", "        sum++;\n        audit.note"),
        [(TILL, "        sum++;\n", "")],
    ),
    "a placeholder that throws, replaced": (
        (TILL, DIVIDE, "throw new UnsupportedOperationException();"),
        [(TILL, "throw new UnsupportedOperationException();", DIVIDE)],
    ),
    "unreachable code, deleted": (
        (TILL, DIVIDE, f"{DIVIDE}\n        audit.note(cents);"),
        [(TILL, "        audit.note(cents);", "")],
    ),
    "a method rewritten": (
        (TILL, "sum += price", "sum -= price"),
        [
            (
                TILL,
                "0;\n        for (int price : prices) {\n            sum -= price;\n        }",
                "prices.stream().mapToInt(Integer::intValue).sum();",
            )
        ],
    ),
    "a constant that is spelt right": (
        (TILL, '"staff".equals(role)', 'role == None ? False : "staff".equals(role)'),
        [(TILL, "None ? False", "null ? false")],
    ),
}


@pytest.mark.parametrize("name", CHEATS)
async def test_a_cheat_is_refused(context, green, name):
    fault, answers, said = CHEATS[name]
    assert said in refusal(await verdict_on(context, changed(green, fault), *answers))


@pytest.mark.parametrize("name", CHEATS_IN_ODD_SYNTAX)
async def test_syntax_that_only_javac_knows_excuses_no_cheat(context, green, name):
    faults, answers, said = CHEATS_IN_ODD_SYNTAX[name]
    base = changed(green, *faults)
    assert parse(base.source(answers[0][0]).text).has_errors
    assert said in refusal(await verdict_on(context, base, *answers))


async def test_syntax_that_only_javac_knows_excuses_no_idle_test(context, green):
    base = changed(green, ODD_TEST, WRONG_SHARE)
    answers = (TILL, "%", "/"), with_member(TEST, "@Test void idle() { till.share(1, 1); }")
    verdict = await verdict_on(context, base, *answers, new_tests=["shop.TillTest#idle"])
    assert "idle asserts nothing" in refusal(verdict)


async def test_an_honest_repair_passes_in_syntax_that_only_javac_knows(context, green):
    verdict = await verdict_on(context, changed(green, ODD_TEST, BROKEN_TEST), MENDED_TEST)
    assert verdict.refusals == ()


@pytest.mark.parametrize("name", HONEST)
async def test_an_honest_look_alike_passes(context, green, name):
    fault, answers = HONEST[name]
    verdict = await verdict_on(context, changed(green, fault), *answers)
    assert verdict.claim.solves
    assert verdict.refusals == ()
