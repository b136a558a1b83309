package burnish.runner;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;

import burnish.boot.Probes;
import burnish.boot.StaticAccesses;
import burnish.common.ProbePlan;
import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.InvocationTargetException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Runs instrumented classes against a copy of {@link Probes} that only they use. */
class InstrumenterTest {
  private static final int FIRST = 100;
  // The default constructor comes first, with its entry and the block after super().
  private static final int F = FIRST + 2;

  @TempDir Path folder;
  private Class<?> probes;
  private Class<?> subject;

  private static final class Loader extends ClassLoader {
    Loader() {
      super(null);
    }

    Class<?> define(byte[] classFile) {
      return defineClass(null, classFile, 0, classFile.length);
    }
  }

  @Test
  void aComparisonRecordsHowItsOperandsStood() throws Exception {
    load("public static void f(int a) { if (a < 5) a++; }", true);

    assertArrayEquals(new int[] {F, F + 1 + ProbePlan.LESS, F + 4, F + 5}, hits(4));
    assertArrayEquals(new int[] {F, F + 1 + ProbePlan.EQUAL, F + 5}, hits(5));
    assertArrayEquals(new int[] {F, F + 1 + ProbePlan.GREATER, F + 5}, hits(6));
  }

  @Test
  void withEntryProbesAloneAMethodsProbeIsItsIndex() throws Exception {
    load("static void g() {} public static void f(int a) { if (a < 5) g(); }", false);

    assertArrayEquals(new int[] {FIRST + 1, FIRST + 2}, hits(4));
    assertArrayEquals(new int[] {FIRST + 2}, hits(5));
  }

  @Test
  void theCodeStillVerifiesAndComputesTheSame() throws Exception {
    load(
        """
        public static String f(int a) {
          Object seen = a > 0 ? "some" : null;
          return
              new String(seen == null ? "none" : seen != "" ? "some" : "empty");
        }""",
        true);

    assertEquals("some", call(1));
    assertEquals("none", call(0));
    assertEquals(1, subject.getDeclaredMethods().length);
    assertEquals(0, subject.getDeclaredFields().length);
  }

  @ParameterizedTest
  @ValueSource(strings = {"while (a > 0) a--;", "if (a > 0) f(a - 1);"})
  void loopsAndRecursionStopWhenTheirStepsRunOut(String body) throws Exception {
    load("public static void f(int a) { " + body + " }", false);
    probes.getMethod("restart", long.class).invoke(null, 50L);

    call(40);
    Throwable thrown = assertThrows(InvocationTargetException.class, () -> call(40)).getCause();

    assertEquals("OutOfSteps", thrown.getClass().getSimpleName());
    assertSame(thrown, ask("overrun"));
  }

  @Test
  void anInitialisersProbesAreToldApartAndItsStepsAreFree() throws Exception {
    load(
        "static void g() { for (int i = 0; i < 99; i++); } public static void f(int a) {} static { g(); }",
        false);
    probes.getMethod("restart", long.class).invoke(null, 10L);

    assertArrayEquals(new int[] {FIRST + 1, FIRST + 2, FIRST + 3}, hits(0));
    assertArrayEquals(new int[] {FIRST + 1, FIRST + 3}, (int[]) ask("takeInitialisers"));
    assertEquals(0L, ask("steps"));
  }

  @Test
  void anInitialiserThatThrowsIsLeftAllTheSame() throws Exception {
    load("public static void f(int a) {} static int n = Integer.parseInt(\"x\");", false);

    assertThrows(ExceptionInInitializerError.class, () -> call(0));

    assertArrayEquals(new int[] {FIRST + 2}, (int[]) ask("takeInitialisers"));
  }

  @Test
  void aMethodWithNoRoomForProbesKeepsItsEntryProbe() throws Exception {
    load("public static long f(int a) {" + "a++;\n".repeat(9000) + "return a; }", true);

    assertEquals(9000L, call(0));
    assertArrayEquals(new int[] {F}, hits(0));
  }

  private void load(String members, boolean allProbes) throws Exception {
    Loader loader = new Loader();
    loader.define(classFile(Probes.OutOfSteps.class));
    loader.define(classFile(StaticAccesses.class));
    probes = loader.define(classFile(Probes.class));
    Instrumenter instrumenter =
        new Instrumenter(
            new SampleProject(folder, members).classBytes(SampleProject.SUBJECT),
            allProbes,
            new StaticProbes(name -> false));
    subject = loader.define(instrumenter.instrument(FIRST));
    probes.getMethod("use", int.class).invoke(null, FIRST + instrumenter.probeCount());
  }

  private static byte[] classFile(Class<?> type) throws IOException {
    try (InputStream in =
        type.getResourceAsStream("/" + type.getName().replace('.', '/') + ".class")) {
      return in.readAllBytes();
    }
  }

  private Object call(int argument) throws ReflectiveOperationException {
    return subject.getMethod("f", int.class).invoke(null, argument);
  }

  private int[] hits(int argument) throws ReflectiveOperationException {
    call(argument);
    return (int[]) ask("take");
  }

  private Object ask(String method) throws ReflectiveOperationException {
    return probes.getMethod(method).invoke(null);
  }
}
