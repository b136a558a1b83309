package burnish.runner.search.execution;

import burnish.runner.search.execution.Fact.Aspect;
import burnish.runner.search.project.VersionLoader;
import burnish.runner.search.scenarios.Container;
import burnish.runner.search.scenarios.Node;
import burnish.runner.search.scenarios.ScenarioRun;
import java.lang.reflect.Array;
import java.lang.reflect.Executable;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Calendar;
import java.util.Collection;
import java.util.ConcurrentModificationException;
import java.util.Date;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/**
 * Sees what equal values do not show: whether a caller can modify a result, and whether a result or
 * a field is the same collection as another, or a view of it.
 */
final class SharingObserver {
  private static final Pattern UNMODIFIABLE =
      Pattern.compile(
          "java\\.util\\.(Collections\\$(Unmodifiable|Empty|Singleton|Copies)|ImmutableCollections).*"
              + "|com\\.google\\.common\\.collect\\.\\w*Immutable.*");
  private static final String FIXED_SIZE = "java.util.Arrays$ArrayList";
  // Emptying one of these and filling it again leaves it as it was.
  private static final Pattern REFILLABLE =
      Pattern.compile(
          "java\\.util\\.(concurrent\\.)?\\w+|java\\.util\\.Collections\\$Synchronized\\w+");
  private static final int MOST_REFILLED = 100;

  private final ScenarioRun run;
  private final Execution execution;

  SharingObserver(ScenarioRun run, Execution execution) {
    this.run = run;
    this.execution = execution;
  }

  /** To be called last, since it changes collections for a moment. */
  void observe(Object result) throws ReflectiveOperationException {
    Object subject = run.scenario.subject == null ? null : run.value(run.scenario.subject);
    Map<String, Object> held = fields(subject, false);
    if (isContainer(result)) {
      observeModifiable(result);
    }
    if (result != null && result != subject && (isContainer(result) || isMutable(result))) {
      Map<String, Object> sources = new LinkedHashMap<>(held);
      // A field that is read is itself in each version.
      if (run.scenario.act.member instanceof Executable) {
        sources.putAll(fields(run.loader.own(run.scenario.act.member.getDeclaringClass()), true));
      }
      sources.forEach((name, field) -> relate("the result", result, "the field " + name, field));
    }
    Map<String, Object> holders = new LinkedHashMap<>(held);
    holders.putAll(fields(result, false));
    for (Node node : run.scenario.nodes()) {
      if (node instanceof Container && run.hasBuilt(node)) {
        Object given = run.value(node);
        String mark = run.scenario.mark(node);
        relate("the result", result, mark, given);
        holders.forEach((name, field) -> relate("the field " + name, field, mark, given));
      }
    }
  }

  private void observeModifiable(Object result) {
    String type = result.getClass().getName();
    String says;
    if (UNMODIFIABLE.matcher(type).matches()) {
      says = "cannot be modified";
    } else if (FIXED_SIZE.equals(type)) {
      says = "has a fixed size";
    } else if (result.getClass().getClassLoader() == null) {
      says = "can be modified";
    } else {
      return;
    }
    String noun = result instanceof Map ? "map" : "collection";
    execution.add(
        Fact.clause(Aspect.MODIFIABLE, "modifiable", "returns a " + noun + " that " + says));
  }

  private void relate(String name, Object value, String sourceName, Object source) {
    Boolean shares = (value == null || source == null) ? null : follows(value, source);
    if (shares != null) {
      String clause =
          shares
              ? "shares " + name + " with " + sourceName
              : "keeps " + name + " apart from " + sourceName;
      execution.add(Fact.clause(Aspect.ALIAS, name + " and " + sourceName, clause));
    }
  }

  /** Whether a change of {@code source} shows in {@code value}. Null if that cannot be told. */
  private static Boolean follows(Object value, Object source) {
    if (!isContainer(source)) {
      return (isMutable(source) && value.getClass() == source.getClass()) ? value == source : null;
    } else if (!isContainer(value)
        || value.getClass().getClassLoader() != null
        || !REFILLABLE.matcher(source.getClass().getName()).matches()) {
      return null;
    } else if (value == source || value.getClass().getEnclosingClass() == null) {
      // The JDK's views are nested classes, so any other is a copy, however empty.
      return value == source;
    }
    try {
      int size = size(value);
      boolean canTell = size > 0 && size(source) > 0 && size(source) <= MOST_REFILLED;
      return canTell ? sizeWhileEmptied(value, source) != size : null;
    } catch (ConcurrentModificationException e) {
      // Only a view notices.
      return true;
    }
  }

  @SuppressWarnings("unchecked")
  private static int sizeWhileEmptied(Object value, Object source) {
    if (source instanceof Map) {
      Map<Object, Object> map = (Map<Object, Object>) source;
      List<Object> keys = new ArrayList<>(map.keySet());
      List<Object> values = new ArrayList<>(map.values());
      map.clear();
      try {
        return size(value);
      } finally {
        for (int i = 0; i < keys.size(); i++) {
          map.put(keys.get(i), values.get(i));
        }
      }
    }
    Collection<Object> collection = (Collection<Object>) source;
    List<Object> items = new ArrayList<>(collection);
    collection.clear();
    try {
      return size(value);
    } finally {
      collection.addAll(items);
    }
  }

  private static int size(Object container) {
    return container instanceof Map
        ? ((Map<?, ?>) container).size()
        : ((Collection<?>) container).size();
  }

  private static boolean isContainer(Object value) {
    return value instanceof Collection || value instanceof Map;
  }

  private static boolean isMutable(Object value) {
    if (value.getClass().isArray()) {
      return Array.getLength(value) > 0;
    } else if (value.getClass().getClassLoader() instanceof VersionLoader) {
      return !(value instanceof Enum) && hasSetter(value.getClass());
    }
    return value instanceof Date
        || value instanceof Calendar
        || value instanceof BitSet
        || value instanceof StringBuilder;
  }

  private static boolean hasSetter(Class<?> type) {
    for (Method method : type.getMethods()) {
      if (method.getName().startsWith("set") || method.getName().startsWith("add")) {
        return true;
      }
    }
    return false;
  }

  /** Those that the project declares: of an object, or the static ones of a class. */
  private static Map<String, Object> fields(Object owner, boolean statics)
      throws IllegalAccessException {
    Map<String, Object> values = new LinkedHashMap<>();
    Class<?> type = owner == null ? Object.class : statics ? (Class<?>) owner : owner.getClass();
    for (;
        type != null && type.getClassLoader() instanceof VersionLoader;
        type = type.getSuperclass()) {
      for (Field field : type.getDeclaredFields()) {
        if (Modifier.isStatic(field.getModifiers()) == statics
            && !field.getType().isPrimitive()
            && !field.isSynthetic()) {
          field.setAccessible(true);
          values.putIfAbsent(field.getName(), field.get(owner));
        }
      }
    }
    return values;
  }
}
