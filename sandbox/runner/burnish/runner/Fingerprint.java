package burnish.runner;

import java.lang.ref.Reference;
import java.lang.reflect.AccessibleObject;
import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.nio.charset.CharsetEncoder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import java.util.regex.Pattern;

/**
 * A hash of all that an object holds, taken without running the project's code. Equal content gives
 * the same hash in another run, where the content can be read at all.
 */
final class Fingerprint {
  /** Of null, zero and false, which a field holds until it is assigned. */
  static final long OF_DEFAULT = 0;

  private static final int MOST_OBJECTS = 20_000;
  private static final int MOST_DEPTH = 100;
  private static final long MIXER = 0x9E3779B97F4A7C15L;
  private static final Pattern JDK = Pattern.compile("(javax?|jdk|sun|com\\.sun)\\..*");
  // They change all the time, and no test's result depends on that.
  private static final Pattern MACHINERY =
      Pattern.compile(
          "java\\.lang\\.Object|java\\.util\\.(logging|concurrent\\.locks)\\..*"
              + "|(org\\.slf4j|ch\\.qos\\.logback|org\\.apache\\.(commons\\.)?log\\w*)\\..*");
  // Each has a hashCode that depends on its content alone.
  private static final Pattern VALUES =
      Pattern.compile(
          "java\\.(time|sql|text)\\.\\w+|java\\.io\\.File|java\\.net\\.URI|sun\\.nio\\.(cs|fs)\\.\\w+"
              + "|java\\.util\\.(BitSet|Date|GregorianCalendar|Locale|UUID|Optional\\w+)");

  private static final ClassValue<Layout> LAYOUTS =
      new ClassValue<Layout>() {
        @Override
        protected Layout computeValue(Class<?> type) {
          return new Layout(type);
        }
      };

  private final IdentityHashMap<Object, Long> seen = new IdentityHashMap<>();
  private final Map<Object, Long> aliases;
  private final String initialOf;

  /** The JDK's fields are closed to reflection, so its part of an object is read by its API. */
  private static final class Layout {
    final List<Field> ownFields = new ArrayList<>();
    final boolean isMachinery;
    final boolean isValue;
    final boolean isJdk;
    final boolean hasJdkContent;

    Layout(Class<?> type) {
      Class<?> base = type;
      while (!JDK.matcher(base.getName()).matches()) {
        ownFields.addAll(readableFields(base));
        base = base.getSuperclass();
      }
      ownFields.removeIf(field -> Modifier.isStatic(field.getModifiers()));
      isJdk = base == type;
      hasJdkContent = base != Object.class && !Modifier.isAbstract(base.getModifiers());
      isValue = VALUES.matcher(type.getName()).matches();
      // The collector may clear a soft or a weak reference, so no code can rely on what it holds.
      isMachinery =
          MACHINERY.matcher(type.getName()).matches()
              || Reference.class.isAssignableFrom(type)
              || ClassLoader.class.isAssignableFrom(type)
              || Executor.class.isAssignableFrom(type)
              || Thread.class.isAssignableFrom(type);
    }
  }

  private Fingerprint(Map<Object, Long> aliases, String initialOf) {
    this.aliases = aliases;
    this.initialOf = initialOf;
  }

  static long ofStatic(Field field, Map<Object, Long> aliases) {
    return new Fingerprint(aliases, null).of(field);
  }

  /**
   * Right after the field's class was initialised. What has only an identity, such as a lambda,
   * gets an alias from its place here, which is the same in every run.
   */
  static long ofInitial(Field field, Map<Object, Long> aliases) {
    return new Fingerprint(aliases, field.toString()).of(field);
  }

  private long of(Field field) {
    try {
      return ofField(field, null, 0);
    } catch (ReflectiveOperationException | RuntimeException | LinkageError e) {
      // Another thread is changing it, or its class failed to initialise.
      return System.nanoTime();
    }
  }

  /** Those that a class declares, or none if reflection may not have them. */
  static List<Field> readableFields(Class<?> type) {
    try {
      Field[] fields = type.getDeclaredFields();
      AccessibleObject.setAccessible(fields, true);
      return new ArrayList<>(Arrays.asList(fields));
    } catch (RuntimeException | LinkageError e) {
      return new ArrayList<>();
    }
  }

  private long ofField(Field field, Object owner, int depth) throws ReflectiveOperationException {
    Object value = field.get(owner);
    if (value instanceof Boolean && field.getType().isPrimitive()) {
      return (Boolean) value ? 1 : OF_DEFAULT;
    }
    return field.getType().isPrimitive() ? value.hashCode() : of(value, depth);
  }

  private long of(Object value, int depth) throws ReflectiveOperationException {
    if (value == null) {
      return OF_DEFAULT;
    } else if (value instanceof String || value instanceof Boolean || value instanceof Character) {
      return mix(1, value.hashCode());
    }
    Long known = seen.get(value);
    if (known != null || depth > MOST_DEPTH || seen.size() > MOST_OBJECTS) {
      return known == null ? 1 : known;
    }
    // Stands for the object in a cycle.
    seen.put(value, 2L);
    Class<?> type = value.getClass();
    long ofType = type.isSynthetic() ? ofIdentity(type) : type.getName().hashCode();
    long hash = mix(ofType, ofContent(value, depth + 1));
    seen.put(value, hash);
    return hash;
  }

  private long ofContent(Object value, int depth) throws ReflectiveOperationException {
    if (value.getClass().isArray()) {
      return ofArray(value, depth);
    }
    Layout layout = LAYOUTS.get(value.getClass());
    if (layout.isMachinery) {
      return 0;
    }
    long hash = value instanceof Enum ? ((Enum<?>) value).name().hashCode() : 0;
    if (layout.hasJdkContent && !(value instanceof Enum)) {
      hash = ofJdkContent(value, layout, depth);
    }
    for (Field field : layout.ownFields) {
      hash = mix(hash, ofField(field, value, depth));
    }
    return hash;
  }

  private long ofArray(Object array, int depth) throws ReflectiveOperationException {
    if (array instanceof Object[]) {
      return ofAll(Arrays.asList((Object[]) array), depth);
    }
    return mix(Array.getLength(array), Arrays.deepHashCode(new Object[] {array}));
  }

  private long ofJdkContent(Object value, Layout layout, int depth)
      throws ReflectiveOperationException {
    if (value instanceof Map) {
      long sum = 0;
      for (Map.Entry<?, ?> entry : ((Map<?, ?>) value).entrySet()) {
        sum += mix(of(entry.getKey(), depth), of(entry.getValue(), depth));
      }
      return sum;
    } else if (value instanceof Collection) {
      return ofAll((Collection<?>) value, depth);
    } else if (value instanceof Optional) {
      return of(((Optional<?>) value).orElse(null), depth);
    } else if (value instanceof AtomicReference) {
      return of(((AtomicReference<?>) value).get(), depth);
    } else if (value instanceof ThreadLocal) {
      return of(ThreadLocals.peek((ThreadLocal<?>) value), depth);
    } else if (value instanceof CharsetEncoder) {
      return ((CharsetEncoder) value).charset().hashCode();
    } else if (!layout.isJdk) {
      return 0;
    } else if (printsItsContent(value)) {
      return value.toString().hashCode();
    }
    return layout.isValue ? value.hashCode() : ofIdentity(value);
  }

  private long ofIdentity(Object value) {
    if (initialOf != null) {
      aliases.putIfAbsent(value, mix(initialOf.hashCode(), seen.size()));
    }
    return aliases.getOrDefault(value, (long) System.identityHashCode(value));
  }

  private static boolean printsItsContent(Object value) {
    return value instanceof Number
        || value instanceof CharSequence
        || value instanceof AtomicBoolean
        || value instanceof Pattern
        || value instanceof Class;
  }

  private long ofAll(Collection<?> values, int depth) throws ReflectiveOperationException {
    long hash = values.size();
    for (Object value : values) {
      long next = of(value, depth);
      hash = values instanceof Set ? hash + mix(0, next) : mix(hash, next);
    }
    return hash;
  }

  private static long mix(long hash, long next) {
    long mixed = (Long.rotateLeft(hash, 23) + next + 1) * MIXER;
    return mixed ^ mixed >>> 32;
  }
}
