package burnish.runner.search.project;

import burnish.common.Json;
import burnish.runner.search.values.CollectionSource;
import burnish.runner.search.values.SeededRandom;
import com.google.gson.JsonObject;
import java.lang.management.ManagementFactory;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** What every kind of search is told. */
public final class SearchRequest {
  // How many times its seconds the search of a change may last on a busy machine.
  private static final int MOST_SLOWDOWN = 5;

  /** The binary names of the classes in the file under test, the outermost first. */
  public final List<String> classes;

  /** The names of the methods to call last. With none, any. */
  final List<String> methods;

  /** The keys of the members to end with, in place of those of {@link #classes}. */
  final List<String> entries;

  /** Where a test goes. */
  public final String packageName;

  /** Those whose package-private members may be used. */
  final Set<String> packages = new HashSet<>();

  /** Whether versions are compared, so that a witness need not be fit for a test. */
  public final boolean comparing;

  /** Whether a change is compared with what it replaces, so that all behaviour counts. */
  public final boolean judgesChange;

  public final boolean mockito;

  /** {@code jupiter}, {@code junit4} or {@code testng}, and the class with its assertions. */
  public final String framework;

  public final String assertClass;

  /** JUnit has it from 4.13 on. */
  public final boolean hasAssertThrows;

  /** Whether the assertion library can say that a call throws nothing. */
  public final boolean canAssertNoThrow;

  public final CollectionSource collections;
  public final SeededRandom random;
  private final long nanos;
  private final long started = System.nanoTime();

  public SearchRequest(JsonObject json) {
    classes = Json.strings(json, "classes");
    methods = Json.strings(json, "methods");
    entries = Json.strings(json, "entries");
    packageName = packageOf(classes.get(0));
    classes.forEach(name -> packages.add(packageOf(name)));
    judgesChange = json.has("changedFiles");
    comparing = judgesChange || json.has("versions");
    mockito = json.get("mockito").getAsBoolean();
    framework = json.get("framework").getAsString();
    assertClass = json.get("assertClass").getAsString();
    hasAssertThrows = json.get("hasAssertThrows").getAsBoolean();
    canAssertNoThrow = "jupiter".equals(framework);
    collections = new CollectionSource(json.get("release").getAsInt());
    random = new SeededRandom(json.get("seed").getAsLong());
    nanos = (long) (json.get("seconds").getAsDouble() * 1e9);
  }

  static String packageOf(String className) {
    return className.substring(0, Math.max(0, className.lastIndexOf('.')));
  }

  /**
   * Whether this share of the time has passed. A verdict should not depend on what else the machine
   * does, so for a change it is the searching thread's own time that counts.
   */
  public boolean hasSpent(double share) {
    long passed = System.nanoTime() - started;
    return passed > share * nanos
        && (!judgesChange
            || passed > MOST_SLOWDOWN * share * nanos
            || ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime() > share * nanos);
  }
}
