"""A Spring context serves many mutants and edits, and what it keeps changes no verdict."""

import pytest

from tests.support.projects import JUPITER, edited, pom

LOAD = "src/main/java/Load.java"
LOAD_CODE = """class Load {
  static int rate(int base) { return base * 2; }
  static int unchecked(int n) { return n + 1; }
  static int ignored(int n) { return n - 1; }
}"""
TEST = """@org.springframework.test.context.junit.jupiter.SpringJUnitConfig(Config.class)
  class %sTest {
    @org.springframework.beans.factory.annotation.Autowired Config config;
    @Test void a() { %s; }
  }"""


@pytest.fixture(scope="module")
async def spring(open_project):
    jars = [f"org.springframework:spring-{name}:6.2.12" for name in ("context", "test")]
    jars += ["org.springframework.boot:spring-boot-test:3.5.7"]
    jars += ["com.h2database:h2:2.4.240", "org.hsqldb:hsqldb:2.7.3"]
    project = await open_project({"pom.xml": pom([JUPITER, *jars])}, runners=1)
    async with project.checker:
        yield project


@pytest.fixture
def tested_with(spring, sources):
    async def tested_with(config, **tests):
        classes = {f"{name}Test": TEST % (name, body) for name, body in tests.items()}
        snapshot = sources(
            spring.snapshot, Load=LOAD_CODE, Config=f"class Config {{ {config} }}", **classes
        )
        return await spring.checker.early_tests(await spring.checker.compile(snapshot))

    return tested_with


async def verdicts(checker, run, method):
    results = (await checker.mutation(run, [LOAD])).results
    return {result.verdict for result in results if result.mutant.method == method}


async def test_what_a_bean_keeps_is_tested_by_the_classes_that_share_it(spring, tested_with):
    run = await tested_with(
        "int v; int get() { if (v == 0) v = Load.rate(7); return v; }",
        Fills="config.get()",
        Reads="assertEquals(14, config.get())",
    )
    assert await verdicts(spring.checker, run, "rate") == {"killed"}


async def test_what_a_bean_computes_at_its_start_is_tested_too(spring, tested_with):
    run = await tested_with("int v = Load.rate(7);", Reads="assertEquals(14, config.v)")
    assert await verdicts(spring.checker, run, "rate") == {"killed"}


async def test_spring_boot_starts_the_application_as_it_is_now(spring):
    app = """package shop;
    @org.springframework.boot.SpringBootConfiguration(proxyBeanMethods = false) class App {
      @org.springframework.context.annotation.Bean Integer rate() { return %d; }
    }"""
    test = """package shop; @org.springframework.boot.test.context.SpringBootTest class %s {
      @org.springframework.beans.factory.annotation.Autowired Integer rate;
      @org.junit.jupiter.api.Test void a() { if (rate != 7) throw new AssertionError(); }
    }"""
    for rate, name, status in [(7, "OldTest", "passed"), (8, "NewTest", "failed")]:
        texts = {
            "src/main/java/shop/App.java": app % rate,
            f"src/test/java/shop/{name}.java": test % name,
        }
        compilation = await spring.checker.compile(spring.snapshot.with_texts(texts))
        assert (await spring.checker.early_tests(compilation)).result.status == status


@pytest.mark.parametrize("url", ["h2:mem:shop;DB_CLOSE_DELAY=-1", "hsqldb:mem:shop"])
async def test_rows_that_an_earlier_run_left_in_memory_hide_no_mutant(spring, tested_with, url):
    run = await tested_with(
        f"""java.sql.Statement sql;
        Config() throws Exception {{
          sql = java.sql.DriverManager.getConnection("jdbc:{url}").createStatement();
          sql.execute("create table if not exists rates (rate int)");
        }}
        boolean stores(int rate) {{
          try {{
            sql.execute("insert into rates values " + Load.rate(7));
            return sql.executeQuery("select * from rates where rate = " + rate).next();
          }} catch (java.sql.SQLException e) {{ throw new IllegalStateException(e); }}
        }}""",
        Stores="assertTrue(config.stores(14))",
    )
    assert await verdicts(spring.checker, run, "rate") == {"killed"}


@pytest.mark.parametrize("passes", ["config.runs++ == 0", "config.runs++ % 2 == 0"])
async def test_a_test_that_cannot_be_repeated_in_its_context_kills_nothing(
    spring, tested_with, passes
):
    run = await tested_with("int runs;", Once=f"Load.unchecked(1); assertTrue({passes})")
    assert await verdicts(spring.checker, run, "unchecked") == {"survived"}


async def test_mutants_that_spin_or_start_with_the_context_cost_the_others_no_context(
    spring, sources, new_loaders
):
    code = """class Load {
      static int start() { return 5; }
      static int down(int n) { while (n != 0) n = n - 2; return n + 1; }
      static int rate(int base) { return base * 2; }
    }"""
    body = "assertEquals(15, Load.down(4) + Load.rate(7)); assertEquals(5, config.v)"
    config = "class Config { int v = Load.start(); }"
    snapshot = sources(spring.snapshot, Load=code, Config=config, LoadTest=TEST % ("Load", body))
    run = await spring.checker.early_tests(await spring.checker.compile(snapshot))
    new_loaders.clear()
    counts = (await spring.checker.mutation(run, [LOAD])).result.counts
    assert (counts["killed"], counts["timed_out"], counts["total"]) == (6, 1, 7)
    # Those of the mutant of `start`, and of its control.
    assert new_loaders == [False] * (len(new_loaders) - 2) + [True] * 2


async def test_static_state_needs_a_fresh_context_only_for_a_mutant_that_names_it(
    spring, sources, new_loaders
):
    classes = {
        "Load": LOAD_CODE,
        "Calls": "class Calls { static int count; static void reset() { count = 0; } }",
        "Start": "class Start { static int up() { Calls.reset(); return 1; } }",
        "Config": "class Config {}",
        "LoadTest": TEST
        % ("Load", "assertEquals(15, Start.up() + Load.rate(7)); assertEquals(0, Calls.count++)"),
    }
    checker = spring.checker
    run = await checker.early_tests(await checker.compile(sources(spring.snapshot, **classes)))
    new_loaders.clear()
    assert await verdicts(checker, run, "rate") == {"killed"}
    assert not any(new_loaders)
    results = (await checker.mutation(run, ["src/main/java/Start.java"])).results
    assert {one.verdict for one in results if "reset" in one.mutant.change} == {"survived"}


@pytest.mark.parametrize("first", ["mutants", "edit"])
async def test_a_context_that_starts_only_once_in_a_jvm_is_still_kept(
    spring, tested_with, new_loaders, monkeypatch, first
):
    checker = spring.checker
    monkeypatch.setattr(checker.jvms, "can_reload", True)
    config = f"""int v = Load.ignored(3); Config() {{
      if (java.security.Security.getProperty("{first}") != null) throw new IllegalStateException();
      java.security.Security.setProperty("{first}", "");
    }}"""
    body = "assertEquals(16, Load.rate(7) + config.v)"
    run = await tested_with(config, Load=body)
    if first == "edit":
        run = await tested_with(f"int more; {config}", Load=body)
    results = (await checker.mutation(run, lines={LOAD: [4]})).results
    assert {one.verdict for one in results if one.mutant.line == 4} == {"killed"}
    new_loaders.clear()
    assert await verdicts(checker, run, "rate") == {"killed"}
    assert not checker.jvms.can_reload
    assert not all(new_loaders)


async def test_kills_and_edits_build_no_context_and_survivors_share_them(
    spring, tested_with, new_loaders
):
    run = await tested_with(
        # Slow enough for a first look.
        "Config() throws Exception { Thread.sleep(1100); }",
        Load="assertEquals(14, Load.rate(7)); Load.unchecked(1); Load.ignored(1)",
    )
    new_loaders.clear()
    checker = spring.checker
    killed = await checker.mutation(run, lines={LOAD: [2]})
    assert {one.verdict for one in killed.results if one.mutant.line == 2} == {"killed"}
    changed = edited(run.compilation.snapshot, LOAD, "n + 1", "n + 2")
    look = await checker.early_tests(await checker.compile(changed), leave_slow=True)
    assert (look.is_provisional, look.result.status) == (True, "passed")
    so_far = (await checker.mutation(look, [LOAD])).early_result
    assert [finding.data["early"] for finding in so_far.findings] == [True] * 4
    assert so_far.counts["pending"] == 4
    assert not any(new_loaders)

    assert (await checker.mutation(run, [LOAD])).result.counts["survived"] == 4
    assert sum(new_loaders) <= 3

    broken = edited(changed, LOAD, "base * 2", "base * 3")
    look = await checker.early_tests(await checker.compile(broken), leave_slow=True)
    assert look.result.status == "failed"
