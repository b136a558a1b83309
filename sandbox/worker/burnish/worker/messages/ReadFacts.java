package burnish.worker.messages;

import burnish.common.messages.Request;
import java.util.List;
import java.util.Set;

/** Asks what each class file's probes mean, and for its fingerprints. */
public record ReadFacts(List<byte[]> classes) implements Request<List<ReadFacts.Facts>> {
  public record Facts(String shape, boolean isAbstract, List<MethodFacts> methods) {}

  /** Its probes are {@code size} of the class's, from {@code first} on, and here count from 0. */
  public record MethodFacts(
      String name,
      String descriptor,
      String fingerprint,
      int first,
      int size,
      List<List<Integer>> lines,
      List<List<Integer>> branches,
      Set<Integer> effects,
      Set<String> calls) {}
}
