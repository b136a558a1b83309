package burnish.runner;

import burnish.common.Tree;
import burnish.runner.messages.RunTests;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** The bytes that one run wants for each of the project's classes. */
final class ClassContent {
  final boolean hasAllProbes;
  private final ProjectClasses classes;
  private final Map<String, byte[]> mutated;
  private final List<Path> testFolders;
  private final int revision;

  ClassContent(ProjectClasses classes, RunTests request, boolean hasAllProbes) {
    this.classes = classes;
    this.hasAllProbes = hasAllProbes;
    mutated = new HashMap<>(request.mutated);
    mutated.replaceAll(classes::mutated);
    testFolders = request.testFolders.stream().map(Tree.ROOT::resolve).collect(Collectors.toList());
    revision = classes.revision();
  }

  byte[] of(String name, Path file) {
    return mutated.containsKey(name)
        ? mutated.get(name)
        : classes.instrumented(name, file, hasAllProbes && !isTest(file));
  }

  boolean isTest(Path file) {
    return testFolders.stream().anyMatch(file::startsWith);
  }

  /** Without a look at each class. The same mutated class is the same array. */
  boolean isKnownToEqual(ClassContent other) {
    return revision == other.revision
        && hasAllProbes == other.hasAllProbes
        && mutated.equals(other.mutated);
  }
}
