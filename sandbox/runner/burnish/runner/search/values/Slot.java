package burnish.runner.search.values;

/** A place for a value: a parameter, an element, or what a mock returns. */
public final class Slot {
  public final JavaType type;

  /** What a person would call the value, or null. */
  public final String name;

  /** Names a parameter across the project, so that values from its tests can be looked up. */
  public final String key;

  public Slot(JavaType type, String name, String key) {
    this.type = type;
    this.name = name;
    this.key = key;
  }

  public Slot(JavaType type) {
    this(type, null, "");
  }
}
