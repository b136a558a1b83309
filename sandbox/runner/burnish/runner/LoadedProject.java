package burnish.runner;

import burnish.boot.Agent;
import java.io.Closeable;
import java.io.IOException;
import java.lang.instrument.ClassDefinition;
import java.lang.instrument.UnmodifiableClassException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.platform.launcher.Launcher;
import org.junit.platform.launcher.core.LauncherFactory;

/** The project's classes in one loader, with all that lasts from one run in it to the next. */
final class LoadedProject implements Closeable {
  final ProjectLoader loader;
  final StaticState state;
  private final ProjectClasses classes;
  private ClassContent content;
  private Launcher launcher;

  LoadedProject(ProjectClasses classes, ClassContent content) {
    this.classes = classes;
    this.content = content;
    loader = new ProjectLoader(classes, content::of);
    state = new StaticState(classes.staticProbes(), loader);
  }

  boolean hasAllProbes() {
    return content.hasAllProbes;
  }

  /** To be called with the loader as the thread's own, since engines are looked up there. */
  Launcher launcher() {
    if (launcher == null) {
      launcher = LauncherFactory.create();
    }
    return launcher;
  }

  /**
   * Gives the loaded classes the bodies in {@code wanted}. False if that cannot be done, or if a
   * test's class has changed, whose annotations a framework has already read.
   */
  boolean redefine(ClassContent wanted) {
    if (wanted.isKnownToEqual(content)) {
      return true;
    }
    List<ClassDefinition> changed = new ArrayList<>();
    loader.use(wanted::of);
    for (ClassDefinition old : loader.definitions()) {
      String name = old.getDefinitionClass().getName();
      Path file = classes.find(name);
      byte[] bytes = file == null ? null : wanted.of(name, file);
      if (bytes != old.getDefinitionClassFile()) {
        if (file == null || wanted.isTest(file)) {
          return false;
        }
        changed.add(new ClassDefinition(old.getDefinitionClass(), bytes));
      }
    }
    try {
      Agent.instrumentation().redefineClasses(changed.toArray(new ClassDefinition[0]));
    } catch (ClassNotFoundException
        | UnmodifiableClassException
        | UnsupportedOperationException
        | LinkageError
        | InternalError e) {
      return false;
    }
    changed.forEach(loader::note);
    content = wanted;
    return true;
  }

  @Override
  public void close() throws IOException {
    loader.close();
  }
}
