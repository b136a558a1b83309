package burnish.worker;

import burnish.common.Json;
import burnish.common.Tree;
import com.google.gson.JsonArray;
import com.google.gson.JsonObject;
import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.util.JavacTask;
import java.io.IOException;
import java.io.Writer;
import java.nio.charset.Charset;
import java.nio.file.Files;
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
    String encoding = request.get("encoding").getAsString();
    Charset charset;
    try {
      charset = Charset.forName(encoding);
    } catch (IllegalArgumentException e) {
      return unsupported(encoding);
    }
    SourceSetFiles files = filesFor(request, charset);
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
        "parsed",
        parsed,
        "crash",
        crash,
        "diagnostics",
        describe(diagnostics, charset),
        "unmappable",
        unmappable(Places.paths(request, "files"), charset),
        "outlines",
        outlines,
        "outputs",
        files.outputs());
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
  private SourceSetFiles filesFor(JsonObject request, Charset charset) throws IOException {
    String name = request.get("name").getAsString();
    JsonObject setup = request.deepCopy();
    setup.remove("files");
    SourceSetFiles files = bySourceSet.get(name);
    if (files == null || !files.isFor(setup)) {
      if (files != null) {
        bySourceSet.remove(name).close();
      }
      Path output = Tree.ROOT.resolve(request.get("output").getAsString());
      files = new SourceSetFiles(compiler, setup, output, charset);
      bySourceSet.put(name, files);
    }
    return files;
  }

  private static JsonArray describe(
      DiagnosticCollector<JavaFileObject> diagnostics, Charset charset) {
    JsonArray described = new JsonArray();
    Map<Path, SourceBytes> read = new HashMap<>();
    for (Diagnostic<? extends JavaFileObject> diagnostic : diagnostics.getDiagnostics()) {
      if (diagnostic.getKind() == Diagnostic.Kind.NOTE) {
        continue;
      }
      JavaFileObject source = diagnostic.getSource();
      JsonObject one =
          Json.object(
              "path", source == null ? null : Places.name(source),
              "error", isError(diagnostic),
              "code", diagnostic.getCode(),
              "message", diagnostic.getMessage(Locale.ROOT));
      if (source != null && Files.isRegularFile(Path.of(source.getName()))) {
        SourceBytes bytes =
            read.computeIfAbsent(Path.of(source.getName()), file -> new SourceBytes(file, charset));
        one.addProperty("start", bytes.offset(diagnostic.getStartPosition()));
        one.addProperty("at", bytes.offset(diagnostic.getPosition()));
        one.addProperty("end", bytes.offset(diagnostic.getEndPosition()));
      }
      described.add(one);
    }
    return described;
  }

  private static JsonArray unmappable(List<Path> files, Charset charset) {
    JsonArray found = new JsonArray();
    for (Path file : files) {
      SourceBytes.Unmappable first = new SourceBytes(file, charset).unmappable();
      if (first != null) {
        found.add(
            Json.object("path", Places.name(file), "start", first.start(), "end", first.end()));
      }
    }
    return found;
  }

  private static JsonObject unsupported(String encoding) {
    JsonObject error =
        Json.object(
            "error",
            true,
            "code",
            "compiler.err.unsupported.encoding",
            "message",
            "unsupported encoding: " + encoding + ". Correct it in the build file.");
    return Json.object(
        "parsed",
        false,
        "diagnostics",
        List.of(error),
        "unmappable",
        List.of(),
        "outlines",
        new JsonObject(),
        "outputs",
        new JsonObject());
  }

  private static boolean isError(Diagnostic<?> diagnostic) {
    return diagnostic.getKind() == Diagnostic.Kind.ERROR;
  }

  private static Throwable rootCause(Throwable thrown) {
    return thrown.getCause() == null ? thrown : rootCause(thrown.getCause());
  }
}
