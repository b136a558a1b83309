package burnish.runner;

import java.lang.reflect.Field;
import java.util.Map;

/**
 * H2 and HSQLDB keep a database in memory for the life of the JVM. Its rows would hide a mutant in
 * the next run, and its tables would fail the script that creates them.
 */
final class EmbeddedDatabases {
  private static final int HSQLDB_IMMEDIATELY = 1;

  private EmbeddedDatabases() {}

  /** False if a database of another version may be left. */
  static boolean dropAll() {
    try {
      dropH2();
      dropHsqldb();
      return true;
    } catch (ReflectiveOperationException | ClassCastException | LinkageError e) {
      return false;
    }
  }

  private static void dropH2() throws ReflectiveOperationException {
    Class<?> engine = find("org.h2.engine.Engine");
    if (engine != null) {
      Field field = engine.getDeclaredField("DATABASES");
      field.setAccessible(true);
      Map<?, ?> byName = (Map<?, ?>) field.get(null);
      byName.keySet().removeIf(name -> name.toString().startsWith("mem:"));
    }
  }

  private static void dropHsqldb() throws ReflectiveOperationException {
    Class<?> manager = find("org.hsqldb.DatabaseManager");
    if (manager != null) {
      manager.getMethod("closeDatabases", int.class).invoke(null, HSQLDB_IMMEDIATELY);
    }
  }

  private static Class<?> find(String name) {
    try {
      return ClassLoader.getSystemClassLoader().loadClass(name);
    } catch (ClassNotFoundException e) {
      return null;
    }
  }
}
