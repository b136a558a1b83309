package burnish.worker;

import burnish.common.Json;
import burnish.common.Tree;
import com.google.gson.JsonObject;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Does the worker's jobs on a small class, so that the classes that they need are loaded. */
public final class Rehearsal {
  private static final Path FOLDER = Path.of("/tmp/rehearsal");
  private static final String SOURCE =
      """
      import java.util.*;
      class Sample {
        private final Map<String, List<Integer>> scores = new HashMap<>();
        int total(String name, int limit) {
          int sum = 0;
          for (int score : scores.getOrDefault(name, Collections.emptyList())) {
            sum += score <= limit ? score : limit;
          }
          try {
            scores.values().stream().map(list -> name + list.size()).forEach(Objects::hash);
          } catch (IllegalStateException e) {
            throw new IllegalArgumentException(e);
          }
          return sum;
        }
      }
      """;

  private Rehearsal() {}

  /** For the class-data archive. */
  public static void main(String[] args) throws IOException {
    run(new Worker(), List.of("pmd", "mutation"));
  }

  static JsonObject run(Worker worker, List<String> checks) throws IOException {
    Files.createDirectories(FOLDER);
    JsonObject request =
        Json.object(
            "name",
            "rehearsal",
            "files",
            List.of(Files.writeString(FOLDER.resolve("Sample.java"), SOURCE)),
            "options",
            List.of("--release", "11"),
            "encoding",
            "UTF-8",
            "output",
            FOLDER,
            "classpath",
            List.of(FOLDER));
    worker.handle("compile", request, new JsonObject());
    byte[] compiled = Files.readAllBytes(FOLDER.resolve("Sample.class"));
    worker.handle("facts", Json.object("classes", List.of(compiled)), new JsonObject());
    if (checks.contains("pmd")) {
      request.addProperty("version", "11");
      request.add(
          "rules", Json.object("rulesets", List.of("burnish/default-rules.xml"), "priority", 5));
      worker.handle("pmd", request, new JsonObject());
    }
    if (checks.contains("mutation")) {
      request.add("classes", Json.object("Sample", compiled));
      request.add("settings", new JsonObject());
      worker.handle("mutants", request, new JsonObject());
    }
    Tree.delete(FOLDER);
    return new JsonObject();
  }
}
