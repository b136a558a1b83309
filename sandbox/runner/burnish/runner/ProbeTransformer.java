package burnish.runner;

import java.lang.instrument.ClassFileTransformer;
import java.nio.file.Path;
import java.security.ProtectionDomain;
import java.util.function.BiFunction;

/** Does for the JVM's own loader what {@link ProjectLoader} does: it swaps in other bytes. */
final class ProbeTransformer implements ClassFileTransformer {
  private final ClassLoader system = ClassLoader.getSystemClassLoader();
  private final ProjectClasses classes;
  private final BiFunction<String, Path, byte[]> content;

  ProbeTransformer(ProjectClasses classes, BiFunction<String, Path, byte[]> content) {
    this.classes = classes;
    this.content = content;
  }

  @Override
  public byte[] transform(
      ClassLoader loader, String name, Class<?> redefined, ProtectionDomain domain, byte[] bytes) {
    if (!system.equals(loader) || name == null || redefined != null) {
      return null;
    }
    String binaryName = name.replace('/', '.');
    Path file = classes.find(binaryName);
    return file == null ? null : content.apply(binaryName, file);
  }
}
