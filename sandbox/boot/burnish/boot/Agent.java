package burnish.boot;

import java.lang.instrument.Instrumentation;

/** Lets a runner put probes into classes that the JVM loads, and redefine loaded ones. */
public final class Agent {
  private static volatile Instrumentation instrumentation;
  private static volatile boolean isOnBuildClasspath;

  private Agent() {}

  public static void premain(String arguments, Instrumentation given) {
    instrumentation = given;
    isOnBuildClasspath = "build-classpath".equals(arguments);
  }

  /** Null unless the JVM was started with this agent. */
  public static Instrumentation instrumentation() {
    return instrumentation;
  }

  /** Whether the JVM has the project's classes on its own classpath, as under the build tool. */
  public static boolean isOnBuildClasspath() {
    return isOnBuildClasspath;
  }
}
