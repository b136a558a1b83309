package burnish.runner;

import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;

/**
 * The application contexts that Spring's test support keeps for the life of the JVM. Those of a
 * loader that has gone would hold its classes, its ports and its in-memory databases.
 */
final class SpringContexts {
  private static final String OWNER =
      "org.springframework.test.context.cache.DefaultCacheAwareContextLoaderDelegate";
  // Remembers the application's class by its package's name, and so would start the old one again.
  private static final String FINDER = "org.springframework.boot.test.context.AnnotatedClassFinder";
  private static final long CLOSING_MILLIS = 3000;

  static final boolean ARE_ON_CLASSPATH =
      ClassLoader.getSystemResource(OWNER.replace('.', '/') + ".class") != null;

  private SpringContexts() {}

  /** False if one did not close in time. */
  static boolean closeAll() throws InterruptedException {
    if (!ARE_ON_CLASSPATH) {
      return true;
    }
    forgetApplications();
    // A bean's shutdown is the project's code, and may hang.
    Thread closing = new Thread(SpringContexts::close, "burnish-contexts");
    closing.setDaemon(true);
    closing.start();
    closing.join(CLOSING_MILLIS);
    return !closing.isAlive();
  }

  private static void forgetApplications() {
    try {
      Class<?> finder = ClassLoader.getSystemClassLoader().loadClass(FINDER);
      ((Map<?, ?>) read(finder, "cache", null)).clear();
    } catch (ReflectiveOperationException | LinkageError e) {
      // No Spring Boot.
    }
  }

  private static void close() {
    try {
      Object cache =
          read(ClassLoader.getSystemClassLoader().loadClass(OWNER), "defaultContextCache", null);
      Map<?, ?> byKey = (Map<?, ?>) read(cache.getClass(), "contextMap", cache);
      List<?> contexts = new ArrayList<>(byKey.values());
      cache.getClass().getMethod("reset").invoke(cache);
      // Children were made after their parents.
      Collections.reverse(contexts);
      for (Object context : contexts) {
        ((AutoCloseable) context).close();
      }
    } catch (Exception | LinkageError e) {
      // Another version of Spring. Health replaces a runner in which contexts pile up.
    }
  }

  private static Object read(Class<?> type, String name, Object owner)
      throws ReflectiveOperationException {
    Field field = type.getDeclaredField(name);
    field.setAccessible(true);
    return field.get(owner);
  }
}
