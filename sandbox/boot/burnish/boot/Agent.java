package burnish.boot;

import java.lang.instrument.Instrumentation;
import java.util.Optional;

/** Lets a runner put probes into classes that the JVM loads from its own classpath. */
public final class Agent {
  private static volatile Instrumentation instrumentation;

  private Agent() {}

  public static void premain(String arguments, Instrumentation given) {
    instrumentation = given;
  }

  /** Empty unless the JVM was started with this agent. */
  public static Optional<Instrumentation> instrumentation() {
    return Optional.ofNullable(instrumentation);
  }
}
