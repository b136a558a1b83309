package burnish.worker;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;

import burnish.common.Json;
import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ClassFactsTest {
  @ParameterizedTest
  @CsvSource(
      delimiterString = "=>",
      textBlock =
          """
      int f(int a) { return a; }      => int f(int b) { return b; }
      String f() { return "x"; }      => String g() { return "y"; } String f() { return "x"; }
      """)
  void aFingerprintIgnoresNamesOfLocalsAndOtherMethods(String before, String after) {
    assertEquals(method(before).get("fingerprint"), method(after).get("fingerprint"));
  }

  @Test
  void aFingerprintFollowsTheCodeAndItsProbesButNotItsLineNumbers() {
    String source = "int f(int a) { a++; return a; }";
    JsonElement fingerprint = method(source).get("fingerprint");

    assertEquals(fingerprint, method("\n\n" + source).get("fingerprint"));
    assertNotEquals(fingerprint, method(source.replace("++", "--")).get("fingerprint"));
    assertNotEquals(fingerprint, method(source.replace("; r", ";\nr")).get("fingerprint"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = "=>",
      textBlock =
          """
      int f() { return 2; }                                 => true
      int f() { return 1; } private void g() {}             => true
      int f() { Runnable r = () -> {}; return 1; }          => true
      int f() { return 1; } @Deprecated private void g() {} => false
      int f() { return 1; } void g() {}                     => false
      int f() { return 1; } private int n;                  => false
      """)
  void theShapeIsWhatReflectionCanNotice(String changed, boolean same) {
    assertEquals(
        same, facts("int f() { return 1; }").get("shape").equals(facts(changed).get("shape")));
  }

  /** Probes 1, 2 and 3 stand for less, equal and greater. */
  @ParameterizedTest
  @CsvSource(
      delimiterString = "=>",
      textBlock =
          """
      a < b  => [[1,1],[1,2,3]]
      a >= 0 => [[1,1],[1,2,3]]
      a == b => [[1,2],[1,3,1]]
      a > b  => [[1,3],[1,1,2]]
      a <= 0 => [[1,3],[1,1,2]]
      """)
  void aBranchIsKnownByHowItsOperandsCompared(String condition, String ways) {
    JsonObject method = method("void f(int a, int b) { if (" + condition + ") a++; }");

    assertEquals(ways, method.get("branches").toString());
  }

  @Test
  void aSwitchHasOneBranchForEachTarget() {
    JsonObject method =
        method("void f(int a) { switch (a) { case 1: case 2: a++; break; default: a--; } }");

    assertEquals("[[1,1],[1,2]]", method.get("branches").toString());
  }

  @Test
  void eachLineHasItsProbe() {
    assertEquals(
        "[[2,0],[3,1],[4,2]]", method("void f(int a) {\na++;\na--;\n}").get("lines").toString());
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = "=>",
      textBlock =
          """
      int f(int a) { int b = a * 2; return b; }  => []
      int f(int a) { return 2 / a; }             => [0]
      int f(int[] a) { return a[0]; }            => [0]
      int n; void f() { n = 1; }                 => [0]
      synchronized int f(int a) { return a; }    => [0]
      void f(Object a) { if (a != null) f(a); }  => [4]
      """)
  void aBlockHasEffectsIfItMayThrowOrTouchState(String members, String blocks) {
    assertEquals(blocks, method(members).get("effects").toString());
  }

  @Test
  void aMethodReferenceCountsAsACall() {
    JsonObject method = method("static void g() {} void f() { Runnable r = Sample::g; r.run(); }");

    assertEquals(List.of("g", "run"), Json.strings(method, "calls"));
  }

  private static JsonObject facts(String members) {
    JsonArray classes = Json.of(List.of(Sample.compile(members))).getAsJsonArray();
    return ClassFacts.ofAll(classes).get(0).getAsJsonObject();
  }

  /** The facts of the method {@code f}. */
  private static JsonObject method(String members) {
    return facts(members).getAsJsonArray("methods").asList().stream()
        .map(JsonElement::getAsJsonObject)
        .filter(method -> "f".equals(method.get("name").getAsString()))
        .findFirst()
        .orElseThrow();
  }
}
