package burnish.runner.search;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import burnish.common.Json;
import burnish.runner.SampleProject;
import burnish.runner.search.values.JavaSource;
import com.google.gson.JsonObject;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The whole search, from a request to its reply. */
class SearchTest {
  @TempDir Path folder;

  @Test
  void aMovedBoundaryIsFoundAndBothResultsAreShown() throws Exception {
    JsonObject witness =
        compare(
                "public static int fee(int grams) { return grams * 3 > 21_009 ? 9 : 4; }",
                " > ",
                " >= ")
            .getAsJsonArray("differences")
            .get(0)
            .getAsJsonObject();

    assertEquals("Subject.fee(7003)", witness.get("call").getAsString());
    assertEquals(List.of("returns 4", "returns 9"), summaries(witness));
  }

  @Test
  void aChangedArgumentIsADifference() throws Exception {
    JsonObject witness =
        compare("public static void f(int[] a) { if (a.length > 0) a[0] += 1; }", "+=", "-=")
            .getAsJsonArray("differences")
            .get(0)
            .getAsJsonObject();

    assertEquals(
        List.of("leaves values as new int[] {2}", "leaves values as new int[] {0}"),
        summaries(witness));
  }

  @Test
  void aVersionThatLoopsForEverIsStopped() throws Exception {
    JsonObject witness =
        compare(
                "public static int f(int n) { while (n > 0 && n < 9) n--; return n; }",
                "n--",
                "n += 0")
            .getAsJsonArray("differences")
            .get(0)
            .getAsJsonObject();

    assertEquals(List.of("returns 0", "does not finish"), summaries(witness));
  }

  @Test
  void aCrashThatGoesAwayIsToldFromAChangeOfBehaviour() throws Exception {
    JsonObject witness =
        compare(
                "public static boolean f(String s) { return s.equals(\"a\"); }",
                "s.equals(\"a\")",
                "\"a\".equals(s)")
            .getAsJsonArray("differences")
            .get(0)
            .getAsJsonObject();

    assertEquals("null-pointer-gone", witness.get("kind").getAsString());
  }

  @Test
  void anEquivalentVersionHasNoWitnessThoughItRan() throws Exception {
    JsonObject reply = compare("public static int f(int n) { return n * 2; }", "n * 2", "n + n");

    assertEquals("[]", reply.get("differences").toString());
    JsonObject changed = reply.getAsJsonArray("changed").get(0).getAsJsonObject();
    assertTrue(changed.get("was_compared").getAsBoolean());
    assertEquals("[]", changed.get("unrun_after").toString());
  }

  @Test
  void theClockIsNoDifference() throws Exception {
    JsonObject reply =
        compare("public static long f() { return System.nanoTime() + 1; }", "+ 1", "- -1");

    assertEquals("[]", reply.get("differences").toString());
    assertTrue(
        reply.get("obstacles").toString().contains("differs from run to run"), reply::toString);
  }

  @Test
  void codeThatWritesAFileIsNotRun() throws Exception {
    Path file = folder.resolve("written");
    String name = JavaSource.literal(file.toString());

    JsonObject reply =
        compare(
            "public static int f() throws Exception { new java.io.File("
                + name
                + ").createNewFile(); return 1; }",
            "return 1",
            "return 2");

    assertFalse(Files.exists(file));
    assertEquals(
        List.of("`Subject.f` uses files, so the search left it alone."),
        Json.strings(reply, "obstacles"));
  }

  private JsonObject compare(String members, String old, String replacement) throws Exception {
    SampleProject before = new SampleProject(folder.resolve("before"), members);
    SampleProject after =
        new SampleProject(folder.resolve("after"), members.replace(old, replacement));
    JsonObject request =
        Json.object(
            "changedFiles",
            Json.object("sample/Subject.class", after.classBytes(SampleProject.SUBJECT)),
            "mockito",
            false,
            "framework",
            "jupiter",
            "assertClass",
            "org.junit.jupiter.api.Assertions",
            "hasAssertThrows",
            true,
            "release",
            17,
            // Far more than is needed, so that a busy machine changes no result.
            "seconds",
            120,
            "seed",
            1);
    return new Search().run(request, before).getAsJsonObject();
  }

  private static List<String> summaries(JsonObject witness) {
    return witness.getAsJsonArray("behaviours").asList().stream()
        .map(each -> each.getAsJsonObject().get("summary").getAsString())
        .toList();
  }
}
