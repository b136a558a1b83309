package burnish.worker;

import burnish.common.Json;
import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import java.io.File;
import java.nio.file.Path;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.pitest.bytecode.analysis.ClassTree;
import org.pitest.classinfo.ClassByteArraySource;
import org.pitest.classinfo.ClassName;
import org.pitest.classpath.ClassPath;
import org.pitest.classpath.ClassPathByteArraySource;
import org.pitest.classpath.ClassloaderByteArraySource;
import org.pitest.mutationtest.EngineArguments;
import org.pitest.mutationtest.build.MutationInterceptor;
import org.pitest.mutationtest.config.PluginServices;
import org.pitest.mutationtest.config.ReportOptions;
import org.pitest.mutationtest.config.SettingsFactory;
import org.pitest.mutationtest.engine.Location;
import org.pitest.mutationtest.engine.Mutater;
import org.pitest.mutationtest.engine.MutationDetails;
import org.pitest.mutationtest.engine.MutationEngine;
import org.pitest.mutationtest.engine.MutationIdentifier;

/** PIT as a library: its mutators make the mutants, and its filters thin them. */
final class Mutants {
  private final Map<JsonElement, Pit> bySettings = new HashMap<>();
  private final Map<String, byte[]> given = new HashMap<>();
  private final ClassByteArraySource jdk =
      new ClassloaderByteArraySource(ClassLoader.getPlatformClassLoader());
  private ClassByteArraySource classpath;

  private record Pit(MutationEngine engine, MutationInterceptor filters) {}

  /** For each of the {@code classes}, its mutants. */
  JsonObject find(JsonObject request) {
    Pit pit = prepare(request);
    Mutater mutater = pit.engine().createMutator(this::bytes);
    JsonObject found = new JsonObject();
    for (String name : request.getAsJsonObject("classes").keySet()) {
      Collection<MutationDetails> mutants = mutater.findMutations(ClassName.fromString(name));
      if (!mutants.isEmpty()) {
        pit.filters().begin(ClassTree.fromBytes(given.get(name)));
        mutants = pit.filters().intercept(mutants, mutater);
        pit.filters().end();
      }
      MutantSites sites = new MutantSites(given.get(name));
      JsonArray described = new JsonArray();
      mutants.stream()
          .filter(mutant -> !sites.changesNothing(mutant))
          .forEach(mutant -> described.add(sites.describe(mutant)));
      found.add(name, described);
    }
    return found;
  }

  /** The class file of each of the {@code mutants}. */
  JsonArray apply(JsonObject request) {
    Mutater mutater = prepare(request).engine().createMutator(this::bytes);
    JsonArray classes = new JsonArray();
    for (JsonElement element : request.getAsJsonArray("mutants")) {
      JsonObject mutant = element.getAsJsonObject();
      Location location =
          Location.location(
              ClassName.fromString(mutant.get("class").getAsString()),
              mutant.get("method").getAsString(),
              mutant.get("descriptor").getAsString());
      List<Integer> indexes =
          Json.strings(mutant, "indexes").stream().map(Integer::valueOf).toList();
      MutationIdentifier id =
          new MutationIdentifier(location, indexes, mutant.get("mutator").getAsString());
      classes.add(Json.of(mutater.getMutation(id).getBytes()));
    }
    return classes;
  }

  private Pit prepare(JsonObject request) {
    given.clear();
    Map<String, JsonElement> classes = request.getAsJsonObject("classes").asMap();
    classes.forEach((name, bytes) -> given.put(name, Json.bytes(bytes)));
    // PIT reads supertypes from here, to compute the stack frames of a mutant.
    List<File> entries = Places.paths(request, "classpath").stream().map(Path::toFile).toList();
    classpath = new ClassPathByteArraySource(new ClassPath(entries));
    return bySettings.computeIfAbsent(request.get("settings"), this::configure);
  }

  private Pit configure(JsonElement element) {
    JsonObject settings = element.getAsJsonObject();
    ReportOptions options = new ReportOptions();
    options.setDetectInlinedCode(true);
    options.setLoggingClasses(Json.strings(settings, "avoidCallsTo"));
    SettingsFactory factory = new SettingsFactory(options, PluginServices.makeForContextLoader());
    EngineArguments arguments =
        EngineArguments.arguments()
            .withMutators(Json.strings(settings, "mutators"))
            .withExcludedMethods(Json.strings(settings, "excludedMethods"));
    return new Pit(
        factory.createEngine().createEngine(arguments),
        factory.getInterceptor().createInterceptor(options, null, this::bytes, null, null, null));
  }

  private Optional<byte[]> bytes(String name) {
    return Optional.ofNullable(given.get(name.replace('/', '.')))
        .or(() -> jdk.getBytes(name))
        .or(() -> classpath.getBytes(name));
  }
}
