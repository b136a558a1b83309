package burnish.boot;

import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;

/** Where instrumented classes note their use of what outlasts a test. */
@SuppressWarnings("MutablePublicArray") // A mark is a bare store, as a probe is.
public final class StaticAccesses {
  public static final int CAPACITY = 1 << 18;

  /** A mark for each static field that was read or written. */
  public static final byte[] FIELDS = new byte[CAPACITY];

  /** The system properties that were named, each with the value that it had then. */
  public static final Map<String, Optional<String>> PROPERTIES = new ConcurrentHashMap<>();

  private static volatile Consumer<Class<?>> listener = type -> {};

  private StaticAccesses() {}

  public static void onInitialised(Consumer<Class<?>> action) {
    listener = action;
  }

  /** At the end of a static initialiser. */
  public static void initialised(Class<?> type) {
    listener.accept(type);
  }

  /** Before a call that reads or sets a system property. */
  public static void property(String name) {
    if (name != null && !name.isEmpty()) {
      PROPERTIES.computeIfAbsent(name, key -> Optional.ofNullable(System.getProperty(key)));
    }
  }
}
