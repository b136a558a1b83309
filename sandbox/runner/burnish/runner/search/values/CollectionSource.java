package burnish.runner.search.values;

import java.util.List;

/** The short way to write a collection in the project's release of Java. */
public final class CollectionSource {
  private static final int MOST_ENTRIES = 10;

  private final boolean hasFactories;

  public CollectionSource(int release) {
    hasFactories = release >= 9;
  }

  public String list(List<String> items) {
    if (hasFactories && !items.contains("null")) {
      return "«java.util.List».of" + JavaSource.arguments(items);
    }
    return items.size() < 2
        ? small("emptyList", "singletonList", items)
        : "«java.util.Arrays».asList" + JavaSource.arguments(items);
  }

  /** Null where there is no short way. */
  public String set(List<String> items) {
    if (hasFactories && !items.contains("null")) {
      return "«java.util.Set».of" + JavaSource.arguments(items);
    }
    return items.size() < 2 ? small("emptySet", "singleton", items) : null;
  }

  /** Each entry is a key, a comma and a value. Null where there is no short way. */
  public String map(List<String> entries) {
    if (hasFactories && entries.size() <= MOST_ENTRIES) {
      return "«java.util.Map».of" + JavaSource.arguments(entries);
    }
    return entries.size() < 2 ? small("emptyMap", "singletonMap", entries) : null;
  }

  private static String small(String empty, String single, List<String> items) {
    return "«java.util.Collections»."
        + (items.isEmpty() ? empty : single)
        + JavaSource.arguments(items);
  }
}
