package burnish.runner;

import burnish.boot.Probes;
import burnish.common.Json;
import burnish.common.Tree;
import burnish.runner.operation.Operation;
import burnish.runner.operation.Session;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Properties;
import java.util.TimeZone;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.launcher.Launcher;
import org.junit.platform.launcher.TagFilter;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;

/**
 * Runs batches of tests through the JUnit Platform, in one fresh loader.
 *
 * <p>The {@code mode} is {@code coverage}; or {@code mutant}, which swaps one class, notes only
 * which methods ran, and stops after the first batch with a failure; or {@code plain}, for a JVM
 * that has the project on its own classpath, as under the build tool.
 */
final class TestOperation implements Operation {
  private final ProjectClasses classes;

  TestOperation(ProjectClasses classes) {
    this.classes = classes;
  }

  @Override
  public JsonElement run(JsonObject request, Session session) throws IOException {
    String mode = request.get("mode").getAsString();
    if ("plain".equals(mode)) {
      return run(request, session, session.dependencies());
    }
    // Tests change these for the whole JVM, and the next run must not inherit that.
    Properties properties = (Properties) System.getProperties().clone();
    Locale locale = Locale.getDefault();
    TimeZone zone = TimeZone.getDefault();
    try (ProjectLoader loader = loader(request, "mutant".equals(mode))) {
      return run(request, session, loader);
    } finally {
      System.setProperties(properties);
      Locale.setDefault(locale);
      TimeZone.setDefault(zone);
    }
  }

  private ProjectLoader loader(JsonObject request, boolean isMutant) {
    if (isMutant) {
      String mutated = request.get("class").getAsString();
      byte[] mutant = classes.instrument(mutated, Json.bytes(request.get("bytes")), false);
      return new ProjectLoader(
          classes,
          (name, file) -> name.equals(mutated) ? mutant : classes.instrumented(name, file, false));
    }
    List<String> testFolders = Json.strings(request, "testFolders");
    return new ProjectLoader(
        classes, (name, file) -> classes.instrumented(name, file, !isIn(testFolders, file)));
  }

  private static boolean isIn(List<String> folders, Path file) {
    return folders.stream().anyMatch(folder -> file.startsWith(Tree.ROOT.resolve(folder)));
  }

  private JsonObject run(JsonObject request, Session session, ClassLoader loader) {
    boolean isMutant = request.has("bytes");
    Thread.currentThread().setContextClassLoader(loader);
    Probes.take();
    Probes.takeInitialisers();
    try (TestListener listener = new TestListener(session, classes, !isMutant)) {
      try {
        Launcher launcher = LauncherFactory.create();
        for (JsonElement batch : request.getAsJsonArray("batches")) {
          if (session.cancelled() || (isMutant && listener.sawFailure())) {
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
    for (String name : Json.strings(batch, "classes")) {
      try {
        builder.selectors(DiscoverySelectors.selectClass(Class.forName(name, false, loader)));
      } catch (ClassNotFoundException e) {
        throw new IllegalStateException("Cannot load the test class " + name, e);
      }
    }
    for (String id : Json.strings(batch, "ids")) {
      builder.selectors(DiscoverySelectors.selectUniqueId(id));
    }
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
}
