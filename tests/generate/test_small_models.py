"""Replies in the forms that a small model gives them."""

import pytest

from burnish._actions.generate.questions import choice_in
from burnish._syntax.source import parse
from burnish._syntax.testing.cases import split_tests
from burnish._syntax.testing.receivers import with_receivers

STATELESS = "class Sums { int add(int a) { return a; } static int zero() { return 0; } }"


def mended(body, subject=STATELESS, helper=""):
    (case,) = split_tests(f"class T {{\n@Test void works() {{ {body} }}\n{helper}\n}}")
    return with_receivers(case, parse(subject)).text.partition("{ ")[2].removesuffix(" }")


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ("assertEquals(1, add(1));", "assertEquals(1, new Sums().add(1));"),
        ("Sums.add(Sums.zero());", "new Sums().add(Sums.zero());"),
        ("add(zero());", "new Sums().add(Sums.zero());"),
        ('Sums s = new Sums(); s.add(1); log("add(1)");', None),
    ],
)
def test_a_call_on_no_object_gets_one(written, meant):
    assert mended(written) == (meant or written)


@pytest.mark.parametrize("member", ["int total;", "Sums(int start) {}"])
def test_no_object_is_made_up_for_a_class_with_state(member):
    assert mended("add(1);", f"class Sums {{ {member} void add(int a) {{}} }}") == "add(1);"


def test_the_tests_own_helper_stays_its_own():
    assert mended("add(1);", helper="int add(int a) { return new Sums().add(a); }") == "add(1);"


@pytest.mark.parametrize(
    ("reply", "choice"),
    [
        ("B", 1),
        ("A. It returns 0.\n\nExplanation: nothing is added.", 0),
        ("A. It returns 0, which is wrong.\nAnswer: B", 1),
        ("A. It returns 0.\nB. It throws.", None),
        ("A list is returned.", None),
        ("The answer is C.", None),
    ],
)
def test_a_choice_is_read_only_where_one_was_made(reply, choice):
    assert choice_in(reply) == choice
