package burnish.runner;

import burnish.boot.Probes;
import burnish.common.Tree;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The project's class files, their instrumented forms, and which probes belong to which. */
final class ProjectClasses {
  private final List<Path> folders =
      Arrays.stream(System.getProperty("burnish.folders").split(File.pathSeparator))
          .map(Paths::get)
          .collect(Collectors.toList());
  private final Map<String, Optional<Path>> found = new ConcurrentHashMap<>();
  private final Map<Path, byte[]> withAllProbes = new HashMap<>();
  private final Map<Path, byte[]> withEntryProbes = new HashMap<>();
  private final Map<String, byte[][]> lastMutated = new HashMap<>();
  private final TreeMap<Integer, Owner> byFirstProbe = new TreeMap<>();
  private final StaticProbes staticProbes = new StaticProbes(name -> find(name) != null);
  private int nextProbe;
  private int revision;

  /** A class that has probes. */
  private static final class Owner {
    final String name;
    final int[] methodOfProbe;

    Owner(String name, int[] methodOfProbe) {
      this.name = name;
      this.methodOfProbe = methodOfProbe;
    }
  }

  List<Path> folders() {
    return folders;
  }

  StaticProbes staticProbes() {
    return staticProbes;
  }

  /** The class file that the classpath's order picks, or null. */
  Path find(String name) {
    return found.computeIfAbsent(name, this::search).orElse(null);
  }

  private Optional<Path> search(String name) {
    return folders.stream()
        .map(folder -> folder.resolve(name.replace('.', '/') + ".class"))
        .filter(file -> file.toFile().isFile())
        .findFirst();
  }

  byte[] bytes(String name) {
    Path file = find(name);
    return file == null ? null : read(file);
  }

  List<String> names() {
    List<String> names = new ArrayList<>();
    for (Path folder : folders) {
      try (Stream<Path> files = Files.walk(folder)) {
        files
            .map(file -> folder.relativize(file).toString())
            .filter(file -> file.endsWith(".class") && !file.contains("-"))
            .map(file -> file.substring(0, file.lastIndexOf('.')).replace('/', '.'))
            .sorted()
            .forEach(names::add);
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
    return names;
  }

  /** Differs once files have changed. */
  synchronized int revision() {
    return revision;
  }

  synchronized void forget(Collection<String> paths) {
    revision++;
    found.clear();
    for (String path : paths) {
      withAllProbes.remove(Tree.ROOT.resolve(path));
      withEntryProbes.remove(Tree.ROOT.resolve(path));
    }
  }

  synchronized byte[] instrumented(String name, Path file, boolean allProbes) {
    return (allProbes ? withAllProbes : withEntryProbes)
        .computeIfAbsent(file, key -> instrument(name, read(file), allProbes));
  }

  /** The same array as last time for the same class file, so that it need not be redefined. */
  synchronized byte[] mutated(String name, byte[] classFile) {
    byte[][] last = lastMutated.get(name);
    if (last == null || !Arrays.equals(last[0], classFile)) {
      last = new byte[][] {classFile, instrument(name, classFile, false)};
      lastMutated.put(name, last);
    }
    return last[1];
  }

  private byte[] instrument(String name, byte[] original, boolean allProbes) {
    Instrumenter instrumenter = new Instrumenter(original, allProbes, staticProbes);
    byte[] result = instrumenter.instrument(nextProbe);
    byFirstProbe.put(nextProbe, new Owner(name, instrumenter.methods()));
    nextProbe += instrumenter.probeCount();
    Probes.use(nextProbe);
    return result;
  }

  /** For each class, its probes among these, as a hexadecimal bit mask. */
  Map<String, String> masks(int[] probes) {
    return masks(probes, false);
  }

  /** With {@code byMethod}, a mask has one bit for each method instead. */
  synchronized Map<String, String> masks(int[] probes, boolean byMethod) {
    Map<String, String> masks = new HashMap<>();
    int end = probes.length;
    while (end > 0) {
      Map.Entry<Integer, Owner> entry = byFirstProbe.floorEntry(probes[end - 1]);
      int first = entry.getKey();
      Owner owner = entry.getValue();
      BitSet bits = new BitSet();
      while (end > 0 && probes[end - 1] >= first) {
        end--;
        int probe = probes[end] - first;
        bits.set(byMethod ? owner.methodOfProbe[probe] : probe);
      }
      masks.put(owner.name, hex(bits.toByteArray()));
    }
    return masks;
  }

  synchronized boolean nearlyFull() {
    return nextProbe > Probes.CAPACITY * 3 / 4 || staticProbes.nearlyFull();
  }

  /** {@code bits} has its lowest byte first. */
  private static String hex(byte[] bits) {
    char[] digits = new char[2 * bits.length];
    for (int i = 0; i < bits.length; i++) {
      int place = digits.length - 2 * i - 2;
      digits[place] = Character.forDigit(bits[i] >> 4 & 15, 16);
      digits[place + 1] = Character.forDigit(bits[i] & 15, 16);
    }
    return new String(digits);
  }

  private static byte[] read(Path file) {
    try {
      return Files.readAllBytes(file);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
