"""Tests for a service with collaborators, which join a class that has a fixture."""

import pytest

from burnish._actions.context import Context
from burnish._actions.cover.action import cover
from burnish._actions.cover.draft import open_draft
from burnish._actions.cover.intended import write_intended_tests
from burnish._actions.cover.target import Target
from burnish._checks.mutation.source import MutantSource
from burnish._core.errors import AnalysisError
from burnish._core.settings.loops import LoopSettings
from tests.cover.post import names, text_after
from tests.support.model import ScriptedModel, fenced
from tests.support.projects import JUPITER, MOCKITO, quick_pom

MAIN, TESTS = "src/main/java/hotel", "src/test/java/hotel"
DESK, DESK_TEST, SIGN = f"{MAIN}/Desk.java", f"{TESTS}/DeskTest.java", f"{MAIN}/Sign.java"
LOMBOK = "org.projectlombok:lombok:1.18.48:provided"
FILES = {
    "pom.xml": quick_pom([JUPITER, MOCKITO, LOMBOK], compiler="<proc>full</proc>"),
    f"{MAIN}/Room.java": """\
package hotel;

@lombok.Value
@lombok.Builder
public class Room {
    int beds;
    java.util.List<String> extras;
}
""",
    f"{MAIN}/Rooms.java": "package hotel;\npublic interface Rooms { Room find(int number); }\n",
    DESK: """\
package hotel;

import java.math.BigDecimal;
import java.math.RoundingMode;

@lombok.RequiredArgsConstructor
public class Desk {
    private final Rooms rooms;
    private final Season season;

    public enum Season { LOW, HIGH }

    public boolean fits(int number, int guests) {
        return guests <= rooms.find(number).getBeds();
    }

    public boolean isBusy() {
        return season == Season.HIGH;
    }

    public BigDecimal tax(BigDecimal price) {
        return price.multiply(new BigDecimal("0.07")).setScale(2, RoundingMode.HALF_UP);
    }
}
""",
    DESK_TEST: """\
package hotel;

import static org.junit.jupiter.api.Assertions.assertNotNull;
import static org.mockito.Mockito.mock;

import java.math.BigDecimal;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledInNativeImage;

@DisabledInNativeImage
class DeskTest {
    private final Rooms rooms = mock(Rooms.class);
    private final Desk desk = new Desk(rooms, Desk.Season.LOW);

    @Test
    void taxes() {
        assertNotNull(desk.tax(BigDecimal.ONE));
    }
}
""",
    SIGN: """\
package hotel;

public class Sign {
    static int shown;

    public static String title(String text) {
        return text.toUpperCase();
    }

    public static String end() {
        return System.lineSeparator();
    }

    public static int show() {
        return Math.min(++shown, 1);
    }

    public static String image() {
        return "signs" + java.io.File.separator + "exit.png";
    }
}
""",
    f"{TESTS}/LobbyTest.java": """\
package hotel;

class LobbyTest {
    @org.junit.jupiter.api.Test
    void showsNoSign() {
        org.junit.jupiter.api.Assertions.assertEquals(0, Sign.shown);
    }
}
""",
}
WITH_ITS_OWN_FIXTURE = """\
class Any {
    @Mock Rooms repository;
    Desk subject;

    @BeforeEach
    void setUp() {
        subject = new Desk(repository, Desk.Season.HIGH);
    }

    @Test
    void roundsAHalfCentUp() {
        assertEquals(new BigDecimal("0.11"), subject.tax(new BigDecimal("1.50")));
    }

    @Test
    void roundsUpToo() {
        assertEquals(new BigDecimal("0.25"), subject.tax(new BigDecimal("3.50")));
    }

    @Test
    void isBusyInHighSeason() {
        assertTrue(subject.isBusy());
    }

    @Test
    void isQuietInLowSeason() {
        assertFalse(new Desk(repository, Desk.Season.LOW).isBusy());
    }

    @ParameterizedTest
    @CsvSource({"2, true", "3, false"})
    void fitsAsManyAsItHasBeds(int guests, boolean fits) {
        when(repository.find(7)).thenReturn(Room.builder().beds(2).build());
        assertEquals(fits, subject.fits(7, guests));
    }

    @Test
    void books() {
        assertTrue(subject.book(7));
    }
}
"""


@pytest.fixture(scope="module")
async def hotel(open_project):
    return await open_project(FILES)


def context(hotel, server):
    once = LoopSettings(new_tests={"tries": 1})
    return Context(hotel.root, hotel.checker, server.model(), settings=once)


async def test_a_reply_sees_what_lombok_makes_and_is_placed_on_the_fixture_of_the_class(hotel):
    with ScriptedModel(fenced(WITH_ITS_OWN_FIXTURE)) as server:
        (proposal,) = (await cover(context(hotel, server), hotel.snapshot, DESK)).proposals

    for shown in (
        "public Desk(Rooms rooms, Desk.Season season)",
        "public List<String> getExtras();",
        "public Room.RoomBuilder beds(int beds);",
        "The class that your tests will join",
        "private final Desk desk = new Desk(rooms, Desk.Season.LOW);",
    ):
        assert shown in server.prompts[0]
    text, evidence = text_after(proposal, DESK_TEST), proposal.evidence
    assert proposal.verified
    assert (len(names(proposal)), len(server.requests)) == (4, 1)
    assert [text.count(each) for each in ("Rooms.class", "repository", "BeforeEach")] == [1, 0, 0]
    assert "assertEquals(fits, desk.fits(7, guests));" in text
    assert "Desk subject = new Desk(rooms, Desk.Season.HIGH);\n        assertTrue(subject" in text
    assert text.index("void taxes") < text.index("void roundsAHalfCentUp")
    # Of PIT's default mutants, the old test kills all in `tax`.
    assert any(each.startswith("`roundsAHalfCentUp` fails if `") for each in evidence.shown)
    assert evidence.after.mutation_score == 1
    (dropped,) = (each for each in evidence.not_shown if each.startswith("`books` was dropped"))
    assert "cannot find symbol" in dropped
    assert "assertTrue(subject.book(7));" in dropped
    assert "Left out, as the other tests catch as much: `roundsUpToo`." in evidence.not_shown


async def test_cover_aims_at_decimal_arithmetic_and_check_does_not(hotel):
    run = await hotel.checker.early_tests(await hotel.checker.compile(hotel.snapshot))
    usual = (await hotel.checker.mutation(run, [DESK])).results
    wide = (await hotel.checker.mutation(run, [DESK], extras=True)).results

    assert {each.mutant.change for each in wide if each not in usual} == {
        "`multiply` becomes `divide`",
        "`0.07` becomes `0.08`",
        "`HALF_UP` becomes `DOWN`",
        "`HALF_UP` becomes `HALF_EVEN`",
    }


async def test_other_mutators_can_be_chosen_and_a_wrong_name_is_told(hotel):
    compilation, jvms = await hotel.checker.compile(hotel.snapshot), hotel.checker.jvms
    found = await MutantSource(jvms, ("NULL_RETURNS", "ROUNDING_MODE")).mutants(compilation, DESK)

    assert {mutant.mutator for mutant in found if not mutant.is_extra} == {
        *("NullReturnValsMutator", "RoundingModeMutator", "RoundingTieMutator")
    }
    with pytest.raises(AnalysisError, match=r"no mutator `MATHS`.*`check.mutators`"):
        await MutantSource(jvms, ("MATHS",)).mutants(compilation, DESK)


async def test_what_lombok_generates_needs_no_coverage(hotel):
    run = await hotel.checker.early_tests(await hotel.checker.compile(hotel.snapshot))
    assert run.coverage(f"{MAIN}/Room.java").branches == {}


async def test_a_test_that_would_fail_on_another_machine_or_break_another_is_sent_back(hotel):
    reply = (
        '@Test void turkish() { assertEquals("EXIT", Sign.title("exit")); }\n'
        '@Test void unix() { assertEquals("\\n", Sign.end()); }\n'
        '@Test void slash() { assertEquals("signs/exit.png", Sign.image()); }\n'
        "@Test void pollutes() { assertEquals(1, Sign.show()); }\n"
        '@Test void anywhere() { assertEquals("BAR", Sign.title("bar")); }\n'
    )
    # This one runs after the new tests.
    later = {
        f"{TESTS}/TerraceTest.java": FILES[f"{TESTS}/LobbyTest.java"].replace("Lobby", "Terrace")
    }
    with ScriptedModel(fenced(reply)) as server:
        draft = await open_draft(
            context(hotel, server), hotel.snapshot.with_texts(later), Target(SIGN)
        )
        await write_intended_tests(draft)

    assert [case.name for case in draft.cases] == ["anywhere"]
    why = {each.case.name: each.why for each in draft.rejected}
    assert why.keys() == {"turkish", "unix", "slash", "pollutes"}
    assert why["pollutes"] == "breaks `showsNoSign`, which then expected `0` and got `1`"
    assert why["unix"].endswith(r"expected `\n` and got `\r\n`")
    assert "expected `EXIT` and got `EX\u0130T`" in why["turkish"]


async def test_a_test_that_would_break_another_class_in_another_order_is_dropped(hotel):
    reply = "@Test void shows() { assertEquals(1, Sign.show()); }"
    with ScriptedModel(fenced(reply), "NO TEST") as server:
        outcome = await cover(context(hotel, server), hotel.snapshot, SIGN, line=14)

    assert outcome.proposals == ()
    assert "LobbyTest#showsNoSign: `expected: <0> but was: <1>`" in outcome.reason
