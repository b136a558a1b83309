package burnish.worker.messages;

import burnish.common.messages.Request;
import java.util.List;

/**
 * Asks for classes that hold the mutants behind switches, which are numbered from {@code first}.
 */
public record CompileIn(Subject subject, List<MutantId> mutants, int first)
    implements Request<List<CompileIn.Holder>> {
  /** Without {@code isSwitched}, a method had no room, and its one mutant is always live. */
  public record Holder(byte[] classFile, List<Integer> numbers, boolean isSwitched) {}
}
