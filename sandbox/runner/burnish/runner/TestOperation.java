package burnish.runner;

import burnish.boot.Agent;
import burnish.boot.Probes;
import burnish.common.Json;
import burnish.common.Tree;
import burnish.runner.operation.Operation;
import burnish.runner.operation.Session;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import java.io.IOException;
import java.lang.instrument.Instrumentation;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Properties;
import java.util.Set;
import java.util.TimeZone;
import java.util.function.BiFunction;
import org.junit.platform.engine.DiscoverySelector;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.launcher.Launcher;
import org.junit.platform.launcher.TagFilter;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;

/**
 * Runs batches of tests through the JUnit Platform.
 *
 * <p>The {@code mode} is {@code coverage}; or {@code mutant}, which swaps one class if it is given
 * one, notes only which methods ran, and stops after the first batch with a failure that is not
 * {@code tolerated}; or {@code plain}, which runs the build's classes as they are.
 *
 * <p>A JVM that has the project on its own classpath, as under the build tool, is good for one run.
 * Any other loads the project's classes in a fresh loader.
 */
final class TestOperation implements Operation {
  private final ProjectClasses classes;

  TestOperation(ProjectClasses classes) {
    this.classes = classes;
  }

  @Override
  public JsonElement run(JsonObject request, Session session) throws IOException {
    if (isMode(request, "plain")) {
      return run(request, session, session.dependencies());
    }
    Optional<Instrumentation> agent = Agent.instrumentation();
    if (agent.isPresent()) {
      agent.get().addTransformer(new ProbeTransformer(classes, content(request)));
      return run(request, session, session.dependencies());
    }
    // Tests change these for the whole JVM, and the next run must not inherit that.
    Properties properties = (Properties) System.getProperties().clone();
    Locale locale = Locale.getDefault();
    TimeZone zone = TimeZone.getDefault();
    try (ProjectLoader loader = new ProjectLoader(classes, content(request))) {
      return run(request, session, loader);
    } finally {
      System.setProperties(properties);
      Locale.setDefault(locale);
      TimeZone.setDefault(zone);
    }
  }

  private static boolean isMode(JsonObject request, String mode) {
    return mode.equals(request.get("mode").getAsString());
  }

  /** Gives the bytes to define, from a class's name and file. */
  private BiFunction<String, Path, byte[]> content(JsonObject request) {
    if (request.has("bytes")) {
      String mutated = request.get("class").getAsString();
      byte[] mutant = classes.instrument(mutated, Json.bytes(request.get("bytes")), false);
      return (name, file) ->
          name.equals(mutated) ? mutant : classes.instrumented(name, file, false);
    }
    boolean covers = isMode(request, "coverage");
    List<String> testFolders = Json.strings(request, "testFolders");
    return (name, file) -> classes.instrumented(name, file, covers && !isIn(testFolders, file));
  }

  private static boolean isIn(List<String> folders, Path file) {
    return folders.stream().anyMatch(folder -> file.startsWith(Tree.ROOT.resolve(folder)));
  }

  private JsonObject run(JsonObject request, Session session, ClassLoader loader) {
    boolean isMutant = isMode(request, "mutant");
    Set<String> tolerated = new HashSet<>(Json.strings(request, "tolerated"));
    Thread.currentThread().setContextClassLoader(loader);
    Probes.take();
    Probes.takeInitialisers();
    try (StaticState state = new StaticState(classes.staticProbes(), loader);
        TestListener listener = new TestListener(session, classes, state, !isMutant)) {
      try {
        Launcher launcher = LauncherFactory.create();
        for (JsonElement batch : request.getAsJsonArray("batches")) {
          if (session.cancelled() || (isMutant && !tolerated.containsAll(listener.failed()))) {
            break;
          }
          listener.limit(batch.getAsJsonObject().getAsJsonObject("limits"));
          launcher.execute(select(request, batch.getAsJsonObject(), loader).build(), listener);
        }
      } catch (OutOfMemoryError | Probes.OutOfSteps e) {
        // JUnit gives up on the first. The second can come from code that discovery runs.
        listener.abandon(e);
      }
      return Json.object(
          "hits", classes.masks(Probes.take()),
          "initialisers", classes.masks(Probes.takeInitialisers()));
    } finally {
      Thread.currentThread().setContextClassLoader(session.dependencies());
    }
  }

  private static LauncherDiscoveryRequestBuilder select(
      JsonObject request, JsonObject batch, ClassLoader loader) {
    // One test at a time, or the probes could not say whose they are.
    LauncherDiscoveryRequestBuilder builder =
        LauncherDiscoveryRequestBuilder.request()
            .configurationParameter("junit.jupiter.execution.parallel.enabled", "false");
    Json.strings(batch, "selectors").forEach(name -> builder.selectors(selector(name, loader)));
    List<String> included = Json.strings(request, "includeTags");
    List<String> excluded = Json.strings(request, "excludeTags");
    if (!included.isEmpty()) {
      builder.filters(TagFilter.includeTags(included));
    }
    if (!excluded.isEmpty()) {
      builder.filters(TagFilter.excludeTags(excluded));
    }
    return builder;
  }

  /** Of one of the Platform's unique ids, or of a class. */
  private static DiscoverySelector selector(String name, ClassLoader loader) {
    if (name.startsWith("[")) {
      return DiscoverySelectors.selectUniqueId(name);
    }
    try {
      return DiscoverySelectors.selectClass(Class.forName(name, false, loader));
    } catch (ClassNotFoundException e) {
      throw new IllegalStateException("Cannot load the test class " + name, e);
    }
  }
}
