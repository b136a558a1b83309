package burnish.worker;

import burnish.common.Json;
import burnish.common.Tree;
import com.google.gson.JsonArray;
import com.google.gson.JsonObject;
import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.util.JavacTask;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import javax.tools.Diagnostic;
import javax.tools.DiagnosticCollector;
import javax.tools.JavaCompiler;
import javax.tools.JavaFileObject;
import javax.tools.ToolProvider;

/** Compiles some files of one source set against the classes of the rest. */
final class Javac {
  private static final List<String> OWN_OPTIONS =
      List.of(
          "-g",
          "-implicit:none",
          "-Xmaxerrs",
          "1000",
          "-Xmaxwarns",
          "100000",
          // So that an error in one file does not hide those of another.
          "-XDshould-stop.ifError=FLOW");

  private final JavaCompiler compiler = ToolProvider.getSystemJavaCompiler();
  private final Map<String, SourceSetFiles> bySourceSet = new HashMap<>();

  JsonObject compile(JsonObject request) throws IOException {
    SourceSetFiles files = filesFor(request);
    files.startRun();
    List<String> options = options(Json.strings(request, "options"));
    DiagnosticCollector<JavaFileObject> diagnostics = new DiagnosticCollector<>();
    JsonObject outlines = new JsonObject();
    boolean parsed = false;
    String crash = null;
    try {
      Iterable<? extends JavaFileObject> sources = files.sources(Places.paths(request, "files"));
      JavacTask task =
          (JavacTask)
              compiler.getTask(Writer.nullWriter(), files, diagnostics, options, null, sources);
      Iterable<? extends CompilationUnitTree> units = task.parse();
      parsed = diagnostics.getDiagnostics().stream().noneMatch(Javac::isError);
      if (parsed) {
        // Before a processor such as Lombok rewrites the trees.
        units.forEach(unit -> outlines.add(Places.name(unit.getSourceFile()), Outline.of(unit)));
        task.generate();
      }
    } catch (RuntimeException | StackOverflowError e) {
      crash = rootCause(e).toString();
    }
    return Json.object(
        "parsed", parsed,
        "crash", crash,
        "diagnostics", describe(diagnostics),
        "outlines", outlines,
        "outputs", files.outputs());
  }

  /** {@code --release} reads the JDK's library anew in each run, which doubles a small one. */
  private static List<String> options(List<String> given) {
    List<String> options = new ArrayList<>(given);
    String current = String.valueOf(Runtime.version().feature());
    int at = Collections.indexOfSubList(options, List.of("--release", current));
    if (at >= 0) {
      options.set(at, "-source");
      options.addAll(List.of("-target", current, "-XDignore.symbol.file"));
    }
    options.addAll(OWN_OPTIONS);
    return options;
  }

  /** Kept from run to run, since opening jars and loading processors is most of a small run. */
  private SourceSetFiles filesFor(JsonObject request) throws IOException {
    String name = request.get("name").getAsString();
    JsonObject setup = request.deepCopy();
    setup.remove("files");
    SourceSetFiles files = bySourceSet.get(name);
    if (files == null || !files.isFor(setup)) {
      if (files != null) {
        bySourceSet.remove(name).close();
      }
      Path output = Tree.ROOT.resolve(request.get("output").getAsString());
      files = new SourceSetFiles(compiler, setup, output);
      bySourceSet.put(name, files);
    }
    return files;
  }

  private static JsonArray describe(DiagnosticCollector<JavaFileObject> diagnostics) {
    JsonArray described = new JsonArray();
    for (Diagnostic<? extends JavaFileObject> diagnostic : diagnostics.getDiagnostics()) {
      if (diagnostic.getKind() != Diagnostic.Kind.NOTE) {
        described.add(
            Json.object(
                "path", diagnostic.getSource() == null ? null : Places.name(diagnostic.getSource()),
                "error", isError(diagnostic),
                "code", diagnostic.getCode(),
                "message", diagnostic.getMessage(Locale.ROOT),
                "start", diagnostic.getStartPosition(),
                "at", diagnostic.getPosition(),
                "end", diagnostic.getEndPosition()));
      }
    }
    return described;
  }

  private static boolean isError(Diagnostic<?> diagnostic) {
    return diagnostic.getKind() == Diagnostic.Kind.ERROR;
  }

  private static Throwable rootCause(Throwable thrown) {
    return thrown.getCause() == null ? thrown : rootCause(thrown.getCause());
  }
}
