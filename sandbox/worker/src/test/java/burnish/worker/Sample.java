package burnish.worker;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.util.JavacTask;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.URI;
import java.util.List;
import javax.tools.FileObject;
import javax.tools.ForwardingJavaFileManager;
import javax.tools.JavaFileManager;
import javax.tools.JavaFileObject;
import javax.tools.SimpleJavaFileObject;
import javax.tools.ToolProvider;

/** One source file, given to the real compiler. */
final class Sample {
  private Sample() {}

  static CompilationUnitTree parse(String source) throws IOException {
    return task(source, null).parse().iterator().next();
  }

  /** The class file of a class named {@code Sample} with these members, which start on line 1. */
  static byte[] compile(String members) {
    ByteArrayOutputStream classFile = new ByteArrayOutputStream();
    JavaFileManager files =
        new ForwardingJavaFileManager<>(
            ToolProvider.getSystemJavaCompiler().getStandardFileManager(null, null, UTF_8)) {
          @Override
          public JavaFileObject getJavaFileForOutput(
              Location location, String name, JavaFileObject.Kind kind, FileObject sibling) {
            return new SimpleJavaFileObject(URI.create("memory:/" + name), kind) {
              @Override
              public OutputStream openOutputStream() {
                return classFile;
              }
            };
          }
        };
    assertTrue(task("class Sample { " + members + " }", files).call(), members);
    return classFile.toByteArray();
  }

  private static JavacTask task(String source, JavaFileManager files) {
    JavaFileObject file =
        new SimpleJavaFileObject(URI.create("memory:/Sample.java"), JavaFileObject.Kind.SOURCE) {
          @Override
          public CharSequence getCharContent(boolean ignoreEncodingErrors) {
            return source;
          }
        };
    List<String> options = List.of("-g", "-proc:none", "-cp", "");
    return (JavacTask)
        ToolProvider.getSystemJavaCompiler()
            .getTask(null, files, null, options, null, List.of(file));
  }
}
