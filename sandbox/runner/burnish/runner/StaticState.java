package burnish.runner;

import burnish.boot.StaticAccesses;
import burnish.runner.messages.TestEvent.StaticUse;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Says which static fields and system properties each test in one loader used, and which of them it
 * left different. That is how the client learns which tests depend on which.
 */
final class StaticState {
  private final StaticProbes probes;
  private final ClassLoader loader;
  // Initialisers run on any thread, and a lock of ours could deadlock with that of a class.
  private final Map<Field, Long> fingerprints = new ConcurrentHashMap<>();
  private final Map<String, Optional<Field>> resolved = new HashMap<>();
  private final Map<Object, Long> aliases = Collections.synchronizedMap(new IdentityHashMap<>());
  // The fields that any run in this loader has changed, and those that earlier runs have.
  private final Set<String> changed = new HashSet<>();
  private final Set<String> leftovers = new HashSet<>();
  private boolean hasMetLeftover;

  StaticState(StaticProbes probes, ClassLoader loader) {
    this.probes = probes;
    this.loader = loader;
  }

  /** Before each run. */
  void watch(Collection<String> tolerated) {
    probes.take();
    leftovers.addAll(changed);
    tolerated.forEach(leftovers::remove);
    StaticAccesses.PROPERTIES.clear();
    StaticAccesses.onInitialised(this::noteInitialValues);
  }

  /** Since the last call. */
  StaticUse take() {
    Set<Field> fields = new HashSet<>();
    probes
        .take()
        .forEach(name -> resolved.computeIfAbsent(name, this::resolve).ifPresent(fields::add));
    Set<Field> different = changedOf(fields);
    if (different.stream().anyMatch(StaticState::mayShareObjects)) {
      // The object that changed may be held by other fields too.
      Set<Field> others = new HashSet<>(fingerprints.keySet());
      others.removeIf(field -> fields.contains(field) || !mayShareObjects(field));
      different.addAll(changedOf(others));
      fields.addAll(different);
    }
    StaticUse use = new StaticUse();
    fields.forEach(field -> use.used.add(name(field)));
    different.forEach(field -> use.changed.put(name(field), fingerprints.get(field)));
    changed.addAll(use.changed.keySet());
    hasMetLeftover |= !Collections.disjoint(leftovers, use.used);
    for (String key : new ArrayList<>(StaticAccesses.PROPERTIES.keySet())) {
      String before = StaticAccesses.PROPERTIES.remove(key).orElse(null);
      String now = System.getProperty(key);
      use.used.add("-D" + key);
      if (!Objects.equals(before, now)) {
        use.changed.put("-D" + key, (long) Objects.hashCode(now));
      }
    }
    return use;
  }

  /** Whether these fields still hold what their classes' initialisers gave them. */
  boolean areUnchanged(Collection<String> fields) {
    return Collections.disjoint(changed, fields);
  }

  /** Whether a run has used a field that an earlier run had changed. */
  boolean hasMetLeftover() {
    return hasMetLeftover;
  }

  /** After each run. */
  void stopWatching() {
    StaticAccesses.onInitialised(type -> {});
  }

  private Set<Field> changedOf(Set<Field> fields) {
    Set<Field> different = new HashSet<>();
    for (Field field : fields) {
      long now = Fingerprint.ofStatic(field, aliases);
      Long before = fingerprints.put(field, now);
      if (now != (before == null ? Fingerprint.OF_DEFAULT : before)) {
        different.add(field);
      }
    }
    return different;
  }

  private static boolean mayShareObjects(Field field) {
    Class<?> type = field.getType();
    return !type.isPrimitive() && type != String.class && !Number.class.isAssignableFrom(type);
  }

  private static String name(Field field) {
    return field.getDeclaringClass().getName() + "." + field.getName();
  }

  private void noteInitialValues(Class<?> type) {
    for (Field field : staticFields(type)) {
      if (canChange(field)) {
        fingerprints.put(field, Fingerprint.ofInitial(field, aliases));
      }
    }
  }

  private Optional<Field> resolve(String reference) {
    int dot = reference.lastIndexOf('.');
    try {
      Class<?> owner = Class.forName(reference.substring(0, dot), false, loader);
      return declaration(owner, reference.substring(dot + 1)).filter(StaticState::canChange);
    } catch (ClassNotFoundException | LinkageError e) {
      return Optional.empty();
    }
  }

  /** Code may name a field through a class that only inherits it. */
  private static Optional<Field> declaration(Class<?> type, String name) {
    List<Class<?>> supertypes = new ArrayList<>(Arrays.asList(type.getInterfaces()));
    if (type.getSuperclass() != null) {
      supertypes.add(type.getSuperclass());
    }
    Optional<Field> found =
        staticFields(type).stream().filter(field -> field.getName().equals(name)).findFirst();
    for (int i = 0; !found.isPresent() && i < supertypes.size(); i++) {
      found = declaration(supertypes.get(i), name);
    }
    return found;
  }

  private static List<Field> staticFields(Class<?> type) {
    List<Field> fields = Fingerprint.readableFields(type);
    fields.removeIf(field -> !Modifier.isStatic(field.getModifiers()) || field.isSynthetic());
    return fields;
  }

  private static boolean canChange(Field field) {
    boolean isValue = field.getType().isPrimitive() || field.getType() == String.class;
    return !isValue || !Modifier.isFinal(field.getModifiers());
  }
}
