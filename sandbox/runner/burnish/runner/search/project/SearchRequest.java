package burnish.runner.search.project;

import burnish.common.Json;
import burnish.runner.search.values.CollectionSource;
import burnish.runner.search.values.SeededRandom;
import com.google.gson.JsonObject;
import java.util.List;

/** What every kind of search is told. */
public final class SearchRequest {
  /** The binary names of the classes in the file under test, the outermost first. */
  public final List<String> classes;

  /** The names of the methods to call last. With none, any. */
  final List<String> methods;

  final String packageName;

  /** Whether versions are compared, so that a witness need not be fit for a test. */
  public final boolean comparing;

  public final boolean mockito;

  /** Whether the assertion library can say that a call throws nothing. */
  public final boolean canAssertNoThrow;

  public final CollectionSource collections;
  public final SeededRandom random;
  private final long nanos;
  private final long started = System.nanoTime();

  public SearchRequest(JsonObject json) {
    classes = Json.strings(json, "classes");
    methods = Json.strings(json, "methods");
    packageName = packageOf(classes.get(0));
    comparing = json.has("versions");
    mockito = json.get("mockito").getAsBoolean();
    canAssertNoThrow = json.get("canAssertNoThrow").getAsBoolean();
    collections = new CollectionSource(json.get("release").getAsInt());
    random = new SeededRandom(json.get("seed").getAsLong());
    nanos = (long) (json.get("seconds").getAsDouble() * 1e9);
  }

  static String packageOf(String className) {
    return className.substring(0, Math.max(0, className.lastIndexOf('.')));
  }

  /** Whether this share of the time has passed. */
  public boolean hasSpent(double share) {
    return System.nanoTime() - started > share * nanos;
  }
}
