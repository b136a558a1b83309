"""Tests that misbehave are named, and the others still run."""

import asyncio
import os
from functools import partial

import psutil
import pytest

from burnish._checks.testing.messages import Batch
from burnish._core.settings.checks import SandboxSettings, TestSettings
from burnish._sandbox.channel import Jvm
from burnish._sandbox.interface import MAX_PROCESSES
from tests.support.cli import tree
from tests.support.polling import eventually
from tests.support.processes import those
from tests.support.projects import edited

SUITE = """
import java.nio.file.*;
import java.util.*;
import org.junit.jupiter.api.*;

@TestMethodOrder(MethodOrderer.MethodName.class)
class WildTest {
  @Test void aExits() { new java.io.File("pom.xml").delete(); System.exit(0); }
  @Test void bSpins() { while (true) { Wild.rest(); } }
  @Test void cHoards() {
    List<long[]> all = new ArrayList<>();
    while (true) all.add(new long[1 << 22]);
  }
  @Test void dFloods() throws Exception {
    byte[] line = "x".repeat(1 << 20).getBytes();
    for (int i = 0; i < 30; i++) {
      System.out.write(line);
      new java.io.FileOutputStream(java.io.FileDescriptor.out).write(line);
    }
  }
  @Test void eLeaksAThread() { new Thread(() -> { while (true) Wild.rest(); }).start(); }
  @Test void fStartsAProcess() throws Exception { new ProcessBuilder("sleep", "1000").start(); }
  @Test void gFillsTheDisk() throws Exception {
    byte[] block = new byte[1 << 24];
    try (var out = Files.newOutputStream(Path.of("/tmp/full"))) { while (true) out.write(block); }
  }
  @Test void hIgnoresInterrupts() {
    while (true) try { Thread.sleep(100_000); } catch (Throwable e) { }
  }
  @Test void zStillWorks() throws Exception {
    Files.write(Path.of("/tmp/small"), new byte[1 << 20]);
  }
}
"""


@pytest.fixture(scope="module")
async def wild(each_engine, open_project):
    files = {
        "src/main/java/Wild.java": "class Wild { static void rest() {} }",
        "src/test/java/WildTest.java": SUITE,
    }
    settings = {"tests": TestSettings(timeout=4), "sandbox": SandboxSettings(memory_mb=512)}
    project = await open_project(files, engine=each_engine, **settings)
    before = tree(project.root)
    run = await project.checker.early_tests(await project.checker.compile(project.snapshot))
    await project.checker.close()
    assert tree(project.root) == before
    return {test.method: test for test in run.tests}


def test_each_guilty_test_is_named_with_its_kind(wild):
    kinds = {name: test.failures[0].kind for name, test in wild.items() if test.failures}
    # On a busy machine the clock may stop it before the disk does.
    assert kinds.pop("gFillsTheDisk") in ("runtime-error", "time-limit")
    assert kinds == {
        "aExits": "runtime-error",
        "bSpins": "time-limit",
        "cHoards": "memory-limit",
        "hIgnoresInterrupts": "time-limit",
    }


def test_the_others_still_pass(wild):
    passed = [name for name, test in wild.items() if test.status == "passed"]
    assert passed == ["dFloods", "eLeaksAThread", "fStartsAProcess", "zStillWorks"]


async def test_a_class_that_exits_in_its_set_up_fails_alone(tested, sources):
    exiting = "class ATest { @BeforeAll static void s() { System.exit(1); } @Test void a() {} }"
    run = await tested(sources(ATest=exiting, BTest="class BTest { @Test void b() {} }"))
    assert {test.class_name: test.status for test in run.tests} == {
        "ATest": "failed",
        "BTest": "passed",
    }


async def test_a_test_that_ended_the_jvm_runs_again_once_the_code_is_mended(tested, sources):
    test = "class ATest { @Test void a() { A.f(); } }"
    for body, status in [("System.exit(0);", "failed"), ("", "passed")]:
        run = await tested(sources(A=f"class A {{ static void f() {{ {body} }} }}", ATest=test))
        assert run.result.status == status


async def test_what_a_test_wrote_is_gone_before_the_next_run(checker, tested, sources):
    writing = """class WritingTest { @Test void writes() throws Exception {
      java.nio.file.Path data = java.nio.file.Path.of("data.txt");
      assertEquals("first", java.nio.file.Files.readString(data));
      java.nio.file.Files.writeString(data, "second");
      assertTrue(new java.io.File("new.txt").createNewFile());
      assertNull(System.setProperty("left", "behind"));
    } }"""
    run = await tested(sources(WritingTest=writing).with_texts({"data.txt": "first"}))
    for seed in range(3):
        again = await checker.rerun(run.compilation, run.tests, seed)
        assert [test.failures for test in again] == [()]


async def test_mutants_that_spin_hoard_or_exit_are_detected(checker, tested, sources):
    code = """class Loops {
      static int down(int n) { while (n != 0) n = n - 2; return 1; }
      static void guard(boolean fine) { if (!fine) System.exit(3); }
      static void size(int n) { long[] all = new long[n == 1 ? 1 : Integer.MAX_VALUE - 8]; }
      static void spin(long n) { while (n != 0) n = n & 2; }
    }"""
    test = """class LoopsTest {
      @Test void down() { assertEquals(1, Loops.down(4)); }
      @Test void guard() { Loops.guard(true); }
      @Test void size() { Loops.size(1); }
      @Test void spin() { Loops.spin(1); }
    }"""
    mutation = await checker.mutation(await tested(sources(Loops=code, LoopsTest=test)))
    stopped = {r.mutant.method for r in mutation.results if r.verdict == "timed_out"}
    assert stopped == {"down", "guard", "size", "spin"}


async def test_a_mutant_that_spins_is_not_killed_by_a_test_that_is_stopped_with_it(
    checker, tested, sources
):
    code = "class Down { static void to(long end) { long n = 0; do n -= 2; while (n > end); } }"
    # A test that kills nothing comes first, so that the others share a batch.
    first = "@Test void a() { Down.to(Long.MAX_VALUE); }"
    rest = [
        f"@Test void b{n}() throws Exception {{ Thread.sleep(2); Down.to(-4); }}" for n in "123"
    ]
    tests = {"DownTest": f"class DownTest {{ {first} }}"}
    tests["RestTest"] = f"class RestTest {{ {' '.join(rest)} }}"
    mutation = await checker.mutation(await tested(sources(Down=code, **tests)))
    assert {r.verdict for r in mutation.results if "Math" in r.mutant.mutator} == {"timed_out"}


async def test_mutants_that_flood_leak_or_fill_the_disk_spoil_no_verdict(checker, tested, sources):
    code = """import java.nio.file.*;
    class Mess {
      static void flood(boolean fine) { if (!fine) System.out.print("x".repeat(1 << 24)); }
      static void leak(boolean fine) {
        if (!fine) new Thread(java.util.concurrent.locks.LockSupport::park).start();
      }
      static void spawn(boolean fine) throws Exception {
        if (!fine) new ProcessBuilder("sleep", "1000").start();
      }
      static void fill(boolean fine) throws Exception {
        if (fine) return;
        byte[] block = new byte[1 << 24];
        try (var out = Files.newOutputStream(Path.of("/tmp/full"))) { for (;;) out.write(block); }
      }
    }"""
    test = """class MessTest {
      @Test void flood() { Mess.flood(true); }
      @Test void leak() { Mess.leak(true); }
      @Test void spawn() throws Exception { Mess.spawn(true); }
      @Test void fill() throws Exception { Mess.fill(true); }
    }"""
    mutation = await checker.mutation(await tested(sources(Mess=code, MessTest=test)))
    verdicts = {r.mutant.method: r.verdict for r in mutation.results if r.verdict != "uncovered"}
    # On a busy machine the clock may stop it before the disk does.
    assert verdicts.pop("fill") in ("killed", "timed_out")
    assert verdicts == dict.fromkeys(["flood", "leak", "spawn"], "survived")
    needs_room = """class RuleTest { @Test void a() throws Exception {
      java.nio.file.Files.write(java.nio.file.Path.of("/tmp/small"), new byte[1 << 20]);
      assertTrue(Rule.fits(1));
    } }"""
    rule = "class Rule { static boolean fits(int n) { return n <= 10; } }"
    later = await checker.mutation(await tested(sources(Rule=rule, RuleTest=needs_room)))
    assert {r.mutant.change: r.verdict for r in later.results}["`<=` becomes `<`"] == "survived"


async def test_a_leaked_thread_is_gone_before_the_next_run(checker, tested, sources):
    leaking = """class LeakTest { @Test void a() {
      for (var one : Thread.getAllStackTraces().keySet()) assertNotEquals("leak", one.getName());
      var begun = new java.util.concurrent.CompletableFuture<Void>();
      new Thread(() -> { begun.complete(null); while (true) { } }, "leak").start();
      begun.join();
    } }"""
    run = await tested(sources(LeakTest=leaking))
    again = await checker.rerun(run.compilation, run.tests, 0)
    assert [test.status for test in (*run.tests, *again)] == ["passed", "passed"]


async def test_a_process_that_a_test_leaves_behind_is_ended(tested, sources):
    command = ["sleep", f"1000.{os.getpid()}"]
    starting = f"""class StartTest {{ @Test void a() throws Exception {{
      assertTrue(new ProcessBuilder("{command[0]}", "{command[1]}").start().isAlive());
    }} }}"""
    assert (await tested(sources(StartTest=starting))).result.status == "passed"
    # Sooner than an idle JVM is stopped anyway.
    running = partial(psutil.process_iter, ["cmdline"])
    await eventually(lambda: not those(running(), lambda p: p.info["cmdline"] == command), 45)


async def test_a_test_past_the_limit_of_threads_fails_alone(checker, tested, sources, monkeypatch):
    # On a busy machine, the clock might stop it before it has started them all.
    monkeypatch.setattr(checker._tester, "_limits", Batch(90, 90, 90))
    crowd = f"""class ATest {{ @Test void a() throws Exception {{
      Runnable rest = () -> {{ while (true) java.util.concurrent.locks.LockSupport.park(); }};
      for (int i = 0; i <= {MAX_PROCESSES}; i++) new Thread(rest).start();
      Thread.sleep(100_000);
    }} }}"""
    run = await tested(sources(ATest=crowd, BTest="class BTest { @Test void b() {} }"))
    kinds = {test.class_name: [failure.kind for failure in test.failures] for test in run.tests}
    assert kinds == {"ATest": ["memory-limit"], "BTest": []}


async def test_a_cancelled_endless_test_holds_up_nothing(checker, tested, sources):
    test = "class ATest { @Test void a() {} @Test void b() { while (A.busy()) {} } }"
    spinning = sources(A="class A { static boolean busy() { return true; } }", ATest=test)
    begun = asyncio.Event()
    compilation = await checker.compile(spinning)
    task = asyncio.create_task(
        checker.early_tests(compilation, lambda step: step.done and begun.set())
    )
    await begun.wait()
    task.cancel()
    mended = await tested(edited(spinning, "src/main/java/A.java", "true", "false"))
    assert mended.result.counts == {"run": 2, "failed": 0, "skipped": 0}


async def test_a_cancelled_run_skips_its_other_tests_and_keeps_its_jvm(
    checker, sources, monkeypatch
):
    has_begun, is_kept = asyncio.Event(), asyncio.get_running_loop().create_future()
    settle = Jvm.settle

    async def patiently(jvm, _):
        await settle(jvm, 30)
        is_kept.set_result(jvm.usable)

    monkeypatch.setattr(Jvm, "settle", patiently)
    tests = (f"@Test void t{n}() throws Exception {{ Thread.sleep(300); }}" for n in range(200))
    compilation = await checker.compile(sources(LongTest=f"class LongTest {{ {' '.join(tests)} }}"))
    task = asyncio.create_task(
        checker.early_tests(compilation, lambda step: step.done and has_begun.set())
    )
    await has_begun.wait()
    task.cancel()
    assert await is_kept
