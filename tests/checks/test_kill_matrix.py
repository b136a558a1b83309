"""Which test kills which mutant, from few runs."""

import pytest

FEE = "class Fee { static int last; static int of(int n) { return n + 1; } }"


@pytest.fixture
def killers(checker, tested, sources, new_loaders):
    async def killers(*, by_assertion=False, **bodies):
        methods = " ".join(f"@Test void {name}() {{ {body} }}" for name, body in bodies.items())
        run = await tested(sources(Fee=FEE, FeeTest=f"class FeeTest {{ {methods} }}"))
        listing = await checker.mutation(run, lines={"src/main/java/Fee.java": ()})
        [mutant] = (r.mutant for r in listing.results if r.mutant.mutator == "MathMutator")
        new_loaders.clear()
        kills = await checker.kills(run, [mutant], run.tests, by_assertion=by_assertion)
        return {test.method for test in run.tests if test.id in kills[mutant.key]}

    return killers


@pytest.mark.parametrize(("by_assertion", "more"), [(False, {"crashes"}), (True, set())])
async def test_one_run_and_one_control_judge_all_tests(killers, new_loaders, by_assertion, more):
    found = await killers(
        by_assertion=by_assertion,
        runs="Fee.of(1);",
        checks="assertEquals(2, Fee.of(1));",
        again=f'assertEquals(3, Fee.of(2), "{by_assertion}");',
        crashes=f"int[] sizes = new int[Fee.of(0) * {1 + by_assertion}];",
    )
    assert found == {"checks", "again", *more}
    assert len(new_loaders) == 2


async def test_none_is_credited_with_what_the_mutant_made_another_leave_behind(killers):
    found = await killers(
        a="if (Fee.of(1) == 0) Fee.last = 1;",
        b="Fee.of(1); int was = Fee.last; Fee.last = 0; assertEquals(0, was);",
        c="assertEquals(2, Fee.of(1));",
    )
    assert found == {"c"}


async def test_none_is_credited_that_passes_only_once(killers):
    found = await killers(
        once='Fee.of(1); assertTrue(new java.io.File("/tmp/once").mkdir());',
        checks="assertEquals(2, Fee.of(1));",
    )
    assert found == {"checks"}


async def test_an_endless_loop_is_no_kill_and_hides_none(killers):
    found = await killers(a="while (Fee.of(1) == 0) {}", b="assertEquals(2, Fee.of(1));")
    assert found == {"b"}
