package burnish.runner.search.values;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Values worth trying: from the class under test, its documentation and its existing tests. */
public final class Seeds {
  private static final int LONGEST_STRING = 60;
  private static final int MOST = 600;

  final List<Long> integers = new ArrayList<>();
  final List<Double> decimals = new ArrayList<>();
  final List<String> strings = new ArrayList<>();

  /** Internal names of the types that the code tests for, and of the exceptions that it catches. */
  public final List<String> testedTypes = new ArrayList<>();

  public final List<String> caughtTypes = new ArrayList<>();

  private final Map<String, List<Object>> arguments = new HashMap<>();

  public static String key(String method, String descriptor, int index) {
    return method + descriptor + index;
  }

  /** The literals that existing tests pass for a parameter. */
  public List<Object> passedTo(Slot slot) {
    return arguments.getOrDefault(slot.key, Collections.emptyList());
  }

  public void add(Object value) {
    if (value instanceof String) {
      if (((String) value).length() <= LONGEST_STRING) {
        addTo(strings, (String) value);
      }
    } else if (value instanceof Double || value instanceof Float) {
      addTo(decimals, Double.valueOf(value.toString()));
    } else if (value instanceof Number) {
      addTo(integers, ((Number) value).longValue());
    }
  }

  /** A literal that a test passes for the parameter with this {@link #key}. */
  public void addArgument(String key, Object value) {
    add(value);
    arguments.computeIfAbsent(key, absent -> new ArrayList<>()).add(value);
  }

  public void addTestedType(String internalName) {
    addTo(testedTypes, internalName);
  }

  public void addCaughtType(String internalName) {
    if (!caughtTypes.contains(internalName)) {
      caughtTypes.add(internalName);
    }
  }

  private <T> void addTo(List<T> pool, T value) {
    if (pool.size() < MOST && !pool.contains(value)) {
      pool.add(value);
    }
  }
}
