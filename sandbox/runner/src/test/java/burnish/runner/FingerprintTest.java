package burnish.runner;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;

import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.IdentityHashMap;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FingerprintTest {
  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          long held                                     | held++
          int[] held = {1}                              | held[0] = 2
          List<String> held = new ArrayList<>()         | held.add("a")
          Map<Object, int[]> held = Map.of(1, new int[1]) | held.get(1)[0]++
          StringBuilder held = new StringBuilder()      | held.append(1)
          Subject held = new Subject(); Subject next    | held.next = held
          ThreadLocal<String> held = new ThreadLocal<>() | held.set("a")
          Object[] held = {(Runnable) () -> {}, new Random(), 1} | held[2] = 2
          Runnable[] held = {() -> {}, () -> {}}        | held[0] = held[1]
          """)
  void aChangeShowsAndIsTheSameInAnotherRun(String field, String change) throws Exception {
    long[] first = beforeAndAfter(field, change);
    assertNotEquals(first[0], first[1]);
    assertEquals(first[1], beforeAndAfter(field, change)[1]);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          Map<String, String> held = new HashMap<>()    | held.keySet()
          java.math.BigDecimal held = new java.math.BigDecimal(7) | held.toString()
          Object held = new java.lang.ref.SoftReference<>("a") | ((java.lang.ref.Reference<?>) held).clear()
          ThreadLocal<Object> held = ThreadLocal.withInitial(() -> List.of().get(0)) | held.remove()
          """)
  void whatNoTestCanRelyOnIsNoChange(String field, String change) throws Exception {
    long[] prints = beforeAndAfter(field, change);
    assertEquals(prints[0], prints[1]);
  }

  private long[] beforeAndAfter(String field, String change) throws Exception {
    String members = "public static " + field + "; public static void f() { " + change + "; }";
    try (URLClassLoader loader = new SampleProject(folder, members).loader()) {
      Class<?> subject = loader.loadClass(SampleProject.SUBJECT);
      IdentityHashMap<Object, Long> aliases = new IdentityHashMap<>();
      subject.getField("held").get(null);
      long before = Fingerprint.ofInitial(subject.getField("held"), aliases);
      subject.getMethod("f").invoke(null);
      return new long[] {before, Fingerprint.ofStatic(subject.getField("held"), aliases)};
    }
  }
}
