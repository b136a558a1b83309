import pytest

from burnish._evaluation.harness import example_tests
from tests.evaluation.tasks import main_method


@pytest.mark.parametrize(
    ("check", "statement"),
    [
        ("s.f(1) == -2", "assertEquals(-2, s.f(1));"),
        ("s.f(1).equals(List.of(2))", "assertEquals(List.of(2), s.f(1));"),
        ('Objects.equals(s.f(1), "a")', 'assertEquals("a", s.f(1));'),
        ("s.f(1)", "assertEquals(true, s.f(1));"),
        ("!s.f(1)", "assertEquals(false, s.f(1));"),
        ("s.f(1).get() == 2", "var actual = s.f(1); assert actual.get() == 2 : returned(actual);"),
        ("Arrays.equals(s.f(1), x)", "assert Arrays.equals(actual, x) : returned(actual);"),
        ("s.f(1) == s.f(2)", "assertTrue(s.f(1) == s.f(2));"),
    ],
)
def test_an_example_that_compares_its_result_names_the_expected_value(check, statement):
    assert statement in example_tests("", main_method(check))
