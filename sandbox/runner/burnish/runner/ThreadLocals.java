package burnish.runner;

import java.lang.ref.Reference;
import java.lang.reflect.Field;

/** Reads a thread's own variables. {@code ThreadLocal.get} would run the code that fills them. */
final class ThreadLocals {
  private ThreadLocals() {}

  /** The value for this thread. Null if it has none, or if this JDK does not let us look. */
  static Object peek(ThreadLocal<?> variable) {
    try {
      String map =
          variable instanceof InheritableThreadLocal ? "inheritableThreadLocals" : "threadLocals";
      Object own = read(Thread.currentThread(), Thread.class, map);
      Object[] table = own == null ? new Object[0] : (Object[]) read(own, own.getClass(), "table");
      for (Object entry : table) {
        if (entry != null && variable.equals(((Reference<?>) entry).get())) {
          return read(entry, entry.getClass(), "value");
        }
      }
      return null;
    } catch (ReflectiveOperationException e) {
      return null;
    }
  }

  /** Opening {@code java.lang} to reflection instead would open it to the tests as well. */
  private static Object read(Object owner, Class<?> type, String name)
      throws ReflectiveOperationException {
    Class<?> unsafe = Class.forName("sun.misc.Unsafe");
    Field instance = unsafe.getDeclaredField("theUnsafe");
    instance.setAccessible(true);
    Object offset =
        unsafe
            .getMethod("objectFieldOffset", Field.class)
            .invoke(instance.get(null), type.getDeclaredField(name));
    return unsafe
        .getMethod("getObject", Object.class, long.class)
        .invoke(instance.get(null), owner, offset);
  }
}
