package burnish.runner;

import java.io.IOException;
import java.lang.instrument.ClassDefinition;
import java.net.MalformedURLException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.security.CodeSigner;
import java.security.CodeSource;
import java.util.Collection;
import java.util.Collections;
import java.util.Enumeration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiFunction;

/**
 * Loads the project's classes afresh, which also resets their static state. As on the build's
 * classpath, the project comes before its jars.
 */
final class ProjectLoader extends URLClassLoader {
  static {
    registerAsParallelCapable();
  }

  // Not getParent(): a test's security manager would be asked, and may load a class to answer.
  private final ClassLoader jars = ClassLoader.getSystemClassLoader();
  private final ProjectClasses classes;
  private final Map<String, ClassDefinition> definitions = new ConcurrentHashMap<>();
  private volatile BiFunction<String, Path, byte[]> content;

  /** {@code content} gives the bytes to define, from a class's name and file. */
  ProjectLoader(ProjectClasses classes, BiFunction<String, Path, byte[]> content) {
    super(
        classes.folders().stream().map(ProjectLoader::url).toArray(URL[]::new),
        ClassLoader.getSystemClassLoader());
    this.classes = classes;
    this.content = content;
  }

  @Override
  protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
    synchronized (getClassLoadingLock(name)) {
      Class<?> loaded = findLoadedClass(name);
      if (loaded != null) {
        return loaded;
      }
      // Burnish's own sources have a Probes too, which must not take the place of ours.
      Path file =
          name.startsWith("java.") || name.startsWith("burnish.boot.") ? null : classes.find(name);
      if (file == null) {
        return jars.loadClass(name);
      }
      int folder = 0;
      while (!file.startsWith(classes.folders().get(folder))) {
        folder++;
      }
      byte[] bytes = content.apply(name, file);
      definePackageOf(name);
      CodeSource source = new CodeSource(getURLs()[folder], (CodeSigner[]) null);
      Class<?> type = defineClass(name, bytes, 0, bytes.length, source);
      note(new ClassDefinition(type, bytes));
      return type;
    }
  }

  /** For the classes that are loaded from now on. */
  void use(BiFunction<String, Path, byte[]> newContent) {
    content = newContent;
  }

  /** The loaded classes, each with the bytes that it has now. */
  Collection<ClassDefinition> definitions() {
    return definitions.values();
  }

  void note(ClassDefinition definition) {
    definitions.put(definition.getDefinitionClass().getName(), definition);
  }

  @Override
  public URL getResource(String name) {
    URL own = findResource(name);
    return own == null ? jars.getResource(name) : own;
  }

  @Override
  public Enumeration<URL> getResources(String name) throws IOException {
    List<URL> found = Collections.list(findResources(name));
    found.addAll(Collections.list(jars.getResources(name)));
    return Collections.enumeration(found);
  }

  /** Java 8 defines no package by itself. Its getPackage has no replacement there. */
  @SuppressWarnings("deprecation")
  private synchronized void definePackageOf(String className) {
    int dot = className.lastIndexOf('.');
    if (dot > 0 && getPackage(className.substring(0, dot)) == null) {
      definePackage(className.substring(0, dot), null, null, null, null, null, null, null);
    }
  }

  private static URL url(Path folder) {
    try {
      return folder.toUri().toURL();
    } catch (MalformedURLException e) {
      throw new IllegalArgumentException(e);
    }
  }
}
